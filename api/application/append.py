"""Appending with retry: the one way in which decided entries reach a stream."""

from collections.abc import Callable
from contextlib import nullcontext
from functools import partial
from typing import Protocol, TypeVar

from api.application.context import RequestContext, use_case
from api.application.executor import Executor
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


async def append_with_retry(context: RequestContext, decide: Callable[[AnyCampaign], W], executor: Executor) -> W:
    """Decides and stores, optimistically: the append checks the head and the token that the decision went by."""
    write = await executor.brief(partial(_first_decision, context, decide))
    try:
        await executor.brief(write.store)
    except Unreachable:
        raise
    except (AlreadyTaken, Unavailable) as failure:
        cache_may_be_stale = isinstance(failure, AlreadyTaken) and context.caller.to_confirm
        write = await executor.blocking(partial(_retry, context, decide, write, 0 if cache_may_be_stale else 1))
    await executor.brief(partial(_adopt, context, write.uow))
    return write


@use_case
def _retry(context: RequestContext, decide: Callable[[AnyCampaign], W], write: W, locked_tries: int) -> W:
    """Decides and stores again, until a write lands.

    The first try on a head that the database has confirmed holds no lock. Later ones do, so no writer starves.
    """
    stream = context.stream
    while True:
        try:
            with stream.exclusive() if locked_tries else nullcontext():
                # A commit whose reply was lost did store the entries. Deciding again would apply them twice.
                if not _has_landed(context, write.uow):
                    context.confirm_caller()
                    stream.require_open()
                    write = _decided_at(stream.head(), context, decide)
                    write.store()
            return write
        except (AlreadyTaken, Unavailable):
            if locked_tries == _TRIES_WITH_THE_LOCK:
                raise
            locked_tries += 1


def _adopt(context: RequestContext, uow: UnitOfWork) -> None:
    context.stream.adopt(uow)
    context.move_to(uow.state)
    context.service.runner.after_write(context.stream, uow.base.number + 1, uow.state.number)


@use_case
def _first_decision(context: RequestContext, decide: Callable[[AnyCampaign], W]) -> W:
    """A failure stands only if the head and the token that it came from are still the database's."""
    stream, caller, token = context.stream, context.caller, context.caller.token
    if not context.has_head:
        # It may be out of date by now. Then the append fails, or the refusal is checked, and it is decided again.
        context.move_to(stream.likely_head() if caller.to_confirm else stream.cached_head(caller.last_entry))
    try:
        return _decided_at(stream.head(at_least=context.head.number), context, decide)
    except Unavailable:
        raise
    except Exception as failure:  # On a head from before a restore, anything can go wrong.
        context.service.store.database.require_a_thread()  # On the loop, a look-up may be older than the head.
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
