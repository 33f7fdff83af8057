"""From an order of commands to a draft, or to a refusal that this caller may hear."""

from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha256

from api.service.access import check_access, check_batch_size, check_preview_of_its_test
from api.service.refusals import Forbidden, at_index
from api.service.visits import Visit
from ledger.core.canonical import Json, canonical
from ledger.core.draft import Draft
from ledger.core.messages import Command
from ledger.core.refusals import Refusal
from ledger.core.shared.corrections import Void
from ledger.core.state import AnyCampaign
from projections.visibility import Gate


@dataclass(frozen=True)
class Order:
    commands: Sequence[Json]
    is_batch: bool = False
    key: str | None = None
    expect_head: int | None = None
    seen_head: int | None = None  # the latest entry as the request came in, which saves asking again

    @property
    def fingerprint(self) -> str:
        return sha256(canonical([self.is_batch, self.commands])).hexdigest()

    def place(self, index: int) -> int | None:
        return index if self.is_batch else None


def decide(visit: Visit, order: Order, head: AnyCampaign, dry_run: bool = False) -> Draft:
    draft, viewer = visit.service.draft(visit.campaign, head), visit.caller.viewer
    commands = [] if viewer.is_gm else admitted(visit, order, draft, dry_run)
    if order.expect_head not in (None, head.number):
        raise Refusal("head_moved", expected=order.expect_head, head=head.number)
    for index, sent in enumerate(order.commands):
        try:
            with at_index(order.place(index)):
                if commands:
                    # Again, since an earlier command may have created a character or become the latest entry.
                    check_access(viewer, draft, commands[index], dry_run=dry_run)
                    if dry_run:
                        check_preview_of_its_test(viewer, draft, commands[index])
                draft.give(viewer.actor, sent, head.number + 1 if order.is_batch else None)
        except Refusal as refusal:
            if not commands:
                raise
            raise _as_a_player_hears_it(visit.gate(head), refusal, commands, index, order) from None
    return draft


def admitted(visit: Visit, order: Order, draft: Draft, dry_run: bool) -> list[Command]:
    """Checks access before anything is decided, so that a 403 tells nothing of how the commands before it went."""
    commands = []
    for index, sent in enumerate(order.commands):
        with at_index(order.place(index)):
            commands.append(command := draft.system.read_command(sent))
            if not (index and isinstance(command, Void)):
                check_access(visit.caller.viewer, draft, command, dry_run=dry_run)
    check_batch_size(visit.caller.viewer, commands)
    return commands


def _as_a_player_hears_it(gate: Gate, refusal: Refusal, commands: list[Command], index: int, order: Order) -> Refusal:
    """A batch that is sure to fail at its end stores nothing, so how far it got must not tell of a secret."""
    followed_up = commands[: min(index + 1, len(commands) - 1)]
    if any(map(gate.may_turn_on_secrets, followed_up)) or (index and commands[index].answers_latest_test):
        return Refusal("refused")
    heard = refusal if isinstance(refusal, Forbidden) else gate.refusal(refusal, commands[index])
    heard.facts["index"] = order.place(index)
    return heard
