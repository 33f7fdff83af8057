"""What a request costs, counted in entries read and rows stored, where a long history could make it grow."""

import gc
import sqlite3
import tracemalloc
from contextlib import closing
from pathlib import Path
from weakref import WeakSet

import pytest

from api.application import commands, entries, statistics, transfer
from api.application.deciding import CommandRequest
from api.application.service import Service
from ledger.chain.entry import Entry
from ledger.domain import limits
from ledger.domain.refusals import Refusal
from tests.support.cast import ANTONIO
from tests.support.client import sql
from tests.support.projected import stored
from tests.support.table import GM, PLAYER, Table, command

ROLL = command("roll", expression="d6")


@pytest.fixture
def kind():
    return "sqlite"


@pytest.fixture
def bytes_read(monkeypatch):
    """Call it for the size of the entries that were parsed since the last call."""
    sizes, read = [], Entry.read
    monkeypatch.setattr(Entry, "read", lambda content: sizes.append(len(content)) or read(content))

    def since():
        total = sum(sizes)
        sizes.clear()
        return total

    return since


def send(context, *sent):
    return commands.execute(context.renewed(), CommandRequest(sent, len(sent) > 1))[-1]["number"]


def void(context, number):
    return send(context, command("void", entries=[number], reason="A slip"))


@pytest.mark.parametrize("voids_come", ["along the way", "at the end"])
def test_a_recent_void_costs_the_same_after_voids_that_each_reach_past_the_one_before(service, bytes_read, voids_come):
    def cost_of_a_recent_void(context):
        number = send(context, ROLL, ROLL, ROLL)
        void(context, number - 2)
        bytes_read()
        void(context, number - 3 - 44)
        return bytes_read()

    service.runner.stop()
    usual, chained = (stored(service, Table("freeform")) for _ in range(2))
    send(usual, *[ROLL] * 200)
    last = send(chained, *[ROLL] * 50)
    for _ in range(40):
        target, last = last, send(chained, *[ROLL] * 30)
        if voids_come == "along the way":
            void(chained, target - 1)
    for step in range(1, 41) if voids_come == "at the end" else ():
        void(chained, last - 30 * step)
    assert cost_of_a_recent_void(chained) < 3 * cost_of_a_recent_void(usual)


def test_a_rebuild_reads_each_entry_a_few_times_at_most_however_the_voids_overlap(service, bytes_read):
    context = stored(service, Table("freeform"))
    last = send(context, *[ROLL] * 50)
    for _ in range(40):
        target, last = last, send(context, *[ROLL] * 30)
        void(context, target - 1)
    size = sum(len(row) for _, row in context.stream.stored(0, last + 1))
    service.runner.stop()
    bytes_read()
    assert list(service.runner.rebuild(context.stream))[-1] == (last + 1, last + 1)
    assert bytes_read() < 5 * size


def test_a_void_of_a_void_costs_no_more_than_the_chain_is_long(service, bytes_read):
    context, costs = stored(service, Table("freeform")), []
    service.runner.stop()
    latest = send(context, ROLL)
    for _ in range(200):
        bytes_read()
        latest = void(context, latest)
        costs.append(bytes_read())
    assert costs[199] < 2 * costs[99]


def test_a_player_does_not_read_all_that_a_void_names_again_and_again(service, bytes_read):
    table = Table("freeform")
    gm, player = stored(service, table), stored(service, table, PLAYER)
    service.runner.stop()
    send(gm, *[ROLL] * 1000)
    send(gm, command("void", batch=2, reason="The wrong file"))

    def cost(context):
        send(gm, ROLL)
        bytes_read()
        assert "redacted" not in str(entries.page(context.renewed(), entries.EntryQuery(order="desc", limit=20)))
        return bytes_read()

    cost(player)
    assert cost(player) < 1.1 * cost(gm)


