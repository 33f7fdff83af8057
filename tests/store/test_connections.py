"""Which of PostgreSQL's connections a query gets."""

from contextlib import closing

from ledger.store import postgres_connections
from ledger.store.postgres import PostgresDatabase
from tests.support.receiver import eventually

BACKEND = "SELECT pg_backend_pid()"


def test_the_last_one_used_is_used_again_but_goes_back_to_the_pool_in_time(postgres, monkeypatch):
    now = [0]
    monkeypatch.setattr(postgres_connections, "monotonic", lambda: now[0])
    with closing(PostgresDatabase(postgres.new_database())) as database:
        [first] = {database.value(BACKEND) for _ in range(20)}

        def another_after_a_minute():
            now[0] += 60
            return database.value(BACKEND) != first

        assert eventually(another_after_a_minute)
