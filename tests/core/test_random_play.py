"""Properties that hold of any play, in every system."""

from random import Random

import pytest

from ledger.domain.dice import RecordedDice
from ledger.domain.refusals import Refusal
from ledger.history.corrections.recorded import RecordedCommand, decide_with_rerolls, is_reroll, owner_for, rolls_in
from ledger.history.folding import state_at
from ledger.history.stream import EmptyStream
from ledger.history.unit_of_work import UnitOfWork
from projections.systems import SYSTEMS
from tests.support.play import play, player_of

every_system = pytest.mark.parametrize("system", SYSTEMS)


def contents(state):
    return state.roster.everyone(), state.world, state.settings, state.clock, state.open_calls(), state.position


def restarted(table):
    """The same entries with no snapshots, so that a state can only come from folding them."""
    empty = EmptyStream(table.rules)
    stream = UnitOfWork(empty, empty.snapshot(0), None, Random())
    stream.pending.extend(table.entries)
    stream.save_snapshots = lambda snapshots: None
    return stream


def commands_in_force(table):
    """By place. Worked out apart from the product, by reading from the head back as the contract says."""
    voided, kept, versions, places = set(), set(), {}, {}
    for entry in reversed(table.entries[1:]):
        if entry.number in voided:
            continue
        place, first, owner = entry.number, (entry.command, entry.meta), owner_for(entry.author)
        if entry.type in ("void", "amend", "insert"):
            voided.update(entry.named_by("entry_voided"))
            kept.update(entry.command.get("keep", []))
            for event in entry.events:
                if event["type"] == "entry_inserted":
                    place, first = event["after"], (event["command"], event["meta"])
                elif "command" in event:
                    versions.setdefault(event["entry"], (event["command"], event["meta"]))
        if entry.type not in ("void", "amend", "reveal", "conceal"):
            (sent, meta), keep = versions.get(entry.number, first), entry.number in kept
            given = RecordedCommand(entry.number, sent, RecordedDice(rolls_in(meta), keep), keep, owner)
            places.setdefault(place, []).insert(0, given)
    return places


def as_if_only_those_were_given(table):
    rules, places = table.rules, commands_in_force(table)
    state, rerolls, outcomes = state_at(table.uow, 1), {}, {}
    for given in (given for place in sorted(places) for given in places[place] if is_reroll(rules, given.command)):
        rerolls.setdefault(table.entries[given.number - 1].events[0]["entry"], []).append(given)
    for entry in table.entries:
        placed = state.position.after(entry)
        for given in places.get(entry.number, ()):
            state = state if given.number == entry.number else state._replace(position=placed)
            if not is_reroll(rules, given.command):
                outcomes |= decide_with_rerolls(rules, state, given, rerolls.get(given.number, ()))
            assert not isinstance(outcomes[given.number], Refusal)
            state = rules.fold(state, outcomes[given.number].events)
        state = state._replace(position=placed)
    return state


@every_system
def test_play_gives_every_command_and_each_state_is_within_bounds_and_equals_a_fold_from_entry_1(system):
    given = set()
    for seed in range(8):
        for table in play(system, seed, steps=600):
            if table.state.number <= 250:
                player_of(system).check(table)
        assert len(table.entries) > 100, seed
        assert contents(state_at(restarted(table), table.state.number)) == contents(table.state), seed
        given |= {entry.type for entry in table.entries}
    assert {each for each in SYSTEMS[system].rules.deciders if each.startswith(system)} <= given
    assert {"call", "answer", "withdraw"} <= given


@every_system
@pytest.mark.parametrize("seed", range(12))
def test_after_any_corrections_the_state_is_that_of_the_commands_in_force(system, seed):
    seen = {}
    for table in play(system, seed, steps=150, corrections=0.2):
        seen[table.state.number] = contents(table.state)
        if table.entries[-1].corrects:
            player_of(system).check(table)
            assert contents(as_if_only_those_were_given(table)) == contents(table.state)
    assert sum(entry.corrects for entry in table.entries) > 5
    for stream in (table.uow, restarted(table)):
        assert {number: contents(state_at(stream, number)) for number in seen} == seen


def test_random_corrections_are_of_every_kind():
    *_, table = play("freeform", 0, steps=200, corrections=0.3)
    inserts = {entry.number for entry in table.entries if entry.type == "insert"}
    named = {
        entry.type for entry in table.entries if inserts.intersection(entry.named_by("entry_voided", "entry_revised"))
    }
    assert {"void", "amend"} <= named
