"""The database guards the entries, and all else in it can be thrown away."""

import sqlite3

import psycopg
import pytest

from ledger.store.schema import DISPOSABLE_TABLES
from tests.support.cast import ANTONIO
from tests.support.client import Client, call, problem, sql
from tests.support.play import played
from tests.support.server import Server
from tests.support.table import command

NOTE = command("note", text="Hello")


def test_the_database_itself_refuses_to_change_an_entry(gm, kind):
    gm.given(NOTE)
    only_here = {
        "sqlite": f"INSERT OR REPLACE INTO entries VALUES ('{gm.id}', 2, 'entry', '')",
        "postgresql": "TRUNCATE entries",
    }
    for statement in ("UPDATE entries SET topic = 'other'", "DELETE FROM entries", only_here[kind]):
        with pytest.raises((sqlite3.Error, psycopg.Error), match="immutable"):
            sql(gm.server.db, statement)
    assert gm.get("verify") == {"ok": True, "entries": 2, "first_bad": None}


def test_an_answered_write_and_its_key_survive_a_kill(db):
    with Server(db) as server:
        gm = Client.of_new_campaign(server)
        entry = gm.post(NOTE, {"Idempotency-Key": "once"}).json()
        server.process.kill()
        server.restart()
        assert gm.post(NOTE, {"Idempotency-Key": "once"}).json() == gm.entries()[-1] == entry


def test_verify_reads_the_database_and_names_what_was_done_behind_its_back(db, kind):
    with Server(db) as server:
        gm = Client.of_new_campaign(server).given(*[NOTE] * 5)
        receipt = "{number}:{hash}".format(**gm.get("")["head"])
        assert gm.get("verify", receipt=receipt)["ok"]
        assert not gm.get("verify", receipt=f"2:{'0' * 64}")["ok"]
        guards = (
            ["entries_refuse_update", "entries_refuse_delete"]
            if kind == "sqlite"
            else ["entries_refuse_changes ON entries"]
        )
        for guard in guards:
            sql(db, f"DROP TRIGGER {guard}")
        sql(db, "DELETE FROM entries WHERE originator_version = 6")
        assert (gm.get("verify")["ok"], gm.head()) == (True, 5)
        assert gm.get("verify", receipt=receipt) == {"ok": False, "entries": 5, "first_bad": 6}
        [(fourth,)] = sql(db, "SELECT state FROM entries WHERE originator_version = 4")
        sql(db, "UPDATE entries SET state = ? WHERE originator_version = 4", fourth.replace(b"Hello", b"Jello"))
        assert gm.get("verify")["first_bad"] == 4
        sql(db, "DELETE FROM entries WHERE originator_version = 2")
        server.restart()
        assert gm.get("verify") == {"ok": False, "entries": 4, "first_bad": 2}
        problem(gm.call("GET", "party"), 500, "record_damaged")


def test_no_answer_changes_when_disposable_rows_are_dropped_or_damaged(db):
    table = played("caerbannog", seed=5, steps=150, corrections=0.1).given({**ANTONIO, "id": "last"})
    for index in range(70):
        table.given(
            command("create_character", name=f"Foe {index}", kind="npc"), command("retire", character=f"foe-{index}")
        )
    paths = ["characters?all=true", "characters/foe-1", "characters/last/history?field=status", "sessions"]
    paths += ["entries?q=foe&limit=1000", "diff?from=9", *(f"characters?at={at}" for at in range(200, 1, -13))]
    with Server(db) as server:
        gm = Client.founded(server, call(server, "POST", "/v1/campaigns/import", content=table.export()))
        expected = [gm.get(path) for path in paths]
        assert all(sql(db, f"SELECT 1 FROM {name} LIMIT 1") for name in DISPOSABLE_TABLES[:3])
        for statements, restart in [
            ([f"DELETE FROM {name}" for name in DISPOSABLE_TABLES], False),
            (["DELETE FROM shelf_pages"], True),
            (
                [
                    "UPDATE snapshots SET state = substr(state, 1, 99)",
                    "UPDATE shelf_pages SET content = substr(content, 2)",
                ],
                True,
            ),
        ]:
            for statement in statements:
                sql(db, statement)
            if restart:
                server.restart()
            assert [gm.get(path) for path in paths] == expected


def test_tokens_are_stored_only_as_hashes(tmp_path):
    with Server(str(tmp_path / "ledger.db"), LEDGER_ADMIN_TOKEN="") as server:
        admin = server.output.split()[-1]
        gm = Client.founded(
            server, call(server, "POST", "/v1/campaigns", admin, json={"name": "A", "system": "caerbannog"})
        )
        server.restart()
        assert admin not in server.output
        assert call(server, "GET", "/v1/campaigns", admin).status_code == 200
    stored = b"".join(file.read_bytes() for file in tmp_path.glob("ledger.db*") if file.is_file())
    assert (gm.id.encode() in stored, admin.encode() in stored, gm.token.encode() in stored) == (True, False, False)
