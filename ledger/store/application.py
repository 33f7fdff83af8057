"""The `eventsourcing` application: one stream for each campaign, and one stored event for each entry."""

from typing import Any, cast

from eventsourcing.application import Application
from eventsourcing.persistence import ApplicationRecorder, EventStore, Mapper, StoredEvent
from eventsourcing.utils import Environment, EnvType

from ledger.store.database import Database

# The library's default topics are module paths, so renaming a class would orphan what is stored.
ENTRY, REFERENCE, SNAPSHOT = "entry", "reference", "snapshot"


class _BytesMapper(Mapper[str]):
    """An entry's bytes are already final, since its hash covers them, so there is nothing to map."""

    def to_stored_event(self, domain_event: Any) -> StoredEvent:
        return cast(StoredEvent, domain_event)

    def to_domain_event(self, stored_event: StoredEvent) -> Any:
        return stored_event


class LedgerApplication(Application[str]):
    def __init__(self, database: Database) -> None:
        self._database = database
        super().__init__()

    def construct_env(self, name: str, env: EnvType | None = None) -> Environment:
        """The default reads unprefixed variables of the process, where a stray CIPHER_KEY would change our bytes."""
        return Environment(name, {"IS_SNAPSHOTTING_ENABLED": "y"})

    def construct_mapper(self) -> Mapper[str]:
        return _BytesMapper(self.construct_transcoder())

    def construct_recorder(self) -> ApplicationRecorder:
        # Only the notification log needs more than an aggregate recorder, and nothing reads across campaigns.
        return cast(ApplicationRecorder, self._database.recorder("entries"))

    def construct_snapshot_store(self) -> EventStore[str]:
        return EventStore(self.mapper, self._database.recorder("snapshots"))


def read(events: EventStore[str], stream: str, **bounds: Any) -> list[StoredEvent]:
    return cast(list[StoredEvent], list(events.get(stream, **bounds)))
