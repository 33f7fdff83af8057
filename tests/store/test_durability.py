"""The database guards the entries, holds no token, and gives its room back."""

import re
import sqlite3
from contextlib import closing

import psycopg
import pytest

from ledger.store.sqlite import SqliteDatabase
from tests.support.client import Client, call, sql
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


def test_tokens_are_stored_only_as_hashes(tmp_path):
    with Server(str(tmp_path / "ledger.db"), LEDGER_ADMIN_TOKEN="") as server:
        admin = re.search(r"only this once:\s+(\S+)", server.output)[1]
        gm = Client.founded(
            server, call(server, "POST", "/v1/campaigns", admin, json={"name": "A", "system": "caerbannog"})
        )
        server.restart()
        assert admin not in server.output
        assert call(server, "GET", "/v1/campaigns", admin).status_code == 200
    stored = b"".join(file.read_bytes() for file in tmp_path.glob("ledger.db*") if file.is_file())
    assert (gm.id.encode() in stored, admin.encode() in stored, gm.token.encode() in stored) == (True, False, False)


def test_a_durable_delete_leaves_nothing_in_sqlites_file(tmp_path):
    with closing(SqliteDatabase(tmp_path / "ledger.db")) as database:
        with database.transaction(durable=False):
            database.query("CREATE TABLE secrets AS SELECT ?", "Mellon" * 5_000)
        with database.transaction():
            database.query("DELETE FROM secrets")
    assert b"Mellon" not in (tmp_path / "ledger.db").read_bytes()


def test_sqlites_log_shrinks_again_after_a_large_transaction(tmp_path):
    with closing(SqliteDatabase(tmp_path / "ledger.db")) as database:
        for statement in ("CREATE TABLE bulk AS SELECT zeroblob(50000000)", "CREATE TABLE small (a)"):
            with database.transaction():
                database.query(statement)
        assert (tmp_path / "ledger.db-wal").stat().st_size < 20_000_000
