import pytest

from tests.caerbannog.cast import (
    THUG,
    adjusted,
    antonio,
    fight,
    hit,
    holding,
    lucja,
    party,
    pools,
    successes,
    suffering,
    thug,
    upgraded,
)
from tests.support.table import command, events, the

BRUTE = command("create_opponent", id="thug", name="Brute", tier="bob", stamina=50)


def margin(entry):
    return the(entry, "attack_settled")["margin"]


@pytest.mark.parametrize(
    ("skill", "defence", "pool"),
    [
        *(("melee", "block", "endurance"), ("unarmed", "block", "endurance"), ("ranged", "dodge", "endurance")),
        *(("charisma", "concentration", "determination"), ("cunning", "intuition", "determination")),
        ("intimidation", "composure", "determination"),
    ],
)
def test_each_skill_has_its_defence_and_its_pool(skill, defence, pool):
    entry = party().when("attack", attacker=antonio(3, 4, skill=skill), defender=lucja(1, 2))
    assert (events(entry, "test_rolled")[1]["skill"], the(entry, "damage_taken")["pool"]) == (defence, pool)


def test_a_spell_says_its_kind_or_its_defence():
    table, spell = party(), antonio(3, 4, skill="mystic_combat")
    table.refuses("attack_needs_kind", "attack", attacker=spell, defender=lucja())
    table.when("attack", attacker=spell, defender=lucja(1, 2), kind="mental")
    table.when("attack", attacker=spell, defender=lucja(1, 2, skill="resistance"))
    assert pools(table, "lucja") == (6, 9, 12)


def test_the_books_example_of_medium_armour():
    entry = party(THUG, holding("medium_armour")).when("attack", attacker=thug(), defender=antonio(1, 2))
    assert (successes(entry), margin(entry)) == ([1], 6 - 2)


@pytest.mark.parametrize(
    ("attacker", "defender", "expected"),
    [
        (thug(), antonio(1, 1), 3),
        (thug(), antonio(4, 6), 1),
        (thug(skill="unarmed"), antonio(1, 2), 1),
        (thug(), antonio(1, 2, skill="resistance"), 5),
    ],
)
def test_armour_and_shield_are_the_least_that_block_or_dodge_scores(attacker, defender, expected):
    table = party(THUG, holding("medium_armour"), holding("heavy_shield"))
    assert margin(table.when("attack", attacker=attacker, defender=defender)) == expected


@pytest.mark.parametrize(
    ("item", "test", "options", "expected"),
    [
        (holding("heavy_two_handed"), antonio(4, 4), {}, 5),
        (holding("arbalest"), antonio(3, 3), {}, 5),
        (upgraded("light_one_handed", "sharp"), antonio(4, 4), {}, 5),
        (upgraded("light_one_handed", "sharp"), antonio(1, 1), {}, 0),
        (upgraded("heavy_two_handed", "hand_and_a_half"), antonio(4, 4), {"one_handed": True}, 4),
        (upgraded("long_bow", "great"), antonio(2, 3), {}, 4),
        (upgraded("short_bow", "accurate"), antonio(2, 2), {"aimed": True}, 3),
        (upgraded("short_bow", "sturdy"), antonio(4, 4, skill="melee"), {}, 4),
        (upgraded("heavy_shield", "battle"), antonio(4, 5), {}, 5),
        (upgraded("light_shield", "contoured"), antonio(3, 3, skill="ranged"), {}, 3),
        (holding("light_one_handed"), antonio(3, 3, skill="ranged"), {}, 3),
        (holding("ladder"), antonio(2, 4, 8, advantages=5), {}, 3),
        (holding("improvised_weapon"), antonio(2, 4, 8), {}, 3),
        (holding("long_bow"), antonio(2, 4, 8, skill="melee"), {}, 3),
    ],
)
def test_what_a_weapon_adds(item, test, options, expected):
    entry = party(BRUTE, item).when("attack", attacker=test, defender=thug(), weapon=item["item"], **options)
    assert successes(entry) == [expected]


def test_a_sharp_weapon_is_no_help_against_armour():
    table = party(BRUTE, upgraded("light_one_handed", "sharp"), holding("light_armour", "thug"))
    assert successes(table.when("attack", attacker=antonio(4, 4), defender=thug(), weapon="light_one_handed")) == [4]


@pytest.mark.parametrize(
    ("weapon", "armoured", "harms"),
    [("light_blowpipe", False, False), ("heavy_blowpipe", False, True), ("heavy_blowpipe", True, False)],
)
def test_whom_a_blowpipe_harms(weapon, armoured, harms):
    table = party(holding(weapon, "lucja"), holding("light_armour", equipped=armoured))
    table.when("attack", attacker=lucja(6, 6), defender=antonio(2, 2), weapon=weapon)
    assert (pools(table)[0] < 10) is harms


def test_a_firearm_pierces_armour_and_the_shot_that_jams_still_counts():
    table = party(holding("light_firearm", "lucja"), holding("medium_armour"))
    shot = {"attacker": lucja(1, 7), "defender": antonio(1, 2), "weapon": "light_firearm"}
    assert margin(table.when("attack", **shot)) == 5 - (2 - 1)
    table.objects("weapon_jammed", "attack", **shot)
    table.when("clear_jam", **lucja(item="light_firearm"))
    table.when("attack", **shot | {"attacker": lucja(1, 2, 2, advantages=1)})
    assert table.sheet("lucja", "items.light_firearm.jammed") is False


