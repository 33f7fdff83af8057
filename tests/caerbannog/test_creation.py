import pytest

from ledger.systems.caerbannog.skills import SKILLS
from tests.caerbannog.cast import adjusted, party, pools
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
