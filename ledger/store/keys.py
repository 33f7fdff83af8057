"""Idempotency keys, which are kept for good and belong to one person in one campaign."""

from typing import NamedTuple

from ledger.chain.entry import Actor
from ledger.store.database import Database, Statement


class Answered(NamedTuple):
    fingerprint: str
    first_entry: int
    last_entry: int


class Keys:
    def __init__(self, database: Database) -> None:
        self._database = database

    def find(self, campaign_id: str, actor: Actor, key: str) -> Answered | None:
        row = self._database.look_up(
            "SELECT fingerprint, first_entry, last_entry FROM idempotency_keys "
            "WHERE campaign = ? AND role = ? AND person = ? AND key = ?",
            *(campaign_id, actor.role, actor.name, key),
        )
        return Answered(*row) if row else None

    def adding(self, campaign_id: str, actor: Actor, key: str, answered: Answered) -> Statement:
        """To be stored along with the entries."""
        sql = "INSERT INTO idempotency_keys VALUES (?, ?, ?, ?, ?, ?, ?)"
        return sql, (campaign_id, actor.role, actor.name, key, *answered)
