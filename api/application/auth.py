"""Authentication: who is calling."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from api.application.refusals import Forbidden, Unauthenticated
from api.application.service import Service
from ledger.chain.entry import Actor, Receipt
from ledger.store.tokens import Token, hash_of
from projections.visibility.audience import Viewer

ADMIN_ACTOR = Actor("admin", "admin")
ADMIN_HASH = "admin_token_hash"


@dataclass(slots=True)
class Caller:
    token: Token | None  # None for the admin
    last_entry: Receipt | None = None  # of the token's campaign, when it was looked up
    # Set if the token is from a cache. Nothing may be stored or told until the database has confirmed it.
    to_confirm: "Credentials | None" = None
    viewer: Viewer = field(init=False)

    def __post_init__(self) -> None:
        token = self.token
        self.viewer = Viewer(Actor(token.name, token.role), token.characters) if token else Viewer(ADMIN_ACTOR)

    def require_admin(self) -> None:
        if self.token:
            raise Forbidden("admin_only")


ADMIN = Caller(None)


class Credentials(NamedTuple):
    """What a request brings to say who is calling."""

    look_up: Callable[[], Caller]
    secret: str | None = None  # a token's, by which it may be found in the cache


def authenticate(service: Service, secret: str | None, admin_hash: str | None) -> Caller:
    """Without an `admin_hash` from the settings, the database's counts. It is read each time: it can be replaced."""
    if not secret:
        raise Unauthenticated("no_token")
    if admin_hash and secrets.compare_digest(hash_of(secret), admin_hash):
        return ADMIN
    if found := service.store.tokens.find_with_head(secret):
        return Caller(*found)
    if not admin_hash and secrets.compare_digest(hash_of(secret), service.store.fact(ADMIN_HASH) or ""):
        return ADMIN
    raise Unauthenticated("bad_token")


def authenticate_link(service: Service, key: str | None) -> Caller:
    """Only a token that was issued for it works in an address, where browsers and spreadsheets keep it in the open."""
    token = service.store.tokens.find(key) if key else None
    if not (token and token.link):
        raise Unauthenticated("not_a_link_token")
    return Caller(token)
