import pytest

from tests.planefate.cast import BLANKS, KESH, MINUSES, PLUSES, guard, side, table_with
from tests.support.table import command, events, kinds, the


def defeat(table, loser, winner, **fields):
    """Under the `dice` variant the loser's penalty dice show minuses too."""
    extra = table.sheet(loser, "penalty") if table.state.settings.penalty == "dice" else 0
    losing = side(loser, dice=MINUSES + [-1] * extra, **fields)
    return table.when("conflict", initiator=side(winner, dice=PLUSES), opponent=losing)


def standing(table, character):
    return tuple(table.sheet(character, field) for field in ("buffers.current", "penalty", "status"))


def levels(table, character, *skills):
    rolls = (table.when("test", character=character, skill=skill, difficulty=0) for skill in skills)
    return [(entry.events[0]["level"], len(entry.events[0]["dice"])) for entry in rolls]


@pytest.mark.parametrize(
    ("rank", "steps"),
    [
        ("face", [(0, 0, "out")]),
        ("someone", [(0, 1, "active"), (0, 1, "out")]),
        ("personality", [(0, 0, "active"), (0, 1, "active"), (0, 1, "out")]),
    ],
)
def test_the_books_three_ranks_go_out_after_one_two_and_three_defeats(rank, steps):
    table = table_with(guard(rank))
    fresh = standing(table, "guard")
    for step in steps:
        defeat(table, "guard", "kesh")
        assert standing(table, "guard") == step
    table.refuses("not_active", "conflict", initiator=side("kesh"), opponent=side("guard"))
    table.when("recover", character="guard")
    assert standing(table, "guard") == fresh


def test_on_a_tie_nobody_loses():
    entry = table_with(guard()).when("conflict", initiator=side("kesh", "stealth"), opponent=side("guard"))
    assert kinds(entry) == ["test_rolled", "test_rolled", "conflict_settled"]
    assert (entry.events[0]["character"], entry.events[2]["winner"]) == ("kesh", None)


def test_nobody_is_on_both_sides():
    table_with().refuses("opposes_self", "conflict", initiator=side("kesh"), opponent=side("kesh"))


@pytest.mark.parametrize(("penalty", "found"), [("levels", [(1, 3), (2, 3)]), ("dice", [(2, 4), (2, 3)])])
def test_a_someones_penalty_is_on_the_skill_used(penalty, found):
    table = table_with(guard("someone"), settings={"penalty": penalty})
    defeat(table, "guard", "kesh")
    assert levels(table, "guard", "fitness", "perception") == found


@pytest.mark.parametrize(("penalty", "found"), [("levels", [(1, 3), (-2, 3)]), ("dice", [(3, 5), (0, 5)])])
def test_a_personalitys_penalty_steps_are_on_all_skills_and_no_attribute(penalty, found):
    table = table_with(
        guard(), command("advance", character="kesh", penalty_step=True), settings={"penalty": penalty}, xp=3
    )
    for _ in range(3):
        defeat(table, "kesh", "guard")
    assert standing(table, "kesh") == (0, 2, "active")
    assert levels(table, "kesh", "chant", "magic") == found
    assert table.when("test", character="kesh", attribute="dark", difficulty=9, dice=BLANKS).events[0]["total"] == 3


def test_a_someone_blocks_the_penalty_with_an_aspect_but_not_going_out():
    table = table_with(guard("someone"))
    defeat(table, "guard", "kesh", block_with="Old wound")
    assert (standing(table, "guard"), table.sheet("guard", "fate_points")) == ((0, 0, "active"), 1)
    defeat(table, "guard", "kesh")
    defeat(table, "guard", "kesh", block_with="Old wound")
    assert (standing(table, "guard"), table.sheet("guard", "fate_points")) == ((0, 1, "out"), 1)


def test_only_a_someone_blocks():
    sides = {"initiator": side("kesh", block_with="Gambler"), "opponent": side("guard")}
    table_with(guard()).refuses("only_someone_blocks", "conflict", **sides)


def test_an_invocation_gives_the_opponent_a_penalty_die():
    table = table_with(guard(), command("discover_aspect", character="guard", aspect="Old wound"))
    entry = table.when(
        "conflict", initiator=side("kesh", hinder=["Old wound"]), opponent=side("guard", dice=[1, 0, -1, -1])
    )
    assert [each["total"] for each in events(entry, "test_rolled")] == [1, 0]
    assert (table.sheet("kesh", "fate_points"), table.sheet("guard", "status")) == (2, "out")


@pytest.mark.parametrize(("dice", "left"), [(BLANKS, 2), (MINUSES, 3)])
def test_an_attribute_that_wins_a_conflict_falls(dice, left):
    table = table_with(guard())
    table.when("conflict", initiator={"character": "kesh", "attribute": "dark", "dice": dice}, opponent=side("guard"))
    assert table.sheet("kesh", "attributes.dark") == left


def doubt(dice):
    return {"initiator": side("kesh", "stealth", dice), "opponent": side("guard")}


@pytest.mark.parametrize("attribute", ["jink", "power"])
def test_a_sigilian_who_wins_a_contest_cancels_the_success_and_its_cost(attribute):
    table = table_with(guard(attributes={attribute: 2}))
    before = table.sheet("guard")
    table.when("test", character="guard", attribute=attribute, difficulty=1, dice=BLANKS)
    assert the(table.when("contest", **doubt(PLUSES)), "success_contested")["cancelled"]
    assert table.sheet("guard") == before | {"entry": 5}
    table.refuses("no_success_to_contest", "contest", **doubt(PLUSES))


@pytest.mark.parametrize("defeats", [1, 2, 3])
def test_a_cancelled_win_takes_back_its_defeat(defeats):
    table = table_with(guard(), KESH | {"name": "Ru"})
    for _ in range(defeats):
        before = standing(table, "ru")
        defeat(table, "ru", "guard")
    table.when("contest", **doubt(PLUSES))
    assert standing(table, "ru") == before


def test_a_success_is_contested_once_and_stands_on_a_tie():
    table = table_with(guard(), command("test", **side("guard"), difficulty=1))
    assert not the(table.when("contest", **doubt(BLANKS)), "success_contested")["cancelled"]
    table.refuses("already_contested", "contest", **doubt(PLUSES))


@pytest.mark.parametrize(
    ("code", "own", "theirs", "difficulty"),
    [
        ("only_sigilian_contests", "prime", "prime", 1),
        ("contests_a_sigilian", "sigilian", "sigilian", 1),
        ("no_success_to_contest", "sigilian", "prime", 3),
    ],
)
def test_only_a_sigilian_contests_and_only_an_outsiders_success(code, own, theirs, difficulty):
    table = table_with(guard(origin=theirs), command("test", **side("guard"), difficulty=difficulty), origin=own)
    table.refuses(code, "contest", **doubt(PLUSES))
