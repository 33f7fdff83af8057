"""Reaching a local database: through the same API as a server's, called in this process."""

import asyncio
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from secrets import token_urlsafe

import httpx
from anyio.from_thread import BlockingPortal, start_blocking_portal
from starlette.types import ASGIApp, Message

from api.bootstrap import local_api
from api.settings import Settings

logger = logging.getLogger(__name__)


@contextmanager
def in_process(settings: Settings) -> Iterator[tuple[httpx.BaseTransport, str]]:
    """A transport to the API, and an admin token for it that is stored nowhere."""
    logging.getLogger("api.http.access_log").setLevel(logging.ERROR)  # the verb itself tells of a failed request
    settings = settings.model_copy(update={"admin_token": token_urlsafe(), "rate_limit": 0})
    loop = {"loop_factory": asyncio.SelectorEventLoop}  # The default on Windows cannot watch a socket.
    with local_api(settings) as app, start_blocking_portal(backend_options=loop) as portal:
        yield _Transport(app, portal), settings.admin_token


class _Transport(httpx.BaseTransport):
    """Calls an ASGI app. httpx's own transport for that holds the whole answer, and a stream never ends."""

    def __init__(self, app: ASGIApp, portal: BlockingPortal) -> None:
        self._app, self._portal = app, portal

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        call = _Call(self._app, self._portal, request)
        start = call.next_message()
        return httpx.Response(start["status"], headers=start["headers"], stream=call)


class _Call(httpx.SyncByteStream):
    """One request that is under way. Each body passes a chunk at a time, as the other side asks for it."""

    def __init__(self, app: ASGIApp, portal: BlockingPortal, request: httpx.Request) -> None:
        self._portal, self._messages = portal, asyncio.Queue[Message | None](1)
        self._task = asyncio.run_coroutine_threadsafe(self._run(app, request), portal.call(asyncio.get_running_loop))

    def next_message(self) -> Message:
        if message := self._portal.call(self._messages.get):
            return message
        raise httpx.ReadError("the answer was cut short")

    def __iter__(self) -> Iterator[bytes]:
        while (message := self.next_message()).get("more_body"):
            yield message["body"]
        self._portal.call(self._messages.get)  # the app's own end
        yield message["body"]

    def close(self) -> None:
        self._task.cancel()

    async def _run(self, app: ASGIApp, request: httpx.Request) -> None:
        assert isinstance(request.stream, httpx.SyncByteStream)
        chunks = iter(request.stream)

        async def receive() -> Message:
            chunk = next(chunks, b"")
            return {"type": "http.request", "body": chunk, "more_body": bool(chunk)}

        scope = {
            "type": "http",
            "asgi": {"version": "3.0", "spec_version": "2.4"},
            "method": request.method,
            "path": request.url.path,
            "query_string": request.url.query,
            "headers": [(name.lower(), value) for name, value in request.headers.raw],
        }
        try:
            await app(scope, receive, self._messages.put)
        except Exception:
            logger.exception("The request failed")
        await self._messages.put(None)
