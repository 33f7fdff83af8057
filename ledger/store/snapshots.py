"""Snapshots: states saved so that loading need not start from entry 1. Any of them can be deleted at any time."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple, get_type_hints
from zlib import crc32

import orjson
from eventsourcing.application import LRUCache
from eventsourcing.domain import DomainEventProtocol
from eventsourcing.persistence import EventStore, Mapper, MapperDeserialisationError, StoredEvent
from pydantic import TypeAdapter

from ledger.domain.archive import CharacterArchive
from ledger.domain.roster import Roster
from ledger.domain.state import STATE_VERSION, AnyCampaign, Campaign
from ledger.domain.system import AnySystem
from ledger.history.stream import Snapshot
from ledger.store.database import Database
from ledger.store.errors import Unavailable
from ledger.store.event_store import CanonicalJson, Recorder

TOPIC = f"snapshot.v{STATE_VERSION}"

_PAGES_CACHED = 512
_REMEMBERED = 16
_SHARED_FIELDS = {name: TypeAdapter(kind) for name, kind in list(get_type_hints(Campaign).items())[3:]}


class StoredPages:
    """The pages of every campaign's character archive. Equal content has one name, so forks share them."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self.forget()

    def get(self, name: str) -> bytes | None:
        with suppress(KeyError):
            return self._cached.get(name)
        row = self._database.look_up("SELECT content FROM shelf_pages WHERE name = ?", name)
        content: bytes | None = row[0] if row else None
        if content:
            self._cached.put(name, content)
        return content

    def put(self, pages: dict[str, bytes]) -> None:
        """In a transaction. A page that is there is written again, in case it is damaged."""
        self._database.insert("shelf_pages", sorted(pages.items()), "(name) DO UPDATE SET content = excluded.content")

    def cache(self, pages: dict[str, bytes]) -> None:
        for name, content in pages.items():
            self._cached.put(name, content)

    def forget(self) -> None:
        self._cached: LRUCache[str, bytes] = LRUCache(_PAGES_CACHED)


class SnapshotTaken(NamedTuple):
    originator_id: str
    originator_version: int
    state: AnyCampaign


class _SnapshotMapper(Mapper[str]):
    """A state as JSON behind a checksum."""

    def __init__(self, system: AnySystem, pages: StoredPages) -> None:
        super().__init__(CanonicalJson())
        self._system, self._pages = system, pages
        self._written: dict[str, tuple[Any, orjson.Fragment]] = {}  # few characters change between two snapshots

    def to_stored_event(self, domain_event: DomainEventProtocol[str]) -> StoredEvent:
        assert isinstance(domain_event, SnapshotTaken)
        stream, number, state = domain_event
        earlier, roster = self._written, state.roster
        self._written = written = {
            id: earlier[id]
            if id in earlier and earlier[id][0] is each
            else (each, orjson.Fragment(each.model_dump_json(exclude_defaults=True)))
            for id, each in roster.loaded.items()
        }
        content = orjson.dumps(
            {
                "characters": [text for _, text in written.values()],
                "archive": roster.archive.root,
                "created": roster.created,
                "world": state.world.as_json(),
                "settings": state.settings.as_json(),
                **{name: kind.dump_python(getattr(state, name), mode="json") for name, kind in _SHARED_FIELDS.items()},
            }
        )
        return StoredEvent(stream, number, TOPIC, _checksum(number, content) + content)

    def to_domain_event(self, stored_event: StoredEvent) -> SnapshotTaken:
        system, number, stored = self._system, stored_event.originator_version, stored_event.state
        if not isinstance(stored, bytes) or stored[:8] != _checksum(number, stored[8:]):
            raise MapperDeserialisationError
        fields = self.transcoder.decode(stored[8:])
        loaded = {each.id: each for each in map(system.character_type.model_validate, fields["characters"])}
        state = Campaign(
            Roster(
                system.character_type, CharacterArchive(self._pages, {}, fields["archive"]), loaded, fields["created"]
            ),
            system.world_type.model_validate(fields["world"]),
            system.settings_type.model_validate(fields["settings"]),
            **{name: kind.validate_python(fields[name]) for name, kind in _SHARED_FIELDS.items()},
        )
        return SnapshotTaken(str(stored_event.originator_id), number, state)


class Snapshots:
    """One campaign's. Servers of two versions can share a database, and never read each other's."""

    def __init__(self, database: Database, pages: StoredPages, campaign_id: str, system: AnySystem) -> None:
        self._database, self._pages, self._campaign_id, self._system = database, pages, campaign_id, system
        self._store = EventStore(_SnapshotMapper(system, pages), Recorder(database, "snapshots"))
        # The hashes of those that were saved last. The projections fold the same entries again soon after.
        self._latest: tuple[str, ...] = ()

    def blank(self) -> AnyCampaign:
        return self._system.blank(self._pages)

    def latest(self, at_most: int, as_of: str | None) -> AnyCampaign:
        try:
            found = next(self._store.get(self._stream(as_of), lte=at_most, desc=True, limit=1), None)
        except MapperDeserialisationError:
            self.drop()
            return self.blank()
        return found.state if isinstance(found, SnapshotTaken) else self.blank()

    def save(self, snapshots: Sequence[Snapshot]) -> None:
        """A failure here must never look like a failed write, so there is none."""
        snapshots = [each for each in snapshots if each.as_of or each.state.position.hash not in self._latest]
        # A transaction that rolled back would take the archive's pages with it.
        if not snapshots or self._database.in_transaction:
            return
        taken = {
            (as_of, each.number): SnapshotTaken(self._stream(as_of), each.number, each) for each, as_of in snapshots
        }
        unsaved = [each.state.roster.archive.unsaved for each in snapshots]
        with suppress(Unavailable):
            with self._database.transaction(f"snapshots {self._campaign_id}", durable=False):
                self._pages.put({name: content for pages in unsaved for name, content in pages.copy().items()})
                self._store.put(list(taken.values()), on_conflict="DO NOTHING")
            self._pages.cache(unsaved[-1].copy())  # Folding goes on from the last, which has replaced most others.
            for pages in unsaved:
                pages.clear()
            known = [each.state.position.hash for each in snapshots if not each.as_of]
            self._latest = (*self._latest, *known)[-_REMEMBERED:]

    def forget(self) -> None:
        self._latest = ()

    def drop(self) -> None:
        with suppress(Unavailable), self._database.transaction(f"snapshots {self._campaign_id}", durable=False):
            streams = f"{self._campaign_id}@", f"{self._campaign_id}A"  # all that start with the first
            self._database.query("DELETE FROM snapshots WHERE originator_id > ? AND originator_id < ?", *streams)
        self._pages.forget()
        self.forget()

    def _stream(self, as_of: str | None) -> str:
        return f"{self._campaign_id}@{STATE_VERSION}" + (f"@{as_of[:32]}" if as_of else "")


def _checksum(number: int, content: bytes) -> bytes:
    return b"%08x" % crc32(content, number % 2**32)
