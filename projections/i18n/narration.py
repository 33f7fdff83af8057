"""Entries and refusals in words. The ledger stores facts and codes, so any entry can be told in either language."""

from collections.abc import Sequence
from typing import Any

import orjson

from ledger.chain.entry import Entry
from ledger.domain.characters import BaseCharacter
from ledger.domain.json_values import Json
from ledger.domain.messages import Event
from ledger.domain.refusals import Refusal
from ledger.domain.shared.calls import CallAnswered, RollCalled
from ledger.domain.shared.campaign import SettingsChanged
from ledger.domain.shared.characters import CharacterAdjusted, CharacterAssigned, CharacterKeptSecret, Created
from ledger.domain.state import AnyCampaign
from ledger.history.effective import Item, command_in_effect
from ledger.history.references import named_in, own_events, revisions_in
from projections.i18n.calls import tell_call
from projections.i18n.labels import Labels
from projections.i18n.text_memo import TextMemo
from projections.i18n.translator import Language, Translator
from projections.presentation import Presentation

_MOST_SENTENCES = 12
_MOST_NUMBERS = 8
_MOST_FAULTS = 5
_SUMMARIES = TextMemo()


def name_in(state: AnyCampaign, character_id: str) -> str:
    character: BaseCharacter | None = state.roster.find(character_id)
    return character.name if character else character_id


def translator_for(presentation: Presentation, language: Language, state: AnyCampaign) -> Translator:
    """It calls characters by their names in this state, or by their ids where it has no such character."""
    names: dict[str, str] = {}

    def name_of(character_id: str) -> str:
        if character_id not in names:
            names[character_id] = name_in(state, character_id)
        return names[character_id]

    return Translator(presentation.words, language, name_of)


def summary(presentation: Presentation, translator: Translator, entry: Entry, told: list[str] | None = None) -> str:
    """An entry in one line, as it was written. Whoever has the sentences of its own events can pass them."""
    sentences = told or sentences_of(presentation, translator, presentation.rules.read_events(own_events(entry)))
    if entry.corrects:
        sentences = [*_corrections(presentation, translator, entry), *sentences]
    return _with_reasons(translator, _joined(translator, sentences), command_in_effect(entry.command, entry.events))


def summary_as_given(presentation: Presentation, translator: Translator, item: Item) -> str:
    """An entry's summary, from a memo: the write, its followers and the search all ask, and play repeats itself."""
    if item.entry.corrects:  # Its summary tells more than its item holds.
        return summary(presentation, translator, item.entry)
    return _SUMMARIES.get(
        (item.fingerprint(), translator.language),
        translator.name_of,
        lambda name_of: summary_in_force(presentation, Translator(*translator[:2], name_of), item),
    )


def summary_in_force(presentation: Presentation, translator: Translator, item: Item) -> str:
    return _with_reasons(
        translator,
        _joined(translator, sentences_of(presentation, translator, item.parsed_events())),
        item.command_in_effect(),
    )


def _with_reasons(translator: Translator, line: str, command: Json) -> str:
    if command["type"] in ("void", "amend", "insert", "conceal", "adjust"):
        line = translator.say("with_reason", line=line, reason=command["reason"])
    if override := command.get("override"):
        line = translator.say("with_override", line=line, reason=override)
    return line


def sentence(presentation: Presentation, translator: Translator, event: Event) -> str:
    event = event.as_told()
    if narrate := presentation.narrators.get(event.type):
        return narrate(translator, event)
    match event:
        case RollCalled():
            return tell_call(translator, event.character, presentation.rules.read_command(event.command), event.skill)
        case CallAnswered() | CharacterKeptSecret():
            return ""  # The command's own events tell it.
        case Created():
            return translator.tell(event, character=event.name)
        case CharacterAdjusted():
            labels = Labels(translator)
            return translator.tell(event, field=labels.path(event.field), value=labels.value(event.value, event.field))
        case CharacterAssigned(player=None):
            return translator.say("character_unassigned", character=event.character)
        case SettingsChanged():
            return translator.tell(
                event, settings=[Labels(translator).setting(*each) for each in event.settings.items()]
            )
        case _:
            return translator.tell(event)


def explanation(translator: Translator, refusal: Refusal) -> str:
    facts = refusal.facts
    if refusal.code == "invalid":
        facts = {"faults": "; ".join(_fault(translator, fault) for fault in facts["faults"][:_MOST_FAULTS])}
    elif refusal.code == "conflicts":
        facts = {"conflicts": _some_of(facts["conflicts"]), "cause": explanation(translator, facts["causes"][0])}
    elif isinstance(facts.get("cause"), Refusal):
        facts = facts | {"cause": explanation(translator, facts["cause"])}
    elif "value" in facts:
        facts = facts | {"value": _as_text(facts["value"])}
    return translator.fill(translator.words.refusals[refusal.code], facts)


def _fault(translator: Translator, fault: Json) -> str:
    phrases = translator.words.phrases
    phrase = phrases.get(f"fault.{fault['type']}", phrases["fault.other"])
    problem = translator.fill(phrase, {"message": fault["message"], **fault["context"]})
    return translator.say("fault", field=fault["field"], problem=problem)


def sentences_of(presentation: Presentation, translator: Translator, events: Sequence[Event]) -> list[str]:
    return [told for event in events if (told := sentence(presentation, translator, event))]


def _corrections(presentation: Presentation, translator: Translator, entry: Entry) -> list[str]:
    """A correction can name thousands of entries, so it is told by kind and not event by event."""
    told, retold = [], None
    for revision in revisions_in(entry):
        if revision.command or entry.is_reroll:
            retold, line = (
                revision.entry,
                _joined(
                    translator, sentences_of(presentation, translator, presentation.rules.read_events(revision.events))
                ),
            )
            phrase = "rerolled" if entry.is_reroll else "inserted" if retold == entry.number else "amended"
            told.append(translator.say(phrase, entry=entry.command.get("after", retold), line=line))
    for event_type, named in named_in(entry).items():
        numbers = named if retold is None else [number for number in named if number != retold]
        if len(numbers) == 1:
            told.append(translator.fill(translator.words.events[event_type], {"entry": numbers[0]}))
        elif numbers:
            told.append(translator.say(f"{event_type}.many", entries=_some_of(numbers)))
    return told


def _joined(translator: Translator, sentences: list[str]) -> str:
    if len(sentences) > _MOST_SENTENCES + 1:
        sentences = [*sentences[:_MOST_SENTENCES], translator.say("and_more", count=len(sentences) - _MOST_SENTENCES)]
    return "; ".join(sentences) or translator.say("nothing_changes")


def _some_of(numbers: Sequence[int]) -> list[int | str]:
    return [*numbers] if len(numbers) <= _MOST_NUMBERS else [*numbers[: _MOST_NUMBERS - 1], "…", numbers[-1]]


def _as_text(value: Any) -> str:
    return value if isinstance(value, str) else orjson.dumps(value).decode()
