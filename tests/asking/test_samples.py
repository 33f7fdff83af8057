"""A series that is thinned from samples tells the same truth as one that is thinned from every value."""

from random import Random

import pytest

from api.application import asking, views
from api.application.asking import MOST_POINTS, SeriesOptions
from api.application.service import Service
from ledger.domain.paths import leaves
from ledger.store.read_models import ReadModel
from projections.read_models.series import Series, height
from projections.reader import Reader
from projections.systems import SYSTEMS
from projections.tables import layout_of
from tests.support.cast import ANTONIO
from tests.support.client import sql
from tests.support.play import played, stir
from tests.support.projected import stored
from tests.support.table import GM, PLAYER, Table, command

HP = [("ada", "counters.HP.current")]


@pytest.fixture
def service(db, monkeypatch):
    monkeypatch.setattr(Series, "spans", (16, 64))
    with Service(db) as running:
        yield running


def points(course):
    return [(each.entry, value) for each, value in course.steps]


def outline(course):
    values = [value for _, value in course.steps]
    return values and (points(course)[0], values[-1], min(map(height, values)), max(map(height, values)))


def wavering(sessions=1, rounds=300):
    table = Table("freeform")
    table.when("create_character", name="Ada", counters={"HP": {"current": 50, "max": 999}})
    for _ in range(sessions):
        table.when("start_session")
        for step in range(rounds):
            for by in (2 + step % 5, -1 - step % 5):
                table.uow.execute(GM, command("freeform.change", character="ada", counter="HP", by=by))
        table.when("end_session")
    return table


@pytest.mark.parametrize("system", SYSTEMS)
def test_after_random_play_and_corrections_the_ends_and_extremes_are_those_of_every_value(service, system, kind):
    seed = kind == "sqlite"
    random, table, thinned = Random(seed), played(system, seed, 130, corrections=0.1), 0
    for actor in (GM, PLAYER, GM):
        for _ in range(20):
            stir(random, table)
        context = stored(service, table, actor)
        sheets = views.sheets(context, everyone=True)["characters"]
        fields = [(each["id"], path) for each in sheets for path in leaves(each) if path != "entry"]
        exact = asking.several_series(context, fields, SeriesOptions(limit=MOST_POINTS))
        sampled = asking.several_series(context, fields, SeriesOptions(limit=MOST_POINTS), fewest=1)
        for field, whole, some in zip(fields, exact, sampled, strict=True):
            assert (dict(points(whole)) | dict(points(some)), outline(some)) == (dict(points(whole)), outline(whole)), (
                field
            )
            thinned += len(some.steps) < len(whole.steps)
    assert thinned


def test_a_thinned_series_reads_few_rows_and_follows_a_correction(service, monkeypatch):
    table, read, placed = wavering(), [], Reader._placed
    monkeypatch.setattr(Reader, "_placed", lambda self, of, rows: read.extend(rows) or placed(self, of, rows))
    [course] = asking.several_series(stored(service, table), HP, SeriesOptions(limit=10))
    assert (course.thinned, outline(course), len(read) < 80) == (True, ((2, 50), 350, 50, 355), True)
    table.when(
        "insert",
        after=203,
        reason="Forgotten",
        command=command("freeform.change", character="ada", counter="HP", by=-149),
    )
    [course] = asking.several_series(stored(service, table), HP, SeriesOptions(limit=10))
    assert outline(course) == ((2, 50), 201, 1, 206)


def test_within_its_limit_a_series_has_every_change_and_a_game_session_begins_with_the_value_before(service):
    context = stored(service, wavering(sessions=3, rounds=50))
    [whole] = asking.several_series(context, HP, SeriesOptions(limit=301))
    [last] = asking.several_series(context, HP, SeriesOptions(session=3))
    assert (len(whole.steps), whole.thinned, last.before, points(last)) == (301, False, 150, points(whole)[-100:])


def test_damaged_samples_are_made_again(service, db):
    table = wavering()
    first = asking.several_series(stored(service, table), HP, SeriesOptions(limit=10))
    sql(db, f"UPDATE {layout_of(Series, 64).table} SET value = '7'")
    assert asking.several_series(stored(service, table), HP, SeriesOptions(limit=10)) == first
    assert not sql(db, f"SELECT 1 FROM {layout_of(Series, 64).table} WHERE value = '7'")


def test_a_secret_change_to_the_hidden_part_of_a_list_is_no_point_for_a_player(service):
    table, condition = Table(hidden_health=True), {"character": "antonio", "strength": 1, "resist_with": ["resistance"]}
    table.send(ANTONIO)
    for round in range(30):
        table.when("apply_condition", condition="poisoned", **condition)
        table.when("apply_condition", condition="wound", source=f"Dagger {round}", secret=True, **condition)
        table.when("remove_condition", character="antonio", condition="poisoned")
        table.when("remove_condition", character="antonio", condition="wound", secret=True)
    context, field = stored(service, table, PLAYER), [("antonio", "reminders")]
    [course] = asking.several_series(context, field, SeriesOptions(), fewest=1)
    assert len(course.steps) > 30
    assert not [each.entry for each, _ in course.steps if table.entries[each.entry - 1].secret]


def test_a_rebuild_reads_no_row_back_and_gives_the_samples_that_the_stored_rows_give(db, monkeypatch):
    monkeypatch.setattr(Series, "spans", (48, 144, 576))  # Batches end in the middle of these.
    monkeypatch.setattr("projections.tables._YIELDED_AT_ONCE", 1)
    queries = [f"SELECT * FROM {layout_of(Series, span).table} ORDER BY place, path" for span in Series.spans]
    rows, reads = ReadModel.rows, []
    with Service(db) as service:
        context = stored(service, wavering(rounds=600))
        context.reader().catch_up(Series)
        monkeypatch.setattr(ReadModel, "rows", lambda *arguments: reads.append(arguments) or rows(*arguments))
        list(service.runner.rebuild(context.stream, Series))
        rebuilt = [sql(db, query) for query in queries]
        assert (reads, [each[-1][2] for each in rebuilt]) == ([], [1_199, 1_151, 1_151])
        for span in Series.spans:
            service.runner.read_model(context.stream, Series, span).invalidate()
        service.runner.update_samples(context.stream, context.head, Series)
    assert ([sql(db, query) for query in queries], len(reads)) == (rebuilt, 3)


def test_samples_that_were_lost_are_made_again_by_the_next_catch_up(service):
    table = wavering(rounds=10)
    context = stored(service, table)
    context.reader().catch_up(Series)
    samples = service.runner.read_model(context.stream, Series, 16)
    samples.invalidate()
    stored(service, table.given(command("note", text="Later"))).reader().catch_up(Series)
    assert samples.checkpoint().place == 15
