import pytest

from ledger.domain.refusals import Misfit
from ledger.systems.caerbannog.damage import DamageTaken
from tests.caerbannog.cast import adjusted, antonio, hit, lucja, party, pools, suffering
from tests.support.table import command, kinds

PASS, FAIL = antonio(6, 5, bonus=20), antonio(1, 1)


def next_difficulty(table):
    return table.sheet("antonio", "crisis.agony.next_difficulty")


@pytest.mark.parametrize(("amount", "status"), [(6, "agony"), (7, "dead")])
def test_the_books_example_of_massive_damage(amount, status):
    table = party(adjusted("health.endurance.max", 5), hit(3), hit(amount))
    assert (table.sheet("antonio", "status"), pools(table)[0]) == (status, 0)


@pytest.mark.parametrize(("pool", "amount", "overflow"), [("stamina", 1, 0), ("endurance", 99, 0), ("endurance", 1, 1)])
def test_recorded_damage_that_the_character_cannot_take_does_not_fit(pool, amount, overflow):
    table, event = party(), DamageTaken(character="antonio", pool=pool, amount=amount, overflow=overflow)
    with pytest.raises(Misfit):
        table.uow.system.evolve(table.state, event)


def test_a_wound_lowers_the_bar_of_massive_damage():
    assert party(suffering("wound", 3), hit(17)).sheet("antonio", "status") == "dead"
    assert party(suffering("wound", 3), hit(16)).sheet("antonio", "status") == "agony"


def test_a_wound_is_the_overflow_plus_the_conditions_of_its_kind():
    table = party(suffering("slowed", 1), suffering("afraid", 1), hit(12))
    assert table.sheet("antonio", "conditions.wound") == 3
    assert party(hit(10)).sheet("antonio", "conditions") == {}


def test_damage_that_vitality_cannot_hold_spills_over():
    assert pools(party(hit(15, "vitality"))) == (7, 9, 0)
    table = party()
    table.refuses("split_must_add_up", "damage", **antonio(kind="vitality", amount=15, split={"endurance": 1}))
    table.when("damage", **antonio(kind="vitality", amount=15, split={"endurance": 1, "determination": 2}))
    assert pools(table) == (9, 7, 0)


@pytest.mark.parametrize(("drained", "amount", "after"), [(1, 2, (6, 9, 9)), (1, 9, (10, 9, 5)), (9, 9, (7, 9, 0))])
def test_healing_is_the_least_of_the_amount_the_loss_and_vitality(drained, amount, after):
    table = party(hit(6), hit(drained, "vitality"), command("heal", **antonio(pool="endurance", amount=amount)))
    assert pools(table) == after


def test_at_vitality_0_only_regeneration_works():
    table = party(hit(14, "vitality"))
    table.refuses("no_vitality", "heal", **antonio(pool="endurance", amount=1))
    table.when("heal", **antonio(pool="endurance", amount=1, regenerate=True))
    assert pools(table) == (9, 9, 0)


def test_medicine_heals_1_endurance_a_success():
    table = party(hit(7), command("treat", character="antonio", target="endurance", healer=lucja(3, 4)))
    assert pools(table) == (7, 9, 8)


def test_the_difficulty_of_agony_counts_tests_conditions_damage_and_first_aid():
    table = party(hit(12))
    assert next_difficulty(table) == 2
    assert next_difficulty(table.given(hit(3))) == 5
    assert next_difficulty(table.given(command("crisis_test", **PASS))) == 3
    table.refuses("agony_needs_first_aid", "treat", character="antonio", target="endurance", healer=lucja())
    table.when("treat", character="antonio", target="agony", healer=lucja(2, 3))
    assert kinds(table.when("crisis_test", character="antonio")) == ["crisis_tested"]
    assert table.sheet("antonio", "crisis.agony") == {"passes": 2, "failures": 0, "next_difficulty": 4}


@pytest.mark.parametrize(
    ("kind", "test", "status"),
    [
        ("physical", PASS, "unconscious"),
        ("physical", PASS | {"wake": True}, "active"),
        ("physical", FAIL, "dead"),
        ("mental", FAIL, "lost"),
    ],
)
def test_three_of_a_kind_settle_a_crisis(kind, test, status):
    table = party(hit(10, kind), *[command("crisis_test", **test)] * 3)
    assert table.sheet("antonio", "status") == status


def test_a_hit_on_the_unconscious_starts_agony_again():
    table = party(hit(10), *[command("crisis_test", **PASS)] * 3, hit(1))
    assert table.sheet("antonio", "crisis.agony.passes") == 0


def test_one_in_both_crises_says_which_test_it_is():
    table = party(hit(10), hit(9, "mental"))
    table.refuses("which_crisis", "crisis_test", **PASS)
    table.when("crisis_test", **PASS, crisis="shock")
    assert table.sheet("antonio", "crisis.shock.passes") == 1


def test_a_wound_is_treated_once_a_rest():
    table = party(suffering("wound", 9), command("treat", character="antonio", target="wound", healer=lucja(1, 2)))
    assert table.sheet("antonio", "conditions") == {"wound": 7}
    table.objects("treated_since_rest", "treat", character="antonio", target="wound", healer=lucja(1, 2))
    table.given(command("rest"), command("treat", character="antonio", target="wound", healer=lucja(1, 2)))
    assert table.sheet("antonio", "conditions") == {"wound": 3}
