"""Who is asking, and about which campaign."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import Concatenate, NamedTuple, ParamSpec, TypeVar

from api.service.lookup import Lookup
from api.service.refusals import Forbidden, NotFound, Unauthenticated
from api.service.service import Service
from ledger.core.entry import Actor
from ledger.core.record import Record
from ledger.core.shelf import ShelfDamaged
from ledger.core.standing import Standing
from ledger.core.state import AnyCampaign
from ledger.store.campaign import StoredCampaign
from ledger.store.tokens import Token, hash_of
from projections.presentation import Presentation
from projections.systems import SYSTEMS
from projections.visibility import Gate, Viewer
from projections.words import Language

P = ParamSpec("P")
T = TypeVar("T")

ADMIN_ACTOR = Actor("admin", "admin")
ADMIN_HASH = "admin_token_hash"


class Caller(NamedTuple):
    token: Token | None  # None for the admin

    @property
    def viewer(self) -> Viewer:
        token = self.token
        return Viewer(Actor(token.name, token.role), token.characters) if token else Viewer(ADMIN_ACTOR)

    def require_admin(self) -> None:
        if self.token:
            raise Forbidden("admin_only")


ADMIN = Caller(None)


def authenticate(service: Service, secret: str | None, admin_hash: str | None) -> Caller:
    """Without an `admin_hash` from the settings, the database's counts. It is read each time: it can be replaced."""
    if not secret:
        raise Unauthenticated("no_token")
    if admin_hash and secrets.compare_digest(hash_of(secret), admin_hash):
        return ADMIN
    if token := service.store.tokens.find(secret):
        return Caller(token)
    if not admin_hash and secrets.compare_digest(hash_of(secret), service.store.fact(ADMIN_HASH) or ""):
        return ADMIN
    raise Unauthenticated("bad_token")


@dataclass(frozen=True)
class Visit:
    service: Service
    caller: Caller
    campaign: StoredCampaign
    language: Language = "en"

    @classmethod
    def to(cls, campaign_id: str, service: Service, caller: Caller, language: Language = "en") -> "Visit":
        """To another campaign's token, a campaign looks just like one that does not exist."""
        may_know = caller.token is None or caller.token.campaign == campaign_id
        if not (may_know and (campaign := service.store.campaign(campaign_id))):
            raise NotFound("unknown_campaign", id=campaign_id)
        return cls(service, caller, campaign, language)

    @property
    def presentation(self) -> Presentation:
        return SYSTEMS[self.campaign.system.id]

    def gate(self, head: AnyCampaign | None = None, record: Record | None = None) -> Gate:
        """A look at the campaign as it is now. One request uses one, so all of its answer is from one head."""
        state = head or self.campaign.head()

        def standing() -> Standing:
            return self.campaign.standing(state.number)

        return Gate(self.presentation, self.caller.viewer, self.language, record or self.campaign, state, standing)

    def index(self, until: int) -> Lookup:
        return self.service.indexing.caught_up(self.campaign, until)

    def require_gm(self) -> None:
        if not self.caller.viewer.is_gm:
            raise Forbidden("gm_only")


async def quick_visit(
    service: Service, secret: str, campaign_id: str, language: Language
) -> tuple[Visit, AnyCampaign | None] | None:
    """The usual case in one query and no thread: a good token, and perhaps a state at hand that is still the latest."""
    campaign = service.store.campaign_at_hand(campaign_id)
    if campaign and (found := await service.store.tokens.glance(secret)) and found[0].campaign == campaign_id:
        return Visit(service, Caller(found[0]), campaign, language), campaign.head_at_hand(found[1])
    return None


def use_case(run: Callable[Concatenate[Visit, P], T]) -> Callable[Concatenate[Visit, P], T]:
    """If a shelf's page turns out to be lost, folds again and starts over. It must not have stored anything yet."""

    @wraps(run)
    def mending(visit: Visit, /, *args: P.args, **kwargs: P.kwargs) -> T:
        try:
            return run(visit, *args, **kwargs)
        except ShelfDamaged:
            visit.campaign.start_over()
            return run(visit, *args, **kwargs)

    return mending
