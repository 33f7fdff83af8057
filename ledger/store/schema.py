"""The tables and their migrations, and opening a database that has them."""

import re
from collections.abc import Sequence
from pathlib import Path

from ledger.domain.state import STATE_VERSION
from ledger.store.database import Database
from ledger.store.errors import CannotOpen, Unavailable
from ledger.store.read_models import Layout, create_tables, index_blocks
from ledger.store.snapshots import TOPIC
from ledger.store.sqlite import SqliteDatabase

_STORED_EVENTS = """(originator_id {0} NOT NULL, originator_version bigint NOT NULL, topic text, state {{bytes}},
    PRIMARY KEY (originator_id, originator_version)) {{grows}}"""

# A database's schema version is the number of these that it has had. What a released one does never changes.
MIGRATIONS: list[Sequence[str]] = [
    (
        f"CREATE TABLE entries {_STORED_EVENTS.format('text')}",
        f"CREATE TABLE snapshots {_STORED_EVENTS.format('text')}",
        "CREATE TABLE ledger_facts (name text PRIMARY KEY, value text NOT NULL)",
        # A campaign exists once it is listed here. Entries that an import or a fork is still copying are not yet one.
        "CREATE TABLE campaigns (id text PRIMARY KEY, system text NOT NULL)",
        "CREATE INDEX entries_that_refer_back ON entries (originator_id, originator_version) WHERE topic = 'reference'",
        """CREATE TABLE idempotency_keys (
            campaign text, role text, person text, key text,
            fingerprint text NOT NULL, first_entry bigint NOT NULL, last_entry bigint NOT NULL,
            PRIMARY KEY (campaign, role, person, key)) {keyed}""",
        """CREATE TABLE tokens (
            hash text PRIMARY KEY, id text NOT NULL, campaign text NOT NULL, name text NOT NULL, role text NOT NULL,
            characters text NOT NULL, created_at text NOT NULL, revoked_at text)""",
        "CREATE INDEX tokens_by_campaign ON tokens (campaign, id)",
        """CREATE TABLE webhooks (
            id text PRIMARY KEY, campaign text NOT NULL, content text NOT NULL, delivered bigint NOT NULL,
            due_at text)""",
        "CREATE INDEX webhooks_by_campaign ON webhooks (campaign)",
        """CREATE TABLE imported_stretches (
            campaign text, first_entry bigint NOT NULL, last_entry bigint, PRIMARY KEY (campaign, last_entry))""",
        "CREATE TABLE shelf_pages (name text PRIMARY KEY, content {bytes} NOT NULL)",
    ),
    (),  # These two, like the first, made disposable tables that the next one drops.
    (),
    (
        *(f"DROP TABLE IF EXISTS {table}" for table in ("entry_index", "index_seals", "tallies", "snapshots")),
        "DELETE FROM shelf_pages",
        f"CREATE TABLE snapshots {_STORED_EVENTS.format('{text}')}",
        """CREATE TABLE checkpoints (
            campaign {text}, projection {text}, version bigint,
            place bigint NOT NULL, known_at bigint NOT NULL, hash text NOT NULL,
            PRIMARY KEY (campaign, projection, version)) {keyed}""",
        """CREATE TABLE checksums (
            campaign {text}, projection {text}, version bigint, key {text}, block bigint, checksum bigint NOT NULL,
            PRIMARY KEY (campaign, projection, version, key, block)) {keyed}""",
    ),
    (
        "CREATE TABLE archived_campaigns (campaign text PRIMARY KEY)",
        "ALTER TABLE tokens ADD COLUMN changed_at text",
        "ALTER TABLE tokens ADD COLUMN link bigint NOT NULL DEFAULT 0",
    ),
    (),  # `index_blocks` drops indexes that an older version needs.
    (
        *(f"DROP TABLE IF EXISTS series_by_{span}_v2 {{with_views}}" for span in (2048, 32768)),
        *(f"DELETE FROM {table} WHERE projection LIKE 'series_by_%'" for table in ("checkpoints", "checksums")),
    ),
]


def is_postgres(location: str) -> bool:
    return location.lower().startswith(("postgresql://", "postgres://"))


def open_database(location: str, read_models: Sequence[Layout]) -> Database:
    if "://" in location and not is_postgres(location):
        raise CannotOpen(f"{location.partition('://')[0]}:// is not supported; give a file or a postgresql:// URL")
    database = _connected(location)
    try:
        with database.transaction("set-up"):
            _migrate(database)
            _replace_older_versions(database, read_models)
    except (Unavailable, CannotOpen) as error:
        database.close()
        raise CannotOpen(str(error)) from None
    return database


def _connected(location: str) -> Database:
    if not is_postgres(location):
        return SqliteDatabase(Path(location).expanduser())
    from ledger.store.postgres import PostgresDatabase  # Its driver takes 9 MB, and a tenth of a second to load.

    return PostgresDatabase(location)


def _migrate(database: Database) -> None:
    tables = database.tables()
    version = int(fact(database, "schema_version") or 0) if "ledger_facts" in tables else 0
    if version > len(MIGRATIONS):
        raise CannotOpen(f"a newer Campaign Ledger made it (schema {version}; this one knows {len(MIGRATIONS)})")
    if version == 0 and (taken := sorted(tables & {"entries", "snapshots"})):
        raise CannotOpen(f"it belongs to another program, which has a table named {taken[0]}")
    for number, statements in enumerate(MIGRATIONS[version:], version + 1):
        for statement in (*statements, *(database.guards if number == 1 else ())):
            database.query(statement.format(**database.dialect))
        set_fact(database, "schema_version", str(number))


def _replace_older_versions(database: Database, read_models: Sequence[Layout]) -> None:
    """Only what has a new version is dropped, to be made again from the entries."""
    if int(fact(database, "state_version") or 0) < STATE_VERSION:
        database.query("DELETE FROM snapshots WHERE topic <> ?", TOPIC)
        database.query("DELETE FROM shelf_pages")  # which only those refer to
        set_fact(database, "state_version", str(STATE_VERSION))
    tables = database.tables()
    for layout in (each for each in read_models if each.table not in tables):
        for found in filter(None, (re.fullmatch(rf"{layout.name}(?:_totals)?_v(\d+)", each) for each in tables)):
            if int(found[1]) <= layout.version:
                database.query(f"DROP TABLE {found[0]} {database.dialect['with_views']}")
        for table in ("checkpoints", "checksums"):
            database.query(f"DELETE FROM {table} WHERE projection = ? AND version <= ?", layout.name, layout.version)
        create_tables(database, layout)
    index_blocks(database, read_models)


def fact(database: Database, name: str) -> str | None:
    row = database.look_up("SELECT value FROM ledger_facts WHERE name = ?", name)
    return row[0] if row else None


def set_fact(database: Database, name: str, value: str) -> None:
    with database.transaction():
        sql = "INSERT INTO ledger_facts VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET value = excluded.value"
        database.query(sql, name, value)
