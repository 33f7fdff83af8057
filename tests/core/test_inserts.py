"""Inserting a forgotten command, and concealing a spoiler."""

from io import BytesIO

import pytest

from ledger.chain.export import ExportReader
from ledger.history.effective import EffectiveHistory
from tests.planefate.cast import KESH
from tests.support.cast import ANTONIO, LUCJA
from tests.support.table import PLAYER, Table, command, kinds, the

QUEST = command("award_progress", reason="main_quest")


@pytest.fixture
def table():
    return Table().given(ANTONIO, LUCJA)


def insert(table, after, sent, **fields):
    return table.when("insert", after=after, command=sent, reason="Forgotten", **fields)


def note(text):
    return command("note", text=text)


def story(table):
    items = EffectiveHistory(table.uow, table.state.number).items(0, table.state.number)
    return [(item.command["text"], item.session) for item in items if item.command["type"] == "note"]


def test_an_award_put_before_a_rest_changes_its_xp_and_leaves_the_past_as_it_was_known(table):
    quest, rest = table.send(QUEST), table.when("rest")
    late = insert(table, quest.number, QUEST)
    assert (kinds(late), late.named_by("entry_revised")) == (["entry_inserted", "entry_revised"], [rest.number])
    assert (table.sheet("antonio", "xp"), table.sheet("antonio", "xp", at=rest.number)) == (6, 2)
    assert table.summary(late).startswith(f"Inserted after entry {quest.number}: The party gains")
    table.when("void", entries=[late.number], reason="It was counted")
    assert table.sheet("antonio", "xp") == 2
    assert len(list(ExportReader(BytesIO(table.export())).entries())) == table.state.number


def test_inserts_stand_in_the_order_of_their_recording_and_in_the_game_session_that_was_open_there(table):
    _, first, end = table.when("start_session"), table.send(note("first")), table.when("end_session")
    table.when("void", entries=[first.number], reason="A slip")
    for after, text in [(end.number, "between"), (first.number, "second"), (first.number, "third"), (1, "prologue")]:
        insert(table, after, note(text))
    assert story(table) == [("prologue", None), ("second", 1), ("third", 1), ("between", None)]


def test_an_insert_is_amended_and_revised_under_its_own_number(table):
    hit = table.when("damage", character="antonio", kind="physical", amount=2)
    table.send(note("later"))
    healing = insert(table, hit.number, command("heal", character="antonio", pool="endurance", amount=1))
    more = command("heal", character="antonio", pool="endurance", amount=5)
    table.when("amend", entry=healing.number, command=more, reason="More")
    harder = command("damage", character="antonio", kind="physical", amount=7)
    amend = table.when("amend", entry=hit.number, command=harder, reason="Harder")
    assert amend.named_by("entry_revised") == [hit.number, healing.number]
    assert table.sheet("antonio", "health.endurance.current") == 8


def test_an_insert_has_the_conflicts_of_any_correction_and_its_own_refusal(table):
    spent = table.when("spend", character="antonio", resource="contacts", amount=5)
    one = command("spend", character="antonio", resource="contacts", amount=1)
    assert table.refuses("conflicts", "insert", after=2, command=one, reason="Hm").facts["conflicts"] == [spent.number]
    table.refuses("unknown_character", "insert", after=1, command=one, reason="Hm")
    table.refuses("unknown_entry", "insert", after=99, command=one, reason="Hm")
    for sent in (command("start_session"), command("reveal", entry=2), command("reroll", character="antonio")):
        table.refuses("cannot_insert", "insert", after=2, command=sent, reason="Hm")
    insert(table, 2, one, void=[spent.number])
    assert table.sheet("antonio", "social.contacts.current") == 4


def test_an_inserted_test_keeps_its_dice_and_can_be_rerolled_while_it_is_the_latest():
    table = Table("planefate").given(KESH)
    late = insert(table, 2, command("test", character="kesh", skill="chant", difficulty=2))
    assert the(late, "entry_inserted")["meta"]["dice"][0]["source"] == "server"
    reroll = table.when("reroll", character="kesh", aspect="Gambler", dice=[1, 1, 0])
    assert the(reroll, "entry_revised")["entry"] == late.number
    between = table.refuses("conflicts", "insert", after=2, command=command("award_xp", amount=1), reason="Hm")
    assert between.facts["conflicts"] == [reroll.number]


def test_a_concealed_entry_is_a_stub_for_all_but_its_author_until_it_is_revealed(table):
    other = PLAYER._replace(name="jan")
    spoiler = table.send(note("The miller did it"), by=PLAYER)
    amend = table.when("amend", entry=spoiler.number, command=note("The baker did it"), reason="Misheard")
    for _ in range(2):
        assert not table.policy(other).hides(amend)
        conceal = table.when("conceal", entry=spoiler.number, reason="A spoiler")
        assert [table.policy(each).hides(entry) for each in (PLAYER, other) for entry in (spoiler, amend)] == [
            False,
            False,
            True,
            True,
        ]
        table.refuses("already_secret", "conceal", entry=spoiler.number, reason="Again")
        table.refuses("entry_is_permanent", "void", entries=[conceal.number], reason="No")
        table.when("reveal", entry=spoiler.number)
    table.refuses("cannot_conceal", "conceal", entry=1, reason="No")


def test_the_conflicts_include_what_comes_back_with_the_void_of_an_insert_that_is_one(table):
    foe = table.when("create_opponent", name="Thug", tier="minion").number
    blow = command("damage", character="thug", kind="physical", amount=1)
    late = table.send(blow).number
    early = insert(table, foe, blow, void=[late]).number
    assert table.refuses("conflicts", "void", entries=[foe], reason="No foe").facts["conflicts"] == [late, early]
    table.when("void", entries=[foe, late, early], reason="No foe")
    assert table.state.roster.find("thug") is None
