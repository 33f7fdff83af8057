"""Entries and refusals in words. The ledger stores facts and codes, so any entry can be told in either language."""

from collections.abc import Sequence
from typing import Any

import orjson

from ledger.core.canonical import Json
from ledger.core.entry import CORRECTION_EVENTS, Entry
from ledger.core.messages import Event
from ledger.core.refusals import Refusal
from ledger.core.shared.campaign import SettingsChanged
from ledger.core.shared.cast import CharacterAdjusted, Created
from ledger.core.state import AnyCampaign
from projections.presentation import Presentation
from projections.words import Language, Speaker

_MOST_SENTENCES = 12
_MOST_NUMBERS = 8
_MOST_FAULTS = 5


def speaker_for(presentation: Presentation, language: Language, state: AnyCampaign) -> Speaker:
    """It calls characters by their names in this state, or by their ids where it has no such character."""
    names: dict[str, str] = {}

    def name_of(character_id: str) -> str:
        if character_id not in names:
            character = state.roster.find(character_id)
            names[character_id] = character.name if character else character_id
        return names[character_id]

    return Speaker(presentation.words, language, name_of)


def summary(presentation: Presentation, speaker: Speaker, entry: Entry) -> str:
    own = [event for event in entry.events if event["type"] not in CORRECTION_EVENTS]
    sentences = _sentences(presentation, speaker, own)
    if entry.corrects:
        sentences = [*_corrections(presentation, speaker, entry), *sentences]
    line = _joined(speaker, sentences)
    if entry.type in ("void", "amend", "adjust"):
        line = speaker.say("with_reason", line=line, reason=entry.command["reason"])
    if override := entry.command.get("override"):
        line = speaker.say("with_override", line=line, reason=override)
    return line


def sentence(presentation: Presentation, speaker: Speaker, event: Event) -> str:
    if narrate := presentation.narrators.get(event.type):
        return narrate(speaker, event)
    match event:
        case Created():
            return speaker.tell(event, character=event.name)
        case CharacterAdjusted():
            return speaker.tell(event, value=_as_text(event.value))
        case SettingsChanged():
            return speaker.tell(event, settings=[f"{key} = {_as_text(each)}" for key, each in event.settings.items()])
        case _:
            return speaker.tell(event)


def explanation(speaker: Speaker, refusal: Refusal) -> str:
    facts = refusal.facts
    if refusal.code == "invalid":
        facts = {"faults": "; ".join(_fault(speaker, fault) for fault in facts["faults"][:_MOST_FAULTS])}
    elif refusal.code == "conflicts":
        facts = {"conflicts": _some_of(facts["conflicts"]), "cause": explanation(speaker, facts["causes"][0])}
    elif isinstance(facts.get("cause"), Refusal):
        facts = facts | {"cause": explanation(speaker, facts["cause"])}
    elif "value" in facts:
        facts = facts | {"value": _as_text(facts["value"])}
    return speaker.fill(speaker.words.refusals[refusal.code], facts)


def _fault(speaker: Speaker, fault: Json) -> str:
    phrases = speaker.words.phrases
    phrase = phrases.get(f"fault.{fault['type']}", phrases["fault.other"])
    problem = speaker.fill(phrase, {"message": fault["message"], **fault["context"]})
    return speaker.say("fault", field=fault["field"], problem=problem)


def _sentences(presentation: Presentation, speaker: Speaker, events: Sequence[Json]) -> list[str]:
    told = (sentence(presentation, speaker, event) for event in presentation.rules.read_events(events))
    return [each for each in told if each]


def _corrections(presentation: Presentation, speaker: Speaker, entry: Entry) -> list[str]:
    """A correction can name thousands of entries, so it is told by kind and not event by event."""
    told, retold = [], None
    for event in entry.events:
        is_reroll = entry.type not in ("void", "amend")
        if event["type"] == "entry_revised" and ("command" in event or is_reroll):
            retold = event["entry"]
            line = _joined(speaker, _sentences(presentation, speaker, event["events"]))
            told.append(speaker.say("rerolled" if is_reroll else "amended", entry=retold, line=line))
    for event_type in CORRECTION_EVENTS:
        numbers = [number for number in entry.named_by(event_type) if number != retold]
        if len(numbers) == 1:
            told.append(speaker.fill(speaker.words.events[event_type], {"entry": numbers[0]}))
        elif numbers:
            told.append(speaker.say(f"{event_type}.many", entries=_some_of(numbers)))
    return told


def _joined(speaker: Speaker, sentences: list[str]) -> str:
    if len(sentences) > _MOST_SENTENCES + 1:
        sentences = [*sentences[:_MOST_SENTENCES], speaker.say("and_more", count=len(sentences) - _MOST_SENTENCES)]
    return "; ".join(sentences) or speaker.say("nothing_changes")


def _some_of(numbers: Sequence[int]) -> list[int | str]:
    return [*numbers] if len(numbers) <= _MOST_NUMBERS else [*numbers[: _MOST_NUMBERS - 1], "…", numbers[-1]]


def _as_text(value: Any) -> str:
    return value if isinstance(value, str) else orjson.dumps(value).decode()