def test_a_dry_run_stores_nothing(service, db):
    context = stored(service, Table("freeform"))
    sent = [
        each
        for n in range(300)
        for each in (command("freeform.create_character", name=f"c{n}"), command("retire", character=f"c{n}"))
    ]
    with closing(sqlite3.connect(db)) as watching:
        before = watching.execute("PRAGMA data_version").fetchone()
        assert len(commands.preview(context, CommandRequest(sent, True))["events"]) == 600
        assert watching.execute("PRAGMA data_version").fetchone() == before


def test_a_change_to_one_item_does_not_store_the_whole_inventory(db):
    table = Table().given(ANTONIO)
    gains = (command("gain_item", character="antonio", item="light_one_handed", id=f"knife-{n}") for n in range(150))
    stows = (command("stow", character="antonio", item="knife-1", stowed=n % 2 == 0) for n in range(400))
    with Service(db) as service:
        context = stored(service, table)
        send(context, *map(table.in_full, (*gains, *stows)))
        list(service.runner.rebuild(context.stream))
        export = sum(map(len, transfer.export(context)))
    sql(db, "PRAGMA wal_checkpoint(TRUNCATE)")
    assert Path(db).stat().st_size < 8 * export


def test_the_statistics_of_many_large_dice_stay_small(service):
    context = stored(service, Table("freeform"))
    send(context, *(command("roll", expression=f"1000d{10_000 - n}") for n in range(100)))
    send(context, command("roll", expression="2d1000", dice=[7, 1000]))
    report = statistics.dice(context.renewed(), statistics.DiceQuery())
    seldom, often = report.dice[0], report.dice[-1]
    assert len(report.model_dump_json()) < 150_000
    assert (seldom.faces, seldom.mean, seldom.ranges["1-100"], seldom.ranges["901-1000"]) == (
        {"7": 1, "1000": 1},
        503.5,
        1,
        1,
    )
    assert (often.faces, often.count, sum(often.ranges.values()), often.fairness.needed) == ({}, 1000, 1000, 50)


def test_a_player_cannot_fill_the_roster(service):
    table = Table("freeform")
    gm, player = stored(service, table, GM), stored(service, table, PLAYER)
    send(player, *(command("freeform.create_character", name=f"c{n}") for n in range(limits.CHARACTERS_OF_A_PLAYER)))
    with pytest.raises(Refusal, match="too_many_own_characters"):
        send(player, command("freeform.create_character", name="More"))
    send(gm, command("freeform.create_character", name="Ogre"))
    send(player, command("retire", character="c0"), command("freeform.create_character", name="More"))


def test_a_finished_command_leaves_nothing_for_the_cycle_collector(service, monkeypatch):
    context, made, uow = stored(service, Table("freeform")), WeakSet(), service.uow
    monkeypatch.setattr(service, "uow", lambda *given: made.add(each := uow(*given)) or each)
    gc.disable()
    try:
        void(context, send(context, ROLL))
        assert not made
    finally:
        gc.enable()


def test_an_entry_that_is_kept_takes_little_more_memory_than_its_bytes():
    entries = Table("freeform").given(*[command("note", text="x" * 2_000)] * 50).entries
    tracemalloc.start()
    try:
        kept = [Entry.chained(each.previous, each.as_json()).stored for each in entries]
        taken, _ = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert taken < 1.5 * sum(map(len, kept))


def test_the_projections_do_not_save_again_the_snapshots_of_the_writes_but_a_rebuild_does(service, monkeypatch):
    saved, insert = [], service.store.database.insert

    def noting(table, rows, *conflict):
        saved.extend(row[1] for row in rows if table == "snapshots")
        insert(table, rows, *conflict)

    monkeypatch.setattr(service.store.database, "insert", noting)
    context = stored(service, Table("freeform"))
    send(context, *[ROLL] * 200)
    context.renewed().reader().catch_up(*service.runner.projections)
    assert saved == [64, 128, 192]
    list(service.runner.rebuild(context.stream))
    assert saved == [64, 128, 192] * 2
