"""PostgreSQL: for several workers, or several servers."""

import re
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from hashlib import sha256
from time import monotonic
from typing import Any

import orjson
import psycopg
from psycopg.conninfo import conninfo_to_dict
from psycopg.errors import DiskFull, ReadOnlySqlTransaction
from psycopg_pool import ConnectionPool

from ledger.store.database import Database, Row, Statement
from ledger.store.errors import AlreadyTaken, CannotOpen, CannotWrite, Unavailable

_WAIT_FOR_A_CONNECTION = 3
# After one such wait in vain, for a second. Otherwise each request in a queue would wait in full, in its turn.
_WAIT_WHILE_IT_IS_DOWN = 0.005
_UNLESS_THE_URL_SAYS = {"connect_timeout": _WAIT_FOR_A_CONNECTION, "tcp_user_timeout": 10_000, "keepalives_idle": 10}
# An answered write is on disk, whatever the server's default. It is set for each transaction, as a pooler needs.
_DURABLE = "set_config('synchronous_commit', replace(current_setting('synchronous_commit'), 'off', 'on'), true)"
_DISPOSABLE = "set_config('synchronous_commit', 'off', true)"


class _ConnectionLost(Unavailable):
    pass


class PostgresDatabase(Database):
    dialect = {
        "bytes": "bytea",
        "text": 'text COLLATE "C"',
        "keyed": "",
        "grows": "WITH (autovacuum_analyze_threshold = 1000, autovacuum_analyze_scale_factor = 0.01)",
        "with_views": "CASCADE",
        "position": "position(? IN state)",
    }
    has_views = True
    guards = (
        """CREATE FUNCTION refuse_to_change_entries() RETURNS trigger LANGUAGE plpgsql
        AS $$ BEGIN RAISE EXCEPTION 'entries are immutable'; END $$""",
        """CREATE TRIGGER entries_refuse_changes BEFORE UPDATE OR DELETE OR TRUNCATE ON entries
        FOR EACH STATEMENT EXECUTE FUNCTION refuse_to_change_entries()""",
    )

    def __init__(self, url: str) -> None:
        super().__init__()
        settings, self._down_until = _settings_in(url), 0.0
        is_direct = _is_direct(settings)
        self._pool: ConnectionPool[psycopg.Connection[Row]] = ConnectionPool(
            # Behind a pooler the next transaction may get another session, which knows no prepared statement.
            kwargs={**settings, "autocommit": True, "prepare_threshold": 2 if is_direct else None},
            configure=_keep_alive if is_direct else None,
            min_size=2,
            max_size=10,
            reconnect_timeout=_WAIT_FOR_A_CONNECTION,  # its back-off would outlast an outage
            open=True,
        )

    @contextmanager
    def transaction(self, lock: str | None = None, *, durable: bool = True) -> Iterator[None]:
        outer = self._open.connection
        with self._connection() as connection, nullcontext() if outer else connection.transaction():
            self._open.connection = connection
            try:
                first = ["1" if outer else _DURABLE if durable else _DISPOSABLE, "pg_advisory_xact_lock(?)"]
                self.query(f"SELECT {', '.join(first)}", _lock_number(lock) if lock else None)
                yield
            finally:
                self._open.connection = outer

    def exclusive(self, lock: str) -> AbstractContextManager[None]:
        return self.transaction(lock)

    def query(self, sql: str, *parameters: Any) -> list[Row]:
        try:
            return self._execute(sql, parameters)
        except _ConnectionLost:
            if self.in_transaction:
                raise
        # After a restart the pool's connections are dead. The first failure clears them, so one more try is enough.
        return self._execute(sql, parameters)

    def insert(self, table: str, rows: Sequence[Row], on_conflict: str | None = None) -> None:
        if not rows:
            return
        with self._connection() as connection, connection.cursor() as cursor:
            if on_conflict:
                marks = ",".join(["%s"] * len(rows[0]))
                cursor.executemany(f"INSERT INTO {table} VALUES ({marks}) ON CONFLICT {on_conflict}".encode(), rows)
                return
            with cursor.copy(f"COPY {table} FROM STDIN".encode()) as copy:
                for row in rows:
                    copy.write_row(row)

    def inserting(
        self, table: str, shared: Row, kinds: Sequence[str], rows: Sequence[Row], on_conflict: str | None = None
    ) -> Statement:
        columns = ["?"] * len(shared) + [f"(value->>{index})::{kind}" for index, kind in enumerate(kinds)]
        ending = f" ON CONFLICT {on_conflict}" if on_conflict else ""
        sql = f"INSERT INTO {table} SELECT {', '.join(columns)} FROM jsonb_array_elements(?::jsonb){ending}"
        return sql, (*shared, orjson.dumps(rows).decode())

    def insert_locked(self, lock: str, insert: Statement, along: Statement | None) -> None:
        """One statement is its own transaction, and takes one round trip in place of five."""
        also, parameters = (f"WITH along AS ({along[0]}) ", along[1]) if along else ("", ())
        sql = f"{also}{insert[0]} FROM pg_advisory_xact_lock(?), {_DURABLE}"
        self._execute(sql, (*parameters, *insert[1], _lock_number(lock)))

    def tables(self) -> set[str]:
        return {name for (name,) in self.query("SELECT tablename FROM pg_tables WHERE schemaname = current_schema()")}

    def close(self) -> None:
        self._pool.close()

    def _execute(self, sql: str, parameters: Row) -> list[Row]:
        with self._connection() as connection:
            # As text, each byte of an entry would come as two hex digits.
            cursor = connection.execute(sql.replace("?", "%s").encode(), parameters or None, binary=True)
            return [] if cursor.rownumber is None else cursor.fetchall()

    @contextmanager
    def _connection(self) -> Iterator[psycopg.Connection[Row]]:
        borrowed, is_down = None, monotonic() < self._down_until
        try:
            if not self.in_transaction:
                borrowed = self._pool.getconn(_WAIT_WHILE_IT_IS_DOWN if is_down else _WAIT_FOR_A_CONNECTION)
                self._down_until = 0
            yield borrowed or self._open.connection
        except psycopg.IntegrityError as error:
            raise AlreadyTaken(_first_line(error)) from error
        except (DiskFull, ReadOnlySqlTransaction) as error:
            raise CannotWrite(_first_line(error)) from error
        except psycopg.Error as error:
            if not (borrowed or self.in_transaction or is_down):
                self._down_until = monotonic() + 1
            raise (_ConnectionLost if borrowed and borrowed.closed else Unavailable)(_first_line(error)) from error
        finally:
            if borrowed:
                was_lost = borrowed.closed
                self._pool.putconn(borrowed)
                if was_lost:
                    self._pool.check()


