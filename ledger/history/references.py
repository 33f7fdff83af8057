"""References: the entries that refer back to earlier ones, and an index of what they name."""

import threading
from bisect import bisect_right, insort
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from heapq import merge
from itertools import chain
from operator import attrgetter
from typing import NamedTuple

from ledger.chain.entry import CORRECTION_EVENTS, DISCLOSURE_EVENTS, NAMING_EVENTS, Actor, Entry
from ledger.domain.json_values import Json
from ledger.history.numbers import Numbers

_number = attrgetter("number")
_NONE = frozenset[int]()  # shared, since each empty set would take 216 bytes
_MOST_INDEXED = 1_000  # entries that one reference voids


class Revision(NamedTuple):
    """The events that a correction puts at an entry's place. An amend's also has the command and its dice.

    So has what an insert puts in the past, which stands under the insert's own number.
    """

    entry: int
    events: list[Json]
    command: Json | None = None
    meta: Json | None = None


def revisions_in(entry: Entry) -> list[Revision]:
    return [
        Revision(event.get("entry", entry.number), event["events"], event.get("command"), event.get("meta"))
        for event in entry.events
        if event["type"] in ("entry_revised", "entry_inserted")
    ]


def own_events(entry: Entry) -> list[Json]:
    """Those that happen at the entry's own place, such as the price of a reroll."""
    return [event for event in entry.events if event["type"] not in CORRECTION_EVENTS]


def named_in(entry: Entry) -> dict[str, Sequence[int]]:
    """The entries that a correction voids, restores and revises, by the type of the event that says so."""
    return {event_type: entry.named_by(event_type) for event_type in NAMING_EVENTS}


@dataclass(eq=False, slots=True, weakref_slot=True)
class Reference:
    """What an entry does to earlier ones. It holds numbers and no events, so a whole campaign's fit in memory."""

    outline: Entry  # with only its position, its author and the kind of its command
    voids: Numbers = field(default_factory=Numbers)
    keeps: frozenset[int] = _NONE
    revises: frozenset[int] = _NONE
    amends: int | None = None
    rerolls: int | None = None
    inserts_after: int | None = None
    discloses: int | None = None  # the entry that it reveals or conceals
    size: int = 0  # how many events it has
    reach: int | None = None  # cached by `effective.reach`
    number: int = field(init=False)
    corrects: bool = field(init=False)

    def __post_init__(self) -> None:
        self.number, self.corrects = self.outline.number, self.discloses is None

    @classmethod
    def of(cls, entry: Entry) -> "Reference":
        revisions = [each for each in revisions_in(entry) if each.entry != entry.number]
        shared = _outline_fields(entry.author, entry.type, entry.asks_secrecy, entry.follows_call)
        return cls(
            entry._replace(**shared, events=[], salt="", previous="", digest="", stored=b""),
            voids=Numbers(entry.named_by("entry_voided")),
            keeps=frozenset(entry.command.get("keep", ()) if entry.corrects else ()) or _NONE,
            revises=frozenset(each.entry for each in revisions) or _NONE,
            amends=next((each.entry for each in revisions if each.command), None),
            rerolls=revisions[0].entry if revisions and entry.is_played else None,
            inserts_after=entry.events[0].get("after") if entry.type == "insert" else None,
            discloses=next(iter(entry.named_by(*DISCLOSURE_EVENTS)), None),
            size=len(entry.events),
        )

    @property
    def reveals(self) -> int | None:
        return self.discloses if self.outline.type == "reveal" else None

    def names(self, number: int) -> bool:
        return number in self.voids or number in self.revises or number in self.keeps or number == self.discloses

    @property
    def first_named(self) -> int:
        """Its own number, if it names none."""
        return next(iter(self.named()), self.number)

    def named(self) -> Iterable[int]:
        """In order. Those that it restores are left out, since they follow from those that it voids."""
        if self.discloses is not None:
            return (self.discloses,)
        return merge(self.voids, sorted(each for each in self.revises | self.keeps if each not in self.voids))


@lru_cache(maxsize=256)
def _outline_fields(author: Actor, command_type: str, secret: bool, call: int | None) -> Json:
    """A long campaign has thousands of references, which share a few of these."""
    return {"actor": author._asdict(), "command": {"type": command_type, "secret": secret, "call": call}, "meta": {}}


class CorrectionIndex:
    """A stream's references, by number and by the entries that they name. It loads the range that is asked for."""

    def __init__(self, load: Callable[[int, int], Iterable[Entry]]) -> None:
        self._load, self._lock = load, threading.Lock()
        self._loaded: tuple[int, int] | None = None
        self._references: list[Reference] = []
        self._naming: dict[int, tuple[Reference, ...]] = {}
        self._unindexed: list[tuple[range, Reference]] = []  # the few that void a whole import, each with its span

    def references(self, after: int, until: int) -> Sequence[Reference]:
        if after >= until:
            return ()
        self._cover(after, until)
        with self._lock:
            found = self._references
            return found[bisect_right(found, after, key=_number) : bisect_right(found, until, key=_number)]

    def references_to(self, number: int, until: int) -> Sequence[Reference]:
        if number >= until:
            return ()
        loaded = self._loaded
        if not (loaded and loaded[0] <= number and until <= loaded[1]):
            self._cover(number, until)
        found: Sequence[Reference] = self._naming.get(number, ())
        for span, void in self._unindexed:
            if number in span and number in void.voids:
                found = sorted((*found, void), key=_number)
        return found if not found or found[-1].number <= until else [each for each in found if each.number <= until]

    def extend(self, after: int, until: int, references: Sequence[Reference]) -> None:
        """Takes those of a range that has just been written, which saves loading it."""
        with self._lock:
            low, high = self._loaded or (after, after)
            if high == after:
                for reference in references:
                    self._add(reference)
                self._loaded = low, until

    def _cover(self, after: int, until: int) -> None:
        while not ((loaded := self._loaded) and loaded[0] <= after and until <= loaded[1]):
            low, high = loaded or (after, after)
            # Twice as far back each time, so that a long chain of voids does not take a query for every link.
            wanted = (max(0, min(after, 2 * low - high)), low) if after < low else (high, until)
            found = [Reference.of(entry) for entry in self._load(*wanted)]
            with self._lock:  # not held while loading, which may wait for a connection
                if self._loaded is loaded:
                    for reference in found:
                        self._add(reference)
                    self._loaded = min(low, wanted[0]), max(high, wanted[1])

    def _add(self, reference: Reference) -> None:
        insort(self._references, reference, key=_number)
        alone, anchor = (reference,), reference.inserts_after
        numbers: Iterable[int] = chain(reference.named(), [anchor] if anchor and not reference.names(anchor) else ())
        if len(reference.voids) > _MOST_INDEXED:
            self._unindexed.append((range(min(reference.voids), max(reference.voids) + 1), reference))
            numbers = (each for each in numbers if each not in reference.voids)
        for number in numbers:
            others = self._naming.get(number)
            self._naming[number] = tuple(sorted(others + alone, key=_number)) if others else alone
