"""Reading a request's body within the limits."""

from collections.abc import Callable, Coroutine
from typing import Any

import orjson
from fastapi import Request, Response
from fastapi.routing import APIRoute
from starlette.datastructures import MutableHeaders

from api.application.refusals import TooLarge
from ledger.domain.json_values import flaw_in
from ledger.domain.refusals import Malformed, invalid

LARGEST_BODY = 2**20

Handler = Callable[[Request], Coroutine[Any, Any, Response]]


async def receive(request: Request, most: int, keep: Callable[[bytes], object]) -> None:
    """Hands on the body's chunks, and refuses it as soon as it is known to be too large."""
    declared, received = request.headers.get("content-length", ""), 0
    if declared.isdecimal() and int(declared) > most:
        raise TooLarge("too_large", limit=most)
    async for chunk in request.stream():
        received += len(chunk)
        if received > most:
            raise TooLarge("too_large", limit=most)
        keep(chunk)


async def json_body(request: Request) -> Any:
    """The body as JSON, whatever its Content-Type says, since `curl -d` calls it a form."""
    return _parsed(await _content_of(request))


async def _content_of(request: Request) -> bytes:
    chunks: list[bytes] = []
    await receive(request, LARGEST_BODY, chunks.append)
    return b"".join(chunks)


def _parsed(content: bytes) -> Any:
    try:
        value = orjson.loads(content.decode("utf-8-sig", "surrogateescape"))
    except orjson.JSONDecodeError as error:
        raise Malformed("not_json", line=error.lineno, column=error.colno, reason=error.msg) from None
    if flaw := flaw_in(value):
        raise invalid([{"loc": flaw.path, "type": "not_storable", "msg": "", "ctx": {"flaw": flaw.kind}}])
    return value


class JsonRoute(APIRoute):
    """A route that reads its body before FastAPI does, which would turn any refusal into a bare 400."""

    def get_route_handler(self) -> Handler:
        handle = super().get_route_handler()

        async def handler(request: Request) -> Response:
            return await handle(_ParsedRequest(request, await _content_of(request)))

        return handler if self.body_field else handle


class _ParsedRequest(Request):
    def __init__(self, request: Request, content: bytes) -> None:
        super().__init__(request.scope, request.receive)
        MutableHeaders(scope=self.scope)["content-type"] = "application/json"
        self._content, self._value = content, _parsed(content)

    async def body(self) -> bytes:
        return self._content

    async def json(self) -> Any:
        return self._value
