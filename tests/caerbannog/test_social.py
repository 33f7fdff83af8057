import pytest

from tests.caerbannog.cast import adjusted, antonio, lucja, party
from tests.support.table import command


def spend(resource, amount):
    return command("spend", **antonio(resource=resource, amount=amount))


def test_the_books_example_of_the_captain_and_the_commander():
    table = party(spend("contacts", 2))
    assert table.refuses("not_enough", "spend", **antonio(resource="contacts", amount=4)).facts["held"] == 3
    table.when("complete_goal", **antonio(term="short", source="aspiration", recover={"contacts": 2}))
    assert table.given(spend("contacts", 4)).sheet("antonio", "social.contacts") == {"current": 1, "max": 5}


def test_the_books_example_of_the_beaver_god():
    table = party(adjusted("social.favours.max", 5), adjusted("social.favours.current", 5), spend("favours", 2))
    assert table.refuses("not_enough", "spend", **antonio(resource="favours", amount=4)).facts["held"] == 3


def test_the_books_example_of_lowering_a_cap():
    table = party(adjusted("social.contacts.max", 7), spend("contacts", 4))
    table.when("lower_cap", **antonio(resource="contacts"))
    assert table.view("social", "characters.antonio.contacts") == {"current": 5, "max": 6}
    assert table.view("social", "characters.antonio.can_lower_cap") is False
    table.objects("cap_lowered_since_rest", "lower_cap", **antonio(resource="wealth"))


@pytest.mark.parametrize(
    ("term", "source", "most", "progress"),
    [("short", "aspiration", 2, 1), ("long", "aspiration", 6, 2), ("long", "background", 6, 0)],
)
def test_a_goal_recovers_up_to_its_points_and_never_past_a_cap(term, source, most, progress):
    table, goal = party(spend("contacts", 5)), antonio(term=term, source=source)
    table.refuses("goal_recovers_less", "complete_goal", **goal, recover={"contacts": most, "wealth": 1})
    table.when("complete_goal", **goal, recover={"contacts": most})
    assert table.sheet("antonio", "social.contacts.current") == min(most, 5)
    assert table.sheet("antonio", "progress") == progress


@pytest.mark.parametrize(
    ("fields", "caps"),
    [
        ({"kind": "ally"}, [0, 2, 0]),
        ({"kind": "title"}, [0, 0, 2]),
        ({"kind": "organisation"}, [2, 0, 0]),
        ({"kind": "ally", "cost": {"wealth": 1}}, [2, 1, 2]),
    ],
)
def test_an_advantage_costs_caps(fields, caps):
    table = party()
    table.refuses("cap_too_low", "gain_advantage", **lucja(level=3, name="Friends", **fields))
    table.when("gain_advantage", **lucja(level=2, name="Friends", **fields))
    assert list(table.sheet("lucja", "social").values()) == [{"current": cap, "max": cap} for cap in caps]


def test_the_cap_of_wealth_gives_the_lifestyle():
    table = party()
    lived = [table.given(adjusted("social.wealth.max", cap)).sheet("antonio", "lifestyle") for cap in range(12)]
    assert lived == ["destitute"] * 2 + ["modest"] * 2 + ["burgher"] * 3 + ["noble"] * 4 + ["aristocrat"]
