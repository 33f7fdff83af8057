"""A read model that the runner keeps up equals one that is built from nothing, whatever happens in between."""

import threading
import time
from concurrent.futures import wait
from contextlib import ExitStack
from itertools import groupby
from random import Random

import pytest

from api.application.rebuilding import statuses
from api.application.service import Service
from ledger.store.errors import CannotWrite
from ledger.store.read_models import BLOCK, EMPTY, ReadModel, ReadModelDamaged
from projections import catch_up, tables
from projections.read_models import PROJECTIONS
from projections.read_models.dice import FIGURES, Dice
from projections.read_models.entry_terms import EntryTerms
from projections.runner import CatchingUp
from projections.systems import SYSTEMS
from projections.tables import layout_of
from projections.views.search import find
from projections.visibility.audience import THE_WHOLE_TABLE
from tests.support.client import sql
from tests.support.play import played, stir
from tests.support.projected import FromNothing, stored
from tests.support.table import GM, PLAYER, Table, command

VIEWERS = (GM, PLAYER, THE_WHOLE_TABLE.actor)
TWO, SIX = (command("roll", expression="d6", dice=[face]) for face in (2, 6))
DICE = layout_of(Dice).table


def check(service, table, actor=GM, at=None, projections=PROJECTIONS):
    reader, fresh = stored(service, table, actor).reader(at), FromNothing(table, actor, at)
    reader.catch_up(*projections)
    for projection in projections:
        expected = fresh.rows(projection, None)
        keys = None if projection.shows == "in force" else {each.row[0] for each in expected}
        assert reader.rows(projection, keys) == expected, projection.name
        if projection.total:
            expected = fresh.totals(projection)
            assert set(reader.totals(projection, {each[0] for each in expected} or ["none"])) == set(expected)


def rolled(times):
    table = Table("freeform")
    for _ in range(times):
        table.uow.execute(GM, TWO)
    return table


def faces(reader):
    return {each.value: each.amount for each in reader.totals(Dice, FIGURES) if each.figure == "faces"}


@pytest.mark.parametrize("system", SYSTEMS)
def test_after_random_play_and_corrections_every_projection_equals_one_built_from_nothing(service, system, kind):
    seed = kind == "sqlite"
    random, table = Random(seed), played(system, seed, steps=30)
    in_force = [each for each in PROJECTIONS if each.shows == "in force"]
    for step in range(1, 121):
        stir(random, table)
        if random.random() < 0.25:
            at = random.choice([None, None, random.randint(1, table.state.number)])
            check(service, table, random.choice(VIEWERS), at, PROJECTIONS if step % 5 == 0 else in_force)
    check(service, table)
    assert sum(entry.corrects for entry in table.entries) > 5
    assert [each.lag for each in statuses(service)] == [0] * len(PROJECTIONS)
    assert len(FromNothing(table).rows(Dice, None)) > len(FromNothing(table, VIEWERS[2]).rows(Dice, None)) > 0


def test_a_correction_has_only_the_items_from_its_place_on_applied_again(service, monkeypatch):
    table = rolled(BLOCK + 20)
    assert faces(stored(service, table).reader()) == {"2": BLOCK + 20}
    table.given(command("void", entries=[BLOCK - 2], reason="Cocked"), SIX)
    applied, apply = [], Dice.apply
    monkeypatch.setattr(
        Dice, "apply", lambda self, item, *states: applied.append(item.place) or apply(self, item, *states)
    )
    assert faces(stored(service, table).reader()) == {"2": BLOCK + 19, "6": 1}
    assert applied == [*range(BLOCK - 1, BLOCK + 22), BLOCK + 23]


def test_a_reader_whose_head_the_read_model_has_passed_gets_the_answer_of_its_own_head(service):
    table = rolled(5)
    earlier = stored(service, table).reader()
    assert faces(stored(service, table.given(command("void", entries=[3], reason="Cocked"), SIX)).reader()) == {
        "2": 4,
        "6": 1,
    }
    assert (faces(earlier), len(earlier.rows(Dice, None))) == ({"2": 5}, 5)