def _settings_in(url: str) -> dict[str, Any]:
    try:
        return {**_UNLESS_THE_URL_SAYS, **conninfo_to_dict(url), "client_encoding": "utf8"}
    except psycopg.Error as error:
        # Its other messages quote the URL, which holds the password.
        if unknown := re.match(r'invalid URI query parameter: "(\w+)"', str(error)):
            raise CannotOpen(f"its URL has the parameter {unknown[1]}, which PostgreSQL does not know") from None
        raise CannotOpen("its URL cannot be read; the form is postgresql://user:password@host/name") from None


def _is_direct(settings: dict[str, Any]) -> bool:
    """Whether no pooler stands in between, which would give a process id of its own making.

    It connects outside the pool, which would hide the cause of a failure behind a time-out.
    """
    try:
        with psycopg.connect(**settings) as connection:
            asked = "SELECT current_schema(), current_setting('server_encoding'), pg_backend_pid()"
            [(schema, encoding, process)] = connection.execute(asked)
            is_direct: bool = process == connection.info.backend_pid
    except psycopg.Error as error:
        raise CannotOpen(_first_line(error)) from None
    if encoding not in ("UTF8", "SQL_ASCII"):
        raise CannotOpen(f"its encoding is {encoding}, and players' names need UTF8")
    if schema is None:
        raise CannotOpen("its search path names no schema that exists")
    return is_direct


def _keep_alive(connection: psycopg.Connection[Row]) -> None:
    """By default, a server that vanished in mid-write would keep its campaign locked for two hours."""
    connection.execute("SET tcp_keepalives_idle = 10; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 3")


def _lock_number(name: str) -> int:
    return int.from_bytes(sha256(name.encode()).digest()[:8], signed=True)


def _first_line(error: Exception) -> str:
    return " ".join(str(error).partition("\n")[0].split())
