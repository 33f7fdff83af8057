from itertools import pairwise

import pytest

from ledger.chain.entry import Entry
from ledger.domain.archive import ArchiveDamaged
from ledger.domain.refusals import Misfit
from ledger.history.folding import state_at
from projections.views.changes import changes_between
from tests.support.cast import ANTONIO
from tests.support.table import Table, command

FOES = 160


@pytest.fixture
def table():
    table = Table().given(ANTONIO)
    for index in range(FOES):
        table.given(
            command("create_character", name=f"Foe {index}", kind="npc"), command("retire", character=f"foe-{index}")
        )
    return table


def test_the_working_state_holds_only_those_in_play_and_the_last_few_to_leave(table):
    assert len(table.state.roster.loaded) <= 1 + 32
    assert [each.id for each in table.state.roster.everyone()] == [
        "antonio",
        *(f"foe-{index}" for index in range(FOES)),
    ]


def test_an_archived_character_can_be_read_keeps_their_id_and_can_come_back(table):
    assert "foe-3" not in table.state.roster.loaded
    assert table.sheet("foe-3", "status") == "retired"
    table.refuses("character_exists", "create_character", name="Foe 3")
    table.when("adjust", character="foe-3", field="status", value="active", reason="He was only hiding")
    assert [each.id for each in table.state.roster.in_play()] == ["antonio", "foe-3"]


def test_the_roster_tells_kinds_and_changes_as_finding_each_character_would(table):
    table.given(ANTONIO | {"name": "Ada"}, command("retire", character="ada"))
    rosters = [table.state.roster]
    for index in range(64):
        rosters.append(table.given(command("create_opponent", name=f"Rat {index}", tier="minion")).state.roster)
        table.given(command("retire", character=f"rat-{index}"))
    table.when("adjust", character="foe-3", field="status", value="active", reason="He was only hiding")
    last = table.state.roster
    assert not {"ada", "foe-4", "rat-0"} & last.loaded.keys()
    kinds = {"antonio": "player", "ada": "player", "foe-4": "npc", "rat-0": "opponent", "nobody": None}
    assert {id: last.kind_of(id) for id in kinds} == kinds
    for earlier, later in pairwise([*rosters, last]):
        changes = later.changes_since(earlier)
        assert changes == {id: (earlier.find(id), later.find(id)) for id in changes} != {}
    assert changes["foe-3"][0].retired


def test_a_correction_reaches_the_archive_and_leaves_past_archives_alone(table):
    before = table.state
    table.when("void", entries=[3, 4], reason="He never was")
    assert table.state.roster.find("foe-0") is None
    assert state_at(table.uow, before.number).roster.find("foe-0")
    assert {change["subject"] for change in changes_between(table.policy(), before, table.state)} == {"foe-0"}


def test_a_lost_or_altered_page_is_noticed(table):
    archive = table.state.roster.archive
    archive.unsaved[archive.root] = b'{"characters":{}}'
    with pytest.raises(ArchiveDamaged):
        table.state.roster.find("foe-3")


def test_an_entry_from_elsewhere_cannot_create_an_archived_character_again(table):
    again = table.entries[2].as_json() | {"number": table.state.number + 1}
    with pytest.raises(Misfit):
        table.uow.add(Entry.chained(table.state.position.hash, again))


def test_nor_can_a_reveal_from_elsewhere(table):
    reveal = table.when("reveal", entry=table.when("note", text="Hush", secret=True).number)
    events = [*reveal.events, *table.entries[2].events]
    with pytest.raises(Misfit):
        table.uow.add(Entry.chained(reveal.hash, reveal.as_json() | {"number": reveal.number + 1, "events": events}))


def test_nor_can_a_correction_from_elsewhere(table):
    roll = table.when("roll", expression="d6")
    revised = {"type": "entry_revised", "entry": roll.number, "events": table.entries[2].events}
    void = {"type": "void", "entries": [], "reason": "Forged"}
    forged = roll.as_json() | {"number": roll.number + 1, "command": void, "events": [revised]}
    with pytest.raises(Misfit):
        table.uow.add(Entry.chained(roll.hash, forged))


def test_a_change_of_sides_is_found_among_the_loaded_and_the_archived_alike(table):
    def many_come_and_go(first):
        for name in (f"extra-{index}" for index in range(first, first + 40)):
            table.given(command("create_character", name=name, kind="npc"), command("retire", character=name))
        return table.state.roster

    before, unchanged = table.state.roster, many_come_and_go(0)
    table.when("adjust", character="foe-3", field="kind", value="player", reason="He joins them")
    loaded, archived = table.state.roster, many_come_and_go(40)
    assert ("foe-3" in loaded.loaded, "foe-3" in archived.loaded) == (True, False)
    assert [each.has_changed_sides_since(before) for each in (unchanged, loaded, archived)] == [False, True, True]
    assert not archived.has_changed_sides_since(loaded)
