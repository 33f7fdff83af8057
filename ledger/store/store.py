"""The store: everything that one database holds."""

from collections.abc import Mapping, Sequence

from eventsourcing.application import LRUCache

from ledger.domain.system import AnySystem
from ledger.store import schema
from ledger.store.errors import RecordDamaged
from ledger.store.keys import Keys
from ledger.store.read_models import Layout
from ledger.store.snapshots import StoredPages
from ledger.store.stream import StoredStream
from ledger.store.tokens import Tokens
from ledger.store.webhooks import Webhooks

_CAMPAIGNS_CACHED = 100
_HEAD = "(SELECT max(originator_version) FROM entries WHERE originator_id = campaigns.id)"


class Store:
    def __init__(self, location: str, systems: Mapping[str, AnySystem], read_models: Sequence[Layout]) -> None:
        self.database = schema.open_database(location, read_models)
        self.transaction = self.database.transaction
        self.tokens, self.keys, self.webhooks = Tokens(self.database), Keys(self.database), Webhooks(self.database)
        self._systems, self._pages = systems, StoredPages(self.database)
        self._campaigns: LRUCache[str, StoredStream] = LRUCache(_CAMPAIGNS_CACHED)

    def campaign(self, campaign_id: str) -> StoredStream | None:
        if stream := self.cached_campaign(campaign_id):
            return stream
        if not (row := self.database.look_up("SELECT system FROM campaigns WHERE id = ?", campaign_id)):
            return None
        if (system_id := row[0]) not in self._systems:
            raise RecordDamaged(f"{campaign_id} uses the system {system_id}, which this version does not have")
        stream = self.unpublished(campaign_id, self._systems[system_id])
        self._campaigns.put(campaign_id, stream)
        return stream

    def cached_campaign(self, campaign_id: str) -> StoredStream | None:
        try:
            return self._campaigns.get(campaign_id)
        except KeyError:
            return None

    def unpublished(self, campaign_id: str, system: AnySystem) -> StoredStream:
        """A stream that can take entries, and that nobody can see until it is published."""
        return StoredStream(campaign_id, system, self.database, self._pages)

    def publish(self, stream: StoredStream) -> None:
        with self.transaction(stream.id):
            self.database.query("INSERT INTO campaigns VALUES (?, ?)", stream.id, stream.system.id)

    def set_archived(self, stream: StoredStream, archived: bool) -> None:
        with self.transaction(stream.id):
            self.database.query("DELETE FROM archived_campaigns WHERE campaign = ?", stream.id)
            if archived:
                self.database.query("INSERT INTO archived_campaigns VALUES (?)", stream.id)

    def campaign_ids(self, after: str, limit: int, with_archived: bool = True) -> list[str]:
        is_open = "" if with_archived else "AND id NOT IN (SELECT campaign FROM archived_campaigns)"
        sql = f"SELECT id FROM campaigns WHERE id > ? {is_open} ORDER BY id LIMIT ?"
        return [id for (id,) in self.database.query(sql, after, limit)]

    def totals(self) -> tuple[int, int]:
        """How many campaigns and entries there are, at the cost of one look-up for each campaign."""
        [(campaigns, entries)] = self.database.query(f"SELECT count(*), sum({_HEAD}) FROM campaigns")
        return campaigns, int(entries or 0)

    def lag(self, read_model: Layout, campaign_id: str | None = None) -> int:
        """The most entries by which a read model is behind, in this campaign or in any."""
        sql = (
            f"SELECT max({_HEAD} - coalesce(place, 0)) FROM campaigns "
            "LEFT JOIN checkpoints ON campaign = id AND projection = ? AND version = ?"
        )
        only = [campaign_id] if campaign_id else []
        return self.database.value(sql + " WHERE id = ?" * len(only), read_model.name, read_model.version, *only) or 0

    def add_views(self, views: Mapping[str, Sequence[str]]) -> None:
        """Those that are missing, as after a read model's new version has dropped them with its table."""
        with self.transaction("set-up"):
            held = self.database.query("SELECT viewname FROM pg_views WHERE schemaname = current_schema()")
            for statement in (each for name in views if (name,) not in held for each in views[name]):
                self.database.query(statement)

    def fact(self, name: str) -> str | None:
        return schema.fact(self.database, name)

    def set_fact(self, name: str, value: str) -> None:
        schema.set_fact(self.database, name, value)

    def close(self) -> None:
        self.database.close()
