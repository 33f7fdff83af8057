"""The effective history: what is in force, in the order of play.

The stored stream only grows, so after a correction it differs from what is true. This module alone knows what a void,
an amend, an insert and a reroll mean for the entries before them. All that lies above it reads items.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from hashlib import blake2b
from itertools import chain

import orjson

from ledger.chain.entry import Entry
from ledger.domain.json_values import Json
from ledger.domain.memo import Memo
from ledger.domain.mentions import mentions
from ledger.domain.messages import Command, Event
from ledger.domain.refusals import Refusal
from ledger.domain.system import AnySystem
from ledger.domain.times import read_time
from ledger.history.references import Reference, Revision, own_events, revisions_in
from ledger.history.stream import EventStream, entry_at

_BULKY = 8  # events. A longer correction is worth a further query to pass over
_REVISERS_CACHED = 256
_ONLY_NAMING = ("entry_voided", "entry_restored")
_CHARACTERS = Memo[bytes, tuple[str, ...]]()


@dataclass(slots=True)
class Item:
    """A command at its place in the order of play, with its dice and its events."""

    system: AnySystem
    place: int  # the number of the entry at which it stands
    entry: Entry  # that gave the command, as first written
    session: int | None
    command: Json
    meta: Json
    events: Sequence[Json]
    _parsed_events: list[Event] | None = None
    _parsed_command: Command | None = None
    _fingerprint: bytes | None = None
    _characters: tuple[str, ...] | None = None

    def parsed_events(self) -> list[Event]:
        if self._parsed_events is None:
            self._parsed_events = self.system.read_events(self.events)
        return self._parsed_events

    def with_events(self, events: list[Event]) -> "Item":
        plain = [each.as_json() for each in events]
        return replace(self, events=plain, _parsed_events=events, _fingerprint=None, _characters=None)

    def parsed_command(self) -> Command | None:
        """None for one that could not be given today, such as a campaign's creation."""
        try:
            self._parsed_command = self._parsed_command or self.system.read_command(self.command)
        except Refusal:
            return None
        return self._parsed_command

    def commands(self) -> list[Json]:
        """Its own, any that it puts in another's place, and any that it answers a call for."""
        is_its_own = self.entry.corrects and self.command is self.entry.command
        replacing = (each.command for each in revisions_in(self.entry) if each.command) if is_its_own else ()
        return [self.command, *replacing, *answered_in(self.events)]

    def command_in_effect(self) -> Json:
        """For an answer to a call, the called command. Else its own."""
        return command_in_effect(self.command, self.events)

    def fingerprint(self) -> bytes:
        """The same for items with the same command, dice and events. Play repeats itself, so it makes a cache key."""
        if self._fingerprint is None:
            content = orjson.dumps((self.system.id, self.command, self.meta.get("dice"), self.events))
            self._fingerprint = blake2b(content, digest_size=16).digest()
        return self._fingerprint

    def characters(self) -> tuple[str, ...]:
        """The ids of all whom its commands and events name."""
        if self._characters is None:
            self._characters = _CHARACTERS.get(self.fingerprint(), self._mentions)
        return self._characters

    def _mentions(self) -> tuple[str, ...]:
        others = [replace(self, command=each, _parsed_command=None).parsed_command() for each in self.commands()[1:]]
        messages = filter(None, (self.parsed_command(), *others, *self.parsed_events()))
        return tuple(sorted(set(chain.from_iterable(map(mentions, messages)))))


def answered_in(events: Sequence[Json]) -> list[Json]:
    """The commands that these events record as called and answered."""
    return [event["command"] for event in events if event["type"] == "call_answered"]


def command_in_effect(command: Json, events: Sequence[Json]) -> Json:
    """For an answer to a call, the called command with the answer's own remarks. Any other command is itself."""
    if command["type"] != "answer" or not (called := answered_in(events)):
        return command
    return called[0] | {name: command[name] for name in ("comment", "played_at", "override") if command.get(name)}


def as_given(system: AnySystem, entry: Entry) -> Item:
    """An entry's own command and events, whether or not they are in force."""
    events = own_events(entry) if entry.corrects else entry.events
    return Item(system, entry.number, entry, entry.session, entry.command, entry.meta, events)


def as_inserted(system: AnySystem, entry: Entry) -> Item:
    """The command that an insert puts in the past, with the events that it first had there."""
    told = entry.events[0]
    return Item(system, told["after"], entry, told["session"], told["command"], told["meta"], told["events"])


