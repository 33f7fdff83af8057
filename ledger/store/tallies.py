"""Running totals that a projection keeps so as not to read every entry again. Any of them can be deleted."""

from contextlib import suppress
from zlib import crc32

from ledger.store.database import Database
from ledger.store.errors import Unavailable


class Tallies:
    def __init__(self, database: Database, code_version: str) -> None:
        self._database, self._code_version = database, code_version

    def find(self, campaign_id: str, name: str) -> bytes | None:
        """A damaged one is as good as none."""
        stored = self._database.value("SELECT content FROM tallies WHERE campaign = ? AND name = ?", campaign_id, name)
        return stored[8:] if isinstance(stored, bytes) and stored[:8] == self._checksum(stored[8:]) else None

    def keep(self, campaign_id: str, name: str, content: bytes) -> None:
        """The last writer wins, and a failure costs only time."""
        sql = "INSERT INTO tallies VALUES (?, ?, ?) "
        sql += "ON CONFLICT (campaign, name) DO UPDATE SET content = excluded.content"
        with suppress(Unavailable), self._database.transaction(durable=False):
            self._database.query(sql, campaign_id, name, self._checksum(content) + content)

    def drop(self, campaign_id: str) -> None:
        with self._database.transaction(durable=False):
            self._database.query("DELETE FROM tallies WHERE campaign = ?", campaign_id)

    def _checksum(self, content: bytes) -> bytes:
        """It covers the code's version, so servers of two versions never use each other's tallies."""
        return b"%08x" % crc32(content, crc32(self._code_version.encode()))
