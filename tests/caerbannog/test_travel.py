import pytest

from tests.caerbannog.cast import antonio, lucja, party, pools, suffering
from tests.support.table import the


def test_the_books_example_of_mountains_in_a_storm():
    entry = party().when("travel", kilometres=36, terrain="dangerous", weather="dreadful")
    assert the(entry, "travelled")["kilometres"] == 6


@pytest.mark.parametrize(
    ("journey", "covered", "tired"),
    [
        ({"kilometres": 40, "terrain": "rough", "weather": "poor"}, 22, False),
        ({"kilometres": 41}, 41, True),
        ({"by": "riding", "kilometres": 60, "terrain": "difficult", "weather": "bad"}, 25, False),
        ({"by": "riding", "kilometres": 61}, 61, True),
        ({"by": "sailing", "hours": 12}, 120, False),
    ],
)
def test_distance_and_fatigue(journey, covered, tired):
    table = party()
    assert the(table.when("travel", **journey), "travelled")["kilometres"] == covered
    assert table.sheet("lucja", "effects") == (["fatigued"] if tired else [])


def test_a_day_has_its_limit_and_a_ship_its_hours():
    party().objects("too_far_for_a_day", "travel", kilometres=116)
    party().refuses("wrong_measure_of_travel", "travel", by="rowing", kilometres=10)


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
