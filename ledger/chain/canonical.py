"""The one byte form of a JSON value (RFC 8785), for values that hold no floats."""

import re
from collections.abc import Iterable
from io import BytesIO
from typing import Any

import orjson

from ledger.chain.long_voids import VoidEvents
from ledger.domain.json_values import Json

_BEYOND_THE_BASIC_PLANE = re.compile(rb"[\xf0-\xf4]")
_GAP = b"\0"  # JSON never holds it unescaped
_LEFT_OUT = orjson.Fragment(_GAP)


def canonical(value: Any) -> bytes:
    encoded = orjson.dumps(value, default=_void_events, option=orjson.OPT_SORT_KEYS | orjson.OPT_STRICT_INTEGER)
    if encoded.isascii() or not _BEYOND_THE_BASIC_PLANE.search(encoded):
        return encoded
    # The RFC orders keys by UTF-16 units and orjson by code points. They differ only for the likes of an emoji.
    return orjson.dumps(_in_utf16_order(value), default=_void_events)


def canonical_around(fields: Json, name: str) -> list[bytes]:
    """The bytes before and after one field's value, for a value that is too long to copy in and out."""
    return canonical(fields | {name: _LEFT_OUT}).split(_GAP)


def canonical_array(values: Iterable[Any]) -> bytes:
    """An array's byte form, made from its items one at a time."""
    encoded = BytesIO()  # whose value comes out with no copy
    encoded.write(b"[")
    for index, value in enumerate(values):
        encoded.write(b"," + canonical(value) if index else canonical(value))
    encoded.write(b"]")
    return encoded.getvalue()


def as_served(value: Any) -> bytes:
    """JSON with its keys as they stand, for a value that may hold an entry's events."""
    voids: list[VoidEvents] = []

    def leave_a_gap(events: Any) -> orjson.Fragment:
        if not isinstance(events, VoidEvents):
            raise TypeError
        voids.append(events)
        return orjson.Fragment(b"[" + _GAP + canonical(events.others)[1:])

    encoded = orjson.dumps(value, default=leave_a_gap)
    if not voids:
        return encoded
    # A long void's bytes are put in afterwards, so that they are copied only once.
    parts: list[bytes | memoryview] = []
    for before, void in zip(around := encoded.split(_GAP), voids, strict=False):
        parts += before, void.stored
    return b"".join([*parts, around[-1]])


def as_stored(value: Any) -> Any:
    """The value as it is read back, with its keys in order."""
    return orjson.loads(canonical(value))


def _void_events(value: Any) -> orjson.Fragment:
    if not isinstance(value, VoidEvents):
        raise TypeError
    return orjson.Fragment(canonical_array(value))


def _in_utf16_order(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _in_utf16_order(value[key]) for key in sorted(value, key=lambda key: key.encode("utf-16-be"))}
    if isinstance(value, list | tuple):
        return [_in_utf16_order(item) for item in value]
    return value
