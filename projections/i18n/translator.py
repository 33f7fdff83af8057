"""Sentences and terms in English and Polish, read from `phrases/*.toml`.

A phrase is a whole sentence, in the present tense and with names in the nominative, so that Polish needs no gender.
In its template:

    {amount}                   the fact as it is; a list is joined with commas
    {character:name}           a character's name
    {skill:skills}             the term for an id, from that group
    {text:brief}               a user's text, cut short
    {bonus:signed}             a number with its sign
    {roses:money}              an amount as the reader writes it
    {amount:point|points}      the plural form that fits the number; Polish gives three, and a fourth for a fraction
    [, from {source}]          left out when a fact in it is null or empty
"""

import re
import tomllib
from collections.abc import Callable, Iterable, Mapping
from decimal import Decimal
from functools import cache, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from babel import Locale

if TYPE_CHECKING:  # the command line words its output without building any model
    from ledger.domain.messages import Event

SHARED_PHRASES = Path(__file__).with_name("phrases")

Language = Literal["en", "pl"]
LANGUAGES: tuple[Language, ...] = ("en", "pl")
Terms = dict[str, dict[Language, str]]

_PLURAL_FORMS = {"en": ("one", "other"), "pl": ("one", "few", "many", "other")}
_BRIEF = 140
_OPTIONAL = re.compile(r"\[([^][]*)]")
_SLOT = re.compile(r"{([\w.]+)(?::([^}]*))?}")
_BREAKS_AND_CONTROLS = re.compile(r"[\s\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]+")


class Phrase(NamedTuple):
    en: str
    pl: str
    recap: str | None = None  # the section of a recap that such an event belongs in
    sum_by: list[str] | None = None  # a recap adds up the `amount` of events that agree in these fields
    gain_by: str | None = None  # where this field is above 0, the event belongs among the gains instead


class Words:
    """All that the phrase files of some folders hold. `labels.py` describes the sections that it alone reads."""

    def __init__(self, *folders: Path, files: str = "*") -> None:
        self.events: dict[str, Phrase] = {}
        self.refusals: dict[str, Phrase] = {}
        self.phrases: dict[str, Phrase] = {}
        self.terms: dict[str, Terms] = {}
        self.commands: dict[str, Terms] = {}
        self.labels: dict[str, Terms] = {}
        self.holds: dict[str, str] = {}
        self.layout: dict[str, list[str]] = {}
        for file in (file for folder in folders for file in sorted(folder.glob(f"{files}.toml"))):
            for section, content in tomllib.loads(file.read_text(encoding="utf-8")).items():
                for key, value in content.items():
                    self._add(section, key, value)

    def _add(self, section: str, key: str, value: Any) -> None:
        match section:
            case "terms" | "commands" | "labels":
                named = {term: dict(zip(LANGUAGES, names, strict=True)) for term, names in value.items()}
                getattr(self, section).setdefault(key, {}).update(named)
            case "holds":
                self.holds |= dict.fromkeys(value, key)
            case "layout":
                self.layout.setdefault(key, []).extend(value)
            case _:
                getattr(self, section)[key] = Phrase(**value)


class Translator(NamedTuple):
    words: Words
    language: Language
    name_of: Callable[[str], str] = str

    def say(self, key: str, /, **facts: Any) -> str:
        return self.fill(self.words.phrases[key], facts)

    def tell(self, event: "Event", /, **facts: Any) -> str:
        """The event's own phrase, with these facts besides its fields."""
        return self.fill(self.words.events[event.type], vars(event) | facts)

    def term(self, group: str, term: str) -> str:
        """An id that has no term, such as a skill that a table invents, stands for itself."""
        terms = self.words.terms[group]
        names = terms.get(term) or terms.get(unnumbered(str(term)))
        return names[self.language] if names else one_line(str(term))

    def fill(self, phrase: Phrase, facts: Mapping[str, Any]) -> str:
        said = []
        for optional, first, slots in _parsed(phrase.en if self.language == "en" else phrase.pl):
            run = [first]
            for name, form, text in slots:
                value = _fact(facts, name) if "." in name else facts[name]
                if optional and not value and value != 0:
                    break
                run += (str(value) if not form and type(value) is int else self._shown(value, form), text)
            else:
                said += run
        return "".join(said)

    def _shown(self, value: Any, form: str | None) -> str:
        if isinstance(value, (list, tuple)):
            return ", ".join(self._shown(item, form) for item in value)
        if not form:
            return str(value) if isinstance(value, int) else one_line(str(value))
        if "|" in form:
            return form.split("|")[_plural_index(self.language, value)]
        if form == "money":
            return as_written(value, self.language)
        if form == "signed":
            return f"{value:+}".replace("-", "−")
        if form == "brief":
            text = one_line(str(value))
            return text if len(text) <= _BRIEF else text[: _BRIEF - 1] + "…"
        return one_line(self.name_of(value)) if form == "name" else self.term(form, value)


def one_line(text: str) -> str:
    """Users' text, with nothing in it that could start a new line, steer a terminal or turn the line around."""
    return (text if text.isprintable() and "  " not in text else _BREAKS_AND_CONTROLS.sub(" ", text)).strip()


def as_written(amount: object, language: Language) -> str:
    """With the language's decimal mark, and without a fraction that is nought."""
    text = f"{Decimal(str(amount)):.2f}".removesuffix(".00")
    return text.replace(".", Locale(language).number_symbols["latn"]["decimal"]) if "." in text else text


def unnumbered(term: str) -> str:
    """The id of which this is a second or a later one: `rope-2` is a `rope`."""
    stem, _, number = term.rpartition("-")
    return stem if stem and number.isdecimal() else term


def added_up(numbers: Iterable[int]) -> str:
    """Such as `5 + 2 − 1`."""
    first, *rest = numbers
    return str(first).replace("-", "−") + "".join(f" {'−' if each < 0 else '+'} {abs(each)}" for each in rest)


def _fact(facts: Mapping[str, Any], name: str) -> Any:
    first, *attributes = name.split(".")
    value = facts[first]
    for attribute in attributes:
        value = getattr(value, attribute)
    return value


@cache
def _parsed(template: str) -> list[tuple[bool, str, list[tuple[str, str, str]]]]:
    """Runs that are optional or not, each as its first text and its slots: a name, a form and the text after it."""
    runs = enumerate(map(_SLOT.split, _OPTIONAL.split(template)))
    return [(bool(index % 2), run[0], list(zip(run[1::3], run[2::3], run[3::3], strict=True))) for index, run in runs]


@lru_cache(maxsize=1024)
def _plural_index(language: Language, number: int | str) -> int:
    """Money is text, and 3.00 of it counts as 3."""
    amount = abs(Decimal(number))
    return _PLURAL_FORMS[language].index(Locale(language).plural_form(amount if amount % 1 else int(amount)))
