"""Giving commands: once, in order, all or none."""

from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha256

from api.service.access import check_access
from api.service.refusals import at_index
from api.service.visits import Visit, use_case
from ledger.core.canonical import Json, canonical
from ledger.core.draft import Draft
from ledger.core.entry import Entry
from ledger.core.messages import Command
from ledger.core.record import entry_at
from ledger.core.refusals import Malformed, Refusal
from ledger.core.state import AnyCampaign
from ledger.store.errors import AlreadyTaken, Unavailable
from ledger.store.keys import Answered
from projections.changes import changes_between

_WITHHELD: Json = {"events": [], "changes": [], "redacted": True}


@dataclass(frozen=True)
class Order:
    commands: Sequence[Json]
    is_batch: bool = False
    key: str | None = None
    expect_head: int | None = None

    @property
    def fingerprint(self) -> str:
        return sha256(canonical([self.is_batch, self.commands])).hexdigest()


def give(visit: Visit, order: Order) -> list[Json]:
    """The entries, as this caller may see them. They are on disk by now."""
    return _shown(visit, _record(visit, order))


@use_case
def preview(visit: Visit, order: Order) -> Json:
    """What the commands would do. Nothing is stored."""
    gate = visit.gate()
    own = (sent for sent in order.commands if sent["type"] in visit.campaign.system.commands)
    if any(gate.withholds(visit.campaign.system.read_command(sent)) for sent in own):
        # Not even decided: whether it would be refused can be tried over and over, with nothing on record.
        draft = visit.service.draft(visit.campaign, gate.head)
        for index in range(len(order.commands)):
            _admitted(visit, order, index, draft, dry_run=True)
        return _WITHHELD
    draft = _decide(visit, order, gate.head, dry_run=True)
    gate = visit.gate(gate.head, draft)
    if any(map(gate.hides, draft.pending)):
        return _WITHHELD
    events = [event for entry in draft.pending for event in entry.events]
    return {"events": events, "changes": changes_between(gate, draft.base, draft.state), "redacted": False}


@use_case
def _record(visit: Visit, order: Order) -> list[Entry]:
    """The first try holds no lock while it decides. The second holds the campaign's, so it cannot lose a race."""
    campaign = visit.campaign
    head = campaign.head()
    if answered := _answered_before(visit, order):
        return answered
    draft = _decide(visit, order, head)
    try:
        _append(visit, order, draft)
    except (AlreadyTaken, Unavailable):
        with visit.service.store.transaction(campaign.id):
            # A commit whose reply was lost did store the entries. Deciding again would apply the commands twice.
            if not _has_landed(visit, draft):
                if answered := _answered_before(visit, order):
                    return answered
                draft = _decide(visit, order, campaign.head())
                _append(visit, order, draft)
    campaign.adopt(draft)
    visit.service.indexing.after_write(campaign, draft.base.number + 1, draft.state.number)
    return draft.pending


@use_case
def _shown(visit: Visit, entries: list[Entry]) -> list[Json]:
    # The head that is at hand needs no query, which could fail and make a stored write look like a failed one.
    gate = visit.gate(visit.campaign.head(at_least=entries[-1].number))
    return [gate.entry(entry) for entry in entries]


def _answered_before(visit: Visit, order: Order) -> list[Entry] | None:
    """Asked after the head is read: a twin that lands in between is then either found here, or wins the append."""
    if order.key is None:
        return None
    answered = visit.service.store.keys.find(visit.campaign.id, visit.caller.viewer.actor, order.key)
    if answered is None:
        return None
    if answered.fingerprint != order.fingerprint:
        raise Malformed("key_reused", entry=answered.first_entry)
    return list(visit.campaign.entries(answered.first_entry - 1, answered.last_entry))


def _decide(visit: Visit, order: Order, head: AnyCampaign, dry_run: bool = False) -> Draft:
    draft = visit.service.draft(visit.campaign, head)
    for index, sent in enumerate(order.commands):
        command = _admitted(visit, order, index, draft, dry_run)
        if order.expect_head not in (None, head.number):
            raise Refusal("head_moved", expected=order.expect_head, head=head.number)
        with at_index(index if order.is_batch else None):
            try:
                draft.give(visit.caller.viewer.actor, sent, head.number + 1 if order.is_batch else None)
            except Refusal as refusal:
                raise visit.gate(head).refusal(refusal, command) from None
    return draft


def _admitted(visit: Visit, order: Order, index: int, draft: Draft, dry_run: bool) -> Command:
    with at_index(index if order.is_batch else None):
        command = draft.system.read_command(order.commands[index])
        check_access(visit.caller.viewer, draft, command, dry_run=dry_run)
        return command


def _append(visit: Visit, order: Order, draft: Draft) -> None:
    store, campaign = visit.service.store, visit.campaign
    with store.transaction():
        campaign.append(draft.pending)
        if order.key is not None:
            answered = Answered(order.fingerprint, draft.base.number + 1, draft.state.number)
            store.keys.add(campaign.id, visit.caller.viewer.actor, order.key, answered)


def _has_landed(visit: Visit, draft: Draft) -> bool:
    last = draft.pending[-1]
    return visit.campaign.last_number() >= last.number and entry_at(visit.campaign, last.number).hash == last.hash
