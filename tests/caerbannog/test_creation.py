import pytest

from ledger.systems.caerbannog.skills import SKILLS
from tests.caerbannog.cast import adjusted, hit, party, pools, suffering
from tests.support.table import Table

TEN_SKILLS = SKILLS[:10]


def test_a_character_who_chooses_nothing_has_the_starting_numbers():
    table = Table()
    table.when("create_character", name="Łucja Żmija")
    assert pools(table, "lucja-zmija") == (7, 7, 12)
    assert table.sheet("lucja-zmija", "initiative") == {"surprised": 0, "standard": 5, "improved": 10}


def test_the_sheet_has_every_field_of_the_contract():
    promised = """entry id name kind status health skills defences professions bonuses conditions crisis threat injuries
    scars social advantages lifestyle progress xp unspent perks momentum initiative money items armour load"""
    sheet = party().sheet("antonio")
    assert set(promised.split()) <= set(sheet)
    assert (sheet["armour"], sheet["load"]) == ({"block": 0, "dodge": 0}, {"carried": 0, "limit": 2})


@pytest.mark.parametrize(
    ("budget", "at_the_limit", "one_more"),
    [
        ("skills", {"skills": dict.fromkeys(TEN_SKILLS, 2)}, {"professions": {"alchemy": 1}}),
        ("defences", {"defences": {"block": 3, "dodge": 2}}, {"defences": {"block": 3, "dodge": 3}}),
        ("proficiencies", {"proficiencies": ["melee"]}, {"proficiencies": ["melee", "riding"]}),
        ("bonuses", {"bonuses": {"combat": 1, "social": 1}}, {"bonuses": {"combat": 1, "social": 1, "physical": 1}}),
        ("health", {"health": {"endurance": 12}}, {"health": {"endurance": 12, "determination": 8}}),
        ("vitality", {"health": {"vitality": 12}}, {"health": {"vitality": 13}}),
        ("social", {"social": {"wealth": 6}}, {"social": {"wealth": 6, "favours": 1}}),
    ],
)
def test_each_budget_is_soft_and_a_grant_raises_it(budget, at_the_limit, one_more):
    table = Table()
    table.when("create_character", name="A", **at_the_limit)
    table.when("create_character", name="B", **at_the_limit | one_more, grants={budget: 1})
    table.when("create_character", name="C", **at_the_limit | one_more, kind="npc")
    table.objects("over_budget", "create_character", name="D", **at_the_limit | one_more)


@pytest.mark.parametrize(
    ("code", "build"),
    [
        ("level_3_needs_proficiency", {"skills": {"melee": 3}}),
        ("level_4_at_creation", {"skills": {"melee": 4}, "proficiencies": ["melee"]}),
        ("bonuses_must_differ", {"bonuses": {"combat": 2}}),
        ("health_below_start", {"health": {"endurance": 6}}),
    ],
)
def test_the_other_limits_are_soft(code, build):
    Table().objects(code, "create_character", name="A", **build)


def test_initiative_follows_the_sheet():
    table = party()
    assert [table.sheet(each, "initiative.standard") for each in ("antonio", "lucja")] == [16, 15]
    table.given(adjusted("bonuses.physical", 3))
    assert table.sheet("antonio", "initiative.standard") == 18


@pytest.mark.parametrize("field", ["health.endurance.max", "health.vitality.max"])
def test_a_maximum_of_0_is_death_and_the_dead_take_only_adjustments(field):
    table = party(adjusted(field, 0))
    assert table.sheet("antonio", "status") == "dead"
    table.refuses("character_gone", "test", character="antonio", skill="melee")
    table.refuses("no_maximum_to_live_on", "adjust", character="antonio", field="status", value="active", reason="x")


def test_adjusting_a_pool_to_and_from_0_starts_and_ends_its_crisis():
    table = party(adjusted("health.endurance.current", 0))
    assert table.sheet("antonio", "status") == "agony"
    table.given(adjusted("health.endurance.current", 2))
    assert table.sheet("antonio", "status") == "active"


def test_adjusting_one_variant_of_a_condition_replaces_the_other():
    table = party(suffering("hurt", 2), adjusted("conditions.maimed", 4))
    assert table.sheet("antonio", "conditions") == {"maimed": 4}


@pytest.mark.parametrize(("edition", "status"), [("agony", "agony"), ("threat", "depleted")])
def test_one_declared_active_with_an_empty_pool_falls_again_at_the_next_hit(edition, status):
    table = party(hit(30), adjusted("status", "active"), health=edition)
    assert (table.sheet("antonio", "status"), pools(table)[0]) == ("active", 0)
    assert table.given(hit(1)).sheet("antonio", "status") == status
