"""Odds, against every way that the server's dice can fall through the real test rule."""

from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

from ledger.core.dice import Dice, Roll, faces_of
from projections.odds import OddsQuery
from tests.caerbannog.cast import THUG, adjusted, fight, party, suffering
from tests.planefate.cast import KESH
from tests.support.cast import ANTONIO
from tests.support.client import Client, problem
from tests.support.table import Table, command


class MoreDiceNeeded(Exception):
    pass


class Scripted(Dice):
    def __init__(self, throws):
        self.throws = iter(throws)

    def take(self, throw):
        if throw.optional:
            return None
        faces = next(self.throws, None)
        if faces is None:
            raise MoreDiceNeeded(throw)
        return Roll(purpose=throw.purpose, sides=throw.sides, faces=faces, source="server", drop=throw.drop)


def enumerated(table, test, field):
    sent = table.rules.read_command(table.in_full(command("test", difficulty=0, **test)))
    chances, waiting = Counter(), [((), Fraction(1))]
    while waiting:
        throws, chance = waiting.pop()
        try:
            chances[getattr(table.rules.decide(table.state, sent, Scripted(throws)).events[0], field)] += chance
        except MoreDiceNeeded as needed:
            [throw] = needed.args
            ways = list(product(faces_of(throw.sides), repeat=throw.number))
            waiting += [((*throws, faces), chance / len(ways)) for faces in ways]
    return chances


def worked_out(table, character, **query):
    return table.presentation.chances(table.state, table.state.character(character), OddsQuery(difficulty=0, **query))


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
def test_caerbannog(sheet, test):
    table = party(*sheet)
    assert worked_out(table, "antonio", **test) == enumerated(table, {"character": "antonio", **test}, "successes")


@pytest.mark.parametrize("penalty", ["levels", "dice"])
@pytest.mark.parametrize(
    ("sheet", "tested", "bonus", "malus"),
    [
        ([], {"skill": "chant"}, 0, 0),
        ([], {"attribute": "dark"}, 5, 1),
        ([adjusted("penalty", 1, "kesh")], {"skill": "lore"}, 0, 1),
        ([adjusted("origin", "inner_planar", "kesh")], {"skill": "juggling"}, 1, 0),
    ],
)
def test_planefate(penalty, sheet, tested, bonus, malus):
    table = Table("planefate", penalty=penalty).given(KESH, *sheet)
    [name] = tested.values()
    expected = enumerated(table, {"character": "kesh", **tested, "bonus_dice": bonus, "penalty_dice": malus}, "total")
    assert worked_out(table, "kesh", skill=name, advantages=bonus, disadvantages=malus) == expected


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
