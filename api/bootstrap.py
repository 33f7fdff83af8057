"""The one place that puts the service, the API, the pages and the background work together."""

from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager

from fastapi import FastAPI

from api.adapters.webhooks.dispatch import delivering
from api.application.service import Service
from api.http.app import create_api
from api.http.server import Server
from api.http.worker import prepare_worker
from api.settings import Settings
from api.web.site import add_pages


def create_app() -> FastAPI:
    """What each worker of `serve` runs. Workers are separate processes, so the settings come in the environment."""
    settings = Settings.from_environment()

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        with opened(app, settings) as server:
            prepare_worker(on_shutdown=server.followers.close)
            async with delivering(server.service, settings):
                yield

    app = create_api(lifespan, settings.cors_origins)
    add_pages(app)
    return app


@contextmanager
def local_api(settings: Settings) -> Iterator[FastAPI]:
    """What the command line calls in its own process: the API, with no pages and no background work."""
    with opened(app := create_api(), settings):
        yield app


@contextmanager
def opened(app: FastAPI, settings: Settings) -> Iterator[Server]:
    """Gives the app its database. What its threads have under way ends before that is closed."""
    with Service(settings.db) as service:
        server = app.state.server = Server(service, settings)
        with server.readers.threads, server.writers.threads:
            yield server
