"""Two campaigns that differ only in hidden facts give a player the same answers, hashes aside.

The server runs in this process, so that a leak can be put back to show that the test finds it.
"""

import re
import sqlite3
from contextlib import closing
from random import Random
from types import SimpleNamespace

import httpx
import pytest

from api.cli.local import in_process
from api.settings import Settings
from ledger.domain.memo import Memo
from projections.systems import SYSTEMS
from projections.visibility import audience
from projections.visibility.policy import VisibilityPolicy
from tests.support.cast import ANTONIO, LUCJA
from tests.support.client import Client, call
from tests.support.table import command

CAMPAIGN = "/v1/campaigns/{campaign_id}"
SKILLS, ITEMS = ("melee", "charisma", "perception"), ("ladder", "light_one_handed", "light_armour")
CATEGORIES = ("combat", "social", "practical")
VARYING = r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|[0-9a-f]{64}|[0-9a-f]{32}|\d{4}-\d\d-\d\d[T ][\d:.]+Z?"
NOT_FOR_PLAYERS = ("export", "tokens", "webhooks", "characters/{character_id}/transfer", "stream")


@pytest.fixture
def server(tmp_path, monkeypatch):
    monkeypatch.setattr(audience, "_BY_CONTENT", Memo())
    with in_process(Settings.from_environment(str(tmp_path / "ledger.db"))) as (transport, admin_token):
        yield SimpleNamespace(http=httpx.Client(base_url="http://here", transport=transport), admin_token=admin_token)


def steps(shown, hidden):
    """Commands in pairs of like shape. `shown` draws the same in both campaigns, and `hidden` differently."""
    item, spy = hidden.choice(ITEMS), {"character": "spy"}
    test = {"character": "lucja", "skill": shown.choice(SKILLS), "dice": [shown.randint(2, 4), 1]}
    return shown.choice(
        [
            [
                command("gain_item", **spy, item=item, id="a"),
                command("give_item", **spy, item="a", to="fence"),
                command("lose_item", character="fence", item="a"),
            ],
            [
                command("gain_money", **spy, roses="9"),
                command("pay", **spy, roses=str(hidden.randint(1, 9)), to="fence"),
            ],
            [command("adjust", **spy, field="xp", value=hidden.randrange(50), reason="Old hand")],
            [command("note", text=f"Clue {hidden.random()}", tags=[item], characters=["antonio"], secret=True)],
            [command("roll", expression="d20", dice=[hidden.randint(1, 20)], character="antonio", secret=True)],
            [command("open_quest", name=f"Plot {hidden.random()}", secret=True)],
            [
                command("damage", character="antonio", kind="physical", amount=hidden.randint(1, 5)),
                command("heal", character="antonio", pool="endurance", amount=5),
            ],
            [
                command(
                    "create_opponent", name=f"Lurker {hidden.random()}", tier=hidden.choice(["bob", "mob"]), secret=True
                )
            ],
            [command("test", **test, difficulty=2)],
            [command("award_progress", reason="main_quest"), command("rest")],
            [command("gain_money", character="antonio", roses=str(shown.randint(1, 9)))],
        ]
    )


def played(server, seed, side):
    shown, hidden = Random(seed), Random(f"{seed} {side}")
    sent = {"name": "Twin", "system": "caerbannog", "settings": {"hidden_health": True, "health": "threat"}}
    gm = Client.founded(server, call(server, "POST", "/v1/campaigns", server.admin_token, json=sent))
    npc = command("create_character", kind="npc", skills={SKILLS[side]: 3})
    gm.given(ANTONIO, LUCJA, {**npc, "name": "Spy"}, {**npc, "name": "Fence"}, command("start_session"))
    gm.execute("gain_item", character="spy", item=ITEMS[side])
    for _ in range(16):
        first = gm.batch(steps(shown, hidden))[0]["number"]
        if shown.random() < 0.2:
            gm.execute("void", batch=first, reason="A slip")
    ghost = gm.batch([{**npc, "name": "Ghost"}, command("gain_item", character="ghost", item=ITEMS[side])])
    gm.execute("void", batch=ghost[0]["number"], reason="Later")
    injuries = [{"severity": each, "category": CATEGORIES[side]} for each in ("light", "heavy")]
    for field, value in (("injuries", injuries), ("scars", [SKILLS[side]])):
        gm.execute("adjust", character="antonio", field=field, value=value, reason="Old wounds")
    gm.given(command("gain_momentum", character="antonio", amount=1), command("end_session"))
    return gm, gm.invite("ola", characters=["antonio"]).given(command("create_character", name="Ghost"))


