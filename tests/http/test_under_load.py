"""The view cache, and that a slow campaign stalls no other. The app runs in this process, where it can be slowed."""

import asyncio
import threading
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from types import SimpleNamespace

import httpx
import pytest
from anyio import to_thread
from anyio.from_thread import start_blocking_portal

from api.adapters.webhooks import dispatch, sender
from api.application import commands, transfer, views
from api.application.service import Service
from api.cli.local import in_process
from api.http import followers, view_cache
from api.http.catching_up import once_caught_up
from api.http.responses import View
from api.http.view_cache import ViewCache, ViewKey
from api.settings import Settings
from projections.runner import CatchingUp
from tests.support import loops
from tests.support.cast import ANTONIO
from tests.support.client import Client, call, succeeded
from tests.support.receiver import Receiver
from tests.support.server import ADMIN_TOKEN

PATIENCE = 60


@pytest.fixture
def server(tmp_path, monkeypatch):
    monkeypatch.setattr("api.cli.local.token_urlsafe", lambda: ADMIN_TOKEN)
    settings = Settings(db=str(tmp_path / "ledger.db"), webhook_allow="127.0.0.1")
    with in_process(settings) as (transport, _):
        yield SimpleNamespace(settings=settings, http=httpx.Client(transport=transport, base_url="http://test"))


@contextmanager
def held_up(monkeypatch, module, name, campaign):
    """That function blocks for that campaign. Yields a pool to call it from, and a semaphore that counts arrivals."""
    real, arrived, released = getattr(module, name), threading.Semaphore(0), threading.Event()

    def slow(context, *arguments):
        if context.stream.id == campaign.id:
            arrived.release()
            assert released.wait(PATIENCE)
        return real(context, *arguments)

    monkeypatch.setattr(module, name, slow)
    with ThreadPoolExecutor(64) as pool:
        try:
            yield pool, arrived
        finally:
            released.set()


def test_a_view_is_worked_out_once_for_each_head_viewer_language_and_address(gm, monkeypatch):
    real, worked_out = views.sheet, []
    monkeypatch.setattr(views, "sheet", lambda *arguments: worked_out.append(1) or real(*arguments))
    player = gm.given(ANTONIO).invite("ola")

    def read(client, query="", **headers):
        before = len(worked_out)
        reply = client.call("GET", f"characters/antonio{query}", headers={"Cache-Control": "", **headers})
        return reply, len(worked_out) > before

    (first, missed), (second, missed_again) = read(gm), read(gm)
    assert (missed, missed_again, second.content, second.headers) == (True, False, first.content, first.headers)
    assert read(gm, **{"If-None-Match": first.headers["etag"]})[0].status_code == 304
    assert all(missed for _, missed in (read(player), read(gm, "?at=2"), read(gm, **{"Accept-Language": "pl"})))
    assert read(gm, **{"Cache-Control": "no-cache"})[1]
    gm.call("DELETE", f"tokens/{player.token_id}")
    assert read(player)[0].status_code == 401
    gm.execute("note", text="Later")
    assert read(gm)[0].json()["entry"] == 3


