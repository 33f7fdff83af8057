"""The connections to PostgreSQL: opening them, lending them, and what their failures mean."""

import asyncio
import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from time import monotonic
from typing import Any

import psycopg
from psycopg.conninfo import conninfo_to_dict
from psycopg.errors import DiskFull, ReadOnlySqlTransaction
from psycopg.pq import TransactionStatus
from psycopg_pool import ConnectionPool

from ledger.store.database import Row
from ledger.store.errors import AlreadyTaken, CannotOpen, CannotWrite, Unavailable, Unreachable, WouldBlock
from ledger.store.postgres_async import AsyncStatements

_WAIT_FOR_A_CONNECTION = 3
# After one such wait in vain, for a second. Otherwise each request in a queue would wait in full, in its turn.
_WAIT_WHILE_IT_IS_DOWN = 0.005
_KEPT_FROM_THE_POOL = 5  # seconds. The pool renews a connection, as after a failover, only when it gets it back
_UNLESS_THE_URL_SAYS = {"connect_timeout": _WAIT_FOR_A_CONNECTION, "tcp_user_timeout": 10_000, "keepalives_idle": 10}


class Connection(psycopg.Connection[Row]):
    @cached_property
    def own_cursor(self) -> psycopg.Cursor[Row]:
        """A cursor that lasts, since making one is a third of a small query's cost."""
        return self.cursor(binary=True)  # As text, each byte of an entry would come as two hex digits.

    @cached_property
    def statements(self) -> AsyncStatements:
        return AsyncStatements(self)


class ConnectionLost(Unavailable):
    pass


class Connections:
    def __init__(self, url: str) -> None:
        self._settings, self._down_until = _settings_in(url), 0.0
        self._kept: list[Connection] = []  # idle, with the one that was used last at the end
        self._lending, self._waiting, self._keep_until = threading.Lock(), 0, 0.0
        is_direct = _is_direct(self._settings)
        self._pool: ConnectionPool[Connection] = ConnectionPool(
            connection_class=Connection,
            # Behind a pooler the next transaction may get another session, which knows no prepared statement.
            kwargs={**self._settings, "autocommit": True, "prepare_threshold": 2 if is_direct else None},
            configure=_configure if is_direct else None,
            min_size=2,
            max_size=10,
            reconnect_timeout=_WAIT_FOR_A_CONNECTION,  # its back-off would outlast an outage
            open=True,
        )

    @contextmanager
    def lent(self, held: Connection | None, for_once: bool = False) -> Iterator[Connection]:
        """The one that the caller holds already, or else a free one. Its errors come out as the store's own.

        With none held, one `for_once` is opened and closed again, since a connection's buffers never shrink.
        """
        borrowed = None
        try:
            if for_once and not held:
                with Connection.connect(**self._settings, autocommit=True) as connection:
                    yield connection
            else:
                yield held or (borrowed := self._borrow())
        except psycopg.Error as error:
            raise _translated(error, borrowed) from error
        finally:
            if borrowed:
                self._give_back(borrowed)

    async def awaited(self, sql: str, parameters: Row) -> list[Row]:
        """One statement, from the event loop. The pool can make a borrower wait, so only a kept connection will do."""
        with self._lending:
            if not self._kept:
                raise WouldBlock
            borrowed = self._kept.pop()
        try:
            return await borrowed.statements.execute(sql, parameters)
        except psycopg.Error as error:
            raise _translated(error, borrowed) from error
        finally:
            if borrowed.closed:
                await asyncio.to_thread(self._give_back, borrowed)  # which tries all the others
            else:
                self._give_back(borrowed)

    def close(self) -> None:
        self._keep_until = 0
        self._release_kept()
        self._pool.close()

    def _borrow(self) -> Connection:
        with self._lending:
            if self._kept:
                return self._kept.pop()
            self._waiting += 1
        is_down = monotonic() < self._down_until
        try:
            borrowed = self._pool.getconn(_WAIT_WHILE_IT_IS_DOWN if is_down else _WAIT_FOR_A_CONNECTION)
            self._down_until, self._keep_until = 0, monotonic() + _KEPT_FROM_THE_POOL
            return borrowed
        except psycopg.Error as error:
            self._down_until = self._down_until if is_down else monotonic() + 1
            raise Unreachable(_first_line(error)) from error
        finally:
            with self._lending:
                self._waiting -= 1

    def _give_back(self, borrowed: Connection) -> None:
        """The pool lends its connections in turn, and one whose backend has just run answers much sooner."""
        status = borrowed.pgconn.transaction_status
        with self._lending:
            if status == TransactionStatus.IDLE and monotonic() < self._keep_until and not self._waiting:
                self._kept.append(borrowed)
                return
        self._pool.putconn(borrowed)
        self._release_kept()
        if status == TransactionStatus.UNKNOWN:  # It is lost, and so may all the others be.
            self._pool.check()

    def _release_kept(self) -> None:
        with self._lending:
            kept, self._kept = self._kept, []
        for each in kept:
            self._pool.putconn(each)


def _translated(error: psycopg.Error, borrowed: Connection | None) -> Exception:
    if isinstance(error, psycopg.IntegrityError):
        return AlreadyTaken(_first_line(error))
    if isinstance(error, DiskFull | ReadOnlySqlTransaction):
        return CannotWrite(_first_line(error))
    return (ConnectionLost if borrowed and borrowed.closed else Unavailable)(_first_line(error))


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


def _configure(connection: Connection) -> None:
    # By default, a server that vanished in mid-write would keep its campaign locked for two hours.
    connection.execute("SET tcp_keepalives_idle = 10; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 3")
    # A statement that is prepared while its table is small would go on scanning all of it after an import.
    # Where a scan is the only way, its cost then looks high enough to be worth compiling, which it never is.
    connection.execute("SET enable_seqscan = off; SET jit = off")


def _first_line(error: Exception) -> str:
    return " ".join(str(error).partition("\n")[0].split())
