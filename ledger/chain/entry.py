"""An entry: one accepted command with its events, chained to the entry before it."""

from collections.abc import Iterable, Sequence
from hashlib import sha256
from operator import itemgetter
from typing import Literal, NamedTuple

import orjson

from ledger.chain.canonical import canonical, canonical_around
from ledger.chain.long_voids import LONG, VoidEvents, fields_of
from ledger.domain.json_values import Json
from ledger.domain.state import NO_PREVIOUS

FORMAT = 1
HASHED_FIELDS = ("format", "number", "recorded_at", "session", "actor", "secret", "salt", "command", "events", "meta")
CHAIN_FIELDS = ("previous", "digest", "hash")
FIELDS = HASHED_FIELDS + CHAIN_FIELDS
NAMING_EVENTS = ("entry_voided", "entry_restored", "entry_revised")  # each names an earlier `entry`
CORRECTION_EVENTS = frozenset(("entry_inserted", *NAMING_EVENTS))
DISCLOSURE_EVENTS = ("entry_revealed", "entry_concealed")
_ABOUT_OTHER_ENTRIES = frozenset(("void", "amend", "insert", "reveal", "conceal"))
_BESIDE_THE_EVENTS = tuple(name for name in HASHED_FIELDS if name != "events")
_values_of = itemgetter(*FIELDS, "stored")

Role = Literal["admin", "gm", "player", "reader"]


class Actor(NamedTuple):
    """A person. Tokens with one name and role are one actor."""

    name: str
    role: Role


class Entry(NamedTuple):
    """The fields stay plain JSON, since they are served for ever as first written. A system parses them on demand."""

    format: int
    number: int
    recorded_at: str
    session: int | None
    actor: Json
    secret: bool
    salt: str
    command: Json
    events: Sequence[Json]
    meta: Json
    previous: str
    digest: str
    hash: str
    stored: bytes

    @classmethod
    def read(cls, stored: bytes) -> "Entry":
        fields = orjson.loads(stored) if len(stored) < LONG else fields_of(stored)
        fields["stored"] = stored
        return tuple.__new__(cls, _values_of(fields))

    @classmethod
    def chained(cls, previous: str, body: Json, events: bytes | None = None) -> "Entry":
        """The entry with this body that follows the one with this hash. Its events may come apart, already encoded."""
        events, fields = events or canonical(body["events"]), {name: body[name] for name in _BESIDE_THE_EVENTS}
        before, after = canonical_around(fields, "events")
        hashing = sha256(before)
        hashing.update(events)
        hashing.update(after)
        fields |= {"previous": previous, "digest": (digest := hashing.hexdigest()), "hash": link(previous, digest)}
        return cls.read(events.join(canonical_around(fields, "events")))

    def as_json(self) -> Json:
        return dict(zip(FIELDS, self, strict=False))

    @property
    def author(self) -> Actor:
        return Actor(self.actor["name"], self.actor["role"])

    @property
    def type(self) -> str:
        command_type: str = self.command["type"]
        return command_type

    @property
    def imported(self) -> bool:
        return is_imported(self.command)

    @property
    def corrects(self) -> bool:
        """Whether it is a void, an amend, an insert or a reroll. Each of those starts with a correction's event."""
        return bool(self.events) and self.events[0]["type"] in CORRECTION_EVENTS

    @property
    def refers_back(self) -> bool:
        return self.corrects or self.type in ("reveal", "conceal")

    @property
    def is_played(self) -> bool:
        """Whether its command stands at its own place in the order of play. The others are about earlier places."""
        return self.command["type"] not in _ABOUT_OTHER_ENTRIES

    @property
    def is_reroll(self) -> bool:
        return self.corrects and self.is_played

    @property
    def asks_secrecy(self) -> bool:
        """Whether it was given as secret, itself or in a command that it holds, as an amend or a call does."""
        held = self.command
        while not held.get("secret") and (inner := held_in(held)):
            held = inner
        return self.secret or bool(held.get("secret"))

    @property
    def follows_call(self) -> int | None:
        """The number of the call that it answers or withdraws, itself or in the command that it puts in the past."""
        call = (held_in(self.command) or self.command).get("call")
        return call if isinstance(call, int) else None

    def named_by(self, *event_types: str) -> Sequence[int]:
        """The earlier entries that its events of these types name."""
        if isinstance(self.events, VoidEvents):
            return self.events.named_by(event_types)
        return [event["entry"] for event in self.events if event["type"] in event_types]


def origin_key(origin: Json) -> str:
    """What stands for a record of another tool's file."""
    return f"{origin.get('format')}:{origin.get('key')}"


def held_in(command: Json) -> Json:
    """The command that another one holds, as an amend or a call does, or else an empty one."""
    return held if isinstance(held := command.get("command"), dict) else {}


def is_imported(command: Json) -> bool:
    """Whether it came from another tool. A character's `origin` in the story is text, and not this."""
    return isinstance(command.get("origin"), dict)


def digest_of(fields: Json) -> str:
    return sha256(canonical({field: fields[field] for field in HASHED_FIELDS})).hexdigest()


def link(previous: str, digest: str) -> str:
    return sha256((previous + digest).encode()).hexdigest()


def fault_in(fields: object, number: int, previous: str) -> str | None:
    """Why these fields are not the entry that comes next in the chain, if they are not."""
    if not isinstance(fields, dict) or fields.keys() != set(FIELDS):
        return "fields"
    if fields["number"] != number:
        return "number"
    if fields["previous"] != previous:
        return "previous"
    try:
        if fields["digest"] != digest_of(fields):
            return "digest"
    except orjson.JSONEncodeError:
        return "digest"
    return None if fields["hash"] == link(previous, fields["digest"]) else "hash"


class Receipt(NamedTuple):
    """An entry's number and hash. Whoever keeps one can later tell if anything up to that entry has changed."""

    number: int
    hash: str


class Verdict(NamedTuple):
    entries: int
    first_bad: int | None


def verify(chain: Iterable[tuple[int, bytes]], receipt: Receipt | None = None) -> Verdict:
    """Checks entries given with the numbers that they are stored under."""
    count, previous, first_bad = 0, NO_PREVIOUS, None
    for count, (number, stored) in enumerate(chain, 1):
        if first_bad is not None:
            continue
        try:
            fields = orjson.loads(stored)
        except orjson.JSONDecodeError:
            fields = None
        if number != count or fault_in(fields, count, previous):
            first_bad = count
            continue
        previous = fields["hash"]
        if receipt and receipt.number == count and receipt.hash != previous:
            first_bad = count
    if first_bad is None and count < (receipt.number if receipt else 1):
        first_bad = count + 1
    return Verdict(count, first_bad)
