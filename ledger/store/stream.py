"""One campaign's stored stream of entries, with its latest state cached."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from operator import length_hint

from eventsourcing.persistence import EventStore

from ledger.chain.entry import Entry, Receipt
from ledger.domain.refusals import Refusal
from ledger.domain.state import AnyCampaign, Position
from ledger.domain.system import AnySystem
from ledger.history.folding import SNAPSHOT_EVERY, state_at
from ledger.history.references import CorrectionIndex, Reference
from ledger.history.stream import Snapshot
from ledger.history.unit_of_work import UnitOfWork
from ledger.store.database import Database, Statement
from ledger.store.errors import AlreadyTaken, RecordDamaged
from ledger.store.event_store import (
    CanonicalJson,
    EntryMapper,
    EntryRecorded,
    EntryRecorder,
    hash_field,
    read_entry,
)
from ledger.store.long_rows import LongRow, unless_long
from ledger.store.snapshots import Snapshots, StoredPages

_READ_AT_ONCE = 256
_BYTES_AT_ONCE = 2**20
_HEADS_CACHED = 3
_CHECKS_AFTER_A_CONFLICT = 256
_OF_THIS_STREAM = "FROM entries WHERE originator_id = ?"


class StoredStream:
    """An `EventStream`. `head` checks its caches against the database by hash, since a database can go back in time."""

    def __init__(self, id: str, system: AnySystem, database: Database, pages: StoredPages) -> None:
        self.id, self.system, self._database = id, system, database
        self._events = EventStore(EntryMapper(CanonicalJson()), EntryRecorder(database, "entries"))
        self._snapshots = Snapshots(database, pages, id, system)
        self._folding, self._checks_left = threading.Lock(), 0
        self.forget()

    def last_number(self) -> int:
        return _last_number(self._database, self.id)

    def holds(self, number: int, entry_hash: str) -> bool:
        """Whether the database has this very entry, and so all that came before it."""
        return not number or self._is_entry(number, entry_hash, "AND originator_version = ?", number)

    def is_archived(self) -> bool:
        return bool(self._database.query("SELECT 1 FROM archived_campaigns WHERE campaign = ?", self.id))

    def require_open(self) -> None:
        if self.is_archived():
            raise Refusal("campaign_archived")

    def cached_head(self, last: Receipt | None = None) -> AnyCampaign | None:
        """The latest state, if it takes no folding. Given the `last` entry's receipt, it may need no query."""
        heads = self._heads
        return heads[0] if heads and (heads[0].position[:2] == last or self._is_last(heads[0].position)) else None

    def likely_head(self) -> AnyCampaign | None:
        """The cached head, for a writer, whose append checks it. While other processes write too, it asks first."""
        if self._checks_left > 0:
            head = self.cached_head()
            self._checks_left -= 1
            return head
        return heads[0] if (heads := self._heads) else None

    def head(self, at_least: int | None = None) -> AnyCampaign:
        """The latest state. With `at_least`, a cached one that has come that far will do, and is not checked."""
        if at_least is None and (latest := self.cached_head()):
            return latest
        if at_least is not None and (heads := self._heads) and heads[0].number >= at_least:
            return heads[0]
        self._database.require_a_thread()
        # One thread folds while the others wait. One that holds a transaction must not: the folder may need it.
        with nullcontext() if self._database.in_transaction else self._folding:
            if not ((heads := self._heads) and self.holds(*heads[0].position[:2])):
                self.forget()
            return self._cache(self.state_at(self.last_number()))

    def state_at(self, number: int) -> AnyCampaign:
        try:
            return state_at(self, number)
        except (Refusal, KeyError, TypeError) as error:
            raise RecordDamaged(f"the entries up to {number} of {self.id} cannot be folded") from error

    def append(
        self, entries: Sequence[Entry], along: Statement | None = None, provided: Statement | None = None
    ) -> None:
        """All or none, and together with the statement `along`.

        Raises `AlreadyTaken` if the head is not what they follow, or the condition `provided` does not hold.
        """
        if entries:
            recorded = [EntryRecorded(self.id, each.number, each) for each in entries]
            try:
                self._events.put(recorded, previous=entries[0].previous, along=along, provided=provided)
            except AlreadyTaken:
                self._checks_left = _CHECKS_AFTER_A_CONFLICT
                raise

    def exclusive(self) -> AbstractContextManager[None]:
        """Keeps this campaign's other writers waiting."""
        return self._database.exclusive(self.id)

    def adopt(self, uow: UnitOfWork) -> None:
        """Takes over what a unit of work has worked out, once its entries are committed."""
        index, heads = self._index, self._heads
        if heads and heads[0].position == uow.base.position:  # or the index may be of another history by now
            written = [Reference.of(entry) for entry in uow.pending if entry.refers_back]
            index.extend(uow.base.number, uow.state.number, written)
        self._cache(uow.state)
        self.save_snapshots(uow.snapshots)

    def start_over(self) -> None:
        """Drops its snapshots and caches. No answer changes."""
        self.drop_snapshots()
        self.forget()

    def drop_snapshots(self) -> None:
        self._snapshots.drop()

    def forget(self) -> None:
        self._heads: tuple[AnyCampaign, ...] = ()  # the latest first
        self._snapshots.forget()
        self._index = CorrectionIndex(partial(_references, self._database, self.id))

    def stored(self, after: int, until: int) -> Iterator[tuple[int, bytes]]:
        """The rows as they are, sound or not, each with the number that it is stored under."""
        return _rows(self._database, self.id, "", after, until)

    def entries(self, after: int, until: int) -> Iterator[Entry]:
        count = _READ_AT_ONCE
        while after < until:
            last, size = min(until, after + count), 0
            for recorded in self._events.get(self.id, gt=after, lte=last):
                if not isinstance(recorded, EntryRecorded) or recorded.originator_version != after + 1:
                    break
                after += 1
                size += len(recorded.entry.stored)
                yield recorded.entry
            if after < last:
                raise RecordDamaged(f"entry {after + 1} of {self.id} is missing")
            count = _next_count(count, size)

    def entries_numbered(self, numbers: Sequence[int]) -> Iterator[Entry]:
        # Not `IN`: where most campaigns are short, PostgreSQL would plan to read a whole one and filter it.
        one = f"SELECT {unless_long('state')} {_OF_THIS_STREAM} AND originator_version = column1"
        for start in range(0, len(numbers), _READ_AT_ONCE):
            wanted = numbers[start : start + _READ_AT_ONCE]
            sql = f"SELECT column1, ({one}) FROM (VALUES {','.join(['(?)'] * len(wanted))}) AS wanted"
            found: dict[int, bytes | None] = dict(self._database.query(sql, self.id, *wanted))
            for number in wanted:
                stored = found[number] or LongRow(self._database, "entries", self.id, number).read()
                yield read_entry(self.id, number, stored)

    def references(self, after: int, until: int) -> Sequence[Reference]:
        return self._index.references(after, until)

    def references_to(self, number: int, until: int) -> Sequence[Reference]:
        return self._index.references_to(number, until)

    def snapshot(self, at_most: int, as_of: str | None = None) -> AnyCampaign:
        for age, head in enumerate(() if as_of else self._heads):
            # After a restore, folding stored entries onto an older head would mix two histories.
            if 0 <= at_most - head.number < SNAPSHOT_EVERY and (age == 0 or self.holds(*head.position[:2])):
                return head
        state = self._snapshots.latest(at_most, as_of) if at_most else self._snapshots.blank()
        if self.holds(*state.position[:2]):
            return state
        self._snapshots.drop()  # They are of another history.
        return self._snapshots.blank()

    def save_snapshots(self, snapshots: Sequence[Snapshot]) -> None:
        self._snapshots.save(snapshots)

    def _is_last(self, position: Position) -> bool:
        return self._is_entry(position.number, position.hash, "ORDER BY originator_version DESC LIMIT 1")

    def _is_entry(self, number: int, entry_hash: str, which: str, *parameters: int) -> bool:
        """Whether the row that this SQL picks has that number and hash."""
        has_hash, field = unless_long(f"{self._database.dialect['position']} > 0"), hash_field(entry_hash)
        sql = f"SELECT originator_version, {has_hash} {_OF_THIS_STREAM} {which}"
        found = self._database.look_up(sql, field, self.id, *parameters)
        if found == (number, None):
            return LongRow(self._database, "entries", self.id, number).has(field)
        return found == (number, True)

    def _cache(self, head: AnyCampaign) -> AnyCampaign:
        if not (heads := self._heads) or heads[0].number < head.number:
            self._heads = (head, *heads[: _HEADS_CACHED - 1])
        return head


