import pytest

from tests.caerbannog.cast import antonio, lucja, party, pools, suffering
from tests.support.table import the


@pytest.mark.parametrize(
    ("metres", "test", "left"),
    [(1, None, 10), (7, None, 4), (7, antonio(5, 5), 6), (2, antonio(5, 5), 10), (3, antonio(1, 2, bonus=-9), 8)],
)
def test_a_fall(metres, test, left):
    table = party()
    table.when("fall", character="antonio", metres=metres, test=test)
    assert pools(table)[0] == left


def test_only_one_who_can_move_breaks_their_own_fall():
    party().refuses("test_must_be_own", "fall", character="antonio", metres=3, test=lucja())
    party(suffering("immobilised", 1)).objects("cannot_move", "fall", character="antonio", metres=3, test=antonio())


@pytest.mark.parametrize(("metres", "rounds"), [(20, 1), (21, 2), (1100, 10), (1301, 12)])
def test_a_fall_gains_20_metres_a_round_up_to_200(metres, rounds):
    assert the(party().when("fall", character="antonio", metres=metres), "fell")["rounds"] == rounds


@pytest.mark.parametrize(
    ("fields", "left"),
    [({"minutes": 3}, 4), ({"minutes": 1, "after": 3}, 6), ({"minutes": 5, "test": antonio(3, 3)}, 7)],
)
def test_the_nth_minute_without_air_deals_n(fields, left):
    table = party()
    table.when("suffocate", character="antonio", **fields)
    assert pools(table)[0] == left


@pytest.mark.parametrize(
    ("feat", "fields", "amount", "unit"),
    [
        ("dash", {}, 2, "squares"),
        ("long_jump", {"run_up": True}, 300, "centimetres"),
        ("high_jump", {}, 125, "centimetres"),
        ("climb", {}, 500, "centimetres"),
    ],
)
def test_five_successes_of_a_feat(feat, fields, amount, unit):
    measured = the(party().when("attempt_feat", **antonio(5, 5, feat=feat, **fields)), "feat_measured")
    assert (measured["amount"], measured["unit"]) == (amount, unit)
