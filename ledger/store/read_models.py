"""Read models: the plain tables that projections write, with their checkpoints and checksums.

Rows are found by a key and a range of places. A key's rows in each block of places have a checksum, the sum of their
own, and are read a whole block at a time. So a read notices a row that was changed, added or lost.
"""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple
from zlib import crc32

import orjson

from ledger.domain.state import NO_PREVIOUS
from ledger.store.database import Database, Row, Statement

BLOCK = 512

# Checksums that belong to no block of places, and the key of one that covers every key of its block.
_CHECKPOINT, _TOTALS, _EVERY_KEY = -2, -1, "*"
_MODULUS = 2**31 - 1
_DELETED_AT_ONCE = 20_000
_ITS_BLOCK = f"place / {BLOCK}"
# True of every row. The index of blocks has it as its condition, so that only a query that states it can take that.
_BY_BLOCK = "part >= 0"
_OWN = "campaign = ? AND projection = ? AND version = ?"
_CHECKSUMS = {"projection": "text", "version": "bigint", "key": "text", "block": "bigint", "checksum": "bigint"}
_key, _place = itemgetter(0), itemgetter(1)

Columns = Mapping[str, str]  # names, with `text` or `bigint`


class ReadModelDamaged(Exception):
    """Some rows do not match their checksum."""


class Checkpoint(NamedTuple):
    """How far a read model is: it has every place up to `place`, as the history stood at entry `known_at`."""

    place: int
    known_at: int
    hash: str  # of the entry `known_at`


EMPTY = Checkpoint(0, 0, NO_PREVIOUS)


class Move(NamedTuple):
    """The statements that take a read model from one checkpoint to another."""

    start: Checkpoint
    end: Checkpoint
    statements: list[Statement]


class Layout(NamedTuple):
    """A read model's tables. A row is its key, `place`, `entry`, `part` and its other columns."""

    name: str
    version: int
    columns: Columns  # the first is the key
    can_take_back: bool
    totals: Columns | None = None  # running totals: the first is the key, and the last the amount

    @property
    def table(self) -> str:
        return f"{self.name}_v{self.version}"

    @property
    def totals_table(self) -> str:
        return f"{self.name}_totals_v{self.version}"

    @property
    def row(self) -> Columns:
        key, *others = self.columns.items()
        return dict([key, ("place", "bigint"), ("entry", "bigint"), ("part", "bigint"), *others])


def create_tables(database: Database, layout: Layout) -> None:
    def create(table: str, columns: Columns, primary: int) -> None:
        listed = ", ".join(f'"{name}" {database.dialect.get(kind, kind)}' for name, kind in columns.items())
        key = _names(list(columns)[:primary])
        body = f"campaign {database.dialect['text']}, {listed}, PRIMARY KEY (campaign, {key})"
        database.query(f"CREATE TABLE {table} ({body}) {database.dialect['keyed']}")

    create(layout.table, layout.row, 4)
    if layout.totals:
        create(layout.totals_table, layout.totals, len(layout.totals) - 1)


def index_blocks(database: Database, layouts: Iterable[Layout]) -> None:
    """Makes the missing indexes for reading and taking back rows of every key, and drops those of older versions."""
    present, tables = database.indexes(), [each.table for each in layouts if each.can_take_back]
    for table in (each for each in tables if f"{each}_blocks" not in present):
        database.query(f"CREATE INDEX {table}_blocks ON {table} (campaign, ({_ITS_BLOCK})) WHERE {_BY_BLOCK}")
    # Last, since a drop keeps other servers' readers waiting until the transaction ends.
    for index in sorted(present & {f"{each}_by_{older}" for each in tables for older in ("place", "block")}):
        database.query(f"DROP INDEX {index}")


