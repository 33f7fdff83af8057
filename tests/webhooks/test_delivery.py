"""Real servers, two to a database, sending to loopback receivers."""

import json
import re
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import pytest
from axe_playwright_python.sync_playwright import Axe
from standardwebhooks import Webhook, WebhookVerificationError

from tests.support.cast import ANTONIO
from tests.support.client import Client, problem, sql, succeeded
from tests.support.receiver import Receiver, answer, eventually
from tests.support.server import ADMIN_TOKEN, Server
from tests.support.table import command
from tests.web.visitor import visitor

both_databases = pytest.mark.parametrize("kind", ["sqlite", "postgresql"])


@pytest.fixture(scope="module")
def servers(new_database):
    """They vie for each webhook's lease as two workers do, and start much sooner."""
    started = []

    @cache
    def of(kind):
        db = new_database(kind)
        started.extend(Server(db, LEDGER_WEBHOOK_ALLOW="127.0.0.1").__enter__() for _ in range(2))
        return started[-2:]

    yield of
    for each in started:
        each.stop()
    assert not [each.output for each in started if "Traceback" in each.output]


@pytest.fixture
def kind():
    return "sqlite"


@pytest.fixture
def server(servers, kind):
    first, _ = servers(kind)
    yield first
    sql(first.db, "DELETE FROM webhooks")  # or one might go on calling a port that is no longer its receiver's


@pytest.fixture
def receiver():
    with Receiver() as started:
        yield started


def subscribe(gm, receiver, kind="standard", headers=None, **options):
    return succeeded(
        gm.call("POST", "webhooks", json={"url": receiver.url, "kind": kind, **options}, headers=headers), 201
    )


def status(gm, **expected):
    """The campaign's first webhook, once it is as expected."""
    return eventually(lambda: [each for each in gm.get("webhooks")["webhooks"][:1] if each | expected == each])[0]


def note(text="Rain", **fields):
    return command("note", text=text, **fields)


def chat(receiver):
    return "\n".join(each.json["content"] for each in receiver.received)


@both_databases
def test_each_entry_arrives_once_in_order_and_signed(gm, receiver, servers, kind):
    clients = [gm.on(each) for each in servers(kind)]
    gm.given(note("Before the webhook"))
    secret = subscribe(gm, receiver)["secret"]
    with ThreadPoolExecutor(4) as writers:
        list(writers.map(lambda number: clients[number % 2].given(note(f"Żmija {number}")), range(30)))
    status(gm, waiting=0)
    events = [Webhook(secret).verify(each.body, each.headers) for each in receiver.received]
    assert [each["data"] for each in events] == [{"campaign": gm.id, "entry": each} for each in gm.entries(after=2)]
    assert len({each.headers["webhook-id"] for each in receiver.received}) == 30
    assert secret not in json.dumps(gm.get("webhooks"))
    with pytest.raises(WebhookVerificationError):
        Webhook(secret).verify(receiver.received[0].body + b" ", receiver.received[0].headers)


def test_a_failure_is_shown_and_tried_again_later_and_nothing_overtakes_it(gm):
    with Receiver(answer(500), answer(503)) as receiver:
        subscribe(gm, receiver)
        gm.batch([note(), note()])
        recovered = status(gm, waiting=0)
    first, second, third, _ = receiver.received
    assert receiver.numbers() == [2, 2, 2, 3]
    assert first.headers["webhook-id"] == third.headers["webhook-id"]
    assert second.at - first.at >= 1
    assert third.at - second.at >= 2
    assert recovered["state"] == "active"
    assert [(each["entry"], each["status"]) for each in recovered["failures"]] == [(2, 503), (2, 500)]
    in_polish = gm.get("webhooks", {"Accept-Language": "pl"})["webhooks"][0]
    assert in_polish["failures"][0]["detail"] == "Odbiorca odpowiada kodem 503."


def test_one_that_is_gone_stops_until_it_is_retried_and_one_that_is_removed_for_good(gm, cli, receiver):
    receiver.answers.append(answer(410))
    cli = cli.through(gm)
    webhook_id = cli.json("webhooks", "add", receiver.url, "--kind", "standard")["id"]
    gm.batch([note(), note()])
    status(gm, state="stopped")
    assert cli("webhooks", "list").rows[1].endswith("stopped 2 The receiver answers with the status 410.")
    problem(Client.of_new_campaign(gm.server).call("DELETE", f"webhooks/{webhook_id}"), 404, "unknown_webhook")
    cli("webhooks", "retry", webhook_id)
    status(gm, waiting=0, state="active")
    cli("webhooks", "remove", webhook_id)
    with Receiver() as witness:
        subscribe(gm, witness)
        gm.given(note())
        status(gm, waiting=0)
    assert (receiver.numbers(), witness.numbers()) == ([2, 2, 3], [4])


def test_a_receiver_that_hangs_holds_up_no_write_and_no_other_webhook(gm, receiver):
    receiver.may_answer.clear()
    subscribe(gm, receiver)
    with Receiver() as other:
        subscribe(gm, other)
        gm.given(note())
        receiver.has(1)
        gm.given(note(), note())
        other.has(3)
    assert (receiver.numbers(), status(gm)["failures"]) == ([2], [])


