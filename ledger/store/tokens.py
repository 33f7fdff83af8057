"""Access tokens. Only their hashes are stored."""

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from hashlib import sha256
from typing import Literal

import orjson
from eventsourcing.application import LRUCache

from ledger.chain.entry import Receipt
from ledger.chain.long_voids import LONG
from ledger.domain.messages import Model
from ledger.store.database import Database, Row, Statement
from ledger.store.event_store import BEFORE_THE_HASH

_COLUMNS = "id, campaign, name, role, characters, created_at, link"
_TOKENS_CACHED = 1024


class Token(Model):
    id: str
    campaign: str
    name: str
    role: Literal["gm", "player", "reader"]
    characters: tuple[str, ...]
    created_at: str
    link: bool = False  # it also works as `?key=`


def hash_of(secret: str) -> str:
    """A token is 256 random bits, so a slow hash would add nothing."""
    return sha256(secret.encode(errors="replace")).hexdigest()


class Tokens:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._forget()
        its_hash = f"substr(state, {database.dialect['position']} + {len(BEFORE_THE_HASH)}, 64)"
        receipt = f"originator_version || ' ' || {database.dialect['hex'].format(its_hash)}"
        # A request can do without the receipt, and the void of an import is too long to read for each.
        self._with_head = (
            f"SELECT (SELECT CASE WHEN length(state) < {LONG} THEN {receipt} END FROM entries "
            f"WHERE originator_id = campaign ORDER BY originator_version DESC LIMIT 1), {_COLUMNS} "
            "FROM tokens WHERE revoked_at IS NULL AND hash = ?"
        )

    def add(self, token: Token, secret: str) -> None:
        fields = (token.id, token.campaign, token.name, token.role, orjson.dumps(token.characters).decode())
        with self._database.transaction():
            sql = f"INSERT INTO tokens (hash, {_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?)"
            self._database.query(sql, hash_of(secret), *fields, token.created_at, int(token.link))

    def find(self, secret: str) -> Token | None:
        return found[0] if (found := self.find_with_head(secret)) else None

    def find_with_head(self, secret: str) -> tuple[Token, Receipt] | None:
        """A live token and its campaign's last entry, which nearly every request needs next, in one round trip."""
        secret_hash = hash_of(secret)
        if row := self._database.look_up(self._with_head, BEFORE_THE_HASH, secret_hash):
            self._last_found.put(secret_hash, token := _token(row[1:]))
            # An entry's own content can look like its hash. The receipt then matches nothing, and is asked for anew.
            number, _, its_hash = (row[0] or "0").partition(" ")
            return token, Receipt(int(number), bytes.fromhex(its_hash).decode("latin-1"))
        with suppress(KeyError):
            self._last_found.get(secret_hash, evict=True)
        return None

    def cached(self, secret: str) -> Token | None:
        """The token as this process last found it. It may have been changed or revoked since."""
        try:
            return self._last_found.get(hash_of(secret))
        except KeyError:
            return None

    def is_unchanged(self, token: Token) -> Statement:
        """The condition that it is still live, and has the same characters. Its other fields never change."""
        sql = "EXISTS (SELECT 1 FROM tokens WHERE campaign = ? AND id = ? AND characters = ? AND revoked_at IS NULL)"
        return sql, (token.campaign, token.id, orjson.dumps(token.characters).decode())

    def of(self, campaign_id: str) -> list[Token]:
        return self._live("campaign = ? ORDER BY created_at, id", campaign_id)

    def latest(self, campaign_id: str, name: str, role: str) -> Token | None:
        """The newest token with this name and role, also if it has been revoked."""
        where = "campaign = ? AND name = ? AND role = ? ORDER BY created_at DESC LIMIT 1"
        rows = self._database.query(f"SELECT {_COLUMNS} FROM tokens WHERE {where}", campaign_id, name, role)
        return next(map(_token, rows), None)

    def revoke(self, campaign_id: str, token_id: str, now: str) -> bool:
        with self._database.transaction(f"tokens {campaign_id}"):
            found = self._live("campaign = ? AND id = ?", campaign_id, token_id)
            if found:
                sql = "UPDATE tokens SET revoked_at = ? WHERE campaign = ? AND id = ?"
                self._database.query(sql, now, campaign_id, token_id)
        self._forget()
        return bool(found)

    def set_characters(self, campaign_id: str, token_id: str, characters: Sequence[str], now: str) -> Token | None:
        """Returns the token as it now is, or None if there is no such live one."""
        which = "campaign = ? AND id = ?"
        with self._database.transaction(f"tokens {campaign_id}"):
            sql = f"UPDATE tokens SET characters = ?, changed_at = ? WHERE revoked_at IS NULL AND {which}"
            self._database.query(sql, orjson.dumps(characters).decode(), now, campaign_id, token_id)
            return next(iter(self._live(which, campaign_id, token_id)), None)

    def changed(self, campaign_id: str) -> dict[str, Token | None]:
        """By id, the tokens that are no longer as they were issued. A revoked one is None."""
        where = "campaign = ? AND (revoked_at IS NOT NULL OR changed_at IS NOT NULL)"
        rows = self._database.query(f"SELECT id, revoked_at, {_COLUMNS} FROM tokens WHERE {where}", campaign_id)
        return {row[0]: None if row[1] else _token(row[2:]) for row in rows}

    def _forget(self) -> None:
        self._last_found = LRUCache[str, Token](_TOKENS_CACHED)

    def _live(self, where: str, *parameters: str) -> list[Token]:
        rows = self._database.query(f"SELECT {_COLUMNS} FROM tokens WHERE revoked_at IS NULL AND {where}", *parameters)
        return [_token(row) for row in rows]


@lru_cache(maxsize=_TOKENS_CACHED)
def _token(row: Row) -> Token:
    fields = dict(zip(_COLUMNS.split(", "), row, strict=True))
    return Token.model_validate(fields | {"characters": orjson.loads(fields["characters"])})
