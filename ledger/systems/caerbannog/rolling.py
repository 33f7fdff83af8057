"""The roll of one test: two dice and a bonus, halved, with a scar's, a critical's and a perk's die."""

from typing import Literal

from pydantic import Field

from ledger.domain.dice import Drop, Roll, Source, Throw, from_the_table
from ledger.domain.fields import CharacterId, Count, Faces, Modifier
from ledger.domain.messages import Event, Input, Part
from ledger.systems.caerbannog.scoring import (
    PERK_DIE,
    SCAR_DIE,
    Critical,
    Edge,
    critical_of,
    kept_and_dropped,
    spare_beats_the_mean,
)
from ledger.systems.caerbannog.skills import DIE_OF_LEVEL
from ledger.systems.caerbannog.state import Game, rules


@rules.fact
class TestRolled(Event):
    """`dice` has a dropped die too. `bonus` is all that was added before halving, apart from dice."""

    type: Literal["caerbannog.test_rolled"] = "caerbannog.test_rolled"
    character: CharacterId
    skill: str
    sides: int
    dice: tuple[int, ...]
    drop: Drop | None
    source: Source
    bonus: int
    critical: Critical | None
    critical_die: int | None
    perk_die: int | None
    scar_die: int | None = None
    extra_successes: int = 0
    momentum: int
    helper: CharacterId | None
    successes: int
    difficulty: int | None
    passed: bool | None

    is_test = True


class TableDice(Input):
    dice: Faces | None = Field(None, description="The table's faces: two, or three with an advantage or disadvantage.")
    critical_die: Modifier | None = Field(None, description="The extra die of a critical success.")
    scar_die: Modifier | None = Field(None, description="The d6 that a scar on this skill subtracts.")
    perk_die: Modifier | None = None


class Attempt(Part, TableDice):
    """A Test whose skill the rule chooses."""

    advantages: Count = Field(0, description="The situation's. The ledger adds the sheet's.")
    disadvantages: Count = 0
    bonus: Modifier = Field(0, description="The situation's, added before halving.")
    momentum: Count = Field(0, description="Points to spend, each for one success.")
    perk: Literal["d6", "d10"] | None = None
    helper: CharacterId | None = None

    @property
    def net_advantage(self) -> int:
        return self.advantages + bool(self.helper) - self.disadvantages


def throw_dice(game: Game, test: Attempt, skill: str, edge: Edge, purpose: str, difficulty: int | None) -> TestRolled:
    character = game.state.character(test.character)
    sides = DIE_OF_LEVEL[character.level(skill)]
    if test.dice is None and not game.dice.recorded:
        _check_extra_faces(test, sides)
    roll = _take(game, test, Throw(purpose, sides, 3 if edge.drop else 2, edge.drop, character.id, test.dice))
    assert roll is not None
    kept, dropped = kept_and_dropped(roll.faces, roll.drop)
    scar_die = _extra_die(game, test, roll, "scar_die", SCAR_DIE) if skill in character.scars else None
    critical = critical_of(kept, int(roll.sides), scar_die)
    failed = critical == "failure"
    critical_die = _critical_die(game, test, roll, dropped) if critical == "success" else None
    perk_die = _extra_die(game, test, roll, "perk_die", PERK_DIE[test.perk]) if test.perk and not failed else None
    total = sum(kept) + edge.bonus + (critical_die or 0) + (perk_die or 0) - (scar_die or 0)
    successes = 0 if failed else total // 2 + test.momentum + edge.successes
    return TestRolled(
        character=character.id,
        skill=skill,
        sides=int(roll.sides),
        dice=roll.faces,
        drop=roll.drop,
        source=roll.source,
        bonus=edge.bonus,
        critical=critical,
        critical_die=critical_die,
        perk_die=perk_die,
        scar_die=scar_die,
        extra_successes=0 if failed else edge.successes,
        momentum=0 if failed else test.momentum,
        helper=test.helper,
        successes=successes,
        difficulty=difficulty,
        passed=None if difficulty is None else successes >= difficulty,
    )


def _check_extra_faces(test: Attempt, sides: int) -> None:
    """Before the server rolls: a face that is refused only when it is needed would throw those rolls away."""
    for field, size in (("critical_die", sides), ("perk_die", PERK_DIE[test.perk] if test.perk else None)):
        if size and (face := getattr(test, field)) is not None:
            from_the_table(Throw(field, size, by=test.character, field=field), [face])


def _critical_die(game: Game, test: Attempt, roll: Roll, dropped: int | None) -> int | None:
    """With an advantage the dropped die may serve: always at the table, and for the server when it beats the mean."""
    sides = int(roll.sides)
    spare = dropped if roll.drop == "lowest" else None
    serves = spare is not None and (roll.source == "table" or spare_beats_the_mean(spare, sides))
    return _extra_die(game, test, roll, "critical_die", sides, optional=serves) or spare


def _extra_die(game: Game, test: Attempt, roll: Roll, field: str, sides: int, optional: bool = False) -> int | None:
    face = getattr(test, field)
    throw = Throw(
        f"{roll.purpose}.{field}",
        sides,
        by=test.character,
        given=None if face is None else [face],
        field=field,
        at_table=test.dice is not None,
        optional=optional,
    )
    extra = _take(game, test, throw)
    return extra.faces[0] if extra else None


def _take(game: Game, test: Attempt, throw: Throw) -> Roll | None:
    """The dice of a dying character count as their maximum. They are not recorded as rolled, since luck had no say."""
    if not game.state.character(test.character).dying:
        return game.dice.take(throw)
    faces = (int(throw.sides),) * throw.number
    source: Source = "server" if test.dice is None else "table"
    return Roll(purpose=throw.purpose, sides=throw.sides, faces=faces, source=source, drop=throw.drop)
