"""JSON values, and which of them an entry can hold."""

from typing import Any, Literal, NamedTuple

from ledger.domain import limits

Json = dict[str, Any]

_LARGEST_INTEGER = 2**53 - 1
_NOT_WORTH_A_COPY = 2**20


def compact(encoded: bytes) -> bytes:
    """The same bytes, fit to keep. However few orjson returns, they hold a buffer of at least 4 kB, and often 64."""
    return bytes(memoryview(encoded)) if len(encoded) < _NOT_WORTH_A_COPY else encoded


class Flaw(NamedTuple):
    kind: Literal["nul", "inexact_number", "too_deep", "too_wide"]
    path: tuple[str | int, ...] = ()


def flaw_in(value: Any, depth: int = limits.NESTING) -> Flaw | None:
    """What keeps a parsed JSON value out of an entry, if anything does."""
    if isinstance(value, str):
        return Flaw("nul") if "\0" in value else None
    if not isinstance(value, (dict, list)):
        is_inexact = isinstance(value, float) or (isinstance(value, int) and abs(value) > _LARGEST_INTEGER)
        return Flaw("inexact_number") if is_inexact else None
    if depth == 0:
        return Flaw("too_deep")
    if len(value) > limits.FIELDS_IN_AN_OBJECT and isinstance(value, dict):
        return Flaw("too_wide")
    for key, item in value.items() if isinstance(value, dict) else enumerate(value):
        if flaw := flaw_in(key) or flaw_in(item, depth - 1):
            return Flaw(flaw.kind, (key, *flaw.path))
    return None
