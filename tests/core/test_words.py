"""Nothing that a player reads lacks English or Polish."""

import ast
import re

import pytest

from projections.i18n.translator import SHARED_PHRASES, Translator, Words
from projections.systems import SYSTEMS
from projections.views.recap import SECTIONS
from tests.support.cast import ANTONIO
from tests.support.server import ROOT
from tests.support.table import Table

REFUSING = re.compile(r"\w*Refusal|Malformed|Misfit|Unauthenticated|Forbidden|NotFound|TooLarge|TooFast|object_to")
every_system = pytest.mark.parametrize("system", SYSTEMS.values(), ids=SYSTEMS)


def refusal_codes(files):
    for file in files:
        for node in ast.walk(ast.parse(file.read_text())):
            if (
                isinstance(node, ast.Call)
                and REFUSING.fullmatch(ast.unparse(node.func).rpartition(".")[2])
                and node.args
            ):
                first = node.args[0]
                choices = (first.body, first.orelse) if isinstance(first, ast.IfExp) else (first,)
                yield from (each.value for each in choices if isinstance(each, ast.Constant))


@every_system
def test_every_event_has_a_phrase(system):
    assert system.rules.events.keys() == system.words.events.keys()
    assert {phrase.recap for phrase in system.words.events.values()} <= {None, *SECTIONS}


@every_system
def test_every_refusal_has_a_phrase(system):
    files = [file for package in ("ledger", "projections", "api") for file in (ROOT / package).rglob("*.py")]
    folders = {file: file.relative_to(ROOT).parts[:-1] for file in files}
    own = [file for file in files if "systems" not in folders[file] or system.rules.id in folders[file]]
    codes = set(refusal_codes(own))
    assert len(codes) > 50
    assert codes - system.words.refusals.keys() == set()


@every_system
def test_no_system_takes_the_code_of_a_shared_refusal_whose_facts_would_not_fit_its_phrase(system):
    shared = Words(SHARED_PHRASES).refusals
    assert {code: system.words.refusals[code] for code in shared} == shared


@every_system
def test_both_languages_use_the_same_facts_and_the_right_number_of_plural_forms(system):
    words = system.words
    for key, phrase in (words.events | words.refusals | words.phrases).items():
        english, polish = (re.findall(r"{([\w.]+):?([^}]*)}", text) for text in (phrase.en, phrase.pl))
        assert {name for name, _ in english} == {name for name, _ in polish}, key
        assert phrase.en != phrase.pl or not re.search(r"[a-z]{3}", re.sub(r"{[^}]*}", "", phrase.en)), key
        for slots, forms in ((english, 2), (polish, 3)):
            for name, form in slots:
                is_known = form in ("", "name", "brief", "signed", "money") or form in words.terms
                # Money has fractions, which take a fourth form in Polish.
                is_fraction = slots is polish and (name, "money") in slots
                assert is_known or form.count("|") == forms - 1 + is_fraction, key


@pytest.mark.parametrize(
    ("minutes", "polish"),
    [
        (1, "Mija 1 minuta"),
        (2, "Mijają 2 minuty"),
        (5, "Mija 5 minut"),
        (12, "Mija 12 minut"),
        (22, "Mijają 22 minuty"),
    ],
)
def test_polish_has_three_plural_forms(minutes, polish):
    table = Table()
    assert table.summary(table.when("advance_time", minutes=minutes), "pl") == polish


def test_a_summary_reads_as_the_table_would_say_it():
    table = Table().given(ANTONIO)
    entry = table.when("test", character="antonio", skill="perception", difficulty=3, dice=[5, 2])
    assert table.summary(entry) == "Antonio tests Perception: 5 + 2 + 1, 4 successes, passed"
    assert table.summary(entry, "pl") == "Antonio wykonuje test (Percepcja): 5 + 2 + 1, 4 sukcesy, test zdany"


def test_users_text_stays_text_on_one_line():
    table = Table()
    entry = table.when("note", text="{text} [x]\n\x1b[31m\u202e" + "a" * 500)
    assert table.summary(entry) == "Note: {text} [x] [31m " + "a" * 123 + "…"


def test_an_id_with_no_term_stands_for_itself():
    assert Translator(Words(SHARED_PHRASES), "pl").term("statuses", "juggling") == "juggling"
