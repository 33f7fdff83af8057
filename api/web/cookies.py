"""The cookies: a token for each campaign, the admin's session, the language and the theme."""

from collections.abc import Iterator
from hashlib import sha256

from fastapi import Request, Response

from api.application import admin_sessions
from api.application.auth import ADMIN, Caller
from api.application.refusals import Unauthenticated
from api.http.server import server_of
from ledger.store.tokens import Token

HOST, LANGUAGE, THEME = "ledger-host", "ledger-language", "ledger-theme"

_TOKEN_PREFIX = "ledger-seat-"
_MOST_TOKENS = 200  # more than any browser keeps for one site
_LIFETIME = 400 * 24 * 3600  # the longest that browsers allow; opening a campaign starts it again


def token_cookie(campaign_id: str) -> str:
    return _TOKEN_PREFIX + sha256(campaign_id.encode(errors="replace")).hexdigest()[:16]


def set_cookie(request: Request, response: Response, name: str, value: str) -> None:
    """Sets a lasting cookie. It is Lax, so a link from the group's chat opens signed in: no GET changes anything."""
    response.set_cookie(name, value, _LIFETIME, httponly=True, samesite="lax", secure=request.url.scheme == "https")


def caller_of(request: Request) -> Caller:
    campaign_id = request.path_params.get("campaign_id")
    secret = campaign_id and request.cookies.get(token_cookie(campaign_id))
    if secret and (found := server_of(request).service.store.tokens.find_with_head(secret)):
        return Caller(*found)
    if is_host(request):
        return ADMIN
    raise Unauthenticated("not_signed_in")


def is_host(request: Request) -> bool:
    server, secret = server_of(request), request.cookies.get(HOST)
    return secret is not None and admin_sessions.knows_browser(server.service, secret, server.admin_hash)


def token_in(request: Request, name: str) -> Token | None:
    secret = request.cookies.get(name)
    return server_of(request).service.store.tokens.find(secret) if secret else None


def campaign_tokens(request: Request) -> Iterator[Token]:
    names = [name for name in request.cookies if name.startswith(_TOKEN_PREFIX)][:_MOST_TOKENS]
    return filter(None, (token_in(request, name) for name in names))
