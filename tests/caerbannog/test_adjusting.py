import pytest

from tests.caerbannog.cast import adjusted, antonio, hit, holding, party, pools, suffering
from tests.support.table import command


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


@pytest.mark.parametrize(
    ("gained", "field", "block", "carried"),
    [({}, "stowed", 0, 0), ({"equipped": False, "stowed": True}, "equipped", 2, 1)],
)
def test_an_adjusted_item_is_never_both_worn_and_left_behind(gained, field, block, carried):
    table = party(holding("medium_armour", **gained), adjusted(f"items.medium_armour.{field}", True))
    assert (table.sheet("antonio", "armour.block"), table.sheet("antonio", "load.carried")) == (block, carried)


@pytest.mark.parametrize(("gained", "adjusted_to"), [("average", "masterwork"), ("masterwork", "good")])
def test_a_repair_restores_the_best_quality_that_an_item_was_given(gained, adjusted_to):
    rope = antonio(item="rope")
    table = party(holding("rope", quality=gained), adjusted("items.rope.quality", adjusted_to))
    table.given(adjusted("professions.crafting", 1), command("damage_item", **rope))
    table.when("repair", **rope, pay="0", crafter=antonio(3, 3, 3, bonus=20))
    assert table.sheet("antonio", "items.rope.quality") == "masterwork"
