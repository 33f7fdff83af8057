import pytest

from tests.caerbannog.cast import THUG, adjusted, antonio, hit, lucja, party, pools, successes, suffering, thug
from tests.support.table import command, kinds, the

LUCKY = adjusted("perks", ["reroll", "d6", "d10"])
MOMENTUM = command("gain_momentum", character="antonio", amount=3)


@pytest.mark.parametrize(("dice", "passed"), [((2, 3), True), ((1, 3), False)])
def test_the_books_example_of_spotting_a_suspect_at_difficulty_3(dice, passed):
    entry = party().when("test", **antonio(*dice), skill="perception", difficulty=3)
    assert the(entry, "test_rolled")["passed"] is passed


@pytest.mark.parametrize(
    ("test", "expected"),
    [
        (antonio(4, 5, skill="block"), 4),
        (antonio(4, 5, skill="perception"), 5),
        (antonio(1, 2, skill="riding", bonus=-6), -2),
        (antonio(2, 7, 5, skill="melee", advantages=1), 6),
        (antonio(2, 7, 5, skill="melee", advantages=1, disadvantages=3), 3),
        (antonio(2, 7, skill="melee", advantages=3, disadvantages=3), 4),
        (antonio(1, 4, 6, skill="medicine", helper="lucja"), 5),
        (antonio(8, 8, skill="melee", critical_die=5), 10),
        (antonio(8, 6, 8, skill="melee", advantages=1), 11),
        (antonio(8, 6, 8, skill="melee", advantages=1, critical_die=2), 9),
        (antonio(3, 4, skill="melee", momentum=2), 5),
        (antonio(3, 4, skill="melee", perk="d10", perk_die=10), 8),
        (antonio(1, 1, skill="charisma", bonus=6, momentum=1, perk="d6"), 0),
    ],
)
def test_successes(test, expected):
    assert successes(party(LUCKY, MOMENTUM).when("test", **test)) == [expected]


def test_momentum_and_a_perk_are_used_up_except_by_a_critical_failure():
    table = party(LUCKY, MOMENTUM)
    assert kinds(table.when("test", **antonio(1, 1, skill="melee", momentum=2, perk="d6"))) == ["test_rolled"]
    table.when("test", **antonio(1, 2, skill="melee", momentum=2, perk="d6", perk_die=1))
    assert (table.sheet("antonio", "momentum"), table.sheet("antonio", "perks")) == (1, ["reroll", "d10"])


@pytest.mark.parametrize(
    ("code", "test"),
    [
        ("no_such_face", antonio(5, 2, skill="riding")),
        ("wrong_number_of_dice", antonio(2, 2, skill="melee", advantages=1)),
        ("die_missing", antonio(8, 8, skill="melee")),
        ("profession_not_held", antonio(skill="alchemy")),
        ("helper_too_weak", lucja(skill="medicine", helper="antonio")),
        ("helps_self", antonio(skill="melee", helper="antonio")),
        ("perk_not_held", antonio(skill="melee", perk="d6")),
        ("not_enough", antonio(skill="melee", momentum=1)),
    ],
)
def test_a_test_that_cannot_be_made_is_refused(code, test):
    party().refuses(code, "test", **test)


def test_helping_is_an_action():
    party(suffering("dazed", 1, "lucja")).objects("no_action", "test", **antonio(skill="medicine", helper="lucja"))


@pytest.mark.parametrize(
    ("dice", "margin", "winner"), [((4, 5), 1, "lucja"), ((3, 4), 0, "antonio"), ((1, 2), 0, "antonio")]
)
def test_the_initiator_needs_a_margin_of_1(dice, margin, winner):
    entry = party().when(
        "opposed_test", initiator=lucja(*dice, skill="stealth"), opponent=antonio(3, 4, skill="perception")
    )
    settled = the(entry, "opposed_test_settled")
    assert (settled["margin"], settled["winner"]) == (margin, winner)


def test_a_reroll_decides_the_consequences_again_and_uses_the_perk():
    table = party(LUCKY, THUG, hit(6), command("attack", attacker=thug(), defender=antonio(1, 2)))
    assert table.sheet("antonio", "status") == "agony"
    rerolled = table.when("reroll", **antonio(4, 6))
    assert kinds(rerolled) == ["entry_revised", "perk_used"]
    assert (table.sheet("antonio", "status"), pools(table)[0]) == ("active", 3)
    table.refuses("perk_not_held", "reroll", **antonio(4, 6))


def test_voiding_a_reroll_brings_back_the_first_roll_and_the_perk():
    table = party(LUCKY, THUG, command("attack", attacker=thug(), defender=antonio(1, 2)))
    table.when("void", entries=[table.when("reroll", **antonio(4, 6)).number], reason="A slip")
    assert (pools(table)[0], table.sheet("antonio", "perks")[0]) == (5, "reroll")


def test_a_reroll_leaves_the_other_sides_dice_and_asks_for_its_own_extra_die():
    table = party(LUCKY, command("attack", attacker=antonio(1, 2), defender=lucja(3, 3)))
    table.refuses("die_missing", "reroll", **antonio(8, 8))
    table.when("reroll", **antonio(8, 8, critical_die=2))
    assert pools(table, "lucja")[0] == 8 - (9 - 3)


@pytest.mark.parametrize(
    ("code", "latest"),
    [
        ("critical_failure_stands", command("test", **antonio(1, 1, skill="melee"))),
        ("nothing_to_reroll", command("test", **lucja(skill="melee"))),
        ("nothing_to_reroll", command("roll", expression="2d6", character="antonio")),
    ],
)
def test_what_cannot_be_rerolled(code, latest):
    party(LUCKY, latest).refuses(code, "reroll", character="antonio")
