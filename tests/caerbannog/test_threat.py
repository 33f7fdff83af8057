import pytest

from tests.caerbannog.cast import THUG, adjusted, antonio, fight, hit, lucja, party, pools, successes, thug
from tests.support.table import Table, command, the


def revised(*commands):
    return party(*commands, health="threat")


def choosing(choice, category="social", **fields):
    return command("resolve_depletion", **antonio(choice=choice, category=category, **fields))


def test_a_rest_heals_from_vitality_by_default_only_in_a_campaign_created_with_threat():
    assert Table(health="threat").state.settings.rest_healing == "from_vitality"
    assert Table(health="threat", rest_healing="full").state.settings.rest_healing == "full"
    assert (
        Table().given(command("change_settings", settings={"health": "threat"})).state.settings.rest_healing == "full"
    )


def test_overflow_is_lost_and_an_empty_pool_suffers_no_more():
    table = revised(hit(99), choosing("eliminated"), hit(99))
    assert (table.sheet("antonio", "status"), table.sheet("antonio", "conditions")) == ("eliminated", {})
    assert table.sheet("antonio", "injuries") == [{"severity": "light", "category": "social"}]
    table.refuses("not_in_this_edition", "apply_condition", **antonio(condition="wound", strength=1))


def test_fighting_on_heals_up_to_half_and_raises_threat():
    table = revised(hit(9, "mental"))
    table.refuses("fight_on_heals_less", "resolve_depletion", **antonio(choice="fight_on", category="social", heal=5))
    table.given(choosing("fight_on", heal=4))
    assert (pools(table), table.sheet("antonio", "threat")) == ((10, 4, 8), 1)


def test_fighting_on_with_no_vitality_regenerates_1():
    assert pools(revised(hit(22, "vitality"), choosing("fight_on", heal=5))) == (1, 9, 0)


def test_a_light_injury_needs_a_category_with_a_bonus_and_bars_momentum_there():
    table = revised(hit(10), command("gain_momentum", **antonio(amount=2)))
    table.refuses("light_injury_needs_bonus", "resolve_depletion", **antonio(choice="fight_on", category="combat"))
    table.given(choosing("fight_on")).refuses("injury_bars_momentum", "test", **antonio(skill="cunning", momentum=1))
    assert successes(table.when("test", **antonio(2, 2, skill="melee", momentum=1))) == [3]


def test_a_heavy_injury_is_a_disadvantage_until_recovered():
    table = revised(adjusted("threat", 1), hit(10), choosing("fight_on", "combat"))
    assert successes(table.when("test", **antonio(8, 3, 4, skill="melee"))) == [3]
    table.refuses("no_such_injury", "recover_injury", **antonio(category="combat", severity="light"))
    table.when("recover_injury", **antonio(category="combat", severity="heavy"))
    assert successes(table.when("test", **antonio(8, 4, skill="melee"))) == [6]


def test_two_empty_pools_are_two_choices():
    table = revised(adjusted("threat", 1), hit(10), hit(9, "mental"), choosing("fight_on"))
    assert table.sheet("antonio", "status") == "depleted"
    table.given(choosing("fight_on"))
    assert (pools(table), table.sheet("antonio", "threat")) == ((1, 1, 10), 2)


def test_the_eliminated_get_no_turn_until_healed():
    table = revised(hit(10), choosing("eliminated"), fight("antonio", "lucja"))
    assert table.view("scene", "combat.turn") == "lucja"
    table.given(command("heal", **antonio(pool="endurance", amount=1)), command("next_turn"))
    assert table.view("scene", "combat.turn") == "antonio"


def test_the_last_test_shows_every_maximum_and_takes_effect():
    table = revised(THUG, adjusted("threat", 2), hit(10))
    table.refuses("past_saving", "heal", **antonio(pool="endurance", amount=1))
    table.refuses("rest_in_crisis", "rest")
    last = table.when("attack", attacker=antonio(), defender=thug())
    assert (successes(last), last.meta["dice"]) == ([12], [])
    assert [table.sheet(each, "status") for each in ("antonio", "thug")] == ["dead", "defeated"]


def test_a_survivor_at_threat_2_gains_a_scar_on_a_new_skill():
    table = revised(adjusted("threat", 2), adjusted("scars", ["melee"]), adjusted("threat", 1, "lucja"))
    table.refuses("scar_needed", "rest")
    table.refuses("already_scarred", "rest", scars={"antonio": "melee"})
    table.refuses("no_scar_due", "rest", scars={"antonio": "riding", "lucja": "riding"})
    table.when("rest", scars={"antonio": "riding"})
    assert table.sheet("antonio", "scars") == ["melee", "riding"]
    assert [table.sheet(each, "threat") for each in ("antonio", "lucja")] == [0, 0]


@pytest.mark.parametrize(
    ("dice", "scar", "critical", "expected"),
    [
        ((5, 6), 4, None, 3),
        ((1, 7), 1, "failure", 0),
        ((8, 2), 6, "success", 4),
        ((8, 8), 1, "success", 9),
        ((1, 2), 6, None, -2),
    ],
)
def test_a_scar_subtracts_a_die_that_counts_for_criticals(dice, scar, critical, expected):
    entry = revised(adjusted("scars", ["melee"])).when(
        "test", **antonio(*dice, skill="melee", scar_die=scar, critical_die=4)
    )
    assert (the(entry, "test_rolled")["critical"], successes(entry)) == (critical, [expected])


def test_in_combat_each_kept_or_scar_die_at_its_maximum_gives_momentum():
    test = command("test", **antonio(8, 8, 2, skill="melee", disadvantages=1, scar_die=6, critical_die=8))
    scarred, combat = adjusted("scars", ["melee"]), fight(antonio="surprised")
    assert revised(scarred, combat, test).sheet("antonio", "momentum") == 2
    assert revised(scarred, test).sheet("antonio", "momentum") == 0
    assert party(scarred, combat, test).sheet("antonio", "momentum") == 0


@pytest.mark.parametrize(("old", "new", "status"), [("agony", "threat", "agony"), ("threat", "agony", "depleted")])
def test_the_edition_changes_only_out_of_a_crisis_and_the_past_stays(old, new, status):
    table = party(health=old)
    fell = table.send(hit(10))
    table.refuses("edition_in_crisis", "change_settings", settings={"health": new})
    table.given(choosing("fight_on") if old == "threat" else command("heal", **antonio(pool="endurance", amount=1)))
    table.given(
        command("change_settings", settings={"health": new}), command("damage", **lucja(kind="physical", amount=8))
    )
    assert table.sheet("lucja", "status") == {"agony": "agony", "threat": "depleted"}[new]
    assert table.sheet("antonio", "status", at=fell.number) == status
