"""Successful answers."""

from hashlib import blake2b
from typing import Any
from urllib.parse import urlencode

from fastapi import Request, Response
from starlette.datastructures import Headers
from starlette.types import Receive, Scope, Send

from api.http.languages import language_of
from api.http.link_keys import KEY, link_key
from ledger.chain.canonical import as_served
from ledger.domain.json_values import compact

_VARIES = {"Vary": "Authorization, Accept-Language", "Cache-Control": "private, no-cache"}
_OF_THE_BODY = ("content-length", "content-type")


def answer(content: Any, status: int = 200, **headers: str) -> Response:
    """A JSON answer that nobody may cache. It passes no model: an entry must go out exactly as it was written."""
    return Response(as_served(content), status, {"Cache-Control": "no-store", **headers}, "application/json")


class View(Response):
    """An answer with an ETag. It sends 304 to a request that holds that already, so one can serve many requests."""

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        held = ",".join(Headers(scope=scope).getlist("if-none-match"))
        if held and {tag.strip().removeprefix("W/") for tag in held.split(",")} & {self.headers["etag"], "*"}:
            headers = {name: value for name, value in self.headers.items() if name not in _OF_THE_BODY}
            await Response(None, 304, headers)(scope, receive, send)
        else:
            await super().__call__(scope, receive, send)


def view(request: Request, content: Any, media_type: str = "application/json") -> View:
    """Renders a view. Its ETag comes from the body, so it tells this viewer nothing that the body does not."""
    body = content.encode() if isinstance(content, str) else compact(as_served(content))
    etag = f'"{blake2b(body, digest_size=16).hexdigest()}"'
    return View(body, 200, {"ETag": etag, "Content-Language": language_of(request), **_VARIES}, media_type)


def next_page(request: Request, **parameters: Any) -> str:
    """The next page's link. It has no scheme or host, so that it is right behind any proxy."""
    parameters[KEY] = link_key(request)
    given = {key: value for key, value in parameters.items() if value is not None}
    return f"{request.url.path}?{urlencode(given, doseq=True)}"