@both_databases
def test_delivery_goes_on_after_a_restart_from_the_message_that_was_not_answered(gm, receiver, servers, kind):
    subscribe(gm, receiver)
    gm.given(note())
    status(gm, waiting=0)
    receiver.may_answer.clear()
    gm.batch([note(), note()])
    receiver.has(2)
    with ThreadPoolExecutor() as at_once:  # or the second would take the message over from the first
        list(at_once.map(Server.stop, servers(kind)))
    receiver.may_answer.set()
    for each in servers(kind):
        each.start()
    status(gm, waiting=0)
    assert receiver.numbers() == [2, 3, 3, 4]


def test_a_server_with_two_workers_delivers_and_leaves_what_was_not_answered_to_the_next(db, receiver):
    receiver.may_answer.clear()
    with Server(db, "--workers", "2", LEDGER_WEBHOOK_ALLOW="127.0.0.1") as first:
        subscribe(gm := Client.of_new_campaign(first), receiver)
        gm.batch([note(), note()])
        receiver.has(1)
    receiver.may_answer.set()
    with Server(db, LEDGER_WEBHOOK_ALLOW="127.0.0.1") as second:
        status(gm.on(second), waiting=0)
    assert (receiver.numbers(), "Traceback" in first.output + second.output) == ([2, 2, 3], False)


def test_it_carries_what_a_reader_may_see_unless_the_game_master_chooses(gm, receiver):
    with Receiver() as discord, Receiver() as trusted:
        subscribe(gm, receiver)
        subscribe(gm, discord, "discord")
        subscribe(gm, trusted, "discord", with_secrets=True)
        gm.given(
            note("The ferryman lies", secret=True), command("create_character", name="Ferryman", kind="npc"), note()
        )
        eventually(lambda: not any(each["waiting"] for each in gm.get("webhooks")["webhooks"]))
        assert [each.json["data"]["entry"] for each in receiver.received] == gm.invite("r", "reader").entries(after=1)
        assert b"erryman" not in b"".join(each.body for each in receiver.received + discord.received)
        assert re.findall(r"`(\d+)`", chat(discord)) == ["4"]
        assert "The ferryman lies" in chat(trusted)
        gm.execute("reveal", entry=2)
        assert "The ferryman lies" in discord.has(2)[1].json["content"]
        assert receiver.has(4)[3].json["data"]["revealed"]["command"]["text"] == "The ferryman lies"


def test_discord_gets_plain_text_in_the_chosen_language_and_no_faster_than_it_asks(gm, receiver):
    receiver.url += "?thread_id=7"
    receiver.answers.append(answer(429, b'{"retry_after": 0.6}'))
    subscribe(gm, receiver, "discord", headers={"Accept-Language": "pl"})
    gm.batch([ANTONIO, note("@everyone <@1> **run** [here](x)"), *[note("🎲" * 130)] * 60])
    status(gm, waiting=0)
    refused = receiver.received.pop(0)
    assert receiver.received[0].at - refused.at >= 0.6
    assert chat(receiver).splitlines()[0] == f"`2` {gm.get('entries/2', {'Accept-Language': 'pl'})['summary']}"
    assert "@\u200beveryone \\<@1\\> \\*\\*run\\*\\* \\[here\\](x)" in chat(receiver)
    assert re.findall(r"^`(\d+)`", chat(receiver), re.MULTILINE) == [str(number) for number in range(2, 64)]
    assert len(receiver.received) < 15
    for each in receiver.received:
        assert (each.path, each.json["allowed_mentions"]) == ("/hook?thread_id=7&wait=true", {"parse": []})
        assert len(each.json["content"].encode("utf-16-le")) <= 2 * 2000


def test_discord_is_told_who_calls_and_gets_nothing_until_its_bucket_is_refilled(gm, receiver):
    receiver.answers.append(answer(200, X_RateLimit_Remaining="0", X_RateLimit_Reset_After="1.2"))
    subscribe(gm, receiver, "discord")
    gm.given(note())
    receiver.has(1)
    gm.given(note("Map: https://maps.example/" + "old_road/" * 40))
    first, second = receiver.has(2)
    assert second.at - first.at >= 1.2
    assert re.match(r"DiscordBot \(http://localhost, [0-9.]+\)", first.headers["User-Agent"])
    assert second.json["content"].endswith(f"<https://maps.example/{'old_road/' * 40}>")


def test_only_the_entry_that_discord_refuses_is_left_out_and_its_reason_is_shown(gm, receiver):
    blocked = answer(400, b'{"message": "Message blocked by harmful links filter", "code": 240000}')
    receiver.answers += [blocked, answer(200), blocked, blocked]
    subscribe(gm, receiver, "discord")
    gm.batch([note(), note("Blocked"), note()])
    [failure] = status(gm, waiting=0, state="active")["failures"]
    sent = [re.findall(r"^`(\d+)`", each.json["content"], re.MULTILINE) for each in receiver.received]
    assert sent == [["2", "3", "4"], ["2"], ["3", "4"], ["3"], ["4"]]
    assert failure["detail"].startswith("Discord refuses entry 3: “Message blocked by harmful links filter”.")


