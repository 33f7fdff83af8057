"""What is done to the database, or to the clock, behind the server's back."""

from datetime import UTC, datetime
from uuid import uuid4

import pytest

from tests.soak.audit import audit
from tests.soak.book import Book
from tests.soak.damage import DAMAGE, drop_guards
from tests.soak.length import AT_LENGTH, SEED
from tests.support.client import Client, call, problem, sql, succeeded
from tests.support.play import played
from tests.support.server import Server
from tests.support.table import command

NOTE = command("note", text="Hello")
MOVE = "UPDATE entries SET originator_version = {} WHERE originator_version = {} AND originator_id = ?"
REMOVE = "DELETE FROM entries WHERE originator_version = {} AND originator_id = ?"
# Of six entries: what is done, how many are then left, and the first that /verify must find bad.
TAMPERING = {
    "the first removed": ([REMOVE.format(1)], 5, 1),
    "one removed": ([REMOVE.format(3)], 5, 3),
    "one removed and the gap closed": ([REMOVE.format(4), MOVE.format(4, 5), MOVE.format(5, 6)], 5, 4),
    "two swapped": ([MOVE.format(99, 2), MOVE.format(2, 5), MOVE.format(5, 99)], 6, 2),
    "the last moved on": ([MOVE.format(9, 6)], 6, 6),
    "one cut short": (
        ["UPDATE entries SET state = substr(state, 1, 50) WHERE originator_version = 5 AND originator_id = ?"],
        6,
        5,
    ),
}


@pytest.fixture(scope="module", params=["sqlite", "postgresql"])
def server(request, new_database):
    with Server(new_database(request.param)) as running:
        drop_guards(running.db)
        yield running


@pytest.fixture
def gm(server):
    return Client.of_new_campaign(server).given(*[NOTE] * 5)


@pytest.mark.parametrize("tampering", TAMPERING)
def test_verify_names_an_entry_that_is_removed_or_out_of_place(gm, tampering):
    statements, left, first_bad = TAMPERING[tampering]
    for statement in statements:
        sql(gm.server.db, statement, gm.id)
    assert gm.get("verify") == {"ok": False, "entries": left, "first_bad": first_bad}
    problem(gm.call("GET", "entries"), 500, "record_damaged")


@pytest.mark.parametrize("server", ["sqlite"], indirect=True)
@pytest.mark.parametrize("value", [7, 0, 1.5, "text"])
def test_verify_names_an_entry_that_is_no_longer_bytes(gm, value):
    sql(gm.server.db, "UPDATE entries SET state = ? WHERE originator_version = 3 AND originator_id = ?", value, gm.id)
    assert gm.get("verify") == {"ok": False, "entries": 6, "first_bad": 3}


def test_verify_names_an_entry_that_is_edited(gm):
    where = "WHERE originator_version = 4 AND originator_id = ?"
    [(fourth,)] = sql(gm.server.db, f"SELECT state FROM entries {where}", gm.id)
    sql(gm.server.db, f"UPDATE entries SET state = ? {where}", fourth.replace(b"Hello", b"Jello"), gm.id)
    assert gm.get("verify") == {"ok": False, "entries": 6, "first_bad": 4}


@pytest.mark.parametrize(("removed", "name_is_known"), [(1, False), (3, True)])
def test_a_campaign_that_cannot_be_folded_is_listed_with_the_others(db, removed, name_is_known):
    with Server(db) as server:
        sound, spoilt = (Client.of_new_campaign(server).given(*[NOTE] * 5) for _ in range(2))
        drop_guards(db)
        sql(db, REMOVE.format(removed), spoilt.id)
        server.restart()
        problem(spoilt.call("GET", "characters"), 500, "record_damaged")
        listed = {each["id"]: each for each in succeeded(call(server, "GET", "/v1/campaigns"), 200)["campaigns"]}
    assert ("damaged" in listed[sound.id], listed[spoilt.id]["damaged"]) == (False, True)
    assert listed[spoilt.id]["name"] == (spoilt.campaign["name"] if name_is_known else "")


def test_only_a_receipt_can_show_that_the_last_entry_is_removed(gm):
    receipt = "{number}:{hash}".format(**gm.get("")["head"])
    assert (gm.get("verify", receipt=receipt)["ok"], gm.get("verify", receipt=f"2:{'0' * 64}")["ok"]) == (True, False)
    sql(gm.server.db, REMOVE.format(6), gm.id)
    assert (gm.get("verify")["ok"], gm.head()) == (True, 5)
    assert gm.get("verify", receipt=receipt) == {"ok": False, "entries": 5, "first_bad": 6}


def test_no_answer_changes_when_snapshots_or_read_models_are_damaged(server, record_property):
    table = played("caerbannog", SEED + 5, steps=700 if AT_LENGTH else 60, corrections=0.1)
    for index in range(50):  # enough to be archived
        table.given(
            command("create_character", name=f"Foe {index}", kind="npc"), command("retire", character=f"foe-{index}")
        )
    gm, book = (
        Client.founded(server, call(server, "POST", "/v1/campaigns/import", content=table.export())),
        Book("caerbannog"),
    )
    audit(gm, book)
    paths = ["characters?all=true", "characters/c1/history?field=xp", "sessions", "stats/dice", "diff?from=9"]
    paths += ["entries?q=foe&limit=1000", "entries?type=void", f"characters?all=true&at={table.state.number - 1}"]

    def answers():
        reader = gm.invite(str(uuid4()), "gm")  # for whom the server has cached no answer
        return [reader.get(path) for path in paths]

    expected = answers()
    for statement in DAMAGE if AT_LENGTH else DAMAGE[::7]:  # the simulation draws on all of them
        assert answers() == expected, "once it is mended, there is more to damage"
        assert sql(server.db, f"{statement} RETURNING 1") or "shelf_pages" in statement, statement
        assert answers() == expected, statement
    assert call(server, "POST", f"{gm.path}/rebuild").is_success
    assert sql(server.db, "UPDATE shelf_pages SET content = substr(content, 2) RETURNING 1")
    server.restart()  # it had the pages in memory
    audit(gm, book)
    record_property("kinds of damage", len(DAMAGE))


def test_time_never_runs_backwards_when_the_clock_does(server):
    """To the server, entries from the year 2999 are the same as its own clock stepping back."""
    table = played("freeform", SEED, steps=10)
    table.uow._now = lambda: datetime(2999, 1, 1, tzinfo=UTC)
    latest = table.send(NOTE)
    gm = Client.founded(server, call(server, "POST", "/v1/campaigns/import", content=table.export()))
    assert [gm.post(NOTE).json()["recorded_at"] for _ in range(2)] == [latest.recorded_at] * 2
    assert gm.get("party", at=latest.recorded_at)["entry"] == latest.number + 2
    assert gm.get("party", at="2998-01-01T00:00:00Z")["entry"] == latest.number - 1
    audit(gm, Book("freeform"))
