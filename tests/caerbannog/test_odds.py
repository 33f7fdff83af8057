import pytest

from tests.caerbannog.cast import THUG, adjusted, fight, party, suffering
from tests.support.cast import ANTONIO
from tests.support.client import Client, problem
from tests.support.play.every_throw import enumerated, worked_out
from tests.support.table import command


@pytest.mark.parametrize(
    ("sheet", "test"),
    [
        ([], {"skill": "charisma"}),
        ([], {"skill": "melee", "advantages": 1}),
        ([], {"skill": "riding", "disadvantages": 2, "bonus": -5}),
        ([adjusted("scars", ["inquiry"])], {"skill": "inquiry", "advantages": 1}),
        ([adjusted("scars", ["riding"]), adjusted("perks", ["d10"])], {"skill": "riding", "perk": "d10"}),
        ([adjusted("momentum", 2), suffering("blinded", 1)], {"skill": "inquiry", "momentum": 2}),
        ([adjusted("injuries", [{"severity": "heavy", "category": "physical"}])], {"skill": "agility"}),
        ([fight("antonio"), command("full_defence", character="antonio")], {"skill": "resistance"}),
        ([adjusted("scars", ["melee"]), adjusted("status", "dying")], {"skill": "melee", "advantages": 1}),
    ],
)
def test_the_odds_are_those_of_every_throw(sheet, test):
    table = party(*sheet)
    assert worked_out(table, "antonio", **test) == enumerated(table, {"character": "antonio", **test}, "successes")


def test_the_route_gives_lowest_terms_now_or_at_any_point(gm):
    gm.given(ANTONIO, suffering("blinded", 1))
    query = {"skill": "melee", "difficulty": 6, "advantages": 1}
    then = gm.get("characters/antonio/odds", **query, at=2)
    assert (then["entry"], then["pass"], then["percent"]) == (2, "237/512", 46.29)
    assert gm.get("characters/antonio/odds", **query)["pass"] == "15/64"


def test_the_route_names_what_is_wrong(gm):
    gm.given(ANTONIO)
    for query, status, code in (
        ({"skill": "juggling"}, 422, "unknown_id"),
        ({"skill": "alchemy"}, 409, "profession_not_held"),
        ({"skill": "melee", "advantage": 1}, 422, "invalid"),
    ):
        problem(gm.call("GET", "characters/antonio/odds", params={"difficulty": 3, **query}), status, code)


def test_a_player_learns_nothing_hidden_from_the_odds(server):
    gm = Client.of_new_campaign(server, health="threat", hidden_health=True).given(ANTONIO, THUG)
    player, query = gm.invite("ola", characters=["antonio"]), {"skill": "melee", "difficulty": 4}
    unhurt = gm.get("characters/antonio/odds", **query)["results"]
    gm.given(adjusted("injuries", [{"severity": "heavy", "category": "combat"}]), adjusted("scars", ["melee"]))
    assert player.get("characters/antonio/odds", **query)["results"] == unhurt
    assert gm.get("characters/antonio/odds", **query)["results"] != unhurt
    problem(player.call("GET", "characters/thug/odds", params=query), 403, "odds_are_secret")