def test_a_firearm_bursts_on_a_critical_failure():
    table = party(holding("heavy_firearm", "lucja"))
    table.when("attack", attacker=lucja(1, 1), defender=antonio(), weapon="heavy_firearm")
    assert (table.sheet("lucja", "items"), pools(table, "lucja")[0]) == ({}, 3)


@pytest.mark.parametrize(
    ("items", "wears", "left"),
    [
        ([holding("light_armour"), holding("heavy_shield")], "armour", {"heavy_shield": "average"}),
        ([holding("light_armour"), holding("heavy_shield")], "shield", {"light_armour": "average"}),
        ([holding("heavy_shield")], "armour", {}),
        ([holding("light_shield")], "shield", {"light_shield": "average"}),
        ([upgraded("light_armour", "fitted", "riding")], "armour", {"light_armour": "good"}),
        ([upgraded("light_armour", "hardened")], "armour", {"light_armour": "good"}),
        ([holding("light_armour", magic="permanent")], "armour", {"light_armour": "average"}),
    ],
)
def test_what_stood_against_the_hit_that_empties_endurance_wears(items, wears, left):
    table = party(THUG, *items, hit(8))
    table.when("attack", attacker=thug(), defender=antonio(1, 2, wears=wears))
    assert {key: item["quality"] for key, item in table.sheet("antonio", "items").items()} == left


def test_an_improvised_shield_serves_once():
    table = party(THUG, holding("improvised_shield"), command("attack", attacker=thug(), defender=antonio(1, 1)))
    assert (pools(table)[0], table.sheet("antonio", "items")) == (5, {})


def test_spiked_armour_wounds_an_unarmed_attacker():
    table = party(THUG, upgraded("light_armour", "spiked"))
    table.when("attack", attacker=thug(skill="unarmed"), defender=antonio())
    assert pools(table, "thug") == (4,)


def test_armour_made_for_the_saddle():
    table = party(
        BRUTE, upgraded("light_armour", "riding", "tournament"), command("set_posture", **antonio(posture="mounted"))
    )
    assert successes(table.when("attack", attacker=antonio(1, 4, 5), defender=thug(), charge=True)) == [5]
    assert successes(table.when("test", **antonio(1, 3, 3, skill="dodge"))) == [3]


@pytest.mark.parametrize(
    ("skill", "options", "drop"),
    [("melee", {}, "highest"), ("ranged", {}, "lowest"), ("ranged", {"adjacent": True}, "highest")],
)
def test_lying_prone(skill, options, drop):
    table = party(THUG, command("set_posture", **antonio(posture="prone")))
    assert (
        the(table.when("attack", attacker=thug(skill=skill), defender=antonio(), **options), "test_rolled")["drop"]
        == drop
    )


def test_an_attack_from_hiding_has_an_advantage_and_ends_it():
    table = party(BRUTE, command("hide", **lucja(3, 4)))
    assert table.sheet("lucja", "hidden") == 4
    assert successes(table.when("attack", attacker=lucja(1, 5, 5, skill="ranged"), defender=thug())) == [5]
    assert table.sheet("lucja", "hidden") == 0


@pytest.mark.parametrize(("dice", "hidden"), [((3, 4), 4), ((4, 5), 0)])
def test_observing_finds_enemies_hidden_at_a_lower_strength(dice, hidden):
    table = party(
        THUG, fight("antonio", "lucja", "thug"), adjusted("hidden", 4, "thug"), adjusted("hidden", 1, "lucja")
    )
    table.when("observe", **antonio(*dice))
    assert [table.sheet(each, "hidden") for each in ("thug", "lucja")] == [hidden, 1]


def test_an_observer_spends_a_reaction_to_hinder_a_dodge():
    table = party(THUG, fight("antonio", "lucja", "thug"))
    shot = {"attacker": thug(skill="ranged"), "defender": lucja(7, 7, 8), "observer": "antonio"}
    table.refuses("target_not_watched", "attack", **shot)
    table.when("observe", **antonio(target="lucja"))
    assert successes(table.when("attack", **shot)) == [7]
    table.objects("reaction_spent", "attack", **shot)


def test_a_flanker_spends_no_momentum_and_lays_the_target_open_to_a_manoeuvre():
    table = party(BRUTE, fight("antonio", "lucja", "thug"))
    table.refuses("flanking_bars_momentum", "attack", attacker=antonio(momentum=1), defender=thug(), flank=True)
    table.when("attack", attacker=antonio(), defender=thug(), flank=True)
    grapple = {"manoeuvre": "grapple", "attacker": lucja(2, 2), "flanker": "antonio"}
    table.refuses("flanked_has_no_defence", "manoeuvre", **grapple, defender=thug(5, 5))
    table.when("manoeuvre", **grapple, defender=thug())
    assert table.sheet("thug", "conditions") == {"immobilised": 2}
    assert table.given(*[command("next_turn")] * 3).sheet("antonio", "stance.flanking") is None


@pytest.mark.parametrize(
    ("state", "options", "code"),
    [
        (suffering("dazed", 1), {}, "no_action"),
        (hit(10), {}, "not_active"),
        (suffering("inattentive", 1), {"opportunity": True}, "no_reaction"),
        (suffering("stunned", 1), {"opportunity": True}, "no_reaction"),
    ],
)
def test_who_may_not_attack(state, options, code):
    party(THUG, fight("antonio", "thug"), state).objects(code, "attack", attacker=antonio(), defender=thug(), **options)
