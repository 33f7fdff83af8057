"""From entries to a state. Only `evolve` runs here, so a later fix to a rule never rewrites a past game."""

from collections.abc import Iterator

from ledger.core.entry import CORRECTION_EVENTS, Entry
from ledger.core.record import Record
from ledger.core.shared.sessions import SESSION_BOUNDS
from ledger.core.standing import InForce
from ledger.core.state import AnyCampaign, Campaign

CHECKPOINT_EVERY = 64


def state_at(record: Record, number: int, known_at: int | None = None) -> AnyCampaign:
    """The fold of entries 1 to `number`, with the events that were in force at `known_at` (by default, right then)."""
    state = record.checkpoint(number)
    corrections = _corrections(record, state.number, known_at or number)
    # A checkpoint is no use if a correction after it reaches back before it.
    while corrections and (earliest := min(map(reach, corrections))) <= state.number:
        older = record.checkpoint(earliest - 1)
        corrections = _corrections(record, older.number, state.number) + corrections
        state = older
    in_force, system = InForce(corrections), record.system
    floors = _floors(corrections)
    for entry in record.entries(state.number, number):
        changes, is_checkpoint = system.read_changes(in_force.events(entry)), deserves_checkpoint(entry)
        # Most entries only move the position on, which no evolver reads, and the next one does that too.
        if not (changes or is_checkpoint or entry.number == number or entry.type in SESSION_BOUNDS):
            continue
        state = placed_after(entry, system.fold(state, changes))
        while floors and floors[-1][0] <= entry.number:
            floors.pop()
        # With no correction reaching over it, this is also the state as it was known at this entry.
        if is_checkpoint and not (floors and floors[-1][1] <= entry.number):
            record.remember(state)
    return state


def state_after(record: Record, state: AnyCampaign, entry: Entry) -> AnyCampaign:
    """One step on from the state before this entry."""
    if entry.corrects:
        return state_at(record, entry.number)
    state = placed_after(entry, record.system.fold(state, record.system.read_changes(entry.events)))
    if deserves_checkpoint(entry):
        record.remember(state)
    return state


def walk(record: Record, after: int, until: int) -> Iterator[tuple[Entry, AnyCampaign, AnyCampaign]]:
    """Each entry, with the states before and after it as they were known then."""
    state = state_at(record, after)
    for entry in record.entries(after, until):
        before, state = state, state_after(record, state, entry)
        yield entry, before, state


def placed_after(entry: Entry, state: AnyCampaign) -> AnyCampaign:
    roster = state.roster if entry.number % CHECKPOINT_EVERY else state.roster.tidied()
    return Campaign(roster, state.world, state.settings, state.id, state.name, state.clock, state.position.after(entry))


def deserves_checkpoint(entry: Entry) -> bool:
    """Loading across a correction goes back to before all that it touches, so each gets a checkpoint of its own."""
    return entry.number % CHECKPOINT_EVERY == 0 or entry.corrects


def reach(correction: Entry) -> int:
    return min(correction.named_by(*CORRECTION_EVENTS))


def _corrections(record: Record, after: int, until: int) -> list[Entry]:
    return [entry for entry in record.references(after, until) if entry.corrects] if after < until else []


def _floors(corrections: list[Entry]) -> list[tuple[int, int]]:
    """From the last correction back: its number, and the earliest entry that it or any later one reaches."""
    floors: list[tuple[int, int]] = []
    for correction in reversed(corrections):
        earliest = reach(correction)
        floors.append((correction.number, min(earliest, floors[-1][1]) if floors else earliest))
    return floors
