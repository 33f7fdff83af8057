"""Reading a void that names a whole import. As plain JSON, its events would take ten times their stored size."""

import re
from array import array
from collections.abc import Container, Iterator, Sequence
from itertools import chain
from typing import Any

import orjson

from ledger.domain.json_values import Json

LONG = 2**15  # bytes of an entry, or about 800 such events

_TYPES = ("entry_restored", "entry_voided")
_EVENTS = re.compile(rb'"type":"void"},"digest":"[0-9a-f]{64}","events":\[')
_NAMING = re.compile(rb'{"entry":([1-9][0-9]{0,15}),"type":"entry_(?:voided|(restored))"},?')


class VoidEvents(Sequence[Json]):
    """A void's events. Those that only name an entry are held as its number, which is negative for one restored."""

    def __init__(self, named: Sequence[int], others: list[Json], stored: memoryview) -> None:
        self._named, self.others = named, others
        self.stored = stored  # the bytes of those that only name an entry, up to the first of the others

    def __len__(self) -> int:
        return len(self._named) + len(self.others)

    def __iter__(self) -> Iterator[Json]:
        return chain(map(_event, self._named), self.others)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(at := range(len(self))[index], range):
            return [self[each] for each in at]
        return _event(self._named[at]) if at < len(self._named) else self.others[at - len(self._named)]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and list(self) == list(other)

    def named_by(self, event_types: Container[str]) -> Sequence[int]:
        named = (abs(each) for each in self._named if _TYPES[each > 0] in event_types)
        return array("q", chain(named, (each["entry"] for each in self.others if each["type"] in event_types)))


def fields_of(stored: bytes) -> Any:
    """A long entry's fields, with `VoidEvents` if it is a void."""
    if not (events := _EVENTS.search(stored)):
        return orjson.loads(stored)
    named, end = array("q"), events.end()
    while found := _NAMING.match(stored, end):
        named.append(-int(found[1]) if found[2] else int(found[1]))
        end = found.end()
    fields = orjson.loads(stored[: events.end()] + stored[end:])
    # Another command can hold any object, and so one that looks like a void's entry.
    if fields["command"]["type"] != "void":
        return orjson.loads(stored)
    return fields | {"events": VoidEvents(named, fields["events"], memoryview(stored)[events.end() : end])}


def _event(number: int) -> Json:
    return {"entry": abs(number), "type": _TYPES[number > 0]}
