"""A game master on a laptop and a player on a phone play an evening, and never see the API."""

import re

from playwright.sync_api import expect

from tests.support.cast import LUCJA
from tests.support.client import Client
from tests.support.server import ADMIN_TOKEN
from tests.web.seats import LAPTOP, PHONE


def test_an_evening(server, sit):
    gm, player = sit(LAPTOP), sit(PHONE, color_scheme="dark")
    ledger = found_a_campaign(server, gm).given(LUCJA)
    join(gm, player)
    build_antonio(player)
    roll(player, ledger)
    bleed_and_spend(gm, player)
    fight(gm, player, ledger)
    rest(gm, player)
    undo_the_rest(gm, player, ledger)
    lose_the_wifi(gm, player, ledger)
    replay(player, ledger)
    revoke(gm, player)
    assert ledger.get("verify")["ok"]


def found_a_campaign(server, gm):
    gm.page.goto(f"/join#{ADMIN_TOKEN}")
    gm.tap("New campaign", "link")
    gm.page.get_by_label("Name").fill("The Ford")
    gm.page.get_by_label("Individual progress").select_option(label="Counts for its owner")
    gm.tap("Begin")
    gm.open("Start a session", "link")
    gm.dialog.get_by_label("Title").fill("First night")
    gm.record("Record", "First night")
    ledger = Client(server, {"id": gm.page.url.rpartition("/")[2], "system": "caerbannog"}, ADMIN_TOKEN)
    assert ledger.get("")["settings"]["individual_progress"] == "own"
    return ledger


def join(gm, player):
    gm.tap("Players", "link")
    gm.page.get_by_label("Their name").fill("Ola")
    gm.tap("Make a link")
    expect(gm.page.get_by_role("img", name="A QR code of the link")).to_be_visible()
    gm.check()
    player.follow(gm.page.get_by_label("Link", exact=True).input_value())
    assert "ledger_" not in player.page.url
    assert player.page.evaluate("document.cookie") == ""
    gm.tap("Table", "link")


def build_antonio(player):
    player.tap("New character", "link")
    player.page.get_by_label("The character’s name").fill("Antonio")
    for skill, level in (("Perception", "2"), ("Melee", "2"), ("Block", "1")):
        player.tap(level, "radio", player.page.get_by_role("group", name=skill, exact=True))
    player.page.get_by_label("Contacts", exact=True).fill("7")
    expect(player.page.locator("[data-budget=skills]")).to_contain_text("4/20")
    expect(player.page.locator("[data-budget=social]")).to_have_text(re.compile("7/6 too many"), use_inner_text=True)
    player.page.get_by_label("Contacts", exact=True).fill("5")
    player.page.get_by_label("Endurance", exact=True).fill("10")
    player.tap("Create the character")
    player.sees("Endurance", 10)
    player.page.wait_for_load_state()


def roll(player, ledger):
    percent = ledger.get("characters/antonio/odds", skill="perception", difficulty=4)["percent"]
    with player.in_taps(2):
        player.open("Perception")
        expect(player.dialog.get_by_role("button", name="Roll")).to_contain_text(f"{round(percent)}%")
        player.check()
        player.record(re.compile("^Roll"), "Antonio tests Perception")
    with player.in_taps(3):
        player.open("Perception")
        player.tap("5")
        player.record("2", "5 + 2")
    player.expects("409")
    with player.in_taps(4):
        player.open("Perception")
        player.tap("8")
        player.tap("8")
        player.tap("3", within=player.dialog.get_by_role("group", name="A critical success"))
        player.is_told("critical success")
    server_roll, plain, critical = (each["events"][0] for each in ledger.entries(type="caerbannog.test"))
    assert (server_roll["source"], plain["source"], plain["dice"]) == ("server", "table", [5, 2])
    assert (critical["dice"], critical["critical_die"], critical["successes"]) == ([8, 8], 3, 9)


def bleed_and_spend(gm, player):
    gm.open("Note")
    gm.page.keyboard.type("The miller is")
    for button, amount, field, left in (
        ("Damage · Endurance", "4", "Endurance", 6),
        ("Heal · Endurance", "1", "Endurance", 7),
        ("Spend · Contacts", "2", "Contacts", 3),
    ):
        with player.in_taps(2):
            player.open(button)
            player.record(amount, "Antonio")
        player.sees(field, left)
    expect(gm.page.locator("#feed")).to_contain_text("Antonio spends 2 Contacts")
    gm.page.keyboard.type(" lying")
    gm.tap("Secret", "checkbox")
    gm.record("Record", "The miller is lying")
    expect(player.page.locator("#feed .veiled")).to_have_count(1)

    player.open("Endurance: 7", "link")
    expect(player.dialog.get_by_role("listitem")).to_contain_text(["6 → 7", "10 → 6", "10"])
    player.check()
    player.page.keyboard.press("Escape")