def as_known(system: AnySystem, entry: Entry) -> Item:
    """All that an entry told the table. A correction has the events that it puts in other places too.

    Of those that only void or restore, it has one of each type, since a void can name a whole import.
    """
    told = {each["type"] if each["type"] in _ONLY_NAMING else index: each for index, each in enumerate(entry.events)}
    revised = (event for revision in revisions_in(entry) for event in revision.events)
    return replace(as_given(system, entry), events=[*told.values(), *revised])


def versions_in(system: AnySystem, entry: Entry) -> list[Item]:
    """A correction's own item, and each that it revises, with a command only where that is replaced."""
    revised = (
        Item(system, each.entry, entry, entry.session, each.command or {}, each.meta or {}, each.events)
        for each in revisions_in(entry)
    )
    return [as_given(system, entry), *revised]


def first_changed(stream: EventStream, earlier: int, later: int) -> int:
    """The first place where what is in force differs between two heads."""
    return min([earlier + 1, *(reach(stream, each) for each in stream.references(earlier, later) if each.corrects)])


def reach(stream: EventStream, reference: Reference) -> int:
    """The earliest place that a reference bears on, itself or through another that it names."""
    # A loop, not recursion: a void of a void of a void can go on for as long as a table likes.
    waiting = [reference]
    while reference.reach is None:
        latest = waiting[-1]
        named = (latest.voids, latest.revises) if latest.corrects else (frozenset(latest.named()),)
        first = min(chain(*named), default=latest.number)
        earlier = stream.references(first - 1, latest.number - 1)
        beneath = [each for each in earlier if any(each.number in numbers for numbers in named)]
        if unknown := [each for each in beneath if each.reach is None]:
            waiting += unknown
        else:
            waiting.pop().reach = min(latest.inserts_after or first, first, *(each.reach or 0 for each in beneath))
    return reference.reach


