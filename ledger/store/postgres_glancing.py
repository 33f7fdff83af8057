"""One asynchronous connection to PostgreSQL, for the reads that every request starts with."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import psycopg

from ledger.store.database import Row


class Glancing:
    """While it is down, or busy with another request, it gives no rows, and the pool serves instead."""

    def __init__(self, settings: dict[str, Any]) -> None:
        self._settings = settings
        self._idle: psycopg.AsyncCursor[Row] | None = None
        self._connection: psycopg.AsyncConnection[Row] | None = None
        self._connecting: asyncio.Task[None] | None = None

    async def query(self, sql: bytes, parameters: Sequence[Any]) -> list[Row]:
        cursor, self._idle = self._idle, None
        if cursor is None:
            if self._connection is None and self._connecting is None:
                self._connecting = asyncio.create_task(self._connect())
            return []
        try:
            rows = await (await cursor.execute(sql, parameters, prepare=True)).fetchall()
            self._idle = cursor
        except psycopg.Error:
            return []
        finally:
            if self._idle is None:
                self.close()
        return rows

    def close(self) -> None:
        if self._connection:
            self._connection.pgconn.finish()
        self._connection = self._idle = None

    async def _connect(self) -> None:
        with suppress(psycopg.Error):
            self._connection = await psycopg.AsyncConnection.connect(autocommit=True, **self._settings)
            self._idle = self._connection.cursor()
        self._connecting = None
