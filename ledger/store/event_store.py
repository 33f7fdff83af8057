"""The entries as an `eventsourcing` event store: a stream for each campaign, and a domain event for each entry."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any
from uuid import UUID

import orjson
from eventsourcing.domain import DomainEventProtocol
from eventsourcing.persistence import AggregateRecorder, Mapper, StoredEvent, Transcoder

from ledger.chain.canonical import canonical
from ledger.chain.entry import Entry
from ledger.store.database import Database, Statement
from ledger.store.errors import RecordDamaged
from ledger.store.long_rows import LongRow, unless_long

# The library's default topics are module paths, so renaming a class would orphan what is stored.
ENTRY, REFERENCE = "entry", "reference"
BEFORE_THE_HASH = b',"hash":"'


@dataclass(slots=True)
class EntryRecorded:
    """The domain event that a campaign's stream is made of."""

    originator_id: str
    originator_version: int
    entry: Entry


class CanonicalJson(Transcoder):
    def encode(self, obj: Any) -> bytes:
        return canonical(obj)

    def decode(self, data: bytes) -> Any:
        return orjson.loads(data)


class EntryMapper(Mapper[str]):
    """An entry is stored as the bytes that its hash covers. Those that refer back have a topic to be found by."""

    def to_stored_event(self, domain_event: DomainEventProtocol[str]) -> StoredEvent:
        assert isinstance(domain_event, EntryRecorded)
        campaign_id, entry = domain_event.originator_id, domain_event.entry
        return StoredEvent(campaign_id, entry.number, REFERENCE if entry.refers_back else ENTRY, entry.stored)

    def to_domain_event(self, stored_event: StoredEvent) -> EntryRecorded:
        campaign_id, number = str(stored_event.originator_id), stored_event.originator_version
        return EntryRecorded(campaign_id, number, read_entry(campaign_id, number, stored_event.state))


def read_entry(campaign_id: str, number: int, stored: bytes) -> Entry:
    try:
        entry = Entry.read(stored)
    except (ValueError, TypeError, KeyError) as error:
        raise RecordDamaged(f"entry {number} of {campaign_id} cannot be read") from error
    if entry.number != number:
        raise RecordDamaged(f"entry {number} of {campaign_id} is missing or out of place")
    return entry


def hash_field(entry_hash: str) -> bytes:
    """How a hash stands in its entry's bytes, so that a row can be checked against it with no parsing."""
    return b'%s%s","meta":' % (BEFORE_THE_HASH, entry_hash.encode())


class Recorder(AggregateRecorder):
    """The library's table of stored events, on our own connections. The architecture page says why."""

    def __init__(self, database: Database, table: str) -> None:
        self._database, self._table = database, table

    def select_events(
        self,
        originator_id: UUID | str,
        *,
        gt: int | None = None,
        lte: int | None = None,
        desc: bool = False,
        limit: int | None = None,
    ) -> Sequence[StoredEvent]:
        rows = self._database.query(
            f"SELECT originator_version, topic, {unless_long('state')} FROM {self._table} "
            "WHERE originator_id = ? AND originator_version > ? AND originator_version <= ? "
            f"ORDER BY originator_version {'DESC' if desc else 'ASC'} {f'LIMIT {limit}' if limit else ''}",
            *(originator_id, gt or 0, 2**53 if lte is None else lte),
        )
        return [
            StoredEvent(originator_id, number, topic, state or self._long(originator_id, number))
            for number, topic, state in rows
        ]

    def insert_events(self, stored_events: Sequence[StoredEvent], **kwargs: Any) -> None:
        rows = [(each.originator_id, each.originator_version, each.topic, each.state) for each in stored_events]
        self._database.insert(self._table, rows, kwargs.get("on_conflict"))

    def _long(self, originator_id: UUID | str, number: int) -> bytes:
        return LongRow(self._database, self._table, originator_id, number).read()


class EntryRecorder(Recorder):
    def insert_events(self, stored_events: Sequence[StoredEvent], **kwargs: Any) -> None:
        """Only on top of the entry whose hash is `previous`, and with the statement `along` in one transaction.

        An archived campaign takes none, and the condition `provided` must hold. All this is checked in the insert
        itself, so it costs a write no further query.
        It takes the stream's lock, so a writer who holds that while deciding cannot be overtaken.
        """
        database, (first, *others) = self._database, stored_events
        campaign_id, number = str(first.originator_id), first.originator_version
        # Where a condition fails, the entry's number is null, which both databases refuse.
        provided, given = kwargs["provided"] or ("true", ())
        version: Statement = f"(SELECT 1 WHERE {provided})", given
        if number > 1:
            beneath = f"originator_id = ? AND originator_version = ? AND {database.dialect['position']} > 0"
            is_open = "NOT EXISTS (SELECT 1 FROM archived_campaigns WHERE campaign = ?)"
            sql = f"(SELECT originator_version + 1 FROM entries WHERE {beneath} AND {is_open} AND {provided})"
            version = sql, (campaign_id, number - 1, hash_field(kwargs["previous"]), campaign_id, *given)
        row = f"?, {version[0]}, ?", (campaign_id, *version[1], first.topic)
        if not others:
            return database.insert_locked(campaign_id, "entries", row, first.state, kwargs["along"])
        with database.transaction(campaign_id):
            database.insert_locked(campaign_id, "entries", row, first.state, kwargs["along"])
            return super().insert_events(others)