def test_the_cache_drops_the_least_recently_used_and_takes_nothing_huge():
    cache, tenth = ViewCache(), View(bytes(view_cache.CAPACITY // 10))
    keys = [ViewKey(str(number), None, "en", "/", b"", None) for number in range(12)]
    for key in keys[:-1]:
        cache.put(key, tenth)
        cache.get(keys[0])
    cache.put(keys[-1], View(bytes(view_cache.CAPACITY // 2)))
    assert [number for number, key in enumerate(keys) if not cache.get(key)] == [1, 2, 11]


def test_readers_wait_for_a_projection_without_a_thread_each(gm, monkeypatch):
    real, done, arrived = views.view, Future(), threading.Semaphore(0)

    def behind(context, *arguments):
        if done.done():
            return real(context, *arguments)
        assert not context.may_wait
        arrived.release()
        raise CatchingUp(done)

    monkeypatch.setattr(views, "view", behind)
    with ThreadPoolExecutor(50) as pool:
        readers = [pool.submit(gm.get, "party") for _ in range(50)]
        try:
            assert all(arrived.acquire(timeout=PATIENCE) for _ in readers)
            assert gm.get("characters")["entry"] == 1
        finally:
            done.set_result(None)
        assert [each.result()["entry"] for each in readers] == [1] * 50


def test_a_reader_who_leaves_does_not_cancel_the_catching_up():
    done = Future()

    async def behind():
        raise CatchingUp(done)

    with pytest.raises(TimeoutError):
        loops.run(asyncio.wait_for(once_caught_up(behind), 0.01))
    assert not done.cancelled()


def test_slow_reads_of_one_campaign_leave_threads_for_another(gm, monkeypatch):
    other = Client.of_new_campaign(gm.server)
    with held_up(monkeypatch, views, "view", gm) as (pool, arrived):
        readers = [pool.submit(gm.get, "party") for _ in range(50)]
        assert all(arrived.acquire(timeout=PATIENCE) for _ in range(8))
        assert other.get("party")["entry"] == gm.execute("note", text="Still")["number"] - 1
        assert not arrived.acquire(blocking=False)
    assert all(each.result() for each in readers)


@pytest.fixture
def no_read_limit(monkeypatch):
    monkeypatch.setattr("api.http.server._READS_OF_ONE_CAMPAIGN", 100)


def test_healthz_answers_while_every_request_thread_is_busy(no_read_limit, gm, monkeypatch):
    async def threads():
        return to_thread.current_default_thread_limiter().total_tokens

    with held_up(monkeypatch, views, "view", gm) as (pool, arrived):
        readers = [pool.submit(gm.get, "party") for _ in range(loops.run(threads()))]
        assert all(arrived.acquire(timeout=PATIENCE) for _ in readers)
        health = pool.submit(call, gm.server, "GET", "/healthz")
        assert succeeded(health.result(PATIENCE / 2), 200) == {"ok": True}


def test_a_campaigns_commands_wait_their_turn_and_leave_the_threads_to_another(gm, monkeypatch):
    other, note = Client.of_new_campaign(gm.server), {"type": "note", "text": "Dawn"}
    with held_up(monkeypatch, commands, "decide", gm) as (pool, arrived):
        first = pool.submit(gm.batch, [note])
        assert arrived.acquire(timeout=PATIENCE)
        later = [pool.submit(gm.batch, [note]) for _ in range(40)] + [pool.submit(gm.post, note)]
        assert succeeded(other.post(note), 201)["number"] == 2
        assert not arrived.acquire(blocking=False)
    assert first.result()[0]["number"] == 2
    assert all(each.result() for each in later)
    assert gm.head() == 43


def test_slow_followers_of_one_campaign_do_not_stall_the_stream_of_another(gm, monkeypatch):
    other = Client.of_new_campaign(gm.server)

    def first_event(client):
        with client.follow(after=0) as events:
            return next(events)[0]

    players = [gm.invite(name) for name in "abc"]
    with held_up(monkeypatch, followers, "_next_page", gm) as (pool, arrived):
        slow = [pool.submit(first_event, each) for each in players]
        assert all(arrived.acquire(timeout=PATIENCE) for _ in range(2))
        assert pool.submit(first_event, other).result(PATIENCE / 2) == 1
    assert [each.result() for each in slow] == [1, 1, 1]


def test_slow_webhooks_of_one_campaign_do_not_stall_those_of_another(gm, monkeypatch):
    other, settings = Client.of_new_campaign(gm.server), gm.server.settings
    with (
        Receiver() as receiver,
        Service(settings.db) as service,
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(dispatch.delivering(service, settings)),
        held_up(monkeypatch, sender, "next_delivery", gm) as (_, arrived),
    ):
        for client in (gm, gm, gm, other):
            succeeded(client.call("POST", "webhooks", json={"url": receiver.url, "kind": "standard"}), 201)
        gm.execute("note", text="Slow")
        assert arrived.acquire(timeout=PATIENCE)
        other.execute("note", text="Quick")
        assert [each.json["data"]["campaign"] for each in receiver.has(1)] == [other.id]


def test_in_process_an_answer_is_made_no_faster_than_it_is_read(gm, monkeypatch):
    made = []
    monkeypatch.setattr(transfer, "export", lambda _: (made.append(1) or b"line\n" for _ in range(1_000)))
    with gm.server.http.stream("GET", f"{gm.path}/export", headers={"Authorization": f"Bearer {gm.token}"}) as reply:
        assert max(len(made) - read for read, _ in enumerate(reply.iter_raw(), 1)) <= 2
    assert len(made) == 1_000
