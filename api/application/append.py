"""Appending with retry: the one way in which decided entries reach a stream."""

from collections.abc import Callable
from contextlib import nullcontext
from typing import Protocol, TypeVar

from api.application.context import RequestContext
from ledger.domain.refusals import Refusal
from ledger.domain.state import AnyCampaign
from ledger.history.unit_of_work import UnitOfWork
from ledger.store.errors import AlreadyTaken, Unavailable

# On SQLite a writer who was already on the way can still beat the first try that holds the lock.
_TRIES = 3


class Write(Protocol):
    """Entries that are decided, and the way to store them all or none."""

    @property
    def uow(self) -> UnitOfWork: ...

    def store(self) -> None: ...


W = TypeVar("W", bound=Write)


def append_with_retry(context: RequestContext, decide: Callable[[AnyCampaign], W]) -> W:
    """The first try holds no lock while it decides. The next holds the campaign's, so no writer starves."""
    stream = context.stream

    def decided_at(head: AnyCampaign) -> W:
        context.move_to(head)
        return decide(head)

    try:
        write = decided_at(stream.head(at_least=context.head.number))
    except Refusal:
        stream.require_open()  # That is the reason to give, since no other command would pass either.
        if (latest := stream.head()).position == context.head.position:
            raise
        write = decided_at(latest)
    for tried in range(_TRIES):
        try:
            with stream.exclusive() if tried else nullcontext():
                if tried:
                    # A commit whose reply was lost did store the entries. Deciding again would apply them twice.
                    if _has_landed(context, write.uow):
                        break
                    stream.require_open()
                    write = decided_at(stream.head())
                write.store()
            break
        except (AlreadyTaken, Unavailable):
            if tried == _TRIES - 1:
                raise
    stream.adopt(write.uow)
    context.move_to(write.uow.state)
    context.service.runner.after_write(stream, write.uow.base.number + 1, write.uow.state.number)
    return write


def _has_landed(context: RequestContext, uow: UnitOfWork) -> bool:
    return context.stream.holds(uow.state.number, uow.state.position.hash)
