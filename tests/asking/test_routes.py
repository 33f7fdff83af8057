import csv
import io
import json
import sqlite3
import time
from contextlib import closing
from datetime import datetime
from decimal import Decimal

import psycopg
import pytest

from projections.read_models import PROJECTIONS
from projections.views.plain_tables import COLUMNS
from tests.support.cast import ANTONIO, LUCJA
from tests.support.client import Client, call, problem
from tests.support.play import played
from tests.support.table import command

HIT = command("damage", character="antonio", kind="physical", amount=6)


@pytest.fixture
def corrected(gm):
    """6 damage is corrected to 1, another 4 is voided, and a forgotten 2 is put between them."""
    gm.given({**ANTONIO, "money": "10"}, LUCJA, command("start_session", title="=Ford"), HIT, {**HIT, "amount": 4})
    gm.given(command("pay", character="antonio", roses="2.50", to="lucja", comment="=1+1"), command("end_session"))
    gm.execute("amend", entry=5, command={**HIT, "amount": 1}, reason="A slip")
    gm.execute("void", entries=[6], reason="A slip")
    gm.execute("insert", after=5, command={**HIT, "amount": 2}, reason="Forgotten")
    gm.execute("roll", expression="d6", dice=[4], secret=True)
    return gm


def tables_of(client, tmp_path, **query):
    reply = client.call("GET", "tables.sqlite", params=query)
    assert reply.status_code == 200, reply.text
    (file := tmp_path / "tables.sqlite").write_bytes(reply.content)
    return closing(sqlite3.connect(file))


def rows_of(client, name, language="en", **query):
    text = client.call("GET", name, params=query, headers={"Accept-Language": language}).content.decode("utf-8-sig")
    return list(csv.DictReader(io.StringIO(text), delimiter="," if language == "en" else ";"))


def test_events_are_those_in_force_in_the_order_of_play(corrected):
    def hits(**query):
        found = corrected.get("events", type="caerbannog.damage_taken", **query)["events"]
        return [(each["entry"], each["session"], each["command"], each["amount"]) for each in found]

    assert hits() == [(5, 1, "caerbannog.damage", 1), (11, 1, "caerbannog.damage", 2)]
    assert [amount for *_, amount in hits(at=8)] == [6, 4]
    assert hits(character="lucja") == hits(session=2) == hits(until="2020-01-01") == []
    [gift] = corrected.get("events", by="antonio")["events"]
    assert (gift["character"], gift["amount"], gift["comment"]) == ("lucja", "2.50", "=1+1")


@pytest.mark.parametrize(
    ("path", "code"),
    [
        ("totals?measure=luck", "unknown_measure"),
        ("totals?measure=xp&by=weapon", "not_among"),
        ("totals?measure=xp&resource=wealth", "filter_needs_measure"),
        ("events?type=damage_taken", "unknown_event_type"),
        ("events.csv?since=March", "not_a_date_or_time"),
        ("characters/antonio/series?field=health", "not_one_value"),
        ("tables.sqlite?type=note", "no_such_filter"),
    ],
)
def test_a_question_that_cannot_be_answered_says_why(gm, path, code):
    problem(gm.given(ANTONIO).call("GET", path), 422, code)


def test_sql_over_the_tables_is_true_after_corrections_and_keeps_secrets(corrected, tmp_path):
    damage = "SELECT sum(amount), sum(event ->> 'amount') FROM events WHERE type = 'caerbannog.damage_taken'"
    with tables_of(corrected, tmp_path) as tables:
        assert tables.execute(damage).fetchall() == [(3, 3)]
        assert tables.execute("SELECT total, dice, source FROM rolls").fetchall() == [(4, "[4]", "table")]
        assert tables.execute("SELECT number, voided_by FROM entries WHERE voided_by").fetchall() == [(6, 10)]
        assert tables.execute("SELECT id, sheet ->> 'money' FROM characters").fetchall()[0] == ("antonio", "7.50")
        assert tables.execute("SELECT number, title, last_entry FROM sessions").fetchall() == [(1, "=Ford", 8)]
    with tables_of(corrected, tmp_path, at=8) as tables:
        assert tables.execute(damage).fetchall() == [(10, 10)]
    with tables_of(corrected.invite("ola"), tmp_path) as tables:
        assert tables.execute("SELECT count(*) FROM rolls").fetchall() == [(0,)]
        assert tables.execute("SELECT command, entry FROM entries WHERE number = 12").fetchall() == [(None, None)]


