import pytest

from ledger.systems.freeform.presets import PRESETS
from tests.freeform.cast import currents
from tests.support.table import command, kinds, the


def test_spending_is_refused_beyond_what_is_there(table):
    refusal = table.refuses("counter_too_low", "spend", character="mira", counter="Gold", amount=11)
    assert (refusal.facts["available"], refusal.facts["amount"]) == (10, 11)
    assert table.summary(table.when("spend", character="mira", counter="gold", amount=10)) == "Mira spends 10 Gold"
    table.when("spend", character="mira", counter="CHA", amount=4)
    assert currents(table, "mira", "Gold", "CHA") == [0, -5]


def test_a_transfer_loses_nothing(table):
    gift = {"character": "mira", "to": "borin", "counter": "gold"}
    assert table.summary(table.when("transfer", **gift, amount=4)) == "Mira gives Borin 4 Gold"
    table.refuses("counter_too_low", "transfer", **gift, amount=7)
    table.refuses("unknown_counter", "transfer", **gift | {"to": "goblin"}, amount=1)
    table.refuses("transfer_to_self", "transfer", **gift | {"to": "mira"}, amount=1)
    table.refuses("no_room_in_counter", "transfer", **gift | {"counter": "HP"}, amount=1)
    assert currents(table, "mira", "Gold") + currents(table, "borin", "Gold") == [6, 14]


def test_a_maximum_that_falls_cuts_the_value_and_one_that_rises_leaves_it(table):
    hp = {"character": "mira", "counter": "HP"}
    assert kinds(table.when("set_max", **hp, max=12)) == ["counter_changed", "maximum_set"]
    table.when("set_max", **hp, max=25)
    assert [table.sheet("mira", f"counters.HP.{field}") for field in ("current", "max")] == [12, 25]
    table.refuses("maximum_below_minimum", "set_max", **hp, max=-1)
    table.refuses("rest_needs_maximum", "set_max", **hp, max=None)
    table.when("set_max", character="mira", counter="Gold", max=None)
    assert table.sheet("mira", "counters.Gold.max") is None


def test_a_named_rest_fills_the_counters_that_list_it_for_the_party_or_those_named(table):
    for character in ("mira", "borin"):
        table.given(*(command("spend", character=character, counter=each, amount=2) for each in ("HP", "Ki")))
    table.when("spend", character="goblin", counter="HP", amount=2)

    def after(**rest):
        table.when("rest", **rest)
        return [*currents(table, "mira", "HP", "Ki"), *currents(table, "borin", "HP"), *currents(table, "goblin", "HP")]

    assert after() == [18, 0, 18, 5]
    assert after(name="Short") == [18, 2, 18, 5]
    assert after(name="long", characters=["borin"]) == [18, 2, 20, 5]
    assert after(name="long") == [20, 2, 20, 5]
    assert after(name="long", characters=["goblin"]) == [20, 2, 20, 7]


def test_texts_marks_and_saved_rolls_are_found_in_any_letter_case(table):
    mira = {"character": "mira"}
    table.given(
        command("set_text", **mira, field="Class", text="Monk"),
        command("set_text", **mira, field="class", text="Monk 2"),
        *(command("mark", **mira, mark=each) for each in ("Prone", "Poisoned", "prone")),
        command("save_roll", **mira, name="Staff", expression="d8"),
        command("save_roll", **mira, name="persuade", expression=None),
    )
    found = [table.sheet("mira", part) for part in ("texts", "marks", "rolls")]
    assert found == [{"Class": "Monk 2"}, ["Prone", "Poisoned"], {"Staff": "d8"}]
    table.given(command("set_text", **mira, field="CLASS", text=None), command("unmark", **mira, mark="PRONE"))
    assert (table.sheet("mira", "texts"), table.sheet("mira", "marks")) == ({}, ["Poisoned"])
    table.refuses("no_such_detail", "unmark", **mira, mark="Prone")
    table.refuses("no_such_detail", "set_text", **mira, field="Class", text=None)
    table.refuses("unreadable_dice", "save_roll", **mira, name="Bow", expression="1d20 adv")
    table.refuses("unreadable_dice", "create_character", name="Bo", rolls={"Bow": "1d20 adv"})


def test_a_sheet_holds_200_of_each(table):
    names = [f"n{index}" for index in range(200)]
    table.when("create_character", name="Bo", marks=names)
    table.refuses("sheet_is_full", "mark", character="bo", mark="More")
    table.refuses("sheet_is_full", "create_character", name="Al", like="mira", rolls=dict.fromkeys(names, "d6"))


def test_a_roll_reads_counters_and_follows_a_correction_of_them(table):
    curse = table.when("change", character="mira", counter="CHA", by=-2)
    entry = table.when("roll", character="mira", expression="1d20 + @cha - @{spell attack}", dice=[12])
    assert (the(entry, "dice_rolled")["total"], entry.events[0]["counters"]) == (5, {"CHA": -3, "Spell attack": 4})
    assert table.when("void", entries=[curse.number], reason="Resisted").events[1]["events"][0]["total"] == 7
    assert "counters" not in table.when("roll", character="goblin", expression="d6 + @HP").events[0]
    table.refuses("unknown_counter", "roll", character="mira", expression="d20 + @STR")
    table.refuses("no_counters_to_read", "roll", expression="d20 + @CHA")


def test_a_pool_whose_size_is_corrected_is_a_conflict_unless_kept(table):
    spent = table.when("spend", character="mira", counter="Ki", amount=1)
    pool = table.when("roll", character="mira", expression="(@Ki)d10>=8", dice=[9])
    assert table.refuses("conflicts", "void", entries=[spent.number], reason="No").facts["conflicts"] == [pool.number]
    [kept] = table.when("void", entries=[spent.number], reason="No", keep=[pool.number]).events[1]["events"]
    assert (kept["dice"], kept["total"]) == ([9], 1)


def test_a_character_starts_rested_from_anothers_counters(table):
    table.when("damage", character="mira", counter="HP", amount=9)
    table.when("create_character", name="Twin", like="mira", counters={"gold": {"current": 1}}, marks=["New", "new"])
    assert currents(table, "twin", "HP", "Temp", "Gold") == [20, 0, 1]
    assert (table.sheet("twin", "rolls"), table.sheet("twin", "marks")) == ({"Persuade": "1d20 + @CHA"}, ["New"])
    table.when("create_character", name="Goblin 2", kind="npc", like="goblin")
    table.objects("copies_a_hidden_sheet", "create_character", name="Turncoat", like="goblin")
    table.refuses("invalid", "create_character", name="Both", like="mira", preset="d20")


@pytest.mark.parametrize("language", ["en", "pl"])
@pytest.mark.parametrize("preset", PRESETS)
def test_a_preset_is_a_sheet_that_could_be_sent_and_whose_rolls_can_be_rolled(table, preset, language):
    table.when("create_character", name="Bo", preset=preset, language=language)
    table.when("create_character", name="Al", **table.presentation.tables()["presets"][preset][language])
    assert table.sheet("bo", "counters") == table.sheet("al", "counters") != {}
    for expression in table.sheet("bo", "rolls").values():
        assert table.when("roll", character="bo", expression=expression).meta["dice"]
