"""The request context: who is asking, and about which campaign."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import wraps
from itertools import islice
from random import Random
from typing import Concatenate, ParamSpec, TypeVar

from api.application.auth import Caller, Credentials
from api.application.refusals import Forbidden, NotFound
from api.application.service import Service
from ledger.domain.archive import ArchiveDamaged
from ledger.domain.state import AnyCampaign
from ledger.history.stream import EventStream
from ledger.store.stream import StoredStream
from projections.i18n.translator import Language
from projections.presentation import Presentation
from projections.read_models.entry_terms import character_term
from projections.reader import Reader
from projections.systems import SYSTEMS
from projections.views.search import find
from projections.visibility.policy import VisibilityPolicy

P = ParamSpec("P")
T = TypeVar("T")


@dataclass
class RequestContext:
    """One caller's request to one campaign. All of its answer is from one head."""

    service: Service
    caller: Caller
    stream: StoredStream
    language: Language = "en"
    may_wait: bool = True  # if not, a read raises `CatchingUp` where it would have waited for a projection
    random: Random | None = None  # for its commands, in place of the service's
    _head: AnyCampaign | None = field(default=None, init=False)

    @classmethod
    def to(
        cls, campaign_id: str, service: Service, caller: Caller, language: Language = "en", *, may_wait: bool = True
    ) -> "RequestContext":
        """To another campaign's token, a campaign looks just like one that does not exist."""
        may_know = caller.token is None or caller.token.campaign == campaign_id
        if not (may_know and (stream := service.store.campaign(campaign_id))):
            raise NotFound("unknown_campaign", id=campaign_id)
        return cls(service, caller, stream, language, may_wait)

    @classmethod
    def from_caches(
        cls, campaign_id: str, service: Service, credentials: Credentials, language: Language
    ) -> "RequestContext | None":
        """With no query, if this process knows the token and its campaign. The caller must then be confirmed."""
        token = service.store.tokens.cached(credentials.secret) if credentials.secret else None
        if token and token.campaign == campaign_id and (stream := service.store.cached_campaign(campaign_id)):
            return cls(service, Caller(token, None, credentials), stream, language)
        return None

    def confirm_caller(self) -> None:
        """Replaces a caller from the cache with the one that the database knows, or raises `Unauthenticated`."""
        if credentials := self.caller.to_confirm:
            self.caller = credentials.look_up()

    @property
    def presentation(self) -> Presentation:
        return SYSTEMS[self.stream.system.id]

    @property
    def head(self) -> AnyCampaign:
        """The latest state, read from the database on first use."""
        self._head = self._head or self.stream.head()
        return self._head

    @property
    def has_head(self) -> bool:
        return self._head is not None

    def move_to(self, head: AnyCampaign | None) -> None:
        """Goes on from the state that a write has led to, or with None from whatever is the latest now."""
        self._head = head

    def renewed(self) -> "RequestContext":
        """The same caller's next request, for a stream of answers."""
        return replace(self)

    def policy(self, head: AnyCampaign | None = None, stream: EventStream | None = None) -> VisibilityPolicy:
        viewer, stream, head = self.caller.viewer, stream or self.stream, head or self.head
        return VisibilityPolicy(self.presentation, viewer, self.language, stream, head, self._entries_naming)

    def _entries_naming(self, character_id: str, after: int, until: int) -> Iterator[int]:
        # A writer may hold the campaign's lock, so it must not wait for the runner.
        reader = replace(self.reader(), catches_up=not self.may_wait)
        return find(reader, [[character_term(character_id)]], (), after, until, descending=False)

    def reader(self, at: int | None = None) -> Reader:
        """The read models as this caller may see them, now or as they stood at an earlier entry."""
        head = self.head
        return Reader(self.service.runner, self.stream, head, self.caller.viewer, at or head.number, self.may_wait)

    def require_gm(self) -> None:
        if not self.caller.viewer.is_gm:
            raise Forbidden("gm_only")


def use_case(run: Callable[Concatenate[RequestContext, P], T]) -> Callable[Concatenate[RequestContext, P], T]:
    """Repairs the character archive if a page of it is lost, and runs again. It must have stored nothing yet."""

    @wraps(run)
    def repairing(context: RequestContext, /, *args: P.args, **kwargs: P.kwargs) -> T:
        try:
            return run(context, *args, **kwargs)
        except ArchiveDamaged:
            _repair(context)
            return run(context, *args, **kwargs)

    return repairing


def streamed(context: RequestContext, produce: Callable[[], Iterator[T]]) -> Iterator[T]:
    """The same for an answer that is sent in parts. At one head the parts are the same, so it goes on where it was."""
    parts = use_case(lambda _: produce())(context)

    def resuming() -> Iterator[T]:
        context.may_wait, sent = True, 0
        try:
            for part in parts:
                yield part
                sent += 1
        except ArchiveDamaged:
            _repair(context)
            yield from islice(produce(), sent, None)

    return resuming()


def _repair(context: RequestContext) -> None:
    number = context.head.number if context.has_head else None
    context.stream.start_over()
    latest = context.stream.head()
    context.move_to(latest if number is None else context.stream.state_at(number))
