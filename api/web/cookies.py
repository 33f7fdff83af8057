"""The cookies: a token for each campaign, the admin's session, the language and the theme."""

from collections.abc import Iterator
from functools import partial
from hashlib import sha256

from fastapi import Request, Response

from api.application import admin_sessions
from api.application.auth import ADMIN, Caller, Credentials
from api.application.refusals import Unauthenticated
from api.http.server import Server, server_of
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


def credentials_in(request: Request, server: Server) -> Credentials:
    campaign_id = request.path_params.get("campaign_id")
    secret = request.cookies.get(token_cookie(campaign_id)) if campaign_id else None
    return Credentials(partial(_caller, server, secret, request.cookies.get(HOST)), secret)


def is_host(request: Request) -> bool:
    return _is_host(server_of(request), request.cookies.get(HOST))


def token_in(request: Request, name: str) -> Token | None:
    secret = request.cookies.get(name)
    return server_of(request).service.store.tokens.find(secret) if secret else None


def campaign_tokens(request: Request) -> Iterator[Token]:
    names = [name for name in request.cookies if name.startswith(_TOKEN_PREFIX)][:_MOST_TOKENS]
    return filter(None, (token_in(request, name) for name in names))


def _caller(server: Server, secret: str | None, host_secret: str | None) -> Caller:
    if secret and (found := server.service.store.tokens.find_with_head(secret)):
        return Caller(*found)
    if _is_host(server, host_secret):
        return ADMIN
    raise Unauthenticated("not_signed_in")


def _is_host(server: Server, secret: str | None) -> bool:
    return secret is not None and admin_sessions.knows_browser(server.service, secret, server.admin_hash)