class ReadModel:
    """One campaign's rows in one projection's tables."""

    def __init__(self, database: Database, campaign_id: str, layout: Layout) -> None:
        self._database, self._campaign_id, self._layout = database, campaign_id, layout
        self._own, self._key = (campaign_id, layout.name, layout.version), _names(list(layout.columns)[:1])

    def checkpoint(self) -> Checkpoint | None:
        return self._checkpoint_and_checksum([], 0, 0)[0]

    def rows(self, keys: Sequence[str] | None, after: int, until: int) -> tuple[Checkpoint | None, list[Row]]:
        """Those of up to a few hundred keys, or of all, in no order. The checkpoint is from the same moment."""
        first, last = (after + 1) // BLOCK, until // BLOCK
        bounds = first * BLOCK, (last + 1) * BLOCK
        columns, table = _names(self._layout.row), self._layout.table
        if keys is None:
            sql = f"SELECT {columns} FROM {table} WHERE campaign = ? AND {_ITS_BLOCK} BETWEEN ? AND ? AND {_BY_BLOCK}"
            parameters: Row = self._campaign_id, first, last
        else:
            within = "campaign = ? AND place >= ? AND place < ?", (self._campaign_id, *bounds)
            sql, parameters = self._database.selecting(columns, table, self._key, keys, within)
        earlier = None
        while True:
            rows = self._database.query(sql, *parameters)
            checkpoint, checksum = self._checkpoint_and_checksum([_EVERY_KEY] if keys is None else keys, first, last)
            if not checkpoint or checksum == _checksum(rows):
                if bounds != (after + 1, until + 1):
                    rows = [row for row in rows if after < row[1] <= until]
                return checkpoint, rows if checkpoint else []
            earlier = _unless_a_race(checkpoint, earlier)

    def totals(self, keys: Sequence[str]) -> tuple[Checkpoint | None, list[Row]]:
        columns = list(self._layout.totals or ())
        sql, parameters = self._database.selecting(
            _names(columns),
            self._layout.totals_table,
            _names(columns[:1]),
            keys,
            ("campaign = ?", (self._campaign_id,)),
        )
        earlier = None
        while True:
            rows = self._database.query(sql, *parameters)
            checkpoint, checksum = self._checkpoint_and_checksum(keys, _TOTALS, _TOTALS)
            if not checkpoint or (checksum - sum(_weighed(row[:-1], row[-1]) for row in rows)) % _MODULUS == 0:
                return checkpoint, rows
            earlier = _unless_a_race(checkpoint, earlier)

    def plan(self, start: Checkpoint, end: Checkpoint, rows: Sequence[Row], totals: Mapping[Row, int]) -> Move:
        """The move that adds these rows or, going back, removes them."""
        layout, own, sign = self._layout, (self._campaign_id,), -1 if end.place < start.place else 1
        checksums: dict[Row, int] = {("", _CHECKPOINT): _checksum([tuple(end)]) - _checksum([tuple(start)])}
        in_order = list[Row]()  # by key within a block, which is how the table's pages are filled
        for block, together in by_span(sorted(rows, key=_place), BLOCK):
            in_order += (within := sorted(together, key=_key))
            by_key = {(key, block): sign * _checksum(alike) for key, alike in groupby(within, _key)}
            checksums |= by_key | ({(_EVERY_KEY, block): sum(by_key.values())} if layout.can_take_back else {})
        for total, amount in totals.items():
            checksums[total[0], _TOTALS] = checksums.get((total[0], _TOTALS), 0) + _weighed(total, sign * amount)
        statements = [
            *self._adding_to("checksums", _CHECKSUMS, self._own, checksums, 1),
            *self._adding_to(layout.totals_table, layout.totals or {}, own, totals, sign),
            (f"UPDATE checkpoints SET place = ?, known_at = ?, hash = ? WHERE {_OWN}", (*end, *self._own)),
        ]
        if sign < 0:
            later = f"campaign = ? AND {_ITS_BLOCK} >= ? AND place > ? AND {_BY_BLOCK}"
            statements.append((f"DELETE FROM {layout.table} WHERE {later}", (*own, end.place // BLOCK, end.place)))
        elif rows:
            statements.append(self._database.inserting(layout.table, own, [*layout.row.values()], in_order))
        return Move(start, end, statements)

    def move(self, move: Move) -> bool:
        """One from `EMPTY` first clears any older rows. False if another writer has moved the checkpoint."""
        while move.start == EMPTY and not self.checkpoint():
            self._clear_some()
        with self._database.transaction(self._lock, durable=False):
            if self.checkpoint() != move.start:
                return False
            for sql, parameters in move.statements:
                self._database.query(sql, *parameters)
        return True

    def invalidate(self) -> None:
        """From now on it counts as empty."""
        with self._database.transaction(self._lock, durable=False):
            self._database.query(f"DELETE FROM checkpoints WHERE {_OWN}", *self._own)

    def _clear_some(self) -> None:
        """For one with no checkpoint: removes rows, a few at a time so that writers get their turn, and then starts."""
        database, own = self._database, self._campaign_id
        with database.transaction(self._lock, durable=False):
            if self.checkpoint():
                return
            rows, order = f"FROM {self._layout.table} WHERE campaign = ?", f"{self._key}, place"
            if last := database.query(f"SELECT {order} {rows} ORDER BY {order} LIMIT 1 OFFSET {_DELETED_AT_ONCE}", own):
                database.query(f"DELETE {rows} AND ({order}) <= (?, ?)", own, *last[0])
                return
            database.query(f"DELETE {rows}", own)
            if self._layout.totals:
                database.query(f"DELETE FROM {self._layout.totals_table} WHERE campaign = ?", own)
            for table in ("checkpoints", "checksums"):
                database.query(f"DELETE FROM {table} WHERE {_OWN}", *self._own)
            database.insert("checkpoints", [(*self._own, *EMPTY)])
            database.insert("checksums", [(*self._own, "", _CHECKPOINT, _checksum([tuple(EMPTY)]))])

    @property
    def _lock(self) -> str:
        return f"{self._layout.table} {self._campaign_id}"

    def _adding_to(
        self, table: str, columns: Columns, own: Row, amounts: Mapping[Row, int], sign: int
    ) -> list[Statement]:
        if not (rows := [(*key, sign * amount) for key, amount in amounts.items() if amount]):
            return []
        *keys, amount = columns
        added = f'(campaign, {_names(keys)}) DO UPDATE SET "{amount}" = {table}."{amount}" + excluded."{amount}"'
        return [self._database.inserting(table, own, list(columns.values())[len(own) - 1 :], rows, added)]

    def _checkpoint_and_checksum(self, keys: Sequence[str], first: int, last: int) -> tuple[Checkpoint | None, int]:
        """A checkpoint has a checksum too, so it does not outlive an emptied table of those."""
        within = f"{_OWN} AND block BETWEEN ? AND ?", (*self._own, first, last)
        of_keys, parameters = self._database.selecting("checksum", "checksums", "key", keys, within)
        its_own = f"SELECT checksum FROM checksums WHERE {_OWN} AND key = '' AND block = {_CHECKPOINT}"
        found = self._database.query(
            f"SELECT place, known_at, hash, ({its_own}), (SELECT sum(checksum) FROM ({of_keys}) AS sums) "
            f"FROM checkpoints WHERE {_OWN}",
            *(*self._own, *parameters, *self._own),
        )
        if not found or found[0][3] != _checksum([found[0][:3]]):
            return None, 0
        return Checkpoint(*found[0][:3]), int(found[0][4] or 0)


def by_span(rows: Sequence[Row], span: int) -> Iterator[tuple[int, Sequence[Row]]]:
    """For rows in the order of their places: the index of each span of places that has some, and those."""
    start = 0
    while start < len(rows):
        index = rows[start][1] // span
        yield index, rows[start : (start := bisect_left(rows, (index + 1) * span, start, key=_place))]


def _unless_a_race(checkpoint: Checkpoint, earlier: Checkpoint | None) -> Checkpoint:
    """Rows and checksums are read one after the other. If they differ twice with no write between, it is damage."""
    if checkpoint == earlier:
        raise ReadModelDamaged
    return checkpoint


def _checksum(rows: Iterable[Row]) -> int:
    return sum(map(crc32, map(orjson.dumps, rows)))


def _weighed(total: Row, amount: int) -> int:
    return _checksum([total]) * amount % _MODULUS


def _names(columns: Iterable[str]) -> str:
    return ", ".join(f'"{name}"' for name in columns)
