"""Lets pages on the origins that the admin names call the API."""

from fastapi import FastAPI
from fastapi.middleware.cors import CORSMiddleware

from api.settings import allowed_origins


def allow_other_origins(app: FastAPI) -> None:
    """Never with credentials: such a page must bring a token, and cannot borrow the cookie of whoever opens it."""
    if origins := allowed_origins():
        app.add_middleware(
            CORSMiddleware,
            allow_origins=origins,
            allow_methods=("GET", "POST", "DELETE"),
            allow_headers=("Authorization", "Cache-Control", "Idempotency-Key", "If-None-Match", "Last-Event-ID"),
            expose_headers=("Content-Disposition", "ETag", "Location", "Retry-After"),
            allow_private_network=True,  # a ledger often runs on a laptop at the table
        )