class EffectiveHistory:
    """What is in force as of entry `known_at`. With `supposed`, as if that correction came next."""

    def __init__(self, stream: EventStream, known_at: int, supposed: Reference | None = None) -> None:
        self.stream, self.system, self.known_at, self._supposed = stream, stream.system, known_at, supposed
        self._voided_by: dict[int, int | None] = {}
        self._revisions: dict[int, dict[int, Revision]] = {}

    def items(self, after: int, until: int) -> Iterator[Item]:
        """Those in force at the places in this range."""
        for entry in self.entries(after, until):
            yield from self.items_at(entry)

    def entries(self, after: int, until: int) -> Iterator[Entry]:
        """The stored entries, with long corrections in outline: they have nothing at their own place."""
        for reference in self.stream.references(after, until):
            if reference.size > _BULKY and not reference.outline.is_played:
                yield from self.stream.entries(after, reference.number - 1)
                yield reference.outline
                after = reference.number
        yield from self.stream.entries(after, until)

    def items_at(self, entry: Entry) -> list[Item]:
        """Those in force at this entry's place: its own, and then the inserted ones in the order of their recording."""
        if not self.references_to(entry.number):
            return [as_given(self.system, entry)] if entry.is_played else []
        given = [entry] * entry.is_played + self.inserted_after(entry.number)
        return [item for each in given if (item := self.item(each))]

    def events_at(self, entry: Entry) -> Sequence[Json]:
        """Those of `items_at`, which for most entries are simply their own."""
        if entry.corrects or self.references_to(entry.number):
            return [event for item in self.items_at(entry) for event in item.events]
        return entry.events

    def places_with_inserts(self, after: int) -> set[int]:
        """Those at which a later entry than this one inserts a command, in force or not."""
        return {each.inserts_after for each in self.references(after) if each.inserts_after}

    def inserted_after(self, number: int) -> list[Entry]:
        """The inserts at this place, in force or not."""
        inserts = (each for each in self.references_to(number) if each.inserts_after == number)
        return [each.outline if each is self._supposed else entry_at(self.stream, each.number) for each in inserts]

    def item(self, entry: Entry) -> Item | None:
        """An entry's command as it is in force, or None if it is void or only about other entries."""
        if not (entry.is_played or entry.type == "insert"):
            return None
        number, item = entry.number, (as_given if entry.is_played else as_inserted)(self.system, entry)
        if not self.references_to(number):
            return item
        if not self.in_force(number):
            return None
        if reviser := self.revised_by(number):
            item.events = self._revision(reviser, number).events
        if amender := self.amended_by(number):
            amended = self._revision(amender, number)
            item.command, item.meta = amended.command or {}, amended.meta or {}
        return item

    def time_of(self, item: Item) -> str:
        """When its command was played. Unless it says, an inserted one was played with the entry before it."""
        played_at, entry = item.command.get("played_at"), item.entry
        if not played_at and item.place != entry.number:
            entry = entry_at(self.stream, item.place)
            played_at = None if entry.secret else entry.command.get("played_at")
        return (played_at and read_time(played_at)) or entry.recorded_at

    def references(self, after: int) -> Sequence[Reference]:
        found = self.stream.references(after, self.known_at)
        return [*found, self._supposed] if self._supposed else found

    def references_to(self, number: int) -> Sequence[Reference]:
        """All that name it, in force or not."""
        found, supposed = self.stream.references_to(number, self.known_at), self._supposed
        if supposed and (supposed.inserts_after == number or supposed.names(number)):
            return [*found, supposed]
        return found

    def voiders(self, number: int) -> list[int]:
        """All that ever voided it, in force or not."""
        return [each.number for each in self.references_to(number) if number in each.voids]

    def voided_by(self, number: int) -> int | None:
        """Reading from the head back, an entry is in force unless a correction in force voids it."""
        known = self._voided_by  # of voiders alone, since those that they name can be a whole import
        if number in known or not self.references_to(number):
            return known.get(number)
        waiting = [number]
        while True:
            voiders = self.voiders(waiting[-1])
            if unknown := [each for each in voiders if each not in known]:
                waiting += unknown
                continue
            by = max((each for each in voiders if known[each] is None), default=None)
            if len(waiting) == 1:
                return by
            known[waiting.pop()] = by

    def in_force(self, number: int) -> bool:
        return self.voided_by(number) is None

    def revised_by(self, number: int) -> int | None:
        return next((each.number for each in self._in_force_naming(number) if number in each.revises), None)

    def amended_by(self, number: int) -> int | None:
        return next(
            (each.number for each in self._in_force_naming(number) if number == each.amends and number in each.revises),
            None,
        )

    def amended_command(self, number: int) -> Json | None:
        """What the amend in force puts in an entry's place, even if that entry is void."""
        amender = self.amended_by(number)
        return self._revision(amender, number).command if amender else None

    def is_kept(self, number: int) -> bool:
        return any(number in each.keeps for each in self._in_force_naming(number))

    def is_secret(self, entry: Entry, amends: int | None = None) -> bool:
        """Given as secret or concealed, or following a call that is, and not revealed since."""
        return bool(self.secret_sources(entry, amends))

    def secret_sources(self, entry: Entry, amends: int | None = None) -> list[Entry]:
        """The entries that make it secret: itself, and for an answer or a withdrawal its call."""
        sources = [entry] if self._is_itself_secret(entry, amends) else []
        if (calls := self.calls_behind(entry)) and not self.is_revealed(entry.number):
            call = calls[0]
            sources += (each for each in calls if self._is_itself_secret(each, None if each is call else call.number))
        return sources

    def is_revealed(self, number: int) -> bool:
        return self._last_disclosure(number) == "reveal"

    def _is_itself_secret(self, entry: Entry, amends: int | None) -> bool:
        """An amend whose only secret is its new command is also revealed with the entry that it `amends`."""
        if disclosure := self._last_disclosure(entry.number):
            return disclosure == "conceal"
        return entry.asks_secrecy and (entry.secret or not amends or not self.is_revealed(amends))

    def _last_disclosure(self, number: int) -> str | None:
        return next((each.outline.type for each in reversed(self.references_to(number)) if each.discloses), None)

    def calls_behind(self, entry: Entry) -> list[Entry]:
        """For an answer or a withdrawal, the call and the amends of it that were in force before this entry."""
        call = entry.follows_call
        if call is None or not 0 < call < entry.number:
            return []
        amends = (each for each in self.references_to(call) if each.amends == call and each.number < entry.number)
        in_force = (each for each in amends if entry.number <= (self.voided_by(each.number) or entry.number))
        return [entry_at(self.stream, number) for number in (call, *(each.number for each in in_force))]

    def _in_force_naming(self, number: int) -> Iterable[Reference]:
        """The latest first."""
        naming = self.references_to(number)
        return naming and (each for each in reversed(naming) if self.in_force(each.number))

    def _revision(self, reviser: int, number: int) -> Revision:
        if reviser not in self._revisions:
            if len(self._revisions) == _REVISERS_CACHED:
                del self._revisions[next(iter(self._revisions))]
            self._revisions[reviser] = {each.entry: each for each in revisions_in(entry_at(self.stream, reviser))}
        return self._revisions[reviser][number]
