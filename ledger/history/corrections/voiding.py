"""Deciding a void, an amend or an insert."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from random import Random
from typing import NamedTuple

from ledger.chain.entry import Entry, is_imported
from ledger.domain.dice import FreshDice, Roll
from ledger.domain.json_values import Json
from ledger.domain.messages import Event
from ledger.domain.refusals import Malformed, Refusal
from ledger.domain.shared.campaign import FOUNDING_COMMANDS
from ledger.domain.shared.characters import Created
from ledger.domain.shared.corrections import (
    Amend,
    EntryInserted,
    EntryRestored,
    EntryRevised,
    EntryVoided,
    Insert,
    Void,
)
from ledger.domain.shared.sessions import SESSION_BOUNDS
from ledger.domain.state import AnyCampaign
from ledger.domain.system import AnySystem
from ledger.history.corrections.duplicates import imported_twice
from ledger.history.corrections.recorded import RecordedCommand, creates, is_reroll, meta_of, recorded_command, rolls_in
from ledger.history.corrections.redeciding import ReplayRange, consequences
from ledger.history.effective import Item, as_given, as_inserted
from ledger.history.folding import state_at
from ledger.history.numbers import Numbers
from ledger.history.references import Reference
from ledger.history.stream import EventStream, entry_at

PERMANENT = (*FOUNDING_COMMANDS, "reveal", "conceal")
_ABOUT_OTHER_ENTRIES = ("void", "amend", "insert", "reveal", "conceal")


class Corrected(NamedTuple):
    voids: Numbers
    restored: Sequence[int]
    revisions: list[EntryRevised]
    state: AnyCampaign  # what it leads to, which would take a third pass over the range to fold
    on_the_way: list[AnyCampaign]
    inserted: EntryInserted | None = None

    def events(self) -> Iterator[Event]:
        """The correction's events, one at a time, since a void can name a whole import."""
        yield from filter(None, [self.inserted])
        yield from (EntryVoided(entry=number) for number in self.voids)
        yield from (EntryRestored(entry=number) for number in self.restored)
        yield from self.revisions


def decide_void(stream: EventStream, head: int, command: Void) -> Corrected:
    in_batch = Numbers(_batch(stream, head, command.batch) if command.batch else ())
    voids = Numbers(chain(command.entries, in_batch))
    replay = _checked_range(stream, _supposed(head, voids, command.keep), already_void_is_fine=in_batch)
    return _corrected(replay, voids)


def decide_amend(
    stream: EventStream, head: int, command: Amend, random: Random, rolls: Sequence[Roll] = ()
) -> Corrected:
    system, target = stream.system, existing_entry(stream, head, command.entry)
    fields = _inner_command(system, command)
    _check_amendable(system, target, fields)
    voids = Numbers(command.void)
    replay = _checked_range(stream, _supposed(head, voids, command.keep, amends=target.number))
    item = replay.after.item(target)
    if not (item and replay.before.in_force(target.number)):
        raise Refusal("cannot_amend_voided", entry=target.number)
    if creates(system, fields) and (original_id := _created_id(item)):
        fields = {**fields, "id": original_id}
    if creates(system, fields) and target.asks_secrecy:
        fields = {**fields, "secret": True}
    recorded = recorded_command(replay.after, item)
    dice = FreshDice(random, rolls or rolls_in(item.meta), recorded.kept)
    return _corrected(replay, voids, recorded._replace(command=fields, dice=dice))


def decide_insert(
    stream: EventStream, head: int, command: Insert, random: Random, rolls: Sequence[Roll] = ()
) -> Corrected:
    system, after = stream.system, existing_entry(stream, head, command.after).number
    fields = _inner_command(system, command)
    if fields["type"] in (*_ABOUT_OTHER_ENTRIES, *SESSION_BOUNDS) or is_reroll(system, fields):
        raise Refusal("cannot_insert", type=fields["type"])
    if creates(system, fields) and command.secret:
        fields = {**fields, "secret": True}
    session = None if is_imported(fields) else state_at(stream, after).position.session_of(fields["type"])
    inserted = EntryInserted(after=after, session=session, command=fields, events=[], meta={})
    voids = Numbers(command.void)
    replay = _checked_range(stream, _supposed(head, voids, command.keep, inserted=inserted))
    corrected = _corrected(replay, voids, RecordedCommand(head + 1, fields, FreshDice(random, rolls)))
    [own] = (each for each in corrected.revisions if each.entry == head + 1)
    others = [each for each in corrected.revisions if each is not own]
    return corrected._replace(inserted=inserted.but(events=own.events, meta=own.meta), revisions=others)


def existing_entry(stream: EventStream, head: int, number: int) -> Entry:
    if number > head:
        raise Refusal("unknown_entry", entry=number, head=head)
    return entry_at(stream, number)


