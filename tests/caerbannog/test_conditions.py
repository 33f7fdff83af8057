import pytest

from tests.caerbannog.cast import antonio, hit, party, pools, successes, suffering
from tests.support.table import command


@pytest.mark.parametrize(
    ("held", "gained", "strength"),
    [
        (("hurt", 3), ("hurt", 5), 5),
        (("hurt", 4), ("maimed", 2), 4),
        (("maimed", 2), ("hurt", 3), 3),
        (("maimed", 5), ("hurt", 4), 5),
    ],
)
def test_the_books_four_examples_of_stacking(held, gained, strength):
    assert party(suffering(*held), suffering(*gained)).sheet("antonio", "conditions") == {"maimed": strength}


@pytest.mark.parametrize(("condition", "left"), [("marked", 6), ("branded", 4)])
def test_marks_raise_damage(condition, left):
    assert pools(party(suffering(condition, 1), hit(3)))[0] == left


@pytest.mark.parametrize(
    ("condition", "skill", "hindered"),
    [
        ("encumbered", "dodge", True),
        ("encumbered", "block", False),
        ("overloaded", "dodge", True),
        ("overloaded", "block", True),
        ("blinded", "melee", True),
        ("blinded", "charisma", False),
        ("fatigued", "survival", True),
        ("fatigued", "melee", False),
    ],
)
def test_what_gives_a_disadvantage(condition, skill, hindered):
    entry = party(suffering(condition, 1)).when("test", **antonio(skill=skill))
    assert entry.events[0]["drop"] == ("highest" if hindered else None)


@pytest.mark.parametrize(("condition", "speed"), [("encumbered", 2), ("slowed", 2), ("stunned", 0), ("overloaded", 0)])
def test_speed(condition, speed):
    assert party(suffering(condition, 1)).sheet("antonio", "speed") == speed


def test_the_weakened_pay_1_more():
    table = party(suffering("poisoned", 2), command("spend", character="antonio", resource="determination", amount=2))
    assert pools(table)[1] == 6


def test_each_success_of_the_remembered_defence_lowers_the_strength():
    table = party(suffering("poisoned", 5))
    assert successes(table.when("resist_condition", **antonio(3, 3), condition="poisoned")) == [3]
    assert table.sheet("antonio", "conditions") == {"weakened": 2}
    table.when("resist_condition", **antonio(2, 2), condition="weakened")
    assert (table.sheet("antonio", "conditions"), table.sheet("antonio", "effects")) == ({}, [])


def test_a_bare_condition_needs_its_skill_named():
    party(suffering("hurt", 1)).refuses("resisting_skill_needed", "resist_condition", **antonio(), condition="hurt")


def test_sleep_ends_on_physical_damage_only():
    table = party(suffering("asleep", 3), hit(1, "mental"))
    assert table.sheet("antonio", "conditions") == {"stunned": 3, "immobilised": 3}
    assert table.given(hit(1)).sheet("antonio", "conditions") == {}


def test_unconsciousness_ends_on_regaining_endurance():
    table = party(hit(1), suffering("unconscious", 3), command("heal", character="antonio", pool="endurance", amount=1))
    assert table.sheet("antonio", "conditions") == {}


def test_a_rest_ends_fatigue_and_leaves_the_disease_that_it_stacked_with():
    table = party(suffering("diseased", 3), suffering("fatigued", 1))
    assert table.sheet("antonio", "conditions") == {"exhausted": 3, "slowed": 1}
    table.when("rest")
    assert (table.sheet("antonio", "conditions"), table.sheet("antonio", "tests_due")) == (
        {"weakened": 3},
        ["weakened"],
    )
