"""A spool: keyed records that wait on disk, so that memory stays flat however many there are."""

import sqlite3
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager

from ledger.store.errors import CannotWrite

_SET_UP = """
    PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;
    CREATE TABLE records (key text NOT NULL UNIQUE, rank integer, content blob);
    CREATE INDEX records_by_rank ON records (rank);
    BEGIN;
"""


class Spool(Collection[str]):
    """As a collection, it is its records' keys."""

    def __init__(self, file: sqlite3.Connection) -> None:
        self._file = file
        file.executescript(_SET_UP)

    def add(self, key: str, rank: int, content: bytes) -> None:
        self._file.execute("INSERT INTO records VALUES (?, ?, ?)", (key, rank, content))

    def pop(self, key: str) -> bytes | None:
        found = self._file.execute("SELECT content FROM records WHERE key = ?", (key,)).fetchone()
        self._file.execute("DELETE FROM records WHERE key = ?", (key,))
        return found[0] if found else None

    def contents(self) -> Iterator[bytes]:
        """By rank, and then in the order of their adding."""
        for (content,) in self._file.execute("SELECT content FROM records ORDER BY rank, rowid"):
            yield content

    def __contains__(self, key: object) -> bool:
        return bool(self._file.execute("SELECT 1 FROM records WHERE key = ?", (key,)).fetchone())

    def __iter__(self) -> Iterator[str]:
        return (key for (key,) in self._file.execute("SELECT key FROM records"))

    def __len__(self) -> int:
        return int(self._file.execute("SELECT count(*) FROM records").fetchone()[0])


@contextmanager
def temporary_spool() -> Iterator[Spool]:
    """Its file has no name, so a killed process leaves nothing behind."""
    try:
        with closing(sqlite3.connect("")) as file:
            yield Spool(file)
    except sqlite3.OperationalError as error:
        raise CannotWrite(f"a temporary file: {error}") from error