def fight(gm, player, ledger):
    gm.open("Opponent")
    gm.dialog.get_by_label("Name").fill("Bandit")
    gm.record("Record", "Bandit")
    gm.open("Combat")
    gm.tap("Surprised", "radio", gm.dialog.get_by_role("group", name="Bandit"))
    gm.record("Start a combat", "A combat starts")
    assert ledger.get("scene")["combat"]["order"] == ["lucja", "antonio", "bandit"]
    gm.record("Next turn", "Antonio")
    expect(gm.page.locator("#combat [aria-current]")).to_have_text("Antonio")
    expect(player.page.locator("#scene")).to_contain_text("Your turn")
    gm.check()

    player.open("Attack")
    player.tap("Bandit", "radio")
    player.tap("Real dice", "checkbox")
    player.tap("Roll")
    player.tap("8")
    player.record("7", "8 + 7")
    expect(gm.page.locator("#card-bandit")).to_contain_text("Defeated")

    gm.open("Damage to several")
    gm.tap("Antonio", "checkbox")
    gm.tap("Łucja", "checkbox")
    gm.record("2", "Antonio loses 2 Endurance")
    player.sees("Endurance", 5)
    gm.sees("Endurance", 6, gm.page.locator("#card-lucja"))
    gm.open("End the combat")
    gm.record("The party won", "a fight won")


def rest(gm, player):
    gm.open("Award")
    gm.record("A main quest +5", "5 progress points")
    player.sees("At a Rest", "+2")
    gm.open("Rest")
    expect(gm.dialog.locator(".changes li", has_text=re.compile("^XP 0 → 2"))).to_have_count(2)
    gm.check()
    gm.record("Take the Rest", "Rest")
    player.sees("XP", 2)
    player.sees("Endurance", 10)


def undo_the_rest(gm, player, ledger):
    number = ledger.head()
    gm.expects("409")  # a preview that the stream has set off can arrive after the undo
    gm.open(f"Undo entry {number}", "link")
    expect(gm.dialog).to_contain_text("Endurance 10 → 5")
    gm.record("Undo", "voided")
    player.sees("XP", 0)
    struck = gm.page.locator(f"#entry-{number}")
    expect(struck.locator("del")).to_contain_text("Rest")
    expect(struck.get_by_role("link", name=f"#{number + 1}")).to_be_visible()


def lose_the_wifi(gm, player, ledger):
    player.expects("ERR_INTERNET_DISCONNECTED", "ERR_NETWORK_CHANGED")
    player.context.set_offline(True)
    head = ledger.head()
    player.open("Damage · Determination")
    player.tap("3")
    expect(player.page.locator("#outbox")).to_contain_text("Damage · Determination · 3")
    expect(player.page.get_by_text("Unsent")).to_be_visible()
    expect(player.page.get_by_text("No connection")).to_be_visible()
    gm.open("Damage · Antonio")
    gm.record("1", "Antonio")
    assert ledger.head() == head + 1

    player.context.set_offline(False)
    player.sees("Endurance", 4)
    player.sees("Determination", 4)
    expect(player.page.locator("#outbox")).to_be_empty()
    expect(player.page.get_by_text("No connection")).to_be_hidden()
    assert ledger.head() == head + 2


def replay(player, ledger):
    hit = ledger.numbers(type="caerbannog.damage")[0]
    antonio = player.page.locator("#card-antonio")
    player.tap("Chronicle", "link")
    player.tap("Replay", "link")
    player.page.wait_for_url(re.compile("/sessions/1"))
    player.page.get_by_role("slider").fill(str(hit - 1))
    player.sees("Endurance", 10, antonio)
    player.tap("One entry on", "link")
    player.sees("Endurance", 6, antonio)
    assert player.page.url.endswith(f"?at={hit}")
    player.page.reload()
    player.sees("Endurance", 6, antonio)
    player.check()


def revoke(gm, player):
    player.expects("401")
    gm.tap("Players", "link")
    gm.tap("Revoke · Ola")
    expect(player.page.get_by_role("heading", name="You need a link")).to_be_visible()