def test_any_range_gives_exactly_the_entries_that_match_in_either_order(service):
    table, last, random = Table("freeform"), 3 * BLOCK + 7, Random(0)
    for number in range(2, last + 1):
        label = "Odd one" if number % 2 else "Even one"
        table.uow.execute(GM, command("note", text=label) if number % 3 == 0 else TWO | {"label": label})
    reader = stored(service, table).reader()
    edges = [1, 2, last, *(BLOCK * block + step for block in (1, 2, 3) for step in (-2, -1, 0, 1))]
    for after, until in [(1, last), *(sorted(random.sample(edges, 2)) for _ in range(30))]:
        numbers = range(after + 1, until + 1)
        assert list(find(reader, [], ["one"], after, until, descending=False)) == [*numbers]
        found = find(reader, [["type:note"]], ["even", "one"], after, until, descending=True)
        assert list(found) == [number for number in numbers[::-1] if number % 6 == 0]


def test_a_lost_row_is_noticed_by_each_read_of_its_key_and_block_and_then_repaired(service, db):
    context = stored(service, rolled(BLOCK + 5))
    context.reader().catch_up(EntryTerms)
    sql(db, f"DELETE FROM {layout_of(EntryTerms).table} WHERE term = 'type:roll' AND place = ?", BLOCK + 1)
    model = service.runner.read_model(context.stream, EntryTerms)
    with pytest.raises(ReadModelDamaged):
        model.rows(["type:roll"], BLOCK + 2, BLOCK + 3)
    assert len(model.rows(["type:roll"], 0, 10)[1]) == 9
    assert len(context.reader().rows(EntryTerms, ["type:roll"])) == BLOCK + 5
    assert len(model.rows(["type:roll"], 0, 2 * BLOCK)[1]) == BLOCK + 5


def test_where_nothing_can_be_written_the_rest_is_worked_out(service, monkeypatch):
    def refuse(*_):
        raise CannotWrite

    table = rolled(10)
    check(service, table)
    monkeypatch.setattr(ReadModel, "move", refuse)
    table.given(command("void", entries=[4], reason="Cocked"), SIX)
    for _ in range(BLOCK):
        table.uow.execute(GM, TWO)
    check(service, table)


def test_a_reader_who_must_not_block_is_told_what_to_wait_for(service, monkeypatch):
    go, apply = threading.Event(), Dice.apply
    monkeypatch.setattr(Dice, "apply", lambda *arguments: go.wait(60) and apply(*arguments))
    context = stored(service, rolled(2 * BLOCK))
    context.may_wait = False
    with pytest.raises(CatchingUp) as behind:
        faces(context.reader())
    assert {each.name: each.lag for each in statuses(service, context.stream.id)}["dice"] == 2 * BLOCK + 1
    go.set()
    behind.value.done.result(60)
    assert faces(context.reader()) == {"2": 2 * BLOCK}


def test_an_upgrade_rebuilds_only_the_projection_whose_version_has_changed(service, db):
    class NewDice(Dice):
        version = Dice.version + 1

    check(service, table := rolled(70))
    snapshots = sql(db, "SELECT count(*) FROM snapshots")
    with Service(db, projections=[NewDice if each is Dice else each for each in PROJECTIONS]) as upgraded:
        assert {each.name: each.lag for each in statuses(upgraded) if each.lag} == {"dice": 71}
        assert (DICE in upgraded.store.database.tables(), sql(db, "SELECT count(*) FROM snapshots")) == (
            False,
            snapshots,
        )
        check(upgraded, table, projections=[NewDice])
        check(service, table)  # The older server has lost its table, and still answers.


@pytest.mark.parametrize("kind", ["sqlite"])
def test_a_long_catch_up_gives_way_to_another_campaign_and_goes_on_where_it_was(service, monkeypatch):
    monkeypatch.setattr(catch_up, "CHUNK", 2 * BLOCK)
    monkeypatch.setattr(tables, "_YIELDED_AT_ONCE", 1)
    tables_played = rolled(5 * BLOCK), rolled(BLOCK + 9)
    long, short = (stored(service, each) for each in tables_played)
    go, order, apply = threading.Event(), [], Dice.apply

    def noting(self, item, before, after):
        go.wait(60)
        order.append(after.id)
        return apply(self, item, before, after)

    monkeypatch.setattr(Dice, "apply", noting)
    jobs = []
    for context in (long, short):
        context.may_wait = False
        with pytest.raises(CatchingUp) as behind:
            faces(context.reader())
        jobs.append(behind.value.done)
    go.set()
    assert not wait(jobs, 60).not_done
    assert [id for id, _ in groupby(order)] == [long.stream.id, short.stream.id, long.stream.id]
    assert len(order) == sum(len(each.entries) for each in tables_played)
    check(service, tables_played[0])


