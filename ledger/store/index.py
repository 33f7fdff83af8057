"""One campaign's rows in the index: terms that entries are found by. Any of it can be made again."""

from collections.abc import Iterable, Mapping, Sequence
from hashlib import sha256
from typing import NamedTuple

from ledger.store.database import Database

_TEXT = "text"  # every indexed entry has this row, so the last one also says how far the index goes


class Indexed(NamedTuple):
    number: int
    text: str
    terms: Mapping[str, str | None]


class EntryIndex:
    def __init__(self, database: Database, campaign_id: str, code_version: str) -> None:
        self._database = database
        # A number is a quarter the size of the id, in each of some ten rows for every entry.
        self._key = int.from_bytes(sha256(f"{campaign_id}@{code_version}".encode()).digest()[:8], signed=True)

    def reach(self) -> int:
        sql = "SELECT number FROM entry_index WHERE campaign = ? AND term = ? ORDER BY number DESC LIMIT 1"
        return self._database.value(sql, self._key, _TEXT) or 0

    def extend(self, entries: Sequence[Indexed]) -> bool:
        """False if they would leave a gap, since the index was dropped meanwhile."""
        with self._database.transaction(f"index {self._key}", durable=False):
            reach = self.reach()
            if entries[0].number > reach + 1:
                return False
            rows = [
                (self._key, term, entry.number, value)
                for entry in entries
                if entry.number > reach
                for term, value in {_TEXT: entry.text, **entry.terms}.items()
            ]
            self._database.execute_many("INSERT INTO entry_index VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING", rows)
            return True

    def find(
        self, terms: Iterable[str], words: Iterable[str], after: int, before: int, *, descending: bool, limit: int
    ) -> list[int]:
        """The entries that have all of the terms, and all of the words in their text."""
        words = list(words)
        first, *others = [*terms, *([_TEXT] if words else [])] or [_TEXT]
        has_words = f" AND {self._database.dialect['position_of']}(value, ?) > 0" * len(words)
        sql = "SELECT number FROM entry_index AS found WHERE campaign = ? AND term = ? AND number > ? AND number < ?"
        parameters: list[object] = [self._key, first, after, before]
        for term in others:
            # A scalar subquery, so that no planner turns it into a join of every row with that term.
            sql += " AND (SELECT 1 FROM entry_index WHERE campaign = ? AND term = ? AND number = found.number"
            sql += f"{has_words}) = 1" if term == _TEXT else ") = 1"
            parameters += (self._key, term)
        sql += f"{'' if others else has_words} ORDER BY number {'DESC' if descending else 'ASC'} LIMIT ?"
        return [number for (number,) in self._database.query(sql, *parameters, *words, limit)]

    def having(self, terms: Sequence[str], until: int) -> list[tuple[str, int]]:
        """Every entry that has any of these few hundred terms, with that term."""
        sql = "SELECT term, number FROM entry_index WHERE campaign = ? AND number <= ? AND term IN "
        return self._database.query(f"{sql}({','.join('?' * len(terms))})", self._key, until, *terms)

    def values(self, term: str, until: int, after: int = 0) -> list[tuple[int, str]]:
        sql = "SELECT number, value FROM entry_index WHERE campaign = ? AND term = ? AND number > ? AND number <= ?"
        return self._database.query(f"{sql} ORDER BY number", self._key, term, after, until)

    def drop(self) -> None:
        with self._database.transaction(f"index {self._key}", durable=False):
            self._database.query("DELETE FROM entry_index WHERE campaign = ?", self._key)