def reads(head):
    """For each route that reads, its queries."""
    points, characters = [{"at": each} for each in range(2, head + 1, 5)], ("antonio", "spy", "ghost")
    fields = ("xp", "money", "health.endurance.current", "injuries", "scars", "items.ladder.quantity")
    measures = SYSTEMS["caerbannog"].measures.named
    filters = [{"character": each} for each in characters] + [{"session": 1}, {}]
    searches = [{"q": each} for each in ("clue", "ladder", "lurker")] + [{"tag": "ladder"}, {"interventions": True}]
    return {
        **dict.fromkeys(("", "characters", "party", "social", "scene", "quests", "sessions"), (*points, {})),
        **dict.fromkeys(("verify", "calls", "recap", "export/public", "sessions/{number}", "tables.sqlite"), ({},)),
        **dict.fromkeys(("sessions/{number}/replay", "sessions/{number}/recap", "entries/{number}"), ({},)),
        **dict.fromkeys(("entries.csv", "rolls.csv", "events.csv", "characters.csv"), filters),
        "entries": [each | {"limit": limit} for each in (*filters, *searches) for limit in (1, 1000)],
        "events": [each | {"limit": limit} for each in (*filters, *points) for limit in (1, 1000)],
        "totals": [{"measure": each, "by": "character,session"} for each in measures],
        "diff": [{"from": each["at"] - 1} for each in points],
        "stats/dice": [{}, {"character": "antonio"}],
        "party/series": [{"field": "progress.total"}],
        "characters/{character_id}": points,
        "characters/{character_id}/odds": [{"skill": each, "difficulty": 3} for each in SKILLS],
        **dict.fromkeys(
            ("characters/{character_id}/history", "characters/{character_id}/series"),
            tuple({"field": each} for each in fields),
        ),
    }


def answers(player, tmp_path):
    head, got = player.head(), {}
    for route, queries in reads(head).items():
        for path in {route.format(character_id=each, number=1) for each in ("antonio", "spy")}:
            for query in queries:
                reply = player.call("GET", path, params=query)
                got[f"{path} {query}"] = dumped(reply, tmp_path) if path == "tables.sqlite" else reply.text
    for skill in SKILLS:
        test = command("test", character="antonio", skill=skill)
        got[f"dry run of {skill}"] = player.post({**test, "dice": [3, 2], "momentum": 1}, dry_run=True).text
        for wrong in ({"dice": [1]}, {"dice": [1, 2, 99]}, {"momentum": 9}):
            got[f"{skill} with {wrong}"] = player.post(test | wrong).text
    for item in ITEMS:
        sides = {"attacker": {"character": "antonio", "dice": []}, "defender": {"character": "spy"}}
        got[f"disarm {item}"] = player.post(command("manoeuvre", manoeuvre="disarm", item=item, **sides)).text
    assert player.head() == head
    return {asked: re.sub(VARYING, "", answer) for asked, answer in got.items()}


def dumped(reply, tmp_path):
    (file := tmp_path / "tables.sqlite").write_bytes(reply.content)
    with closing(sqlite3.connect(file)) as tables:
        return "\n".join(tables.iterdump())


def differences(server, seed, tmp_path):
    (gm, player), (other_gm, other_player) = (played(server, seed, side) for side in (0, 1))
    assert gm.get("characters") != other_gm.get("characters")
    one, other = answers(player, tmp_path), answers(other_player, tmp_path)
    return [asked for asked in one if one[asked] != other[asked]]


def test_every_route_that_reads_is_asked(openapi):
    paths = openapi["paths"]
    served = {
        path.removeprefix(CAMPAIGN).lstrip("/") for path in paths if path.startswith(CAMPAIGN) and "get" in paths[path]
    }
    assert served == {*reads(1), *NOT_FOR_PLAYERS}  # The stream has what `entries` has, and `test_secrets` follows it.


@pytest.mark.parametrize("seed", range(3))
def test_hidden_facts_change_no_answer(server, seed, tmp_path):
    assert differences(server, seed, tmp_path) == []


@pytest.mark.parametrize(
    ("holder", "name", "leaky", "found_by"),
    [
        (SYSTEMS["caerbannog"].secrets, "guesses_at_a_secret", lambda head, command: False, "disarm"),
        (VisibilityPolicy, "known_state", lambda policy: policy.head, "dry run"),
        (VisibilityPolicy, "knows", lambda policy, character: True, "characters"),
        (audience.Audiences, "_as_it_stood", lambda audiences, item: audience.TABLE, "entries"),
    ],
    ids=["disarm", "injuries", "secret opponents", "a reused id"],
)
def test_a_leak_that_is_put_back_is_found(server, tmp_path, monkeypatch, holder, name, leaky, found_by):
    monkeypatch.setattr(holder, name, leaky)
    assert any(each.startswith(found_by) for each in differences(server, 0, tmp_path))
