"""One campaign's rows in the index: terms that entries are found by. Any of it can be made again.

A term's rows in each block of entries have a seal, the sum of their checksums, and are read a whole block at a time.
So a read notices a row that was changed, moved or lost, which a checksum on the row itself could not do.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from hashlib import sha256
from itertools import count, groupby, repeat
from typing import NamedTuple
from zlib import crc32

from ledger.store.database import Database

BLOCK = 512
TEXT = "text"  # every entry has this term, so its values are stored many to a row
_BETWEEN_TEXTS = "\x1e"  # white space, so no word that is searched for holds it
_REACH = ""  # no real term: its one seal has, in place of a block, the last entry that is indexed

IndexRow = tuple[str, int, str | None]  # a term, an entry's number and a value


class IndexDamaged(Exception):
    """Some rows do not match their seal."""


class Indexed(NamedTuple):
    number: int
    terms: Mapping[str, str | None]


class EntryIndex:
    def __init__(self, database: Database, campaign_id: str, code_version: str) -> None:
        self._database = database
        # A number is a quarter the size of the id, in each of some ten rows for every entry.
        self._key = int.from_bytes(sha256(f"{campaign_id}@{code_version}".encode()).digest()[:8], signed=True)

    def reach(self) -> int:
        sql = "SELECT block, seal FROM index_seals WHERE campaign = ? AND term = ?"
        return _reach_in(self._database.query(sql, self._key, _REACH))

    def extend(self, entries: Sequence[Indexed]) -> bool:
        """False if they would leave a gap, since the index was dropped meanwhile."""
        database, key = self._database, self._key
        with database.transaction(f"index {key}", durable=False):
            reach = self.reach()
            if entries[0].number > reach + 1:
                return False
            if not reach:
                self.drop()  # Rows may have outlived the record of how far they go.
            rows = _rows_of([entry for entry in entries if entry.number > reach])
            reach = max(reach, entries[-1].number)
            seals = {**_seals_of(rows), (_REACH, reach): _checksum(_REACH, reach)}
            database.query("DELETE FROM index_seals WHERE campaign = ? AND term = ?", key, _REACH)
            database.insert("entry_index", [(key, *row) for row in rows], "DO NOTHING")
            database.insert(
                "index_seals",
                [(key, *place, seal) for place, seal in seals.items()],
                "(campaign, term, block) DO UPDATE SET seal = index_seals.seal + excluded.seal",
            )
            return True

    def read(self, terms: Sequence[str], after: int, until: int) -> tuple[list[IndexRow], int]:
        """The rows of up to a few hundred terms, and the index's reach. One statement, so that the two agree."""
        first, last = (after + 1) // BLOCK, until // BLOCK
        wanted = f"campaign = ? AND term IN ({','.join('?' * len(terms))})"
        found = self._database.query(
            f"SELECT term, number, value, NULL FROM entry_index WHERE {wanted} AND number >= ? AND number < ? "
            f"UNION ALL SELECT term, block, NULL, seal FROM index_seals WHERE {wanted} AND block BETWEEN ? AND ? "
            "UNION ALL SELECT term, block, NULL, seal FROM index_seals WHERE campaign = ? AND term = ?",
            *(self._key, *terms, first * BLOCK, (last + 1) * BLOCK),
            *(self._key, *terms, first, last),
            *(self._key, _REACH),
        )
        rows = [(term, number, value) for term, number, value, seal in found if seal is None]
        seals = {(term, block): seal for term, block, _, seal in found if seal is not None and term != _REACH}
        if seals != _seals_of(rows):
            raise IndexDamaged
        reach = _reach_in((block, seal) for term, block, _, seal in found if term == _REACH)
        until = min(until, reach)
        return [row for row in _unpacked(rows) if after < row[1] <= until], reach

    def drop(self) -> None:
        with self._database.transaction(f"index {self._key}", durable=False):
            for table in ("entry_index", "index_seals"):
                self._database.query(f"DELETE FROM {table} WHERE campaign = ?", self._key)


def _rows_of(entries: Sequence[Indexed]) -> list[IndexRow]:
    rows = [(term, number, value) for number, terms in entries for term, value in terms.items() if term != TEXT]
    for _, group in groupby(entries, key=lambda entry: entry.number // BLOCK):
        block = list(group)
        texts = ((entry.terms.get(TEXT) or "").replace(_BETWEEN_TEXTS, " ") for entry in block)
        rows.append((TEXT, block[0].number, _BETWEEN_TEXTS.join(texts)))
    return rows


def _unpacked(rows: Iterable[IndexRow]) -> Iterator[IndexRow]:
    for row in rows:
        if row[0] == TEXT:
            yield from zip(repeat(TEXT), count(row[1]), (row[2] or "").split(_BETWEEN_TEXTS))
        else:
            yield row


def _reach_in(seals: Iterable[tuple[int, ...]]) -> int:
    return next((reach for reach, seal in seals if seal == _checksum(_REACH, reach)), 0)


def _seals_of(rows: Iterable[IndexRow]) -> dict[tuple[str, int], int]:
    seals = Counter[tuple[str, int]]()
    for term, number, value in rows:
        seals[term, number // BLOCK] += _checksum(term, number, value)
    return dict(seals)


def _checksum(term: str, number: int, value: str | None = None) -> int:
    return crc32(f"{term} {number} {value}".encode())
