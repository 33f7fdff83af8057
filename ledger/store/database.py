"""What the store needs from a database. SQL is written once, with `?` for parameters."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from math import inf
from time import perf_counter
from typing import Any, TypeVar

from ledger.store.errors import WouldBlock

T = TypeVar("T")
Row = tuple[Any, ...]
Statement = tuple[str, Row]

LONG_VALUE = 2**20  # bytes, such as the void of an import. A driver copies each value, and may keep the room it took
_LONGEST_ON_THE_LOOP = 0.005  # seconds


class _ThreadState(threading.local):
    connection: Any = None  # of its transaction, which every statement of the thread joins
    may_block = True
    deadline = inf  # of its call on the event loop
    outcomes: Mapping[Statement, list[Row] | Exception] = {}  # of those that were awaited for its call


class Database(ABC):
    dialect: dict[str, str]  # the words that the schema and the queries need to differ in
    has_views = False  # whether other programs query it while the server runs
    guards: Sequence[str]  # the statements that make the entries immutable

    def __init__(self) -> None:
        self._open = _ThreadState()

    @property
    def in_transaction(self) -> bool:
        return self._open.connection is not None

    async def without_blocking(self, call: Callable[[], T]) -> T:
        """Runs a call on the event loop. It may make look-ups and store one short entry.

        Any other use of the database raises `WouldBlock`, and so does one of these that would keep the loop waiting.
        """
        self._open.may_block, self._open.deadline = False, perf_counter() + _LONGEST_ON_THE_LOOP
        try:
            return call()
        finally:
            self._open.may_block, self._open.deadline = True, inf

    def require_a_thread(self) -> None:
        """Raises `WouldBlock` on the event loop. It comes before anything that may wait, or take long."""
        if not self._open.may_block:
            raise WouldBlock

    def check_deadline(self) -> None:
        """Raises `WouldBlock` once a call has had its time on the event loop."""
        if perf_counter() > self._open.deadline:
            raise WouldBlock

    @abstractmethod
    def transaction(self, lock: str | None = None, *, durable: bool = True) -> AbstractContextManager[None]:
        """Holds the named lock against every other process. Only disposable rows may be written as not `durable`."""

    @abstractmethod
    def exclusive(self, lock: str) -> AbstractContextManager[None]:
        """Keeps out the writers who take this lock, for as long as it takes, and no others."""

    @abstractmethod
    def query(self, sql: str, *parameters: Any) -> list[Row]:
        """One that writes must run in a transaction."""

    @abstractmethod
    def look_up(self, sql: str, *parameters: Any) -> Row | None:
        """A query for one short row, by its key."""

    @abstractmethod
    def insert(self, table: str, rows: Sequence[Row], on_conflict: str | None = None) -> None:
        """In a transaction. No two of the rows may have the same key."""

    @abstractmethod
    def inserting(
        self, table: str, shared: Row, kinds: Sequence[str], rows: Sequence[Row], on_conflict: str | None = None
    ) -> Statement:
        """The statement that inserts rows of text and whole numbers. Their columns follow the shared ones.

        They go as one JSON array, which the database works through while the interpreter is free.
        """

    @abstractmethod
    def selecting(self, columns: str, table: str, key: str, values: Sequence[str], condition: Statement) -> Statement:
        """The query for the rows that meet a condition, and whose `key` has any of these values."""

    @abstractmethod
    def insert_locked(self, lock: str, table: str, row: Statement, state: bytes, along: Statement | None) -> None:
        """Inserts a row and runs another statement, as one durable transaction.

        The row is given as its columns' expressions, up to the last one, which is its `state`.
        """

    @abstractmethod
    def piece(self, table: str, column: str, condition: Statement, start: int, length: int) -> bytes:
        """A part of one row's bytes, read without the rest. Empty if there is no such row."""

    @abstractmethod
    def tables(self) -> set[str]: ...

    @abstractmethod
    def indexes(self) -> set[str]: ...

    @abstractmethod
    def close(self) -> None: ...

    def value(self, sql: str, *parameters: Any) -> Any:
        rows = self.query(sql, *parameters)
        return rows[0][0] if rows else None
