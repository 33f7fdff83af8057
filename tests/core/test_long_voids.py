"""A void of a whole import is held in a compact form, which must make no difference to any answer."""

import orjson
import pytest

from ledger.chain.canonical import as_served, canonical
from ledger.chain.entry import Entry
from ledger.chain.long_voids import LONG, VoidEvents
from ledger.history.effective import EffectiveHistory
from tests.support.table import GM, Table, command

ROLLS = 1_100


@pytest.fixture(scope="module")
def table():
    """Entries 3 on are a batch, whose void also revises a later entry. That void is then voided."""
    table = Table("freeform")
    table.when("create_character", name="Mira", counters={"hp": {"current": 5, "max": 9}})
    wound = table.in_full(command("damage", character="mira", counter="hp", amount=3))
    for sent in (wound, *[command("roll", expression="d6")] * ROLLS):
        table.uow.execute(GM, sent, batch=3)
    table.send(wound)
    table.when("void", entries=[table.when("void", batch=3, reason="Zła kość 🎲").number], reason="It was right")
    return table


@pytest.mark.parametrize(("index", "first"), [(-2, "entry_voided"), (-1, "entry_restored")])
def test_it_reads_and_is_served_as_it_is_stored(table, index, first):
    entry = table.entries[index]
    events = orjson.loads(entry.stored)["events"]
    assert isinstance(entry.events, VoidEvents)
    assert {"entry": 3, "type": first} in events
    assert (list(entry.events), len(entry.events)) == (events, len(events))
    assert [entry.events[at] for at in (0, 9, -1, slice(3), slice(-2, None))] == [
        events[at] for at in (0, 9, -1, slice(3), slice(-2, None))
    ]
    assert canonical(entry.as_json()) == entry.stored
    assert orjson.loads(as_served(table.policy().entry(entry)))["events"] == events


def test_several_are_served_in_one_answer_among_other_entries(table):
    page = [table.entries[index] for index in (-2, 1, -1, 2)]
    served = as_served({"entries": [each.as_json() for each in page], "next": "\0"})
    assert orjson.loads(served) == {"entries": [orjson.loads(each.stored) for each in page], "next": "\0"}


def test_what_it_names_leaves_force_and_comes_back(table):
    void, wound = table.entries[-2], ROLLS + 4
    assert list(void.named_by("entry_revised")) == [wound]
    assert list(table.entries[-1].named_by("entry_restored", "entry_voided")) == [void.number, *range(3, wound)]
    then, now = (EffectiveHistory(table.uow, number) for number in (void.number, void.number + 1))
    assert [then.voided_by(each) for each in (2, 3, wound - 1, wound)] == [None, void.number, void.number, None]
    assert (then.revised_by(wound), now.revised_by(wound), now.voided_by(3)) == (void.number, None, None)
    assert [table.sheet("mira", "counters.hp.current", at=void.number + step) for step in (-1, 0, 1)] == [0, 2, 0]


def test_another_command_that_holds_what_looks_like_a_void_is_read_as_it_is(table):
    alike = {"command": {"type": "void"}, "digest": "0" * 64, "events": [{"entry": 2, "type": "entry_voided"}]}
    fields = table.entries[3].as_json() | {"command": {"type": "note", "text": "a" * LONG, "origin": alike}}
    assert Entry.read(canonical(fields)).as_json() == fields
