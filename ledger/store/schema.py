"""The tables, and opening a database that has them."""

from collections.abc import Callable
from pathlib import Path

from ledger.store.database import Database
from ledger.store.errors import CannotOpen, Unavailable
from ledger.store.postgres import PostgresDatabase
from ledger.store.sqlite import SqliteDatabase

DISPOSABLE_TABLES = ("snapshots", "shelf_pages", "entry_index", "index_seals", "tallies")

_FIRST_TABLES = (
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
        id text PRIMARY KEY, campaign text NOT NULL, content text NOT NULL, delivered bigint NOT NULL, due_at text)""",
    "CREATE INDEX webhooks_by_campaign ON webhooks (campaign)",
    """CREATE TABLE imported_stretches (
        campaign text, first_entry bigint NOT NULL, last_entry bigint, PRIMARY KEY (campaign, last_entry))""",
    "CREATE TABLE shelf_pages (name text PRIMARY KEY, content {bytes} NOT NULL)",
    """CREATE TABLE entry_index (
        campaign bigint, term text, number bigint, value text, PRIMARY KEY (campaign, term, number)) {keyed}""",
)


def _create_first_tables(database: Database) -> None:
    database.recorder("entries", create=True)
    database.recorder("snapshots", create=True)
    for statement in (*(each.format(**database.dialect) for each in _FIRST_TABLES), *database.guards):
        database.query(statement)


def _create_tallies(database: Database) -> None:
    columns = "campaign text, name text, content {bytes} NOT NULL, PRIMARY KEY (campaign, name)"
    database.query(f"CREATE TABLE tallies ({columns.format(**database.dialect)})")


def _create_index_seals(database: Database) -> None:
    columns = "campaign bigint, term text, block bigint, seal bigint NOT NULL, PRIMARY KEY (campaign, term, block)"
    database.query(f"CREATE TABLE index_seals ({columns}) {database.dialect['keyed']}")


# A database's schema version is the number of these that it has had. A released one never changes.
MIGRATIONS: list[Callable[[Database], None]] = [_create_first_tables, _create_tallies, _create_index_seals]


def is_postgres(location: str) -> bool:
    return location.lower().startswith(("postgresql://", "postgres://"))


def open_database(location: str, code_version: str) -> Database:
    """Disposable rows are dropped if other code made them."""
    if "://" in location and not is_postgres(location):
        raise CannotOpen(f"{location.partition('://')[0]}:// is not supported; give a file or a postgresql:// URL")
    database = PostgresDatabase(location) if is_postgres(location) else SqliteDatabase(Path(location).expanduser())
    try:
        with database.transaction("set-up"):
            _migrate(database)
            if fact(database, "code_version") != code_version:
                drop_disposable_rows(database)
                set_fact(database, "code_version", code_version)
    except (Unavailable, CannotOpen) as error:
        database.close()
        raise CannotOpen(str(error)) from None
    return database


def _migrate(database: Database) -> None:
    version = int(fact(database, "schema_version") or 0) if database.has_table("ledger_facts") else 0
    if version > len(MIGRATIONS):
        raise CannotOpen(f"a newer Campaign Ledger made it (schema {version}; this one knows {len(MIGRATIONS)})")
    if version == 0 and (taken := next(filter(database.has_table, ("entries", "snapshots")), None)):
        raise CannotOpen(f"it belongs to another program, which has a table named {taken}")
    for number, migration in enumerate(MIGRATIONS[version:], version + 1):
        migration(database)
        set_fact(database, "schema_version", str(number))


def drop_disposable_rows(database: Database) -> None:
    with database.transaction():
        for table in DISPOSABLE_TABLES:
            database.query(f"DELETE FROM {table}")


def fact(database: Database, name: str) -> str | None:
    value: str | None = database.value("SELECT value FROM ledger_facts WHERE name = ?", name)
    return value


def set_fact(database: Database, name: str, value: str) -> None:
    with database.transaction():
        database.query(
            "INSERT INTO ledger_facts VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET value = excluded.value",
            name,
            value,
        )
