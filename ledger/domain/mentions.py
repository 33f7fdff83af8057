"""Which characters a command or an event names, found from the types of its fields."""

from collections.abc import Iterator
from functools import cache
from typing import Any, get_args, get_origin

from pydantic import BaseModel

from ledger.domain.fields import NAMES_A_CHARACTER


def mentions(model: BaseModel) -> list[str]:
    found: list[str] = []
    for field, holds_ids in _fields_to_search(type(model)):
        if value := getattr(model, field):
            found += _within(value, holds_ids)
    return found


def _within(value: Any, holds_ids: bool) -> list[str]:
    if isinstance(value, str):
        return [value] if holds_ids else []
    if isinstance(value, list | tuple):
        return [each for item in value for each in _within(item, holds_ids)]
    if isinstance(value, dict):  # Ids are its keys; its values matter only where they are models.
        return _within([*value], holds_ids) + _within([*value.values()], holds_ids=False)
    return mentions(value) if isinstance(value, BaseModel) else []


@cache
def _fields_to_search(model: type[BaseModel]) -> tuple[tuple[str, bool], ...]:
    found = []
    for name, field in model.model_fields.items():
        parts = [*field.metadata, *_parts_of(field.annotation)]
        holds_ids = any(part is NAMES_A_CHARACTER for part in parts)
        if holds_ids or any(isinstance(part, type) and issubclass(part, BaseModel) for part in parts):
            found.append((name, holds_ids))
    return tuple(found)


def _parts_of(annotation: Any) -> Iterator[Any]:
    if get_origin(annotation) is None:
        yield annotation
    for argument in get_args(annotation):
        yield from _parts_of(argument)
