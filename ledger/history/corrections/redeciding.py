"""Deciding again: what a correction does to the entries after it."""

from collections.abc import Container, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from ledger.chain.canonical import as_stored
from ledger.chain.entry import Entry
from ledger.domain.messages import Event
from ledger.domain.refusals import Refusal
from ledger.domain.shared.campaign import FOUNDING_COMMANDS
from ledger.domain.state import AnyCampaign
from ledger.history.corrections.latest_test import parted_by, rerolls_by_test
from ledger.history.corrections.recorded import Outcome, RecordedCommand, decide_with_rerolls, recorded_command
from ledger.history.effective import EffectiveHistory, Item
from ledger.history.folding import SnapshotPlan, placed_after, state_at, state_before
from ledger.history.references import Reference
from ledger.history.stream import EventStream


@dataclass
class ReplayRange:
    """The places from `start` to the head, which a correction can touch, with the history `before` and `after` it."""

    start: int
    before: EffectiveHistory
    after: EffectiveHistory

    @classmethod
    def of(cls, stream: EventStream, supposed: Reference) -> "ReplayRange":
        head = supposed.number - 1
        before, after = EffectiveHistory(stream, head), EffectiveHistory(stream, head, supposed)
        asking = {supposed.number}  # the references whose named entries are in question
        first, until = min(supposed.inserts_after or head, supposed.amends or head, supposed.first_named), head

        def is_in_question(number: int) -> bool:
            naming = (each for each in after.references_to(number) if each.names(number))
            return number == supposed.amends or any(each.number in asking for each in naming)

        while first <= until:
            references, until = stream.references(first - 1, until), first - 1
            for each in reversed(references):
                # What a correction names is in question when it enters or leaves force. A reroll needs its test.
                flips = before.in_force(each.number) != after.in_force(each.number)
                if each.corrects and (flips or each.rerolls):
                    asking.add(each.number)
                    first = min(first, each.first_named)
                if each.inserts_after and (flips or is_in_question(each.number)):
                    first = min(first, each.inserts_after)
        supposed.reach = first
        return cls(first, before, after)

    @property
    def references(self) -> Sequence[Reference]:
        return self.before.references(self.start - 1)

    def restored(self) -> list[int]:
        leaving = (each for each in self.references if not self.after.in_force(each.number))
        freed = {number for each in leaving if self.before.in_force(each.number) for number in each.voids}
        return sorted(filter(self.after.in_force, freed))


@dataclass
class Consequences:
    state: AnyCampaign  # at the head, with the correction in force
    on_the_way: list[AnyCampaign] = field(default_factory=list)  # earlier states that are worth a snapshot
    revisions: dict[int, list[Event]] = field(default_factory=dict)
    conflicts: dict[int, Refusal] = field(default_factory=dict)


def consequences(replay: ReplayRange, amended: RecordedCommand | None = None) -> Consequences:
    given_up: dict[int, Refusal] = {}
    while True:
        found = _played_through(replay, amended, given_up)
        # A conflict counts as voided, so a reroll that it seemed to part from its test gets another chance.
        in_the_way = next(filter(None, _between_rerolls_and_tests(replay, found.conflicts, given_up)), None)
        if in_the_way:
            given_up |= {number: found.conflicts[number] for number in in_the_way}
        elif parted := min(parted_by(found.revisions, replay.after, replay.start - 1, found.conflicts), default=None):
            given_up[parted] = Refusal("reroll_lost_its_test")
        else:
            return found


def _between_rerolls_and_tests(
    replay: ReplayRange, conflicts: Container[int], known: Container[int]
) -> Iterator[list[int]]:
    """For each reroll in conflict whose test is not, the conflicts between the two that are not yet known."""
    rerolls = {each.number: each.rerolls for each in replay.references if each.rerolls and each.number in conflicts}
    for reroll, test in rerolls.items():
        if test not in conflicts:
            between = (number for number in range(test + 1, reroll) if number not in rerolls)
            yield [number for number in between if number in conflicts and number not in known]


def _played_through(
    replay: ReplayRange, amended: RecordedCommand | None, given_up: Mapping[int, Refusal]
) -> Consequences:
    """Plays the range twice side by side, without and with the correction."""
    start, head = replay.start - 1, replay.before.known_at
    state, plan = state_at(replay.before.stream, start, known_at=head), SnapshotPlan(replay.after, start, head)
    old, new = _Timeline(replay.before, start, state), _Timeline(replay.after, start, state, amended, given_up)
    new.undoes = any(
        replay.before.in_force(each.number) != replay.after.in_force(each.number) for each in replay.references
    )
    found, anchors = Consequences(state), replay.after.places_with_inserts(start)
    for entry in replay.before.entries(start, head):
        if entry.is_played:
            _play(entry, old, new, given_up, found)
        in_step = old.state is new.state
        found.state = new.state = placed_after(entry, new.state)
        old.state = new.state if in_step else placed_after(entry, old.state)
        for inserted in replay.after.inserted_after(entry.number) if entry.number in anchors else ():
            _play(inserted, old, new, given_up, found)
            found.state = new.state
        if plan.is_due(entry):
            found.on_the_way += (each.state for each in plan.snapshots_of(new.state))
    return found


