"""Appending with retry: the one way in which decided entries reach a stream."""

from collections.abc import Callable
from contextlib import nullcontext
from itertools import count
from typing import Protocol, TypeVar

from api.application.context import RequestContext
from ledger.domain.refusals import Refusal
from ledger.domain.state import AnyCampaign
from ledger.history.unit_of_work import UnitOfWork
from ledger.store.errors import AlreadyTaken, Unavailable

_TRIES_WITH_THE_LOCK = 2  # On SQLite a writer who was already on the way can still beat the first.


class Write(Protocol):
    """Entries that are decided, and the way to store them all or none."""

    @property
    def uow(self) -> UnitOfWork: ...

    def store(self) -> None: ...


W = TypeVar("W", bound=Write)


def append_with_retry(context: RequestContext, decide: Callable[[AnyCampaign], W]) -> W:
    """It is optimistic: it decides on a cached head, holding no lock, and the append checks what it went by.

    After losing a race it holds the campaign's lock, so no writer starves.
    """
    stream, locked_tries = context.stream, 0

    def decided_at(head: AnyCampaign) -> W:
        context.move_to(head)
        return decide(head)

    try:
        write = decided_at(stream.head(at_least=context.head.number))
    except Exception as failure:  # On a head from before a restore, anything can go wrong.
        has_same_rights = context.confirm_caller()
        if isinstance(failure, Refusal):
            stream.require_open()  # That is the reason to give, since no other command would pass either.
        if (latest := stream.head()).position == context.head.position and has_same_rights:
            raise
        write = decided_at(latest)
    for tried in count():
        try:
            with stream.exclusive() if locked_tries else nullcontext():
                if tried:
                    # A commit whose reply was lost did store the entries. Deciding again would apply them twice.
                    if _has_landed(context, write.uow):
                        break
                    context.confirm_caller()
                    stream.require_open()
                    write = decided_at(stream.head())
                write.store()
            break
        except (AlreadyTaken, Unavailable) as failure:
            if locked_tries == _TRIES_WITH_THE_LOCK:
                raise
            was_no_race = not tried and context.caller.unconfirmed and isinstance(failure, AlreadyTaken)
            locked_tries += not was_no_race
    stream.adopt(write.uow)
    context.move_to(write.uow.state)
    context.service.runner.after_write(stream, write.uow.base.number + 1, write.uow.state.number)
    return write


def _has_landed(context: RequestContext, uow: UnitOfWork) -> bool:
    return context.stream.holds(uow.state.number, uow.state.position.hash)
