"""Markers are planted in a campaign, and looked for on every page."""

import re
from html import unescape

import pytest

from projections.systems import SYSTEMS
from tests.support.cast import ANTONIO
from tests.support.table import command
from tests.web.campaigns import addresses, played
from tests.web.visitor import OWN_SCRIPT, visitor

MARKUP = """'"></textarea><xss a='{{7*7}}'>"""
SECRETS = ("SECRET-NOTE", "SECRET-LABEL", "SECRET-TRAIT", "SECRET-ITEM", "SECRET-AMEND", "7351", "6247", "6240")


def pages(browser, *groups):
    replies = {address: browser.get(address) for group in groups for address in group}
    assert {address: reply.status_code for address, reply in replies.items() if reply.status_code != 200} == {}
    return {address: reply.text for address, reply in replies.items()}


@pytest.mark.parametrize("system", SYSTEMS)
def test_users_text_stays_text(server, system):
    gm = played(server, system, MARKUP)
    gm.invite(f"Ola{MARKUP}")
    shown = pages(visitor(server, gm.token, "pl"), ["/", f"/c/{gm.id}/chronicle?q={MARKUP}"], *addresses(gm))
    assert [
        address for address, html in shown.items() if "<xss" in html or "a='" in html or "&lt;xss" not in html
    ] == []


def test_no_secret_reaches_a_players_pages(server):
    gm = played(server, "caerbannog", hidden_health=True)
    note = gm.execute("note", text="SECRET-NOTE", secret=True)["number"]
    gm.given(
        command("amend", entry=note, command={"type": "note", "text": "SECRET-AMEND"}, reason="Again"),
        command("roll", expression="1d6", label="SECRET-LABEL", secret=True),
        command("create_character", name="Spy", kind="npc", traits=["SECRET-TRAIT"], health={"endurance": 7351}),
        command("gain_item", character="spy", item="light_one_handed", name="SECRET-ITEM"),
        command("adjust", character="hero", field="health.endurance.max", value=6247, reason="A blessing"),
        command("adjust", character="hero", field="health.endurance.current", value=6240, reason="A blessing"),
    )
    gm.execute("void", entries=[gm.execute("note", text="A slip")["number"]], reason="Misheard")
    anyones, _ = addresses(gm, "health")
    anyones += [f"/c/{gm.id}/{each}" for each in ("chronicle?q=secret", "commands/caerbannog.equip?character=spy")]
    anyones += [f"/c/{gm.id}/sessions/1?at={number}" for number in range(note, gm.head())]

    def found_by(client):
        browser = visitor(server, client.token)
        preview = {"type": "caerbannog.damage", "character": "hero", "kind": "physical", "amount": 1}
        texts = [*pages(browser, anyones).values()]
        texts += [browser.post(f"/c/{gm.id}/preview", json=preview, headers=OWN_SCRIPT).text]
        # Four digits can turn up in any hash, id or time.
        text = re.sub(r"[0-9a-f-]{10,}|\.[0-9]+", "", "".join(texts))
        return {secret for secret in SECRETS if secret in text}

    assert found_by(gm) == set(SECRETS)
    assert found_by(gm.invite("Ola", characters=["hero"])) == set()


@pytest.mark.parametrize("kind", ["sqlite", "postgresql"])
def test_the_reasons_for_a_number_are_its_whole_history_a_page_at_a_time(gm):
    gm.given(ANTONIO)
    for _ in range(10):
        gm.batch([command("award_xp", amount=1), *[command("advance_time", minutes=1)] * 60])
    browser, address, entries = visitor(gm.server, gm.token), f"/c/{gm.id}/characters/antonio/why?field=xp", []
    while address:
        html = browser.get(address).text
        entries += re.findall(r">#(\d+)</a>.*?<p>(?:(\d+) → )?<b>(\d+)</b>", html, re.DOTALL)
        address = unescape(earlier[1]) if (earlier := re.search(r'href="([^"]+)">Earlier', html)) else None
    history = gm.get("characters/antonio/history", field="xp")["changes"]
    assert [(int(entry), int(was) if was else None, int(now)) for entry, was, now in reversed(entries)] == [
        (each["entry"], each["from"], each["to"]) for each in history
    ]


def test_bad_addresses_get_a_page_that_names_the_cause(gm):
    browser = visitor(gm.given(ANTONIO).server, gm.token)
    for address, status, cause in (
        ("characters/nobody", 404, "no such character"),
        ("characters/antonio?at=99", 409, "99"),
        ("characters/antonio/why?field=luck", 422, "no such"),
        ("entries/99", 404, "99"),
        ("charts?session=77", 404, "77"),
        ("entries/1/correct", 404, "no such action"),
        ("sessions/7", 404, "7"),
        ("chronicle?session=x", 422, "number"),
        ("commands/fly", 404, "no such action"),
    ):
        reply = browser.get(f"/c/{gm.id}/{address}")
        assert (reply.status_code, cause in reply.text.partition("<h1>")[2].partition("</p>")[0]) == (status, True), (
            address
        )
    for address in ("preview", "chances"):
        for sent in ({}, [], {"type": "note", "text": 1}, {"type": "note", "text": "\0"}):
            assert browser.post(f"/c/{gm.id}/{address}", json=sent, headers=OWN_SCRIPT).status_code == 422
