"""Folding: from the effective history to a state.

Only `evolve` runs here, so a later fix to a rule never rewrites a past game.
"""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import takewhile

from ledger.chain.entry import Entry
from ledger.domain.shared.sessions import SESSION_BOUNDS
from ledger.domain.state import AnyCampaign
from ledger.history.effective import EffectiveHistory, Item, as_given, as_known, reach
from ledger.history.references import Reference
from ledger.history.stream import EventStream, Snapshot, entry_at

SNAPSHOT_EVERY = 64

# An item, with the states before and after it. Each projection unpacks each one, which is slower for a named tuple.
Step = tuple[Item, AnyCampaign, AnyCampaign]


def state_at(stream: EventStream, number: int, known_at: int | None = None, *, is_new: bool = False) -> AnyCampaign:
    """The fold of places 1 to `number`, with what was in force at `known_at` (by default, right then).

    A history `is_new` if nobody has folded it yet, as when an export brings a correction.
    """
    history, system = EffectiveHistory(stream, known_at or number), stream.system
    state = _nearest_snapshot(history, number)
    plan, stop = SnapshotPlan(history, state.number, number), 0
    for entry in history.entries(state.number, number):
        is_plain = entry.number < stop
        events = entry.events if is_plain else history.events_at(entry)
        state = system.fold(state, system.read_changes(events)) if is_new else system.refold(state, events)
        # Of the position an evolver reads only the game session, so most entries need not move it on.
        if not is_plain or entry.type in SESSION_BOUNDS:
            state, stop = placed_after(entry, state), plan.next_stop(entry.number)
            if plan.is_due(entry):
                stream.save_snapshots(plan.snapshots_of(state))
    return state


def state_after(stream: EventStream, state: AnyCampaign, entry: Entry) -> AnyCampaign:
    """One entry on from the state before it, both as they were known then."""
    if entry.corrects:
        return state_at(stream, entry.number, is_new=True)
    changes = stream.system.read_changes(entry.events) if entry.is_played else ()
    state = placed_after(entry, stream.system.fold(state, changes))
    if entry.number % SNAPSHOT_EVERY == 0:
        stream.save_snapshots([Snapshot(state)])
    return state


def state_before(history: EffectiveHistory, item: Item) -> AnyCampaign:
    """The state that an item in force is decided on."""
    system, anchor = history.system, entry_at(history.stream, item.place)
    state = state_at(history.stream, item.place - 1, history.known_at)
    for each in takewhile(lambda each: each.entry.number != item.entry.number, history.items_at(anchor)):
        state = system.fold(state, each.parsed_events())
    return state if item.entry.is_played else placed_after(anchor, state)


def walk(history: EffectiveHistory, after: int, until: int) -> Iterator[tuple[Step, list[Step]]]:
    """For each entry: itself as it was known then, and what is in force at its place.

    The two differ only beneath a correction. Everywhere else one fold serves both.
    """
    stream, system, plan = history.stream, history.system, SnapshotPlan(history, after, until)
    state = state_at(stream, after, history.known_at)
    known = state_at(stream, after) if plan.correction_over(after) else state
    stop = 0
    for entry in stream.entries(after, until):
        if entry.number < stop and entry.is_played:
            item, folded = as_given(system, entry), system.refold(state, entry.events)
            known = folded.placed(folded.roster, folded.position.after(entry))
            yield (item, state, known), [(item, state, folded)]
            state = known
            continue
        in_force, stop = [], plan.next_stop(entry.number)
        for item in history.items_at(entry):
            before, state = state, system.refold(state, item.events)
            in_force.append((item, before, state))
        untidied, state = state.roster, placed_after(entry, state)
        if entry.number == until and (over := plan.correction_over(until)):
            stream.save_snapshots([Snapshot(state, over.outline.hash)])  # for the next walk to start from
        elif plan.is_due(entry):
            stream.save_snapshots(plan.snapshots_of(state))
        item = next((each for each, _, _ in in_force if each.events is entry.events), None) or as_known(system, entry)
        if plan.correction_over(entry.number):
            step = item, known, (known := state_after(stream, known, entry))
        else:
            # Moving characters to the archive changes nothing, and would only have to be compared.
            step = item, known, state if state.roster is untidied else state._replace(roster=untidied)
            known = state
        yield step, in_force


def placed_after(entry: Entry, state: AnyCampaign) -> AnyCampaign:
    roster = state.roster if entry.number % SNAPSHOT_EVERY else state.roster.tidied()
    return state.placed(roster, state.position.after(entry))


class SnapshotPlan:
    """Which states of a fold are worth saving, and so where it has to stop.

    Those as known are saved at every 64th entry and at each correction. Beneath a correction they are out of date, so
    it gets snapshots of its own, at distances that double. A later one then folds at most twice as far as it reaches.
    """

    def __init__(self, history: EffectiveHistory, after: int, until: int) -> None:
        stream = history.stream
        corrections = [each for each in history.references(after) if each.corrects]
        # From the last correction back, each that reaches further than all that follow it.
        self._reaches: list[int] = []
        self._corrections: list[Reference] = []
        self._due = {each.number for each in corrections if each.number <= until}
        floor = until + 1
        for earlier, correction in reversed([*zip([None, *corrections], corrections, strict=False)]):
            if (first := reach(stream, correction)) < floor:
                distances = (SNAPSHOT_EVERY << power for power in range((correction.number - first).bit_length()))
                self._due.update(place for each in distances if first <= (place := correction.number - each) < floor)
                if earlier and earlier.number >= first:  # or a chain of them would have to be followed to its start
                    self._due.add(first)
                self._reaches.append(floor := first)
                self._corrections.append(correction)
        self._reaches.reverse()
        self._corrections.reverse()
        self._stops = sorted({*self._reaches, *self._due, until})

    def next_stop(self, place: int) -> int:
        """The next place that is due, corrected or the last. Until then, each entry's own events are in force."""
        if place >= self._stops[-1] or self.correction_over(place):
            return place + 1
        return min(self._stops[bisect_right(self._stops, place)], place + SNAPSHOT_EVERY - place % SNAPSHOT_EVERY)

    def correction_over(self, place: int) -> Reference | None:
        """The last correction after this place that reaches it."""
        index = bisect_right(self._reaches, place)
        return self._corrections[index - 1] if index and self._corrections[index - 1].number > place else None

    def is_due(self, entry: Entry) -> bool:
        return entry.number % SNAPSHOT_EVERY == 0 or entry.number in self._due

    def snapshots_of(self, state: AnyCampaign) -> list[Snapshot]:
        """For a state that is due: itself, or nothing."""
        if not (correction := self.correction_over(state.number)):
            return [Snapshot(state)]
        distance = correction.number - state.number
        is_wanted = state.number == correction.reach or (distance >= SNAPSHOT_EVERY and distance.bit_count() == 1)
        return [Snapshot(state, correction.outline.hash)] if is_wanted else []


def _nearest_snapshot(history: EffectiveHistory, at_most: int) -> AnyCampaign:
    """The latest state up to this place that no later correction has made wrong."""
    stream, until = history.stream, history.known_at

    def last_reaching(place: int, until: int) -> Reference | None:
        later = reversed(stream.references(place, until))
        return next((each for each in later if each.corrects and reach(stream, each) <= place), None)

    while True:
        if correction := last_reaching(at_most, until):
            state = stream.snapshot(at_most, correction.outline.hash)
            if state.number:
                return state
            at_most, until = reach(stream, correction) - 1, correction.number - 1
        else:
            state = stream.snapshot(at_most)
            if not last_reaching(state.number, at_most):
                return state
            at_most, until = state.number, at_most
