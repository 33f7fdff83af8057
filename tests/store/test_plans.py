"""PostgreSQL reads only the rows that are asked for, whatever its statistics suggest."""

from api.application import campaigns
from api.application.auth import ADMIN, ADMIN_ACTOR
from api.application.context import RequestContext
from api.application.service import Service
from projections.read_models.entry_terms import EntryTerms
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


def test_the_checksums_of_a_few_keys_among_many(postgres):
    table = Table("freeform").given(*({"type": "note", "text": "x", "tags": [f"tag-{each}"]} for each in range(300)))
    with Service(db := postgres.new_database()) as service:
        reader, database = stored(service, table).reader(), service.store.database
        reader.catch_up(EntryTerms)
        short_ones = f"id, 'entry_terms', {EntryTerms.version}, 'type:note', 0, 1 FROM generate_series(1, 3000) AS id"
        sql(db, f"INSERT INTO checksums SELECT {short_ones}")
        sql(db, "ANALYZE checksums")
        read = "SELECT sum(pg_stat_get_xact_tuples_returned(oid)) FROM pg_class WHERE relname ^@ 'checksums'"
        with database.transaction():
            database.query("SET LOCAL plan_cache_mode = force_generic_plan")
            before = database.value(read)
            for _ in range(5):
                assert len(reader.rows(EntryTerms, ["tag:tag-7", "tag:tag-8", "tag:tag-8"])) == 2
            assert 0 < database.value(read) - before < 100
