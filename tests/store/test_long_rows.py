"""A long row is read in pieces, and no connection keeps a copy of one that a command wrote."""

import sqlite3

import pytest

from api.application import commands, transfer
from api.application.deciding import CommandRequest
from api.application.service import Service
from ledger.chain.entry import verify
from ledger.store import long_rows, postgres, postgres_connections, sqlite
from ledger.store.errors import Unavailable
from ledger.store.long_rows import LongRow
from tests.support.projected import stored
from tests.support.table import GM, Table, command

LONG = 1_500


@pytest.fixture
def context(db, monkeypatch):
    """Entries 3 and 5 are long, and 5 is a void. The hash of 3 is far from its end, behind its dice."""
    for module in (postgres, sqlite, long_rows):
        monkeypatch.setattr(module, "LONG_VALUE", LONG)
    with Service(db) as service:
        context = stored(service, Table("freeform"))
        for sent in (
            command("note", text="Short"),
            command("roll", expression="900d6"),
            command("roll", expression="d6"),
            command("void", entries=[2], reason="Zażółć " * 200),
        ):
            commands.execute(context.renewed(), CommandRequest([sent], key=str(sent)))
        context.stream.forget()
        yield context


def test_every_way_of_reading_gives_the_stored_bytes(context):
    stream = context.stream
    rows = context.service.store.database.query("SELECT state FROM entries ORDER BY originator_version")
    rows = [state for (state,) in rows]
    assert [len(each) >= LONG for each in rows] == [False, False, True, False, True]
    assert [each.stored for each in stream.entries(0, 5)] == rows
    assert [each.stored for each in stream.entries_numbered([5, 2, 3])] == [rows[4], rows[1], rows[2]]
    assert verify(stream.stored(0, 5)) == (5, None)
    assert [[*each.voids] for each in stream.references(0, 5)] == [[2]]
    assert b"".join(transfer.export(context.renewed())).splitlines()[1:] == rows


def test_a_run_of_short_rows_is_read_in_growing_batches_up_to_a_limit(db, monkeypatch):
    monkeypatch.setattr("ledger.store.stream._READ_AT_ONCE", 2)
    table, sizes = Table("freeform"), []
    table.given(*[command("note", text="Short")] * 32)
    with Service(db) as service:
        stream, query = stored(service, table).stream, service.store.database.query
        service.runner.stop()
        monkeypatch.setattr(
            service.store.database, "query", lambda *given: sizes.append(len(rows := query(*given))) or rows
        )
        assert [row for _, row in stream.stored(0, 33)] == [each.stored for each in table.entries]
    assert sizes == [2, 4, 8, 8, 8, 3]


def test_it_is_held_only_under_its_own_hash(context):
    stream = context.stream
    hashes = {each.number: each.hash for each in stream.entries(0, 5)}
    held = [(number, of) for number in range(1, 7) for of in hashes if stream.holds(number, hashes[of])]
    assert held == [(number, number) for number in hashes]
    assert stream.head() is stream.cached_head()


def test_one_that_is_missing_is_empty(context):
    missing = LongRow(context.service.store.database, "entries", context.stream.id, 6)
    assert (missing.read(), missing.has(b"hash")) == (b"", False)


@pytest.mark.parametrize(("text", "closed"), [("Short", 0), ("Zażółć " * 200, 1)])
@pytest.mark.parametrize("kind", ["postgresql"])
def test_only_the_connection_that_writes_a_long_one_is_closed(context, monkeypatch, text, closed):
    connection, closings = postgres_connections.Connection, []
    monkeypatch.setattr(connection, "close", lambda each, close=connection.close: closings.append(close(each)))
    commands.execute(context.renewed(), CommandRequest([command("note", text=text)]))
    assert len(closings) == closed


@pytest.mark.parametrize("kind", ["sqlite"])
def test_a_long_one_is_no_parameter_and_is_stored_whole_or_not_at_all(context, monkeypatch):
    database, lengths, note = context.service.store.database, [], command("note", text="Zażółć " * 200)

    def noting(sql, *parameters, query=database.query):
        lengths.extend(len(each) for each in parameters if isinstance(each, bytes))
        return query(sql, *parameters)

    monkeypatch.setattr(database, "query", noting)
    commands.execute(context.renewed(), CommandRequest([note]))
    assert max(lengths) < LONG

    def failing(*_):
        raise sqlite3.OperationalError

    entry = context.service.uow(context.stream, context.stream.head()).execute(GM, note)
    monkeypatch.setattr(sqlite.Connection, "blobopen", failing)
    with pytest.raises(Unavailable):
        context.stream.append([entry])
    monkeypatch.undo()
    assert verify(context.stream.stored(0, 7)) == (6, None)