def _play(
    entry: Entry, old: "_Timeline", new: "_Timeline", given_up: Mapping[int, Refusal], found: Consequences
) -> None:
    """Moves both timelines over one command, and notes its revision or its conflict."""
    number, system = entry.number, old.system
    was, now = old.arrive_at(entry), new.arrive_at(entry)
    if was and now and was.events is now.events and was.command is now.command and was.meta is now.meta:
        now = was  # so that its events are parsed once
    old_events = was.parsed_events() if was else []
    if number in given_up:
        found.conflicts[number] = given_up[number]
    elif entry.type in FOUNDING_COMMANDS:
        new.state = system.fold(new.state, old_events)
    elif now:
        try:
            events = _settle(was, now, old, new)
        except Refusal as refusal:
            found.conflicts[number] = refusal
        else:
            standing = old_events if was and was.events is now.events else now.parsed_events()
            if new.amends(number) or events != standing:
                found.revisions[number] = events
    old.state = system.fold(old.state, old_events)


def _settle(was: Item | None, now: Item, old: "_Timeline", new: "_Timeline") -> list[Event]:
    """The events that should now stand at this item's place. It moves the new timeline over them."""
    outcome, system = new.outcome(now), new.system
    for events in _as_played(outcome, was, now, old, new):
        with suppress(Refusal):
            new.state = system.fold(new.state, events)
            return events
    if isinstance(outcome, Refusal):
        raise outcome
    # In their stored form, as every later reader will fold them.
    stored = system.read_events(as_stored([each.as_json() for each in outcome.events]))
    new.state = system.fold(new.state, stored)
    return stored


def _as_played(
    outcome: Outcome, was: Item | None, now: Item, old: "_Timeline", new: "_Timeline"
) -> Iterator[list[Event]]:
    """Recorded events that may stand, since the correction makes no difference to them.

    Today's rules must not replace those that a command was played under, so both sides are decided by today's.
    """
    if new.amends(now.entry.number):
        return
    decided = None if isinstance(outcome, Refusal) else outcome.events
    if decided == now.parsed_events() or (new.undoes and _same(outcome, new.outcome_when_recorded(now))):
        yield now.parsed_events()
    is_same_command = was and (was.command, was.meta) == (now.command, now.meta)
    if was and is_same_command and _same(outcome, old.outcome(was)):
        yield was.parsed_events()


def _same(one: Outcome, other: Outcome | None) -> bool:
    if isinstance(one, Refusal) or isinstance(other, Refusal):
        return isinstance(one, Refusal) and isinstance(other, Refusal) and one.args == other.args
    return other is not None and one.events == other.events


class _Timeline:
    """One course of events through the replay range."""

    def __init__(
        self,
        history: EffectiveHistory,
        after: int,
        state: AnyCampaign,
        amended: RecordedCommand | None = None,
        given_up: Container[int] = (),
    ) -> None:
        self.system, self.state = history.system, state
        self.undoes = False  # an earlier correction, so that the course may be the one first played
        self._history, self._amended = history, amended
        self._rerolls = rerolls_by_test(history, after, given_up)
        self._decided: dict[int, Outcome] = {}

    def arrive_at(self, entry: Entry) -> Item | None:
        item = (
            self._history.item(entry) if entry.number <= self._history.known_at or self.amends(entry.number) else None
        )
        # A reroll is decided with its test, from the state before the test.
        if item and entry.number in self._rerolls:
            self._decided = self._decide(item)
        return item

    def amends(self, number: int) -> bool:
        """Whether this is the command that the correction gives, in another's place or as an insert."""
        return self._amended is not None and self._amended.number == number

    def outcome(self, item: Item) -> Outcome:
        number = item.entry.number
        if number in self._decided:
            return self._decided[number]
        return Refusal("reroll_lost_its_test") if item.entry.is_reroll else self._decide(item)[number]

    def outcome_when_recorded(self, item: Item) -> Outcome | None:
        """From the state that its events in force were decided on. None for another command's, or a reroll's."""
        number = item.entry.number
        then = EffectiveHistory(self._history.stream, self._history.revised_by(number) or number)
        given = then.item(item.entry)
        if item.entry.is_reroll or not given or (given.command, given.meta) != (item.command, item.meta):
            return None
        return _Timeline(then, item.place - 1, state_before(then, item))._decide(item)[number]

    def _decide(self, item: Item) -> dict[int, Outcome]:
        number = item.entry.number
        command = self._amended if self._amended and self.amends(number) else recorded_command(self._history, item)
        rerolls = [recorded_command(self._history, each) for each in self._rerolls.get(number, ())]
        return decide_with_rerolls(self.system, self.state, command, rerolls)