def _last_number(database: Database, campaign_id: str) -> int:
    return database.value(f"SELECT max(originator_version) {_OF_THIS_STREAM}", campaign_id) or 0


def _references(database: Database, campaign_id: str, after: int, until: int) -> Iterator[Entry]:
    # On a head from before a restore. The index would count the range as loaded, and miss what is written there later.
    if until > _last_number(database, campaign_id):
        raise RecordDamaged(f"entry {until} of {campaign_id} is missing")
    rows = _rows(database, campaign_id, "AND topic = 'reference'", after, until)
    return (read_entry(campaign_id, *row) for row in rows)


def _rows(database: Database, campaign_id: str, condition: str, after: int, until: int) -> Iterator[tuple[int, bytes]]:
    sql = (
        f"SELECT originator_version, {unless_long('state')} {_OF_THIS_STREAM} {condition} "
        f"AND originator_version > ? AND originator_version <= ? ORDER BY originator_version"
    )
    count = _READ_AT_ONCE
    while after < until:
        rows, size = database.query(f"{sql} LIMIT {count}", campaign_id, after, until), 0
        for number, state in rows:
            stored = state or LongRow(database, "entries", campaign_id, number).read()
            size += length_hint(stored)  # On SQLite a damaged row can hold a number.
            yield number, stored
        after, count = rows[-1][0] if len(rows) == count else until, _next_count(count, size)


def _next_count(count: int, size: int) -> int:
    """How many entries to read after so many had this size. A long read of small ones takes fewer round trips."""
    if size > _BYTES_AT_ONCE:
        return _READ_AT_ONCE
    most = 4 * _READ_AT_ONCE  # since the next ones may be much longer
    return min(2 * count, most) if 2 * size <= _BYTES_AT_ONCE else count
