import pytest

from tests.caerbannog.cast import (
    THUG,
    adjusted,
    antonio,
    fight,
    hit,
    lucja,
    opponent,
    party,
    pools,
    successes,
    suffering,
)
from tests.support.table import command, events, kinds

NEXT = command("next_turn")


def whose_turn(table):
    return table.view("scene", "combat.round"), table.view("scene", "combat.turn")


def test_ties_go_to_the_non_player_then_the_physical_bonus_then_the_id():
    table = party(THUG, opponent("Brute", "bob"), adjusted("skills.perception", 1))
    table.given(fight("antonio", "lucja", "thug", "brute"))
    assert table.view("scene", "combat.order") == ["brute", "thug", "lucja", "antonio"]


@pytest.mark.parametrize(
    ("readiness", "momentum", "first"),
    [("surprised", 0, "thug"), ("standard", 1, "antonio"), ("improved", 3, "antonio")],
)
def test_readiness_sets_initiative_and_a_players_momentum(readiness, momentum, first):
    table = party(THUG, command("gain_momentum", **antonio(amount=2)), fight("thug", antonio=readiness))
    assert [table.sheet(each, "momentum") for each in ("antonio", "thug")] == [momentum, 0]
    assert whose_turn(table) == (1, first)


def test_joining_and_leaving():
    table = party(THUG, fight("antonio", "lucja"), NEXT, command("join_combat", combatants={"thug": "improved"}))
    assert table.view("scene", "combat") == {"order": ["thug", "antonio", "lucja"], "round": 1, "turn": "lucja"}
    table.refuses("already_in_combat", "join_combat", combatants={"thug": "standard"})
    table.when("leave_combat", character="lucja")
    assert (whose_turn(table), table.sheet("lucja", "momentum")) == ((2, "thug"), 0)


@pytest.mark.parametrize(
    ("condition", "after"),
    [("hurt", (7, 9, 12)), ("maimed", (4, 9, 12)), ("confused", (10, 6, 12)), ("shaken", (10, 3, 12))],
)
def test_three_turns_of_a_condition_that_deals_damage(condition, after):
    assert pools(party(suffering(condition, 2), fight("antonio"), NEXT, NEXT)) == after


def test_a_condition_gained_anew_starts_again_from_1():
    table = party(
        suffering("burning", 1), fight("antonio"), NEXT, command("remove_condition", **antonio(condition="burning"))
    )
    assert pools(table.given(suffering("maimed", 1), NEXT))[0] == 10 - 1 - 2 - 1


def test_exhaustion_drains_momentum():
    assert party(suffering("exhausted", 1), fight(antonio="improved"), NEXT).sheet("antonio", "momentum") == 1


def test_one_who_falls_at_the_start_of_a_turn_passes_it_on():
    table = party(opponent("Thug", "minion"), suffering("hurt", 1, "thug"), fight("antonio", "thug"), NEXT)
    assert (whose_turn(table), table.sheet("thug", "status")) == ((2, "antonio"), "defeated")


def test_the_scene_says_what_is_due_on_this_turn():
    table = party(fight("antonio", "lucja"), NEXT, suffering("poisoned", 9), hit(10))
    assert table.view("scene", "due") == []
    table.given(NEXT)
    due = [(each["command"], each["about"], each["at"]) for each in table.view("scene", "due")]
    assert due == [("crisis_test", "agony", "turn_start"), ("resist_condition", "weakened", "turn_end")]
    table.given(command("crisis_test", **antonio()), command("resist_condition", **antonio(1, 2, condition="poisoned")))
    assert table.view("scene", "due") == []


def test_the_end_awards_progress_zeroes_momentum_and_earns_a_breather():
    boss = opponent("Dragon", "boss", stamina=1, attack=1, physical_defence=1, mental_defence=1, initiative=1)
    table = party(boss, opponent("Chief", "mini_boss"), fight("antonio", "dragon", "chief"))
    table.refuses("rest_in_combat", "rest")
    table.given(hit(9, character="chief"), hit(1, character="dragon"), NEXT, NEXT)
    awards = events(table.when("end_combat", won=True), "progress_awarded")
    assert [(each["reason"], each["amount"]) for each in awards] == [
        ("long_fight", 1),
        ("fight_won", 1),
        ("mini_boss", 1),
        ("boss", 2),
    ]
    assert (table.sheet("antonio", "momentum"), kinds(table.when("breather", **antonio()))) == (0, ["breather_taken"])


@pytest.mark.parametrize("ending", [{"won": False}, {"won": True, "progress": False}])
def test_an_end_that_awards_nothing(ending):
    assert party(fight("antonio"), command("end_combat", **ending)).view("party", "progress.party") == 0


@pytest.mark.parametrize(("defends", "momentum"), [(False, 2), (True, 1)])
def test_full_defence_is_an_advantage_or_else_momentum(defends, momentum):
    table = party(fight("antonio", "lucja"), command("full_defence", **antonio()), NEXT)
    if defends:
        assert successes(table.when("test", **antonio(1, 5, 6, skill="block"))) == [5]
    assert table.given(NEXT).sheet("antonio", "momentum") == momentum
    assert successes(table.when("test", **antonio(1, 5, skill="block"))) == [3]


@pytest.mark.parametrize(("succeeded", "momentum"), [(True, 1), (False, 2)])
def test_a_failed_negotiation_gives_momentum(succeeded, momentum):
    table = party(fight("lucja"), command("take_action", **lucja(action="negotiate", succeeded=succeeded)))
    assert table.sheet("lucja", "momentum") == momentum
