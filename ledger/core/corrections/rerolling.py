"""Deciding a reroll: the latest test again, with some of its dice thrown anew."""

from ledger.core.corrections.plays import Play, decide_plays, recorded_play
from ledger.core.corrections.redeciding import is_played, rerolls_by_test
from ledger.core.dice import Dice
from ledger.core.entry import Entry
from ledger.core.folding import state_at
from ledger.core.messages import Event
from ledger.core.record import Record, entry_at
from ledger.core.refusals import Refusal
from ledger.core.shared.corrections import EntryRevised, Reroll
from ledger.core.standing import InForce


def decide_reroll(record: Record, head: int, command: Reroll, dice: Dice) -> list[Event]:
    system = record.system
    test, references = latest_played(record, head)
    if test is None:
        raise Refusal("nothing_to_reroll", id=command.character)
    in_force = InForce(references)
    earlier = rerolls_by_test(record, references, in_force).get(test.number, [])
    rerolls = [*(recorded_play(system, each, in_force) for each in earlier), Play(head + 1, command.as_sent(), dice)]
    before_the_test = state_at(record, test.number - 1, known_at=head)
    outcomes = decide_plays(system, before_the_test, recorded_play(system, test, in_force), rerolls)
    events: dict[int, list[Event]] = {}
    for number, outcome in outcomes.items():
        if isinstance(outcome, Refusal):
            raise outcome
        events[number] = outcome.events
    revision = EntryRevised(entry=test.number, events=[event.as_json() for event in events[test.number]])
    return [revision, *events[head + 1]]


def latest_played(record: Record, head: int) -> tuple[Entry | None, list[Entry]]:
    """The latest entry in force that the rules decided, and the entries after it that refer back."""
    references: list[Entry] = []
    voided: set[int] = set()
    for number in range(head, 1, -1):
        entry = entry_at(record, number)
        if is_played(entry) and not entry.corrects and number not in voided:
            return entry, references[::-1]
        if entry.refers_back:
            references.append(entry)
            voided.update(() if number in voided else entry.named_by("entry_voided"))
    return None, []
