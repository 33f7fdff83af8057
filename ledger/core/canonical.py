"""The one byte form of a JSON value (RFC 8785), for values that hold no floats."""

import re
from typing import Any, Literal, NamedTuple

import orjson

from ledger.core import limits

Json = dict[str, Any]

_BEYOND_THE_BASIC_PLANE = re.compile(rb"[\xf0-\xf4]")
_LARGEST_INTEGER = 2**53 - 1


def canonical(value: Any) -> bytes:
    encoded = orjson.dumps(value, option=orjson.OPT_SORT_KEYS | orjson.OPT_STRICT_INTEGER)
    if encoded.isascii() or not _BEYOND_THE_BASIC_PLANE.search(encoded):
        return encoded
    # The RFC orders keys by UTF-16 units and orjson by code points. They differ only for the likes of an emoji.
    return orjson.dumps(_in_utf16_order(value))


def as_stored(value: Any) -> Any:
    """The value as it is read back, with its keys in order."""
    return orjson.loads(canonical(value))


def _in_utf16_order(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _in_utf16_order(value[key]) for key in sorted(value, key=lambda key: key.encode("utf-16-be"))}
    if isinstance(value, list | tuple):
        return [_in_utf16_order(item) for item in value]
    return value


class Flaw(NamedTuple):
    kind: Literal["nul", "inexact_number", "too_deep", "too_wide"]
    path: tuple[str | int, ...] = ()


def flaw_in(value: Any, depth: int = limits.NESTING) -> Flaw | None:
    """What keeps a parsed JSON value out of an entry, if anything does."""
    if isinstance(value, str):
        return Flaw("nul") if "\0" in value else None
    if isinstance(value, float) or (isinstance(value, int) and abs(value) > _LARGEST_INTEGER):
        return Flaw("inexact_number")
    if not isinstance(value, dict | list):
        return None
    if depth == 0:
        return Flaw("too_deep")
    if len(value) > limits.FIELDS_IN_AN_OBJECT and isinstance(value, dict):
        return Flaw("too_wide")
    for key, item in value.items() if isinstance(value, dict) else enumerate(value):
        if flaw := flaw_in(key) or flaw_in(item, depth - 1):
            return Flaw(flaw.kind, (key, *flaw.path))
    return None
