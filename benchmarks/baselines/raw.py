"""The bare driver, storing or reading the same bytes. Nothing durable can be faster."""

import sqlite3
from typing import Any

import psycopg

from ledger.store.schema import is_postgres


class Raw:
    def __init__(self, location: str) -> None:
        self._connection: Any
        if is_postgres(location):
            self._connection, self._mark, content = psycopg.connect(location, autocommit=True), "%s", "bytea"
        else:
            self._connection, self._mark, content = sqlite3.connect(location, isolation_level=None), "?", "BLOB"
            self._connection.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL")
        columns = f"stream text, number bigint, content {content}, PRIMARY KEY (stream, number)"
        self._connection.execute(f"CREATE TABLE raw ({columns})")

    def append(self, stream: str, number: int, content: bytes) -> None:
        self._connection.execute(f"INSERT INTO raw VALUES ({', '.join([self._mark] * 3)})", (stream, number, content))

    def read(self, stream: str, number: int) -> bytes:
        sql = f"SELECT content FROM raw WHERE stream = {self._mark} AND number = {self._mark}"
        content: bytes = self._connection.execute(sql, (stream, number)).fetchone()[0]
        return content

    def close(self) -> None:
        self._connection.close()
