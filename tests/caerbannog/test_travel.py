import pytest

from tests.caerbannog.cast import party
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
