"""The state of a campaign: only ever a fold of its events."""

from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from ledger.domain.characters import BaseCharacter
from ledger.domain.json_values import Json
from ledger.domain.messages import Input, Model
from ledger.domain.refusals import Refusal, must_fit
from ledger.domain.roster import Roster

C = TypeVar("C", bound=BaseCharacter)
W = TypeVar("W", bound=Model)
S = TypeVar("S", bound=Input)

NO_PREVIOUS = "0" * 64
# Snapshots carry this. Raise it when a state gains, loses or changes a field, or an evolver gives another result.
STATE_VERSION = 4

_new = tuple.__new__  # A fold makes a few for each entry, and a named tuple's own constructor is written in Python.


class Recorded(Protocol):
    """What a position needs to know of an entry."""

    @property
    def number(self) -> int: ...
    @property
    def hash(self) -> str: ...
    @property
    def recorded_at(self) -> str: ...
    @property
    def type(self) -> str: ...


class Position(NamedTuple):
    """Where in the ledger a state stands. It follows from all entries, voided ones too."""

    number: int = 0
    hash: str = NO_PREVIOUS
    recorded_at: str = ""
    sessions: int = 0
    in_session: bool = False

    @property
    def sessions_ended(self) -> int:
        return self.sessions - self.in_session

    def session_of(self, command_type: str) -> int | None:
        """The game session that the next entry belongs to."""
        if command_type == "start_session":
            return self.sessions + 1
        return self.sessions if self.in_session else None

    def after(self, entry: Recorded) -> "Position":
        command_type = entry.type
        starts = command_type == "start_session"
        in_session = starts or (self.in_session and command_type != "end_session")
        return _new(Position, (entry.number, entry.hash, entry.recorded_at, self.sessions + starts, in_session))


class OpenCall(Model):
    """A command that waits for a character's test. `entry` is the call's number."""

    entry: int
    character: str
    command: Json
    sessions_ended: int  # when it was made. It lapses with the next end, which no void can move


class Quest(Model):
    """Its text stays in the entry that opened it."""

    id: str
    name: str
    opened_by: int
    status: str = "open"
    closed_by: int | None = None


class Campaign(NamedTuple, Generic[C, W, S]):
    roster: Roster[C]
    world: W  # whatever the rule system keeps besides its characters
    settings: S
    id: str = ""
    name: str = ""
    clock: int = 0  # minutes of game time
    calls: tuple[OpenCall, ...] = ()  # with some that have lapsed, so read `open_calls`
    quests: tuple[Quest, ...] = ()
    position: Position = Position()  # stays last

    @property
    def number(self) -> int:
        return self.position.number

    def character(self, character_id: str) -> C:
        character = self.roster.find(character_id)
        if character is None:
            raise Refusal("unknown_character", id=character_id)
        return character

    def party(self) -> list[C]:
        players = (each for each in self.roster.loaded.values() if each.kind == "player")
        return sorted((each for each in players if each.in_party and each.in_play), key=lambda each: each.ordinal)

    def open_calls(self) -> list[OpenCall]:
        return [call for call in self.calls if call.sessions_ended == self.position.sessions_ended]

    def open_call(self, number: int) -> OpenCall | None:
        return next((call for call in self.open_calls() if call.entry == number), None)

    def with_character(self, character: C) -> "Campaign[C, W, S]":
        return _new(Campaign, (self.roster.with_character(character), *self[1:]))

    def with_new_character(self, character: C) -> "Campaign[C, W, S]":
        must_fit(character.id not in self.roster.loaded)  # For a `Created`, `System.evolve` searches the archive.
        return Campaign(self.roster.with_new(character), *self[1:])

    def with_world(self, **changes: Any) -> "Campaign[C, W, S]":
        return _new(Campaign, (self.roster, self.world.but(**changes), *self[2:]))

    def placed(self, roster: Roster[C], position: Position) -> "Campaign[C, W, S]":
        return _new(Campaign, (roster, *self[1:-1], position))

    def with_clock(self, clock: int) -> "Campaign[C, W, S]":
        return self._replace(clock=clock)


AnyCampaign = Campaign[Any, Any, Any]
