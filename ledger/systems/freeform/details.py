"""The words on a sheet: texts, such as a class or a pack's contents, and marks, such as Poisoned."""

from collections.abc import Collection, Mapping
from typing import Literal

from pydantic import Field

from ledger.domain import limits
from ledger.domain.fields import CharacterId, Name, Text
from ledger.domain.messages import Command, Event
from ledger.domain.refusals import Refusal, must_fit
from ledger.domain.text import held_as
from ledger.systems.freeform.state import FreeformCharacter, Game, rules


class TextSet(Event):
    type: Literal["freeform.text_set"] = "freeform.text_set"
    character: CharacterId
    field: str
    text: str


class TextRemoved(Event):
    type: Literal["freeform.text_removed"] = "freeform.text_removed"
    character: CharacterId
    field: str


class Marked(Event):
    type: Literal["freeform.marked"] = "freeform.marked"
    character: CharacterId
    mark: str


class Unmarked(Event):
    type: Literal["freeform.unmarked"] = "freeform.unmarked"
    character: CharacterId
    mark: str


@rules.character_evolver
def text_set(character: FreeformCharacter, event: TextSet) -> FreeformCharacter:
    return character.but(texts=character.texts | {event.field: event.text})


@rules.character_evolver
def text_removed(character: FreeformCharacter, event: TextRemoved) -> FreeformCharacter:
    return character.but(texts=without(character.texts, event.field))


@rules.character_evolver
def marked(character: FreeformCharacter, event: Marked) -> FreeformCharacter:
    must_fit(event.mark not in character.marks)
    return character.but(marks=(*character.marks, event.mark))


@rules.character_evolver
def unmarked(character: FreeformCharacter, event: Unmarked) -> FreeformCharacter:
    must_fit(event.mark in character.marks)
    return character.but(marks=tuple(each for each in character.marks if each != event.mark))


class SetText(Command):
    """Write one of a sheet's texts."""

    type: Literal["freeform.set_text"]
    character: CharacterId
    field: Name = Field(description="Its heading, such as `Class`.")
    text: Text | None = Field(description="Null removes it.")

    example = {"character": "mira", "field": "Class", "text": "Monk"}


class Mark(Command):
    """Put a mark on a character. One that is there already stays as it is."""

    type: Literal["freeform.mark"]
    character: CharacterId
    mark: Name

    example = {"character": "mira", "mark": "Poisoned"}


class Unmark(Command):
    """Take a mark off a character."""

    type: Literal["freeform.unmark"]
    character: CharacterId
    mark: Name

    example = {"character": "mira", "mark": "Poisoned"}


@rules.decider
def set_text(game: Game, command: SetText) -> None:
    character = game.living(command.character)
    if command.text is None:
        game.emit(TextRemoved(character=character.id, field=held(character, command.field, character.texts)))
    else:
        field = held_or_new(character, command.field, character.texts)
        game.emit(TextSet(character=character.id, field=field, text=command.text))


@rules.decider
def mark(game: Game, command: Mark) -> None:
    character = game.living(command.character)
    if (name := held_or_new(character, command.mark, character.marks)) not in character.marks:
        game.emit(Marked(character=character.id, mark=name))


@rules.decider
def unmark(game: Game, command: Unmark) -> None:
    character = game.living(command.character)
    game.emit(Unmarked(character=character.id, mark=held(character, command.mark, character.marks)))


def held(character: FreeformCharacter, typed: str, names: Collection[str]) -> str:
    """The sheet's spelling of one of these names."""
    if (name := held_as(typed, names)) not in names:
        raise Refusal("no_such_detail", character=character.id, name=typed, held=sorted(names))
    return name


def held_or_new(character: FreeformCharacter, typed: str, names: Collection[str]) -> str:
    """The sheet's spelling of one of these names, or a new name if there is room for it."""
    if (name := held_as(typed, names)) not in names and len(names) >= limits.LIST_LENGTH:
        raise Refusal("sheet_is_full", character=character.id, limit=limits.LIST_LENGTH)
    return name


def without(named: Mapping[str, str], name: str) -> dict[str, str]:
    must_fit(name in named)
    return {each: value for each, value in named.items() if each != name}
