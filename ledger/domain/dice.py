"""Where a decision gets its dice: from the table, from the server, or from the record."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from itertools import chain
from random import Random
from typing import ClassVar, Literal, NamedTuple

from ledger.domain.messages import Model, unless_absent
from ledger.domain.refusals import Refusal

Sides = int | Literal["F"]
Drop = Literal["lowest", "highest"]
Source = Literal["server", "table"]

FREE_ROLL = "roll"


class Throw(NamedTuple):
    """The dice that a rule asks for."""

    purpose: str  # unique within a command, since recorded dice are found by it
    sides: Sides
    number: int = 1
    drop: Drop | None = None
    by: str | None = None  # the character who throws, for a reroll to find
    given: Sequence[int] | None = None  # the table's faces
    field: str = "dice"  # where in the command those belong, for a refusal to name
    at_table: bool = False  # the rest of this roll is the table's, so the server must not fill in
    optional: bool = False  # use such a die if there is one, but do not roll it
    extra: int = 0  # how many of them, the last ones, are thrown on top of the usual number


class Roll(Model):
    """Dice as they fell. `sides` is "F" for Fudge dice."""

    purpose: str
    sides: Sides
    faces: tuple[int, ...]
    source: Source
    drop: Drop | None = unless_absent()

    def answers(self, throw: Throw) -> bool:
        return self.sides == throw.sides and len(self.faces) == throw.number


def faces_of(sides: Sides) -> range:
    return range(-1, 2) if sides == "F" else range(1, sides + 1)


class Dice(ABC):
    """A source of dice for one decision."""

    recorded: ClassVar[bool] = False  # the command was accepted before, and is being decided again

    @abstractmethod
    def take(self, throw: Throw) -> Roll | None:
        """None only for an optional throw."""

    def roll(self, throw: Throw) -> Roll:
        roll = self.take(throw)
        assert roll is not None
        return roll


class FreshDice(Dice):
    """The dice of a new command. An amend passes the rolls of the version that it replaces as `reusable`."""

    def __init__(self, random: Random, reusable: Iterable[Roll] = (), keep: bool = False) -> None:
        self.rolls: dict[str, Roll] = {}
        self._random = random
        self._reusable = {roll.purpose: roll for roll in reusable}
        self._keep = keep

    def take(self, throw: Throw) -> Roll | None:
        # A test that has a reroll is decided twice, and must meet the same dice.
        roll = self.rolls.get(throw.purpose) or self._next(throw)
        if roll:
            self.rolls[throw.purpose] = roll
        return roll

    def _next(self, throw: Throw) -> Roll | None:
        if throw.given is not None:
            return from_the_table(throw, throw.given)
        if self._reusable and not throw.at_table and (earlier := self._reuse(throw)):
            return earlier
        if throw.optional:
            return None
        if throw.at_table:
            raise Refusal("die_missing", character=throw.by, field=throw.field, sides=throw.sides)
        faces = tuple(map(self._random.choice, [faces_of(throw.sides)] * throw.number))
        return Roll(purpose=throw.purpose, sides=throw.sides, faces=faces, source="server", drop=throw.drop)

    def _reuse(self, throw: Throw) -> Roll | None:
        """A rule's dice stay with their purpose, so that nobody gets an opponent's. A free roll's have none."""
        same = self._reusable.get(throw.purpose)
        if same and self._keep:
            return self._reusable.pop(throw.purpose)
        free = (each for each in self._reusable.values() if not throw.optional and _can_serve(each.purpose, throw))
        found = next((each for each in chain([same], free) if each and each.answers(throw)), None)
        return self._reusable.pop(found.purpose).but(purpose=throw.purpose, drop=throw.drop) if found else None


class RecordedDice(Dice):
    """The dice of a command that is decided again. With `keep`, a roll stands whatever is asked for now."""

    recorded = True

    def __init__(self, rolls: Iterable[Roll], keep: bool = False) -> None:
        self._rolls = {roll.purpose: roll for roll in rolls}
        self._keep = keep

    def take(self, throw: Throw) -> Roll | None:
        roll = self._rolls.get(throw.purpose)
        if roll is None:
            if throw.given is not None:
                return from_the_table(throw, throw.given)
            if throw.optional:
                return None
            raise Refusal("die_never_rolled", character=throw.by, count=throw.number, sides=throw.sides)
        if self._keep:
            return roll
        if not roll.answers(throw):
            raise Refusal(
                "dice_differ",
                character=throw.by,
                count=throw.number,
                sides=throw.sides,
                rolled=len(roll.faces),
                rolled_sides=roll.sides,
            )
        return roll if roll.drop == throw.drop else roll.but(drop=throw.drop)


def _can_serve(purpose: str, throw: Throw) -> bool:
    """Whether dice may pass to another purpose. A first throw's never become a reroll's or an explosion's."""
    both = (purpose, throw.purpose)
    follows = {each.startswith(FREE_ROLL) and (".reroll." in each or ".explosion." in each) for each in both}
    return any(each.startswith(FREE_ROLL) for each in both) and len(follows) == 1


def from_the_table(throw: Throw, faces: Sequence[int]) -> Roll:
    facts = {"character": throw.by, "field": throw.field, "sides": throw.sides}
    if len(faces) != throw.number:
        raise Refusal("wrong_number_of_dice", count=throw.number, given=len(faces), **facts)
    possible = faces_of(throw.sides)
    for face in faces:
        if face not in possible:
            raise Refusal("no_such_face", face=face, lowest=possible[0], highest=possible[-1], **facts)
    return Roll(purpose=throw.purpose, sides=throw.sides, faces=tuple(faces), source="table", drop=throw.drop)
