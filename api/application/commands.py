"""Executing commands: once, in order, all or none."""

from collections.abc import Callable
from contextlib import nullcontext
from functools import partial
from typing import NamedTuple, TypeVar

from api.application.append import append_with_retry
from api.application.context import RequestContext, use_case
from api.application.deciding import CommandRequest, authorised, decide
from api.application.executor import Executor, Inline, run_to_end
from api.application.random_tape import RandomTape
from ledger.chain.entry import Entry
from ledger.domain.json_values import Json
from ledger.domain.refusals import Malformed
from ledger.domain.state import AnyCampaign
from ledger.history.unit_of_work import UnitOfWork
from ledger.store.database import Statement
from ledger.store.keys import Answered
from ledger.store.stream import StoredStream
from projections.views.changes import changes_between

T = TypeVar("T")

_SHORT_ENTRY = 2**14  # bytes
_WITHHELD: Json = {"events": [], "changes": [], "redacted": True}


class _Write(NamedTuple):
    stream: StoredStream
    uow: UnitOfWork
    entries: list[Entry]  # the answer: those that are pending or, for a retry, those of the first try
    key: Statement | None = None
    token_is_unchanged: Statement | None = None

    def store(self) -> None:
        self.stream.append(self.uow.pending, along=self.key, provided=self.token_is_unchanged)


def execute(context: RequestContext, request: CommandRequest) -> list[Json]:
    """Executes them in the caller's thread. Returns the entries as this caller may see them, which are on disk."""
    with context.service.runner.giving_way(context.stream) if request.may_reach_far else nullcontext():
        write = run_to_end(append_with_retry(context, partial(_decided, context, request), Inline()))
    return _shown(context, write.entries)


async def execute_with(
    executor: Executor, context: RequestContext, request: CommandRequest, respond: Callable[[list[Json]], T]
) -> T:
    """Executes them from the event loop. It also makes the answer, since encoding a long one would stall the loop."""
    if request.may_take_long:
        return await executor.blocking(lambda: respond(execute(context, request)))
    tape = context.random = RandomTape(context.service.random)

    def decided(head: AnyCampaign) -> _Write:
        tape.rewind()
        return _decided(context, request, head)

    [entry] = (await append_with_retry(context, decided, executor)).entries
    run = executor.brief if len(entry.stored) < _SHORT_ENTRY else executor.blocking
    return await run(lambda: respond(_shown(context, [entry])))


@use_case
def preview(context: RequestContext, request: CommandRequest) -> Json:
    """What the commands would do. Nothing is stored."""
    context.confirm_caller()
    context.stream.require_open()
    policy = context.policy()
    if not policy.viewer.is_gm:
        commands = authorised(policy, request, context.service.uow(context.stream, policy.head), dry_run=True)
        if any(map(policy.withholds, commands)):
            # Not even decided: whether it would be refused can be tried over and over, with nothing on record.
            return _WITHHELD
    uow = decide(context, request, policy.head, dry_run=True)
    policy = context.policy(policy.head, uow)
    if any(map(policy.hides, uow.pending)):
        return _WITHHELD
    events = [event for entry in uow.pending for event in entry.events]
    return {"events": events, "changes": changes_between(policy, uow.base, uow.state), "redacted": False}


@use_case
def _shown(context: RequestContext, entries: list[Entry]) -> list[Json]:
    return list(map(context.policy().entry, entries))


def _decided(context: RequestContext, request: CommandRequest, head: AnyCampaign) -> _Write:
    """The key is looked up after the head is read: a twin that lands in between is found here, or wins the append."""
    stream, store, caller = context.stream, context.service.store, context.caller
    actor, key = caller.viewer.actor, None
    if request.key is not None and (answered := store.keys.find(stream.id, actor, request.key)):
        context.confirm_caller()
        if context.caller.token != caller.token:
            return _decided(context, request, head)
        if answered.fingerprint != request.fingerprint:
            raise Malformed("key_reused", entry=answered.first_entry)
        nothing_new = context.service.uow(stream, stream.head())
        return _Write(stream, nothing_new, list(stream.entries(answered.first_entry - 1, answered.last_entry)))
    uow = decide(context, request, head)
    if request.key is not None:
        answer = Answered(request.fingerprint, head.number + 1, uow.state.number)
        key = store.keys.adding(stream.id, actor, request.key, answer)
    is_unchanged = store.tokens.is_unchanged(caller.token) if caller.token and caller.to_confirm else None
    return _Write(stream, uow, uow.pending, key, is_unchanged)
