"""PostgreSQL reads only the rows that are asked for, whatever its statistics suggest."""

import pytest

from api.application import campaigns
from api.application.auth import ADMIN, ADMIN_ACTOR
from api.application.context import RequestContext
from api.application.service import Service
from projections.read_models.entry_terms import EntryTerms
from projections.read_models.events import Events
from projections.tables import layout_of
from tests.support.client import sql
from tests.support.projected import stored
from tests.support.table import Table

SHORT_ONES = "INSERT INTO entries SELECT n, 1, 'entry', repeat('x', 800)::bytea FROM generate_series(1, 3000) n"
ROWS_READ = "SELECT seq_tup_read + idx_tup_fetch FROM pg_stat_xact_user_tables WHERE relname = 'entries'"


def test_some_entries_of_a_long_campaign_among_many_short_ones(postgres):
    with Service(db := postgres.new_database()) as service:
        sql(db, SHORT_ONES)
        sql(db, "ANALYZE entries")
        founded = campaigns.create(service, ADMIN, {"name": "Long", "system": "freeform"})
        campaign = RequestContext.to(founded["id"], service, ADMIN).stream
        uow = service.uow(campaign, campaign.head())
        for _ in range(300):
            uow.execute(ADMIN_ACTOR, {"type": "note", "text": "Hello"})
        campaign.append(uow.pending)
        wanted, database = range(5, 300, 10), campaign._database
        with database.transaction():
            before = database.value(ROWS_READ)
            assert [entry.number for entry in campaign.entries_numbered(wanted)] == [*wanted]
            assert database.value(ROWS_READ) - before == len(wanted)


def tagged(notes):
    return Table("freeform").given(*({"type": "note", "text": "x", "tags": [f"tag-{each}"]} for each in range(notes)))


def rows_read(reader, projection, keys, found):
    """How many rows of the read model and its checksums five reads go through."""
    database = reader.runner._store.database
    read = "SELECT sum(pg_stat_get_xact_tuples_returned(oid)) FROM pg_class WHERE relname ~ ?"
    tables = f"^(checksums|{layout_of(projection).table})"
    with database.transaction():
        database.query("SET LOCAL plan_cache_mode = force_generic_plan")
        before = database.value(read, tables)
        for _ in range(5):
            assert len(reader.rows(projection, keys)) == found
        return database.value(read, tables) - before


def test_a_few_keys_of_a_long_campaign_among_many_short_ones(postgres):
    with Service(db := postgres.new_database()) as service:
        reader = stored(service, tagged(300)).reader()
        reader.catch_up(EntryTerms)
        short_ones = "FROM generate_series(1, 3000) AS id"
        sql(db, f"INSERT INTO {layout_of(EntryTerms).table} SELECT id, 'type:note', 1, 1, 0 {short_ones}")
        sql(db, f"INSERT INTO checksums SELECT id, 'entry_terms', {EntryTerms.version}, 'type:note', 0, 1 {short_ones}")
        sql(db, "ANALYZE")
        assert 0 < rows_read(reader, EntryTerms, ["tag:tag-7", "tag:tag-8", "tag:tag-8"], 2) < 100


@pytest.mark.parametrize("analysed_while_small", [False, True])
def test_a_few_keys_of_a_table_that_has_just_been_filled(postgres, analysed_while_small):
    keys = ["campaign_created", "dice_rolled", "session_started"]
    with Service(db := postgres.new_database()) as service:
        reader = stored(service, tagged(3)).reader()
        reader.catch_up(Events)
        if analysed_while_small:
            sql(db, "ANALYZE")
            rows_read(reader, Events, keys, 1)
        others = f"'{reader.stream.id}', n, 2, 2, 0 FROM generate_series(1, 300) n"
        sql(db, f"INSERT INTO {layout_of(Events).table} SELECT {others}")
        assert 0 < rows_read(reader, Events, keys, 1) < 100
