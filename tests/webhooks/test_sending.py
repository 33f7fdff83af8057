"""One try, against loopback servers, and what becomes of a webhook after it."""

import ssl
from datetime import UTC, datetime, timedelta
from ipaddress import ip_network

import httpx
import pytest
import trustme

from api.adapters.webhooks import discord, leases, sending
from api.adapters.webhooks.messages import Message
from api.adapters.webhooks.outcomes import Delivered, Undelivered
from ledger.domain.times import stamp
from ledger.store.webhooks import Webhook
from tests.support import loops
from tests.support.receiver import Receiver, answer

LOOPBACK = [ip_network("127.0.0.1")]
NOW = datetime(2026, 3, 14, 19, tzinfo=UTC)
WEBHOOK = Webhook(
    id="a",
    campaign="c",
    url="https://chat.example/",
    kind="standard",
    language="en",
    with_secrets=False,
    signing_secret=None,
    created_at=stamp(NOW),
    delivered=1,
    due_at=stamp(NOW),
)


def send(url, allowed=LOOPBACK):
    async def once():
        async with sending.new_client("test") as client:
            return await sending.send(client, Message(httpx.URL(url), b"{}", {}, 2), allowed)

    return loops.run(once())


@pytest.fixture
def names_lead_to_the_loopback(monkeypatch):
    check = sending.checked_addresses
    monkeypatch.setattr(sending, "checked_addresses", lambda url, allowed: check(url, allowed, lambda _: ["127.0.0.1"]))


def test_the_address_is_checked_again_for_each_message(names_lead_to_the_loopback):
    with Receiver() as receiver:
        assert send(f"http://chat.example:{receiver.port}/", allowed=[]) == Undelivered("private_address")
        assert receiver.received == []


def test_it_connects_to_the_checked_address_and_holds_the_certificate_to_the_name(
    names_lead_to_the_loopback, monkeypatch
):
    authority, theirs, ours = (
        trustme.CA(),
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER),
        ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT),
    )
    authority.issue_cert("chat.example").configure_cert(theirs)
    authority.configure_trust(ours)
    with Receiver(tls=theirs) as receiver:
        assert send(f"https://chat.example:{receiver.port}/") == Undelivered("bad_certificate")
        monkeypatch.setattr(sending, "_trusted", lambda: ours)
        assert send(f"https://other.example:{receiver.port}/") == Undelivered("bad_certificate")
        assert send(f"https://chat.example:{receiver.port}/") == Delivered()
    assert [each.headers["Host"] for each in receiver.received] == [f"chat.example:{receiver.port}"]


def test_neither_a_redirect_nor_a_proxy_is_followed(monkeypatch):
    with Receiver() as elsewhere, Receiver(answer(307, Location=elsewhere.url)) as receiver:
        monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{elsewhere.port}")
        monkeypatch.setenv("no_proxy", "")
        assert send(receiver.url) == Undelivered("redirected", 307)
        assert (len(receiver.received), elsewhere.received) == (1, [])


def test_a_receiver_who_never_answers_is_given_up_on(monkeypatch):
    monkeypatch.setattr(sending, "SECONDS_TO_ANSWER", 0.2)
    with Receiver() as receiver:
        receiver.may_answer.clear()
        assert send(receiver.url) == Undelivered("timed_out")


@pytest.mark.parametrize(
    ("given", "outcome"),
    [
        (answer(204), Delivered()),
        (answer(200, b"x" * 2**20), Delivered()),
        (answer(200, X_RateLimit_Remaining="1", X_RateLimit_Reset_After="2"), Delivered()),
        (answer(200, X_RateLimit_Remaining="0", X_RateLimit_Reset_After="1.5"), Delivered(1.5)),
        (answer(400, b'{"message": "Two\\nlines"}'), Undelivered("refused", 400, None, "Two lines")),
        (answer(500, b"[]"), Undelivered("refused", 500)),
        (answer(503, Retry_After="7"), Undelivered("refused", 503, 7)),
        (answer(429, b'{"retry_after": 0.35}', Retry_After="1"), Undelivered("too_fast", 429, 0.35)),
        (answer(429, b'{"retry_after": "nan"}'), Undelivered("too_fast", 429)),
    ],
    ids=range(9),
)
def test_only_2xx_is_success_and_a_wait_that_is_asked_for_is_read(given, outcome):
    with Receiver(given) as receiver:
        assert send(receiver.url) == outcome


def seconds_to_wait(webhook):
    return webhook.due_at and (datetime.fromisoformat(webhook.due_at) - NOW).total_seconds()


def test_the_wait_doubles_up_to_an_hour_and_starts_again_after_a_success():
    webhook, waits = WEBHOOK, []
    for _ in range(30):
        webhook = leases.failed(webhook, 2, Undelivered("refused", 500), NOW)
        waits.append(seconds_to_wait(webhook))
    assert waits == [1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048] + [3600] * 18
    assert (webhook.delivered, len(webhook.failures)) == (1, 20)
    assert seconds_to_wait(leases.failed(leases.advanced(webhook, 2, NOW), 3, Undelivered("unreachable"), NOW)) == 1


@pytest.mark.parametrize(
    ("kind", "why", "wait"),
    [
        ("discord", Undelivered("too_fast", 429, 0.35), 0.35),
        ("standard", Undelivered("refused", 503, 1e300), 3600),
        ("discord", Undelivered("refused", 404), None),
        ("standard", Undelivered("refused", 404), 1),
        ("standard", Undelivered("refused", 410), None),
    ],
)
def test_each_protocol_says_when_to_wait_and_when_to_stop(kind, why, wait):
    assert seconds_to_wait(leases.failed(WEBHOOK.but(kind=kind), 2, why, NOW)) == wait


def test_a_lease_is_one_workers_until_it_runs_out():
    held = leases.taken(WEBHOOK, "first", NOW)
    assert leases.taken(held, "second", NOW + timedelta(seconds=sending.SECONDS_TO_ANSWER)) is None
    assert leases.taken(leases.retried(held, NOW), "second", NOW) is None
    assert leases.taken(held, "second", NOW + leases.LEASE).holder == "second"


@pytest.mark.parametrize(
    ("summary", "line"),
    [
        ("Map: https://maps.example/a_b?x=1&y=2#c, *now*", r"Map: <https://maps.example/a_b?x=1&y=2#c>, \*now\*"),
        ("(see http://wiki.example/Ford_(river)).", "(see <http://wiki.example/Ford_(river)>)."),
        ("[safe](https://other.example/) <@1>", r"\[safe\](<https://other.example/>) \<@1\>"),
        ("http://a.example/_ http://b.example/_", "<http://a.example/_> <http://b.example/_>"),
        ("Cut: https://maps.example/lo…", "Cut: <https://maps.example/long_name>"),
    ],
)
def test_a_link_reaches_discord_whole_and_the_text_around_it_escaped(summary, line):
    assert discord.line(2, summary, "Cut: https://maps.example/long_name and more") == f"`2` {line}"
