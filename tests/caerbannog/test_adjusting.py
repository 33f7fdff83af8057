import pytest

from tests.caerbannog.cast import adjusted, hit, party, pools, suffering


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
