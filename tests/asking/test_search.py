"""A search that passes over spans by their words finds what reading every text does."""

import pytest

from api.application import entries
from api.application.entries import EntryQuery
from api.application.service import Service
from projections.read_models.entry_texts import EntryTexts
from projections.reader import Reader
from projections.tables import layout_of
from tests.support.cast import ANTONIO
from tests.support.client import sql
from tests.support.projected import stored
from tests.support.table import Table, command

SPAN, LAST = 16, 100
# At both ends of a span, in its middle, and after the last whole one.
NOTES = {15: "Żmija", 16: "żmijka", 40: "The ferryman", 41: "lies", 63: "ferryman lies", 99: "ZMIJA"}
FOUND = {"zmij": [15, 16, 99], "lies ferry": [63], "ferryman": [40, 63], "nowhere": [], "manlies": []}


@pytest.fixture
def context(db, monkeypatch):
    monkeypatch.setattr(EntryTexts, "spans", (SPAN,))
    table = Table("freeform").given(*(command("note", text=NOTES.get(each, "Rain")) for each in range(2, LAST + 1)))
    with Service(db) as service:
        yield stored(service, table)


def found(context, words, **query):
    return [each["number"] for each in entries.page(context, EntryQuery(q=words, **query)).entries]


def test_in_any_range_and_order(context):
    for words, numbers in FOUND.items():
        for after, before in ((0, 200), (15, 99), (14, 17), (16, 64), (40, 63), (96, 100)):
            wanted = [each for each in numbers if after < each < before]
            assert found(context, words, after=after, before=before) == wanted
            assert found(context, words, after=after, before=before, order="desc", type="note") == wanted[::-1]


def test_a_word_that_is_nowhere_costs_only_the_texts_after_the_last_span(context, monkeypatch):
    asked, rows = [], Reader.rows
    monkeypatch.setattr(Reader, "rows", lambda *given, **named: asked.append(given[3:]) or rows(*given, **named))
    assert (found(context, "nowhere"), asked) == ([], [(LAST // SPAN * SPAN - 1, LAST)])


def test_damaged_words_are_made_again(context, db):
    assert found(context, "ferryman") == FOUND["ferryman"]
    sql(db, f"UPDATE {layout_of(EntryTexts, SPAN).table} SET text = 'rain'")
    assert found(context, "ferryman") == FOUND["ferryman"]


def test_the_same_call_in_two_campaigns_has_the_names_of_each(db):
    attack = command("attack", attacker={"character": "foe"}, defender={"character": "antonio"})
    with Service(db) as service:
        for name, other in (("Strzyga", "Utopiec"), ("Utopiec", "Strzyga")):
            table = Table().given(ANTONIO, command("create_opponent", id="foe", name=name, tier="bob"))
            call = table.when("call", character="antonio", command=attack)
            context = stored(service, table)
            assert context.policy().entry(call)["summary"] == f"Antonio is asked to roll: Block (Attack: {name})"
            assert (found(context, name), found(context, other)) == ([3, 4], [])
