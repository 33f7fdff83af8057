import pytest

from tests.caerbannog.cast import adjusted, antonio, party
from tests.support.table import command


def points(amount, **who):
    return command("award_progress", reason="custom", points=amount, **who)


def test_the_books_table_of_xp():
    table = party()
    earned = [table.given(points(1)).view("party", "xp_if_rested.antonio") for _ in range(27)]
    assert earned == [1] * 3 + [2] * 3 + [4] * 3 + [6] * 3 + [7] * 3 + [8] * 5 + [9] * 5 + [10] * 2


@pytest.mark.parametrize(("counting", "xp"), [("pooled", [4, 4]), ("own", [4, 1])])
def test_a_rest_turns_points_into_xp_also_for_the_absent(counting, xp):
    table = party(points(3), points(4, character="antonio"), individual_progress=counting)
    table.when("rest", absent=["lucja"])
    assert [table.sheet(each, "xp") for each in ("antonio", "lucja")] == xp
    assert table.view("party", "progress.total") == 0


@pytest.mark.parametrize(
    ("earned", "perks"), [(2, []), (3, ["reroll"]), (6, ["reroll", "d6"]), (9, ["reroll", "d6", "d10"])]
)
def test_perks_last_from_one_rest_to_the_next(earned, perks):
    table = party(points(earned, character="antonio"), command("rest"))
    assert table.sheet("antonio", "perks") == perks
    assert table.given(command("rest")).sheet("antonio", "perks") == []


@pytest.mark.parametrize(
    ("code", "award"),
    [
        ("reason_needs_character", {"reason": "hunch"}),
        ("reason_is_the_partys", {"reason": "boss", "character": "antonio"}),
        ("points_are_for_custom", {"reason": "boss", "points": 3}),
    ],
)
def test_a_reason_says_whose_points_they_are(code, award):
    party().refuses(code, "award_progress", **award)


def test_five_xp_a_session_gives_the_books_two_tables_of_advancement():
    table, gained = party(advancement="sessions"), {}
    for session in range(1, 16):
        before = table.sheet("antonio", "unspent")
        table.given(command("start_session"), points(9), command("rest"), command("end_session"))
        if new := [kind for kind, count in table.sheet("antonio", "unspent").items() if count > before[kind]]:
            gained[session] = " and ".join(new)
    assert table.sheet("antonio", "xp") == 75
    assert gained == {
        1: "skill",
        3: "ability",
        5: "skill and trait",
        7: "ability",
        9: "skill",
        10: "trait",
        11: "ability",
        13: "skill",
        15: "ability and trait",
    }


def test_an_advancement_is_taken_once_and_spends_no_xp():
    table = party(command("award_xp", amount=5), command("advance", **antonio(skill="riding")))
    assert (table.sheet("antonio", "skills.riding"), table.sheet("antonio", "xp")) == (1, 5)
    assert table.refuses("advancement_not_earned", "advance", **antonio(skill="riding")).facts["needed"] == 25


def test_high_levels_and_professions_have_their_conditions():
    table = party(adjusted("xp", 100))
    table.objects("level_3_needs_proficiency", "advance", **antonio(skill="melee"))
    table.objects("level_4_needs_mastery", "advance", **antonio(skill="charisma"))
    table.refuses("top_level", "advance", **antonio(skill="charisma"))
    table.refuses("profession_not_held", "advance", **antonio(skill="alchemy"))
