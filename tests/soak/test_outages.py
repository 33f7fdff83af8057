"""PostgreSQL goes away, also at the worst moment, and so does one of the servers that share it."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from tests.soak.crowd import Crowd
from tests.soak.length import TIMES
from tests.soak.relay import Relay
from tests.soak.waiting import wait_until
from tests.support.cast import ANTONIO
from tests.support.client import Client, call, problem, succeeded
from tests.support.postgres import Postgres
from tests.support.server import Server
from tests.support.table import command

SPEND = command("spend", character="antonio", resource="contacts", amount=1)
MOMENTS = ["before the commit", "before its reply"]
AT_ONCE = 90  # more than a worker has threads


@pytest.fixture(scope="module")
def relayed(postgres):
    db = postgres.new_database()
    with closing(Relay(postgres.port)) as relay, Server(db.replace(f":{postgres.port}/", f":{relay.port}/")) as server:
        yield server, relay


@pytest.mark.parametrize("moment", MOMENTS)
def test_a_command_with_no_key_whose_connection_is_cut_is_applied_exactly_once(relayed, moment):
    server, relay = relayed
    gm = Client.of_new_campaign(server).given(ANTONIO)
    relay.cut = moment
    assert succeeded(gm.post(SPEND), 201)["number"] == 3
    assert (relay.cut, gm.head(), gm.get("social")["characters"]["antonio"]["contacts"]["current"]) == (None, 3, 4)


def test_connections_cut_at_a_commit_in_the_thick_of_play(relayed, record_property):
    server, relay = relayed
    with Crowd(server) as crowd:
        for _ in range(TIMES):
            for moment in MOMENTS * 2:
                relay.cut = moment
                wait_until(lambda: crowd.play(6) or relay.cut is None)
                crowd.counts["cuts"] += 1
            crowd.audit(server)
    crowd.report(record_property)


def test_503_while_postgresql_is_down_and_recovery_with_no_help(postgres_programs, record_property):
    slowest_refusal = slowest_recovery = 0
    with Postgres(postgres_programs) as postgres, Server(postgres.new_database()) as server, Crowd(server) as crowd:
        gm = Client.of_new_campaign(server).given(ANTONIO)
        postgres.end_connections(server.db)
        assert succeeded(gm.post(SPEND), 201)["number"] == 3, "every pooled connection was dead, and nobody saw it"
        for turn in range(1 + TIMES // 3):
            crowd.get_going()
            postgres.stop("fast" if turn % 2 else "immediate")  # the second is a crash, with recovery from its log
            began = time.monotonic()
            with ThreadPoolExecutor(AT_ONCE) as pool:
                replies = list(pool.map(gm.post, [SPEND] * AT_ONCE))
            slowest_refusal = max(slowest_refusal, time.monotonic() - began)
            for reply in (*replies, server.http.get("/healthz")):
                problem(reply, 503, "database_unavailable")
                assert reply.headers["retry-after"] == "1"
            assert "ledger_database_up 0" in call(server, "GET", "/metrics").text
            postgres.start()
            began = time.monotonic()
            wait_until(lambda: server.http.get("/healthz").is_success)
            slowest_recovery = max(slowest_recovery, time.monotonic() - began)
            crowd.finish()
            crowd.audit(server)
            crowd.counts["outages"] += 1
        assert gm.head() == 3
    crowd.report(record_property)
    record_property(f"most seconds to refuse {AT_ONCE} at once", round(slowest_refusal, 1))
    record_property("most seconds to recover", round(slowest_recovery, 1))


def test_two_servers_share_one_postgresql_and_play_goes_on_when_one_is_killed(postgres, record_property):
    db = postgres.new_database()
    with Server(db) as first, Server(db) as second, Crowd(first, second) as crowd:
        gm, book = crowd.tables[0]
        victim, survivor = first, second
        for turn in range(TIMES):
            if turn:
                crowd.revive(victim)
                victim, survivor = survivor, victim
            with gm.on(survivor).follow() as stream:
                start = book.mirror.state.number
                crowd.get_going(48)
                crowd.kill(victim)
                crowd.play()
                crowd.audit(survivor)
                for entry in book.mirror.entries[start:]:
                    assert next(stream)[1]["hash"] == entry.hash
    crowd.report(record_property)