def test_the_csv_files_have_numbers_as_numbers_and_text_as_text(corrected):
    [paid] = rows_of(corrected, "events.csv", type="caerbannog.money_paid")
    assert (paid["Amount"], paid["Comment"], json.loads(paid["Event"])["roses"]) == ("2.50", "'=1+1", "2.50")
    assert rows_of(corrected, "events.csv", "pl", type="caerbannog.money_paid")[0]["Ile"] == "2,50"
    antonio, lucja = rows_of(corrected, "characters.csv")
    assert (antonio["health.endurance.current"], antonio["money"], lucja["name"]) == ("7", "7.50", "Łucja")
    assert [each["id"] for each in rows_of(corrected, "characters.csv", at=2)] == ["antonio"]


def test_an_items_own_name_is_told_and_found(gm):
    gm.given(ANTONIO, command("gain_item", character="antonio", item="light_one_handed", name="Żądło"))
    assert gm.execute("stow", character="antonio", item="light_one_handed")["summary"] == "Antonio stows: Żądło"
    assert gm.numbers(q="zadlo") == [3, 4]


def comparable(column, value):
    if isinstance(value, str) and column in ("entry", "event", "dice", "sheet", "present"):
        return json.loads(value)
    if isinstance(value, str) and (column == "time" or column.endswith("_at")):
        return datetime.fromisoformat(value)
    return float(value) if isinstance(value, Decimal) else value


@pytest.mark.parametrize("system", ["caerbannog", "freeform"])
def test_postgresqls_views_catch_up_by_themselves_and_hold_what_the_tables_do(shared_server, tmp_path, system):
    server, table = shared_server("postgresql"), played(system, 3, 200, corrections=0.12)
    gm = Client.founded(server, call(server, "POST", "/v1/campaigns/import", content=table.export()))
    if system == "freeform":
        gm.execute("create_character", name="Dot", counters={"a.b\\c": {"current": 3}})
        gm.execute("change", character="dot", counter="a.b\\c", by=1)
    head, seen = gm.execute("note", text="Last")["number"], {}
    with psycopg.connect(server.db, autocommit=True) as database:
        deadline, caught_up = (
            time.monotonic() + 60,
            "SELECT count(*) FROM checkpoints WHERE campaign = %s AND place = %s",
        )
        while database.execute(caught_up, [gm.id, head]).fetchone()[0] < len(PROJECTIONS):
            assert time.monotonic() < deadline
            time.sleep(0.1)
        for name, columns in COLUMNS.items():
            shared = [each for each in columns if each not in ("summary", "voided_by", "revised_by")]
            listed = ", ".join(f'"{each}"' for each in shared)
            rows = database.execute(f"SELECT {listed} FROM campaign_{name} WHERE campaign = %s", [gm.id]).fetchall()
            seen[name, listed] = shared, rows
        with pytest.raises(psycopg.Error):
            database.execute("DELETE FROM campaign_events")
    with tables_of(gm, tmp_path) as tables:
        for (name, listed), (shared, rows) in seen.items():
            expected = [list(map(comparable, shared, row)) for row in tables.execute(f"SELECT {listed} FROM {name}")]
            found = [list(map(comparable, shared, row)) for row in rows]
            assert len(found) == len(expected) > 0, name
            assert [row for row in found if row not in expected] == [], name
