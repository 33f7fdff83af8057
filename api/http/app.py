"""The HTTP API as a FastAPI application: its routes, its middleware and its error handlers."""

from collections.abc import Sequence
from functools import partial
from importlib.metadata import version

from fastapi import FastAPI
from fastapi.middleware.cors import CORSMiddleware
from fastapi_offline import FastAPIOffline
from starlette.types import Lifespan

from api.http.access_log import AccessLog
from api.http.head import HeadAsGet
from api.http.link_keys import LinkKeys
from api.http.openapi import document
from api.http.problems import handle_problems
from api.http.routes import (
    admin,
    asking,
    calls,
    campaigns,
    commands,
    docs,
    entries,
    health,
    imports,
    me,
    metrics,
    odds,
    sessions,
    sheet,
    spreadsheets,
    statistics,
    systems,
    tokens,
    transfer,
    views,
    webhooks,
)

# They are tried in order, so the busiest come first.
_ROUTES = (
    commands,
    sheet,
    views,
    calls,
    health,
    systems,
    campaigns,
    transfer,
    entries,
    asking,
    odds,
    sessions,
    spreadsheets,
    imports,
    statistics,
    tokens,
    me,
    admin,
    webhooks,
    metrics,
    docs,
)


def create_api(lifespan: Lifespan[FastAPI] | None = None, cors_origins: Sequence[str] = ()) -> FastAPI:
    app = FastAPIOffline(
        title="Campaign Ledger",
        version=version("campaign-ledger"),
        description="An event-sourced record for long tabletop role-playing campaigns.",
        docs_url=None,
        redoc_url=None,
        static_url=docs.FILES,
        lifespan=lifespan,
        # Its spans and logs would hold addresses and error messages, which can quote a secret.
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    handle_problems(app)
    if cors_origins:
        # Never with credentials: such a page must bring a token, and cannot borrow the cookie of whoever opens it.
        app.add_middleware(
            CORSMiddleware,
            allow_origins=cors_origins,
            allow_methods=("GET", "HEAD", "POST", "PATCH", "DELETE"),
            allow_headers=("Authorization", "Cache-Control", "Idempotency-Key", "If-None-Match", "Last-Event-ID"),
            expose_headers=("Content-Disposition", "ETag", "Location", "Retry-After"),
            allow_private_network=True,  # a ledger often runs on a laptop at the table
        )
    app.add_middleware(LinkKeys)
    app.add_middleware(HeadAsGet)
    app.add_middleware(AccessLog)
    # `include_router` would build each route a second time, and match it twice for each request.
    app.router.routes[:0] = [route for module in _ROUTES for route in module.router.routes]
    app.openapi = partial(document, app)  # type: ignore[method-assign]
    return app
