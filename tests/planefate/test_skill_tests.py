import pytest

from tests.planefate.cast import BLANKS, MINUSES, PLUSES, table_with
from tests.support.table import kinds, the


def rolled(table, **fields):
    return the(table.when("test", **{"character": "kesh", "skill": "magic", "difficulty": 0} | fields), "test_rolled")


@pytest.mark.parametrize(("extra", "total"), [("bonus_dice", 2), ("penalty_dice", -1)])
def test_the_books_five_dice(extra, total):
    assert rolled(table_with(), dice=[1, 1, -1, 0, 0], **{extra: 2})["total"] == total


@pytest.mark.parametrize(("difficulty", "passed"), [(2, True), (3, False)])
def test_a_test_passes_on_reaching_its_difficulty(difficulty, passed):
    assert rolled(table_with(), skill="chant", dice=[-1, 0, 0], difficulty=difficulty)["passed"] is passed


@pytest.mark.parametrize(
    ("origin", "bonus", "penalty", "count", "drop"),
    [
        ("prime", 0, 0, 3, None),
        ("prime", 2, 2, 3, None),
        ("prime", 9, 1, 6, "lowest"),
        ("prime", 4, 5, 4, "highest"),
        ("inner_planar", 0, 0, 4, None),
        ("inner_planar", 0, 4, 7, "highest"),
    ],
)
def test_extra_dice_cancel_and_at_most_three_remain(origin, bonus, penalty, count, drop):
    event = rolled(table_with(origin=origin), bonus_dice=bonus, penalty_dice=penalty)
    assert (len(event["dice"]), event["drop"], event["source"]) == (count, drop, "server")
    assert len(event["kept"]) == (4 if origin == "inner_planar" else 3)
    assert event["total"] == sum(event["kept"])


@pytest.mark.parametrize(
    ("stand_in", "faces"),
    [("d3", [[1], [2], [3]]), ("d6", [[1, 2], [3, 4], [5, 6]]), ("d12", [range(1, 5), range(5, 9), range(9, 13)])],
)
def test_the_books_stand_ins_for_fudge_dice(stand_in, faces):
    table = table_with()
    for dice in zip(*faces, strict=True):
        assert rolled(table, stand_in=stand_in, dice=list(dice))["dice"] == [-1, 0, 1]


@pytest.mark.parametrize(
    ("code", "fields"),
    [
        ("no_such_face", {"dice": [2, 0, 0]}),
        ("no_such_face", {"dice": [7, 1, 1], "stand_in": "d6"}),
        ("no_such_face", {"dice": [0, 1, 1], "stand_in": "d6"}),
        ("wrong_number_of_dice", {"dice": BLANKS, "bonus_dice": 1}),
        ("invalid", {"stand_in": "d6"}),
        ("invalid", {"attribute": "jink"}),
        ("invalid", {"permanent": True}),
        ("invalid", {"paid_with": "Gambler"}),
    ],
)
def test_dice_and_options_that_do_not_fit_are_refused(code, fields):
    table_with().refuses(code, "test", character="kesh", skill="magic", difficulty=0, **fields)


def test_the_ladder_has_both_names_in_both_languages_and_a_total_beyond_it_keeps_its_number():
    table = table_with(origin="inner_planar")
    entry = table.when("test", character="kesh", skill="chant", difficulty=2, dice=[1, 0, 0, 0])
    assert table.summary(entry) == "Kesh tests Chant at +3: dice + 0 0 0, total +4, Cutter (Masterful), passed"
    assert table.summary(entry, "pl").endswith("wynik +4, Siepacki (Mistrzowski), sukces")
    beyond = table.when("test", character="kesh", skill="chant", difficulty=2, dice=[1, 1, 1, 1])
    assert table.summary(beyond).endswith("total +7, passed")


def attribute_test(table, attribute, dice=PLUSES, **fields):
    return table.when("test", character="kesh", attribute=attribute, difficulty=1, dice=dice, **fields)


@pytest.mark.parametrize(("dice", "left"), [(PLUSES, 1), (MINUSES, 2)])
def test_an_attribute_falls_only_when_it_passes(dice, left):
    table = table_with()
    attribute_test(table, "jink", dice)
    assert table.sheet("kesh", "attributes.jink") == left


@pytest.mark.parametrize(("dice", "points"), [(PLUSES, 2), (MINUSES, 3)])
def test_an_aspect_pays_in_place_of_the_attribute_only_on_a_pass(dice, points):
    table = table_with()
    attribute_test(table, "jink", dice, paid_with="Gambler")
    sheet = table.sheet("kesh")
    assert (sheet["attributes"]["jink"], sheet["fate_points"]) == (2, points)
    assert sheet["aspects"]["Gambler"]["current"] == points - 1


def test_an_aspect_that_could_not_pay_is_refused_whatever_the_dice_show():
    fields = {"attribute": "jink", "difficulty": 9, "invoke": ["Stubborn"], "paid_with": "Stubborn"}
    table_with().refuses("no_charge", "test", character="kesh", **fields)


def test_only_a_prime_tests_an_attribute_at_0_and_has_nothing_to_lose():
    table_with(attributes={"jink": 9}).refuses(
        "attribute_at_zero", "test", character="kesh", attribute="dark", difficulty=0
    )
    entry = attribute_test(table_with(origin="prime", attributes={"jink": 9}), "dark")
    assert (kinds(entry), entry.events[0]["passed"]) == (["test_rolled"], True)


def test_power_comes_back_unless_its_loss_was_permanent_and_other_attributes_never_do():
    table = table_with()
    attribute_test(table, "power", permanent=True)
    attribute_test(table, "power")
    attribute_test(table, "jink")
    assert [the(table.when("restore_power", character="kesh"), "power_restored")["amount"] for _ in "12"] == [1, 0]
    assert (table.sheet("kesh", "attributes.power"), table.sheet("kesh", "attributes.jink")) == (1, 1)


def test_the_books_trade_of_clout_for_jink():
    table = table_with()
    table.when("exchange_attribute", character="kesh", give="clout", gain="jink")
    assert (table.sheet("kesh", "attributes.clout"), table.sheet("kesh", "attributes.jink")) == (0, 3)
    table.refuses("no_point_to_give", "exchange_attribute", character="kesh", give="clout", gain="jink")
    table.refuses("invalid", "exchange_attribute", character="kesh", give="jink", gain="jink")
    table.when("raise_attribute", character="kesh", attribute="clout", amount=2)
    assert table.sheet("kesh", "attributes.clout") == 2


def test_the_books_three_black_dice_for_the_lady_are_a_free_roll():
    entry = table_with().when("roll", expression="3kF", dice=MINUSES, label="The Lady")
    assert the(entry, "dice_rolled")["total"] == -3
