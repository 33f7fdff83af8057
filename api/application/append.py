"""Appending with retry: the one way in which decided entries reach a stream."""

from collections.abc import Callable
from contextlib import nullcontext
from itertools import count
from typing import Protocol, TypeVar

from api.application.context import RequestContext
from api.application.refusals import NotFound
from ledger.domain.refusals import Refusal
from ledger.domain.state import AnyCampaign
from ledger.history.unit_of_work import UnitOfWork
from ledger.store.errors import AlreadyTaken, Unavailable, Unreachable

_TRIES_WITH_THE_LOCK = 2  # On SQLite a writer who was already on the way can still beat the first.


class Write(Protocol):
    """Entries that are decided, and the way to store them all or none."""

    @property
    def uow(self) -> UnitOfWork: ...

    def store(self) -> None: ...


W = TypeVar("W", bound=Write)


def append_with_retry(context: RequestContext, decide: Callable[[AnyCampaign], W]) -> W:
    """Decides and stores, optimistically: the append checks the head and the token that the decision went by.

    The first try on a head that the database has confirmed holds no lock. Later ones do, so no writer starves.
    """
    stream, locked_tries = context.stream, 0
    write = _first_decision(context, decide)
    for tried in count():
        try:
            with stream.exclusive() if locked_tries else nullcontext():
                if tried:
                    # A commit whose reply was lost did store the entries. Deciding again would apply them twice.
                    if _has_landed(context, write.uow):
                        break
                    context.confirm_caller()
                    stream.require_open()
                    write = _decided_at(stream.head(), context, decide)
                write.store()
            break
        except (AlreadyTaken, Unavailable) as failure:
            if locked_tries == _TRIES_WITH_THE_LOCK or (isinstance(failure, Unreachable) and not tried):
                raise
            cache_may_be_stale = isinstance(failure, AlreadyTaken) and not tried and context.caller.to_confirm
            if not cache_may_be_stale:
                locked_tries += 1
    stream.adopt(write.uow)
    context.move_to(write.uow.state)
    context.service.runner.after_write(stream, write.uow.base.number + 1, write.uow.state.number)
    return write


def _first_decision(context: RequestContext, decide: Callable[[AnyCampaign], W]) -> W:
    """A failure stands only if the head and the token that it came from are still the database's."""
    stream, token = context.stream, context.caller.token
    try:
        return _decided_at(stream.head(at_least=context.head.number), context, decide)
    except Unavailable:
        raise
    except Exception as failure:  # On a head from before a restore, anything can go wrong.
        context.confirm_caller()
        if isinstance(failure, Refusal):
            stream.require_open()  # That is the reason to give, since no other command would pass either.
        if (latest := stream.head()).position == context.head.position and context.caller.token == token:
            raise
    return _decided_at(latest, context, decide)


def _decided_at(head: AnyCampaign, context: RequestContext, decide: Callable[[AnyCampaign], W]) -> W:
    context.move_to(head)
    if not head.number:  # A restore has taken the campaign away.
        raise NotFound("unknown_campaign", id=context.stream.id)
    return decide(head)


def _has_landed(context: RequestContext, uow: UnitOfWork) -> bool:
    return context.stream.holds(uow.state.number, uow.state.position.hash)