@pytest.mark.parametrize("kind", ["sqlite"])
@pytest.mark.parametrize("reason", ["the correction ends", "a reader waits", "another campaign waits"])
def test_working_ahead_waits_for_a_correction_until(service, reason):
    context, other = (stored(service, rolled(BLOCK + 9)) for _ in range(2))
    runner, stream = service.runner, context.stream

    def is_caught_up(within):
        deadline, model = time.monotonic() + within, runner.read_model(stream, PROJECTIONS[-1])
        while not (is_there := (model.checkpoint() or EMPTY).place == BLOCK + 10) and time.monotonic() < deadline:
            time.sleep(0.01)
        return is_there

    with ExitStack() as correction:
        correction.enter_context(runner.giving_way(stream))
        runner.after_write(stream, 1, BLOCK + 10)
        assert not is_caught_up(within=0.5)
        if reason == "the correction ends":
            correction.close()
        elif reason == "a reader waits":
            assert faces(context.reader()) == {"2": BLOCK + 9}
        else:
            runner.after_write(other.stream, 1, BLOCK + 10)
        assert is_caught_up(within=60)


@pytest.mark.parametrize("kind", ["sqlite"])
def test_a_catch_up_that_a_correction_meets_half_way_makes_no_rows_for_the_old_head(service, monkeypatch):
    monkeypatch.setattr(tables, "_YIELDED_AT_ONCE", 1)
    table = rolled(3 * BLOCK)
    context, correction, applied, apply = stored(service, table), ExitStack(), [], Dice.apply

    def noting(self, item, *states):
        if not applied:
            correction.enter_context(service.runner.giving_way(context.stream))
        applied.append(item.place)
        return apply(self, item, *states)

    monkeypatch.setattr(Dice, "apply", noting)
    with correction:
        service.runner.after_write(context.stream, 1, 3 * BLOCK)
        deadline = time.monotonic() + 60
        while len(applied) < BLOCK - 1 and time.monotonic() < deadline:
            time.sleep(0.01)
        time.sleep(0.5)
        assert len(applied) == BLOCK - 1
        context = stored(service, table.given(command("void", entries=[2 * BLOCK], reason="Cocked")))
    assert faces(context.reader()) == {"2": 3 * BLOCK - 1}
    assert 2 * BLOCK not in applied


def test_an_upgrade_drops_the_samples_and_the_archives_pages_that_nothing_reads_any_more(service, db):
    sql(db, "CREATE TABLE series_by_2048_v2 (campaign text)")
    sql(db, "INSERT INTO checkpoints VALUES ('a', 'series_by_2048', 2, 1, 1, ''), ('a', 'series', 2, 1, 1, '')")
    sql(db, "INSERT INTO shelf_pages VALUES ('a', 'b')")
    for name, version in (("schema_version", "6"), ("state_version", "3")):
        service.store.set_fact(name, version)
    with Service(db) as upgraded:
        assert "series_by_2048_v2" not in upgraded.store.database.tables()
    assert sql(db, "SELECT projection FROM checkpoints UNION SELECT name FROM shelf_pages") == [("series",)]


@pytest.mark.parametrize("older", ["place", "block"])
def test_an_older_index_is_replaced_and_its_rows_stay(service, db, older):
    context = stored(service, rolled(5))
    assert faces(context.reader()) == {"2": 5}
    sql(db, f"DROP INDEX {DICE}_blocks")
    sql(db, f"CREATE INDEX {DICE}_by_{older} ON {DICE} (campaign, place)")
    with Service(db) as upgraded:
        assert {each for each in upgraded.store.database.indexes() if f"{DICE}_b" in each} == {f"{DICE}_blocks"}
        assert len(upgraded.runner.read_model(context.stream, Dice).rows(None, 0, 6)[1]) == 5
