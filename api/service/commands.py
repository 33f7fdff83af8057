"""Giving commands: once, in order, all or none."""

from api.service.deciding import Order, admitted, decide
from api.service.visits import Visit, use_case
from ledger.core.canonical import Json
from ledger.core.draft import Draft
from ledger.core.entry import Entry
from ledger.core.record import entry_at
from ledger.core.refusals import Malformed
from ledger.store.errors import AlreadyTaken, Unavailable
from ledger.store.keys import Answered
from projections.changes import changes_between

_WITHHELD: Json = {"events": [], "changes": [], "redacted": True}


def give(visit: Visit, order: Order) -> list[Json]:
    """The entries, as this caller may see them. They are on disk by now."""
    return _shown(visit, _record(visit, order))


@use_case
def preview(visit: Visit, order: Order) -> Json:
    """What the commands would do. Nothing is stored."""
    gate = visit.gate()
    if not gate.viewer.is_gm:
        commands = admitted(visit, order, visit.service.draft(visit.campaign, gate.head), dry_run=True)
        if any(map(gate.withholds, commands)):
            # Not even decided: whether it would be refused can be tried over and over, with nothing on record.
            return _WITHHELD
    draft = decide(visit, order, gate.head, dry_run=True)
    gate = visit.gate(gate.head, draft)
    if any(map(gate.hides, draft.pending)):
        return _WITHHELD
    events = [event for entry in draft.pending for event in entry.events]
    return {"events": events, "changes": changes_between(gate, draft.base, draft.state), "redacted": False}


@use_case
def _record(visit: Visit, order: Order) -> list[Entry]:
    """The first try holds no lock while it decides. The second holds the campaign's, so it cannot lose a race."""
    campaign = visit.campaign
    head = campaign.head(at_least=order.seen_head)
    if answered := _answered_before(visit, order):
        return answered
    draft = decide(visit, order, head)
    try:
        _append(visit, order, draft)
    except (AlreadyTaken, Unavailable):
        with visit.service.store.transaction(campaign.id):
            # A commit whose reply was lost did store the entries. Deciding again would apply the commands twice.
            if not _has_landed(visit, draft):
                if answered := _answered_before(visit, order):
                    return answered
                draft = decide(visit, order, campaign.head())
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


def _append(visit: Visit, order: Order, draft: Draft) -> None:
    key = None
    if order.key is not None:
        answered = Answered(order.fingerprint, draft.base.number + 1, draft.state.number)
        key = visit.service.store.keys.adding(visit.campaign.id, visit.caller.viewer.actor, order.key, answered)
    visit.campaign.append(draft.pending, along=key)


def _has_landed(visit: Visit, draft: Draft) -> bool:
    last = draft.pending[-1]
    return visit.campaign.last_number() >= last.number and entry_at(visit.campaign, last.number).hash == last.hash