def _corrected(replay: ReplayRange, voids: Numbers, amended: RecordedCommand | None = None) -> Corrected:
    found = consequences(replay, amended)
    if amended and amended.number in found.conflicts:
        raise found.conflicts[amended.number]
    restored = replay.restored()
    found.conflicts |= imported_twice(replay.after, restored)
    if found.conflicts:
        causes = dict(sorted(_with_what_comes_back(replay, amended, found.conflicts).items()))
        raise Refusal("conflicts", conflicts=list(causes), causes=list(causes.values()))
    revisions = []
    for number, revised in found.revisions.items():
        revision = EntryRevised(entry=number, events=[event.as_json() for event in revised])
        if amended and number == amended.number:
            assert isinstance(amended.dice, FreshDice)
            revision = revision.but(command=amended.command, meta=meta_of(amended.dice))
        revisions.append(revision)
    return Corrected(voids, restored, revisions, found.state, found.on_the_way)


def _with_what_comes_back(
    replay: ReplayRange, amended: RecordedCommand | None, conflicts: dict[int, Refusal]
) -> dict[int, Refusal]:
    """A conflict counts as voided. If it is an insert, what it voided comes back, and may be a conflict too."""
    supposed, inserts = replay.after.references(replay.before.known_at)[-1], dict[int, Refusal]()
    while more := {
        each.number: conflicts[each.number] for each in replay.references if each.voids and each.number in conflicts
    }:
        voids = Numbers(chain(supposed.voids, inserts, more))
        replay = ReplayRange.of(replay.before.stream, replace(supposed, voids=voids))
        later = consequences(replay, amended).conflicts | imported_twice(replay.after, replay.restored())
        if amended and amended.number in later:
            break
        inserts, conflicts = inserts | more, later
    return inserts | conflicts


def _supposed(
    head: int,
    voids: Numbers,
    keeps: Sequence[int],
    amends: int | None = None,
    inserted: EntryInserted | None = None,
) -> Reference:
    """The correction as a reference, before its revisions are known."""
    command, events = ({"type": "insert"}, [inserted.as_json()]) if inserted else ({"type": "void"}, [])
    unwritten = Entry(0, head + 1, "", None, {}, False, "", command, events, {}, "", "", "", b"")
    return Reference(
        unwritten, voids, frozenset(keeps), amends=amends, inserts_after=inserted.after if inserted else None
    )


def _checked_range(stream: EventStream, supposed: Reference, already_void_is_fine: Container[int] = ()) -> ReplayRange:
    head, voids, keeps = supposed.number - 1, supposed.voids, sorted(supposed.keeps)
    named = [each for each in voids if each not in already_void_is_fine]
    for number in named:
        if existing_entry(stream, head, number).type in PERMANENT:
            raise Refusal("entry_is_permanent", entry=number)
    if keeps:
        existing_entry(stream, head, max(keeps))
    replay = ReplayRange.of(stream, supposed)
    for number in named:
        # An entry that this correction would bring back may be named, to keep it void.
        still_void = any(map(replay.after.in_force, replay.before.voiders(number)))
        if still_void and (by := replay.before.voided_by(number)):
            raise Refusal("already_voided", entry=number, by=by)
    for number in keeps:
        if not replay.after.in_force(number):
            raise Refusal("cannot_keep_voided", entry=number)
    return replay


def _batch(stream: EventStream, head: int, first: int) -> Iterator[int]:
    if existing_entry(stream, head, first).meta.get("batch") != first:
        raise Refusal("not_a_batch", entry=first)
    found = False
    for entry in stream.entries(first - 1, head):
        if entry.meta.get("batch") != first:
            break
        if entry.type not in PERMANENT:
            found = True
            yield entry.number
    if not found:
        raise Refusal("entry_is_permanent", entry=first)


def _inner_command(system: AnySystem, outer: Amend | Insert) -> Json:
    fields = outer.command
    try:
        return ({"override": outer.override} if outer.override else {}) | system.read_command(
            fields, "command"
        ).as_sent()
    except Refusal as refusal:
        if refusal.code == "not_in_this_system" and "." not in fields["type"]:
            raise Malformed(refusal.code, **refusal.facts) from None
        raise


def _check_amendable(system: AnySystem, target: Entry, replacement: Json) -> None:
    if target.type in PERMANENT:
        raise Refusal("entry_is_permanent", entry=target.number)
    if target.corrects and target.type != "insert":
        raise Refusal("cannot_amend_correction", entry=target.number)
    new_type = replacement["type"]
    moves_a_bound = new_type != target.type and {new_type, target.type} & set(SESSION_BOUNDS)
    if moves_a_bound or new_type in _ABOUT_OTHER_ENTRIES or is_reroll(system, replacement):
        raise Refusal("cannot_amend_into", entry=target.number, type=target.type, new_type=new_type)


def _created_id(item: Item) -> str | None:
    first = (as_given if item.entry.is_played else as_inserted)(item.system, item.entry)
    events = (*first.parsed_events(), *item.parsed_events())
    return next((event.character for event in events if isinstance(event, Created)), None)
