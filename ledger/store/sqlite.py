"""SQLite: one file, and no set-up."""

import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from functools import lru_cache
from itertools import chain
from pathlib import Path
from time import perf_counter
from typing import Any
from urllib.parse import quote

import orjson
from filelock import FileLock, Timeout

from ledger.store.database import LONG_VALUE, Database, Row, Statement
from ledger.store.errors import AlreadyTaken, CannotOpen, CannotWrite, Unavailable, WouldBlock
from ledger.store.sqlite_connections import Connection, Connections, FairLock

_ROWS_AT_ONCE = 64
_QUICK_COMMIT = 0.001  # seconds, which is about what any request costs the event loop
_COMMITS_ON_THE_LOOP = 256  # in a row, since only a thread's commit checkpoints the log
_CANNOT_WRITE = ("SQLITE_FULL", "SQLITE_READONLY", "SQLITE_IOERR_WRITE", "SQLITE_IOERR_SHMSIZE")


class SqliteDatabase(Database):
    # A table WITHOUT ROWID is its own index, but gives each row of over 1 kB a whole page more.
    dialect = {
        "bytes": "BLOB",
        "text": "text",
        "keyed": "WITHOUT ROWID",
        "grows": "",
        "with_views": "",
        "position": "instr(state, ?)",
        "hex": "hex({})",
    }
    guards = (
        *(
            f"CREATE TRIGGER entries_refuse_{change} BEFORE {change} ON entries "
            "BEGIN SELECT RAISE(ABORT, 'entries are immutable'); END"
            for change in ("update", "delete")
        ),
        # This also stops INSERT OR REPLACE, which deletes without firing the trigger above.
        """CREATE TRIGGER entries_come_in_order BEFORE INSERT ON entries
        WHEN NEW.originator_version IS NOT
            1 + (SELECT coalesce(max(originator_version), 0) FROM entries WHERE originator_id = NEW.originator_id)
        BEGIN SELECT RAISE(ABORT, 'entries are immutable, and come in order'); END""",
    )

    def __init__(self, path: Path) -> None:
        super().__init__()
        if not path.parent.is_dir():
            raise CannotOpen(f"the folder {path.parent} does not exist")
        # Left to itself, SQLite would make its log files read-only too, and they would outlast the remedy.
        for place in (path, path.parent):
            if place.exists() and not os.access(place, os.W_OK):
                raise CannotOpen(f"{place.absolute()} is read-only for this user")
        self._path = str(path.resolve())
        self._connections = Connections(self._path)
        self._writing = FairLock()  # SQLite's own waiting polls, and so wakes late
        self._left_to_the_loop = 0  # commits that the event loop may make. None after a slow write, until a quick one

    @contextmanager
    def transaction(self, lock: str | None = None, *, durable: bool = True) -> Iterator[None]:
        if self.in_transaction:
            yield
            return
        with self._as_the_writer(lock, durable) as connection:
            connection.execute("BEGIN IMMEDIATE")  # SQLite's one lock serves for any name
            with connection:
                yield

    @contextmanager
    def exclusive(self, lock: str) -> Iterator[None]:
        """A file lock, since SQLite's own would stop every campaign. It ends with the process that holds it."""
        try:
            file = FileLock(self._lock_file(lock), is_singleton=True)
            held = file.acquire(poll_interval=0.005, blocking=self._open.may_block)
        except Timeout:
            raise WouldBlock from None
        except OSError as error:
            raise CannotWrite(str(error)) from error
        with held:
            yield

    def query(self, sql: str, *parameters: Any) -> list[Row]:
        self.require_a_thread()
        return self._rows(sql, parameters)

    def look_up(self, sql: str, *parameters: Any) -> Row | None:
        rows = self._rows(sql, parameters)  # With a write-ahead log, no writer holds it up.
        return rows[0] if rows else None

    def insert(self, table: str, rows: Sequence[Row], on_conflict: str | None = None) -> None:
        """Many rows in each statement, since each statement has to wait for the interpreter's lock again."""
        start, ending = 0, f" ON CONFLICT {on_conflict}" if on_conflict else ""
        while left := len(rows) - start:
            # Powers of four, so that there are few statements to prepare.
            count, marks = min(_ROWS_AT_ONCE, 4 ** ((left.bit_length() - 1) // 2)), ",".join("?" * len(rows[0]))
            values = chain.from_iterable(rows[start : (start := start + count)])
            self.query(f"INSERT INTO {table} VALUES {','.join([f'({marks})'] * count)}{ending}", *values)

    def inserting(
        self, table: str, shared: Row, kinds: Sequence[str], rows: Sequence[Row], on_conflict: str | None = None
    ) -> Statement:
        columns = ["?"] * len(shared) + [f"json_extract(value, '$[{index}]')" for index in range(len(kinds))]
        ending = f" WHERE true ON CONFLICT {on_conflict}" if on_conflict else ""
        # The offset keeps SQLite from merging the two queries, which would write each row out anew for each column.
        each = "SELECT value FROM json_each(?) LIMIT -1 OFFSET 0"
        sql = f"INSERT INTO {table} SELECT {', '.join(columns)} FROM ({each}){ending}"
        return sql, (*shared, orjson.dumps(rows).decode())

    def selecting(self, columns: str, table: str, key: str, values: Sequence[str], condition: Statement) -> Statement:
        sql = f"SELECT {columns} FROM {table} WHERE {key} IN ({','.join('?' * len(values))}) AND {condition[0]}"
        return sql, (*values, *condition[1])

    def insert_locked(self, lock: str, table: str, row: Statement, state: bytes, along: Statement | None) -> None:
        is_long = len(state) >= LONG_VALUE
        if is_long or self._left_to_the_loop <= 0:
            self.require_a_thread()
        self._left_to_the_loop = _COMMITS_ON_THE_LOOP if self._open.may_block else self._left_to_the_loop - 1
        is_alone = not (along or is_long or self.in_transaction)  # and so a transaction in itself
        with self._as_the_writer(lock, durable=True) if is_alone else self.transaction(lock):
            insert = f"INSERT INTO {table} VALUES ({row[0]}, "  # A SELECT would take a temporary table.
            if is_long:  # As a parameter it would be copied once more, and the cached statement would keep that.
                self.query(f"{insert}zeroblob(?))", *row[1], len(state))
                with self._open.connection.blobopen(table, "state", self.value("SELECT last_insert_rowid()")) as blob:
                    blob.write(state)
            else:
                self._rows(f"{insert}?)", (*row[1], state))
            if along:
                self._rows(*along)

    def piece(self, table: str, column: str, condition: Statement, start: int, length: int) -> bytes:
        self.require_a_thread()
        borrowed = None
        try:
            connection = self._open.connection or (borrowed := self._connections.borrow(may_block=True))
            sql = f"SELECT rowid FROM {table} WHERE {condition[0]} AND typeof({column}) = 'blob'"
            for (row,) in connection.execute(sql, condition[1]).fetchall():
                with connection.blobopen(table, column, row, readonly=True) as blob:
                    blob.seek(min(start, len(blob)))
                    return blob.read(length)
            return b""
        except sqlite3.Error as error:
            raise self._translated(error) from error
        finally:
            self._connections.give_back(borrowed)

    def tables(self) -> set[str]:
        return {name for (name,) in self.query("SELECT name FROM sqlite_master WHERE type = 'table'")}

    def indexes(self) -> set[str]:
        return {name for (name,) in self.query("SELECT name FROM sqlite_master WHERE type = 'index'")}

    def close(self) -> None:
        self._writing.acquire(blocking=True)
        self._connections.close()
        self._writing.release()

    def _rows(self, sql: str, parameters: Row) -> list[Row]:
        borrowed = None
        try:
            connection = self._open.connection or (borrowed := self._connections.borrow(self._open.may_block))
            return connection.execute(sql, parameters).fetchall()
        except sqlite3.Error as error:
            raise self._translated(error) from error
        finally:
            self._connections.give_back(borrowed)

    @contextmanager
    def _as_the_writer(self, lock: str | None, durable: bool) -> Iterator[Connection]:
        # Only a lock that somebody has asked for exclusively has a file.
        held = self.exclusive(lock) if lock and os.access(self._lock_file(lock), os.F_OK) else nullcontext()
        with held:
            if not self._writing.acquire(blocking=self._open.may_block):
                raise WouldBlock
            connection, began = None, perf_counter()
            try:
                connection = self._open.connection = self._connections.borrow(self._open.may_block)
                connection.set_durable(durable)
                yield connection
            except sqlite3.Error as error:
                raise self._translated(error) from error
            finally:
                self._open.connection = None
                self._connections.give_back(connection)
                if perf_counter() - began > _QUICK_COMMIT:
                    self._left_to_the_loop = 0
                self._writing.release()

    def _translated(self, error: sqlite3.Error) -> BaseException:
        name = getattr(error, "sqlite_errorname", "")
        if isinstance(error, sqlite3.IntegrityError):
            return AlreadyTaken(str(error))
        if name.startswith("SQLITE_BUSY") and not self._open.may_block:
            return WouldBlock()
        return (CannotWrite if name.startswith(_CANNOT_WRITE) else Unavailable)(str(error))

    def _lock_file(self, lock: str) -> str:
        return f"{self._path}-locks/{_file_name(lock)}"


@lru_cache(maxsize=256)
def _file_name(lock: str) -> str:
    return quote(lock, safe="")
