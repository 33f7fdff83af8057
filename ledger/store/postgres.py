"""PostgreSQL: for several workers, or several servers."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import lru_cache
from hashlib import sha256
from typing import Any, TypeVar

import orjson

from ledger.store.database import LONG_VALUE, Database, Row, Statement
from ledger.store.errors import AlreadyTaken, Unavailable, WouldBlock
from ledger.store.postgres_connections import ConnectionLost, Connections

# An answered write is on disk, whatever the server's default. It is set for each transaction, as a pooler needs.
_DURABLE = "set_config('synchronous_commit', replace(current_setting('synchronous_commit'), 'off', 'on'), true)"
_DISPOSABLE = "set_config('synchronous_commit', 'off', true)"
_MOST_RUNS = 5  # of one call on the event loop, each with one more statement known

T = TypeVar("T")


class _Unanswered(WouldBlock):
    """A call on the event loop needs this statement's outcome."""

    def __init__(self, statement: Statement) -> None:
        self.statement = statement


class PostgresDatabase(Database):
    dialect = {
        "bytes": "bytea",
        "text": 'text COLLATE "C"',
        "keyed": "",
        "grows": "WITH (autovacuum_analyze_threshold = 1000, autovacuum_analyze_scale_factor = 0.01)",
        "with_views": "CASCADE",
        "position": "position(? IN state)",
        "hex": "encode({}, 'hex')",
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
        self._connections = Connections(url)

    async def without_blocking(self, call: Callable[[], T]) -> T:
        """A look-up or a short insert breaks the call off, and is awaited. The call then runs again, and finds it."""
        outcomes: dict[Statement, list[Row] | Exception] = {}
        for _ in range(_MOST_RUNS):
            self._open.outcomes = outcomes
            try:
                return await super().without_blocking(call)
            except _Unanswered as unanswered:
                statement = unanswered.statement
            finally:
                self._open.outcomes = {}
            try:
                outcomes[statement] = await self._connections.awaited(*statement)
            except (AlreadyTaken, Unavailable) as error:
                outcomes[statement] = error
        raise WouldBlock

    @contextmanager
    def transaction(self, lock: str | None = None, *, durable: bool = True) -> Iterator[None]:
        self.require_a_thread()
        outer = self._open.connection
        with (
            self._connections.lent(self._open.connection) as connection,
            nullcontext() if outer else connection.transaction(),
        ):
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
        except ConnectionLost:
            if self.in_transaction:
                raise
        # After a restart the pool's connections are dead. The first failure clears them, so one more try is enough.
        return self._execute(sql, parameters)

    def look_up(self, sql: str, *parameters: Any) -> Row | None:
        try:
            rows = self.query(sql, *parameters) if self._open.may_block else self._awaited((sql, parameters))
        except ConnectionLost:
            self.require_a_thread()  # for the second try that a query gets
            raise
        return rows[0] if rows else None

    def insert(self, table: str, rows: Sequence[Row], on_conflict: str | None = None) -> None:
        if not rows:
            return
        self.require_a_thread()
        with self._connections.lent(self._open.connection) as connection, connection.cursor() as cursor:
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

    def selecting(self, columns: str, table: str, key: str, values: Sequence[str], condition: Statement) -> Statement:
        """One look-up for each value. Where most campaigns are short, `IN` would read a whole one and filter it."""
        one = f"SELECT {columns} FROM {table} WHERE {key} = wanted AND {condition[0]} OFFSET 0"
        sql = f"SELECT found.* FROM jsonb_array_elements_text(?::jsonb) AS wanted, LATERAL ({one}) AS found"
        return sql, (orjson.dumps([*dict.fromkeys(values)]).decode(), *condition[1])

    def insert_locked(self, lock: str, table: str, row: Statement, state: bytes, along: Statement | None) -> None:
        """One statement is its own transaction, and takes one round trip in place of five."""
        also, parameters = (f"WITH along AS ({along[0]}) ", along[1]) if along else ("", ())
        # Neither call is ever null. As a filter they are made before the insert, and for less than in a `FROM`.
        locked_and_durable = f"pg_advisory_xact_lock(?) IS NOT NULL AND {_DURABLE} IS NOT NULL"
        sql = f"{also}INSERT INTO {table} SELECT {row[0]}, ? WHERE {locked_and_durable}"
        statement, is_long = (sql, (*parameters, *row[1], state, _lock_number(lock))), len(state) >= LONG_VALUE
        if self._open.may_block or is_long:
            self._execute(*statement, is_long)
        else:
            self._awaited(statement)

    def piece(self, table: str, column: str, condition: Statement, start: int, length: int) -> bytes:
        sql = f"SELECT substr({column}, ?, ?) FROM {table} WHERE {condition[0]}"
        return self.value(sql, start + 1, length, *condition[1]) or b""

    def tables(self) -> set[str]:
        return {name for (name,) in self.query("SELECT tablename FROM pg_tables WHERE schemaname = current_schema()")}

    def indexes(self) -> set[str]:
        return {name for (name,) in self.query("SELECT indexname FROM pg_indexes WHERE schemaname = current_schema()")}

    def close(self) -> None:
        self._connections.close()

    def _awaited(self, statement: Statement) -> list[Row]:
        if (outcome := self._open.outcomes.get(statement)) is None:
            raise _Unanswered(statement)
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    def _execute(self, sql: str, parameters: Row, is_long: bool = False) -> list[Row]:
        self.require_a_thread()
        with self._connections.lent(self._open.connection, is_long) as connection:
            cursor = connection.cursor() if is_long else connection.own_cursor  # which keeps its last parameters
            cursor.execute(sql.replace("?", "%s").encode(), parameters or None)
            rows = [] if cursor.rownumber is None else cursor.fetchall()
            if cursor.pgresult:
                cursor.pgresult.clear()  # or an idle connection would hold its last rows
            return rows


@lru_cache(maxsize=256)
def _lock_number(name: str) -> int:
    return int.from_bytes(sha256(name.encode()).digest()[:8], signed=True)
