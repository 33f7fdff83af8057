"""Puts the pages into the application."""

from fastapi import FastAPI

from api.web import assets, relay
from api.web.routes import (
    chances,
    characters,
    chronicle,
    commands,
    dice,
    entrance,
    growth,
    imports,
    keeping,
    table,
    webhooks,
)

_ROUTES = (chances, characters, chronicle, commands, dice, entrance, growth, imports, keeping, relay, table, webhooks)

ROUTERS = [entrance.public, *(module.router for module in _ROUTES)]


def add_pages(app: FastAPI) -> None:
    app.mount(assets.address(), assets.Assets())
    for router in ROUTERS:
        app.include_router(router, include_in_schema=False)
