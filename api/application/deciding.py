"""Deciding: from a command request to a unit of work, or to a refusal that this caller may hear."""

from collections.abc import Sequence
from hashlib import sha256
from typing import NamedTuple

from api.application import access
from api.application.context import RequestContext
from api.application.refusals import AtIndex, Forbidden
from ledger.chain.canonical import canonical
from ledger.domain.json_values import Json
from ledger.domain.messages import Command
from ledger.domain.refusals import Refusal
from ledger.domain.shared.corrections import Void
from ledger.domain.state import AnyCampaign
from ledger.history.unit_of_work import BufferedStream, UnitOfWork
from projections.visibility.policy import VisibilityPolicy

_SHORT = 2_000  # bytes of a command


class CommandRequest(NamedTuple):
    """One command or a batch, as a caller sent it."""

    commands: Sequence[Json]
    is_batch: bool = False
    key: str | None = None
    expect_head: int | None = None

    @property
    def fingerprint(self) -> str:
        return sha256(canonical([self.is_batch, self.commands])).hexdigest()

    @property
    def may_reach_far(self) -> bool:
        return any(each.get("type") in ("void", "amend", "insert") for each in self.commands)

    @property
    def may_take_long(self) -> bool:
        return self.is_batch or self.may_reach_far or len(canonical(self.commands)) > _SHORT

    def place(self, index: int) -> int | None:
        return index if self.is_batch else None

    def batch_on(self, head: AnyCampaign) -> int | None:
        return head.number + 1 if self.is_batch else None

    def require_head(self, head: AnyCampaign) -> None:
        if self.expect_head not in (None, head.number):
            raise Refusal("head_moved", expected=self.expect_head, head=head.number)


def decide(context: RequestContext, request: CommandRequest, head: AnyCampaign, dry_run: bool = False) -> UnitOfWork:
    if context.caller.viewer.is_gm:
        return _for_a_game_master(context, request, head)
    # Buffered, since the head may be one that the database no longer has. No snapshot must be saved from that.
    policy = context.policy(head, BufferedStream(context.stream, head))
    # A dry run or a refusal can be had any number of times, so each is worked out without what the player cannot see.
    if dry_run:
        return _for_a_player(context, policy, request, policy.known_state(), dry_run)
    try:
        return _for_a_player(context, policy, request, head, dry_run)
    except Refusal:
        if (known := policy.known_state()) is head:
            raise
    _for_a_player(context, policy, request, known, dry_run)
    raise Refusal("refused")


def authorised(policy: VisibilityPolicy, request: CommandRequest, uow: UnitOfWork, dry_run: bool) -> list[Command]:
    """Checks access before anything is decided, so that a 403 tells nothing of how the commands before it went."""
    commands = []
    for index, sent in enumerate(request.commands):
        with AtIndex(request.place(index)):
            commands.append(command := uow.system.read_command(sent))
            if not (index and isinstance(command, Void)):
                access.check_access(policy, uow, command, dry_run=dry_run)
    access.check_batch_size(policy.viewer, commands)
    return commands


def _for_a_game_master(context: RequestContext, request: CommandRequest, head: AnyCampaign) -> UnitOfWork:
    uow, actor = context.service.uow(context.stream, head, context.random), context.caller.viewer.actor
    request.require_head(head)
    for index, sent in enumerate(request.commands):
        with AtIndex(request.place(index)):
            uow.execute(actor, sent, request.batch_on(head))
    return uow


def _for_a_player(
    context: RequestContext, policy: VisibilityPolicy, request: CommandRequest, head: AnyCampaign, dry_run: bool
) -> UnitOfWork:
    uow, viewer = context.service.uow(context.stream, head, context.random), policy.viewer
    commands = authorised(policy, request, uow, dry_run)
    request.require_head(head)
    for index, (sent, command) in enumerate(zip(request.commands, commands, strict=True)):
        before = uow.state
        try:
            with AtIndex(request.place(index)):
                # Again, since an earlier command may have created a character or become the latest entry.
                access.check_access(policy, uow, command, dry_run=dry_run)
                access.check_names(policy, uow, command)
                access.check_faces(before, uow.system, command)
                access.check_room(viewer, before, command)
                if dry_run:
                    access.check_preview_of_its_test(policy, uow, command)
                entry = uow.execute(viewer.actor, sent, request.batch_on(head))
                if request.is_batch and not dry_run:
                    access.check_nothing_hangs_on(entry, before, uow.system, commands[index:])
        except Refusal as refusal:
            raise _as_a_player_hears_it(policy, refusal, commands, index, request) from None
    return uow


def _as_a_player_hears_it(
    policy: VisibilityPolicy, refusal: Refusal, commands: list[Command], index: int, request: CommandRequest
) -> Refusal:
    """A batch that is sure to fail at its end stores nothing, so how far it got must not tell of a secret."""
    followed_up = commands[: min(index + 1, len(commands) - 1)]
    if any(map(policy.may_turn_on_secrets, followed_up)) or (index and commands[index].answers_latest_test):
        return Refusal("refused")
    heard = refusal if isinstance(refusal, Forbidden) else policy.refusal(refusal, commands[index])
    heard.facts["index"] = request.place(index)
    return heard