def test_a_forum_channel_stops_the_webhook_and_the_page_says_what_it_needs(gm, receiver):
    receiver.answers.append(answer(400, b'{"message": "Webhooks posted to forum channels...", "code": 220001}'))
    subscribe(gm, receiver, "discord")
    gm.given(note())
    status(gm, state="stopped", waiting=1)
    assert "This is a forum channel" in visitor(gm.server, gm.token).get(f"/c/{gm.id}/webhooks").text


def test_a_summary_too_long_for_discord_is_cut(gm, receiver):
    gm.batch([{**ANTONIO, "id": f"hero-{number}", "name": "*" * 200} for number in range(12)])
    subscribe(gm, receiver, "discord")
    gm.execute("award_xp", amount=1)
    content = receiver.has(1)[0].json["content"]
    assert 1990 < len(content) <= 2000
    assert content.endswith("…")


@both_databases
def test_what_is_imported_is_no_news(gm, receiver, cli):
    receiver.answers.append(answer(410))  # so that entry 2 still waits when the import comes
    webhook_id = subscribe(gm, receiver)["id"]
    gm.given(note())
    status(gm, state="stopped")
    cli.through(gm)("export", "start.jsonl")
    cli("import", "start.jsonl")
    cli("give", "note", "text=Played elsewhere")
    cli("export", "further.jsonl")
    cli.at("--url", gm.server.url, "--token", ADMIN_TOKEN)("import", "further.jsonl")
    gm.given(note(origin={"format": "paper", "key": "1"}), {**ANTONIO, "origin": "The coast"})
    gm.call("POST", f"webhooks/{webhook_id}/retry")
    status(gm, waiting=0, delivered=5)
    assert receiver.numbers() == [2, 2, 5]


def test_a_webhook_that_cannot_be_is_refused(gm, receiver, shared_server):
    wanted = {"url": receiver.url, "kind": "standard"}
    by_default = Client.of_new_campaign(shared_server("sqlite"))
    assert (
        "LEDGER_WEBHOOK_ALLOW"
        in problem(by_default.call("POST", "webhooks", json=wanted), 422, "private_address")["detail"]
    )
    assert by_default.get("webhooks") == {"webhooks": []}
    problem(gm.call("POST", "webhooks", json=wanted | {"url": "chat"}), 422, "bad_webhook_url")
    problem(gm.call("POST", "webhooks", json=wanted | {"kind": "pigeon"}), 422, "invalid")
    for _ in range(10):
        subscribe(gm, receiver)
    problem(gm.call("POST", "webhooks", json=wanted), 409, "too_many_webhooks")


def test_the_game_master_adds_watches_and_removes_one_on_the_page(gm, receiver, chromium):
    receiver.answers.append(answer(410))
    receiver.may_answer.clear()
    with chromium.new_context(base_url=gm.server.url) as context:
        context.request.post("/join", data={"token": gm.token}, headers={"X-Ledger-Page": "1"})
        page = context.new_page()
        page.on("dialog", lambda question: question.accept())
        page.goto(f"/c/{gm.id}/webhooks")
        page.get_by_label("Receiver").select_option("standard")
        page.get_by_label("address").fill("http://127.0.0.2/hook")
        page.get_by_role("button", name="Add the webhook").click()
        page.get_by_text("leads to a private address").wait_for()
        page.get_by_label("address").fill(receiver.url)
        page.get_by_role("button", name="Add the webhook").click()
        secret = page.get_by_label("signing secret").input_value()
        gm.given(note())
        receiver.has(1)
        page.wait_for_timeout(500)  # past the refresh that the entry brings
        receiver.may_answer.set()
        page.get_by_text("It has stopped").wait_for()
        assert "status 410. 1 entry is waiting." in page.locator("main").inner_text()
        assert receiver.url not in page.content()
        assert Axe().run(page).violations_count == 0
        page.get_by_role("button", name="Send again now").click()
        _, delivered = receiver.has(2)
        assert Webhook(secret).verify(delivered.body, delivered.headers)["data"]["entry"]["number"] == 2
        page.get_by_role("button", name="Remove the webhook").click()
        page.get_by_role("button", name="Remove the webhook").wait_for(state="detached")
    assert gm.get("webhooks") == {"webhooks": []}


def test_a_void_of_a_whole_import_reaches_its_caller_a_follower_a_webhook_and_a_page_whole(gm, receiver):
    batch = gm.batch([note()] * 1000)[0]["number"]
    subscribe(gm, receiver)
    with gm.follow() as stream:
        void = gm.execute("void", batch=batch, reason="The wrong file")
        assert void["events"] == [{"entry": batch + each, "type": "entry_voided"} for each in range(1000)]
        assert next(stream)[1] == gm.get(f"entries/{void['number']}") == void
    assert eventually(lambda: receiver.received)[0].json["data"]["entry"] == void
    for page in (f"entries/{void['number']}", "chronicle"):
        assert "The wrong file" in visitor(gm.server, gm.token).get(f"/c/{gm.id}/{page}").text
