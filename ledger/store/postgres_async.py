"""One statement on a connection of the pool, with the event loop doing the waiting.

It uses libpq's asynchronous calls, as `psycopg.pq` offers them. An `AsyncConnection` would need a second pool.
"""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import psycopg
from psycopg.adapt import PyFormat, Transformer
from psycopg.errors import InvalidSqlStatementName, lookup
from psycopg.pq import DiagnosticField, ExecStatus, Format
from psycopg.pq.abc import PGresult

from ledger.store.database import Row


class AsyncStatements:
    """One connection's awaited statements, each prepared once unless a pooler stands in between."""

    def __init__(self, connection: psycopg.Connection[Row]) -> None:
        self._libpq, self._adapter = connection.pgconn, Transformer(connection.adapters)
        self._prepares = connection.prepare_threshold is not None
        self._prepared: set[bytes] = set()

    async def execute(self, sql: str, parameters: Row) -> list[Row]:
        libpq, adapter = self._libpq, self._adapter
        values = adapter.dump_sequence(parameters, [PyFormat.AUTO] * len(parameters))
        if not self._prepares:
            libpq.send_query_params(_numbered(sql), values, adapter.types, adapter.formats, Format.BINARY)
            return await self._rows()
        if (name := b"awaited %x" % hash((sql, adapter.types))) not in self._prepared:
            libpq.send_prepare(name, _numbered(sql), adapter.types)
            await self._rows()
            self._prepared.add(name)
        libpq.send_query_prepared(name, values, adapter.formats, Format.BINARY)
        try:
            return await self._rows()
        except InvalidSqlStatementName:  # After a rollback, psycopg drops all that the connection has prepared.
            self._prepared.remove(name)
        return await self.execute(sql, parameters)

    async def _rows(self) -> list[Row]:
        """Reads until the server is ready again, since a commit can still fail after its statement's own result."""
        libpq, loop, rows, error = self._libpq, asyncio.get_running_loop(), list[Row](), None
        while libpq.flush():
            await _ready(libpq.socket, loop.add_writer, loop.remove_writer)
            libpq.consume_input()
        while True:
            while libpq.is_busy():
                await _ready(libpq.socket, loop.add_reader, loop.remove_reader)
                libpq.consume_input()
            if not (result := libpq.get_result()):
                break
            if result.status == ExecStatus.TUPLES_OK:
                self._adapter.set_pgresult(result)
                rows = self._adapter.load_rows(0, result.ntuples, tuple)
            elif result.status != ExecStatus.COMMAND_OK:
                error = _error_in(result)
        if error:
            raise error
        return rows


async def _ready(socket: int, watch: Callable[..., Any], stop: Callable[[int], Any]) -> None:
    ready = asyncio.Event()
    watch(socket, ready.set)
    try:
        await ready.wait()
    finally:
        stop(socket)


def _numbered(sql: str) -> bytes:
    first, *others = sql.split("?")
    return (first + "".join(f"${number}{part}" for number, part in enumerate(others, 1))).encode()


def _error_in(result: PGresult) -> psycopg.Error:
    message = (result.error_field(DiagnosticField.MESSAGE_PRIMARY) or result.error_message).decode(errors="replace")
    with suppress(KeyError):  # libpq's own errors have no code
        return lookup((result.error_field(DiagnosticField.SQLSTATE) or b"").decode())(message)
    return psycopg.OperationalError(message)
