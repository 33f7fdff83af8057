import re

from jinja2.ext import extract_from_ast

from api.web.rendering import environment
from api.web.translation import catalogue, translations


def sentences():
    """Each that a template translates, as its text or as (singular, plural)."""
    jinja, found = environment("en"), {}
    for name in jinja.list_templates():
        for _, function, strings in extract_from_ast(jinja.parse(jinja.loader.get_source(jinja, name)[0])):
            strings = (strings,) if isinstance(strings, str) else strings
            found[strings[:2] if function == "ngettext" else strings[0]] = None
    return list(found)


def forms(text):
    return (text,) if isinstance(text, str) else text


def test_every_sentence_is_in_polish_and_no_other_is():
    assert {message.id for message in catalogue("pl") if all(forms(message.string)) and message.id} == set(sentences())


def test_polish_sentences_have_the_same_blanks():
    def blanks(text):
        return set(re.findall(r"%\((\w+)\)", text))

    for message in catalogue("pl"):
        for form in forms(message.string):
            assert blanks(form) == blanks(forms(message.id)[-1]), message.id


def test_polish_has_three_plural_forms():
    said = [translations("pl").ngettext("%(num)s entry", "%(num)s entries", num) % {"num": num} for num in (1, 3, 12)]
    assert said == ["1 wpis", "3 wpisy", "12 wpisów"]
