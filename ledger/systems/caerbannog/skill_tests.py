"""Tests: two dice and a bonus, halved."""

from collections.abc import Sequence
from typing import Literal

from pydantic import Field

from ledger.core.dice import Drop, Roll, Source, Throw
from ledger.core.fields import CharacterId, Count, Faces, Modifier
from ledger.core.messages import Command, Event, Input, Part
from ledger.core.refusals import Refusal, must_fit
from ledger.systems.caerbannog.character import Character, Perk
from ledger.systems.caerbannog.conditions import disadvantages_from_conditions, require_action
from ledger.systems.caerbannog.resources import ResourceSpent, price_of
from ledger.systems.caerbannog.skills import DIE_OF_LEVEL, PROFESSIONS, Testable
from ledger.systems.caerbannog.state import Game, rules

Critical = Literal["success", "failure"]

PERK_DIE = {"d6": 6, "d10": 10}
# The purposes that dice are recorded under.
FIRST_TEST, SECOND_TEST = "test", "opposing_test"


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
    momentum: int
    helper: CharacterId | None
    successes: int
    difficulty: int | None
    passed: bool | None


@rules.fact
class OpposedTestSettled(Event):
    type: Literal["caerbannog.opposed_test_settled"] = "caerbannog.opposed_test_settled"
    initiator: CharacterId
    opponent: CharacterId
    margin: int
    winner: CharacterId


class PerkUsed(Event):
    type: Literal["caerbannog.perk_used"] = "caerbannog.perk_used"
    character: CharacterId
    perk: Perk


@rules.character_evolver
def perk_used(character: Character, event: PerkUsed) -> Character:
    must_fit(event.perk in character.perks)
    return character.but(perks=tuple(perk for perk in character.perks if perk != event.perk))


class TableDice(Input):
    dice: Faces | None = Field(None, description="The table's faces: two, or three with an advantage or disadvantage.")
    critical_die: Modifier | None = Field(None, description="The extra die of a critical success.")
    perk_die: Modifier | None = None


class Attempt(Part, TableDice):
    """A Test whose skill the rule chooses."""

    advantages: Count = Field(0, description="The situation's. The ledger adds the sheet's.")
    disadvantages: Count = 0
    bonus: Modifier = Field(0, description="The situation's, added before halving.")
    momentum: Count = Field(0, description="Points to spend, each for one success.")
    perk: Literal["d6", "d10"] | None = None
    helper: CharacterId | None = None


class Test(Attempt):
    skill: Testable


class TestWithDefault(Attempt):
    """A Test whose skill the rule chooses, unless one is given."""

    skill: Testable | None = None


class MakeTest(Test, Command):
    """Test a skill, a defence or a profession."""

    type: Literal["caerbannog.test"]
    difficulty: Modifier | None = None

    example = {"character": "antonio", "skill": "perception", "difficulty": 3, "dice": [5, 2]}


class OpposedTest(Command):
    """Two tests against each other. The initiator wins by a margin of 1 or more."""

    type: Literal["caerbannog.opposed_test"]
    initiator: Test
    opponent: Test

    example = {
        "initiator": {"character": "lucja", "skill": "stealth"},
        "opponent": {"character": "antonio", "skill": "perception"},
    }

    def acts_for(self) -> tuple[str, ...]:
        return (self.initiator.character,)


@rules.decider
def make_test(game: Game, command: MakeTest) -> None:
    roll_test(game, command, command.skill, difficulty=command.difficulty)


@rules.decider
def opposed_test(game: Game, command: OpposedTest) -> None:
    initiator, opponent = command.initiator, command.opponent
    if initiator.character == opponent.character:
        raise Refusal("opposes_self", id=initiator.character)
    lead = roll_test(game, initiator, initiator.skill).successes
    margin = max(0, lead - roll_test(game, opponent, opponent.skill, purpose=SECOND_TEST).successes)
    winner = initiator if margin else opponent
    game.emit(
        OpposedTestSettled(
            initiator=initiator.character, opponent=opponent.character, margin=margin, winner=winner.character
        )
    )


def roll_test(
    game: Game, test: Attempt, skill: str, *, difficulty: int | None = None, purpose: str = FIRST_TEST
) -> TestRolled:
    character = game.living(test.character)
    _check_test(game, character, test, skill)
    momentum_cost = price_of(character, "momentum", test.momentum) if test.momentum else 0
    roll = game.dice.roll(_throw(character, test, skill, purpose))
    kept, dropped = kept_and_dropped(roll.faces, roll.drop)
    critical: Critical | None = "failure" if kept == [1, 1] else "success" if kept == [roll.sides] * 2 else None
    failed = critical == "failure"
    critical_die = _critical_die(game, test, roll, dropped) if critical == "success" else None
    perk_die = _extra_die(game, test, roll, "perk_die", PERK_DIE[test.perk]) if test.perk and not failed else None
    bonus = character.bonus(skill) + test.bonus
    successes = 0 if failed else (sum(kept) + bonus + (critical_die or 0) + (perk_die or 0)) // 2 + test.momentum
    rolled = TestRolled(
        character=character.id,
        skill=skill,
        sides=int(roll.sides),
        dice=roll.faces,
        drop=roll.drop,
        source=roll.source,
        bonus=bonus,
        critical=critical,
        critical_die=critical_die,
        perk_die=perk_die,
        momentum=0 if failed else test.momentum,
        helper=test.helper,
        successes=successes,
        difficulty=difficulty,
        passed=None if difficulty is None else successes >= difficulty,
    )
    game.emit(rolled)
    if rolled.momentum:
        game.emit(ResourceSpent(character=character.id, resource="momentum", amount=momentum_cost))
    if test.perk and perk_die:
        game.emit(PerkUsed(character=character.id, perk=test.perk))
    return rolled


def kept_and_dropped(faces: Sequence[int], drop: Drop | None) -> tuple[list[int], int | None]:
    if drop is None:
        return list(faces), None
    kept, dropped = list(faces), min(faces) if drop == "lowest" else max(faces)
    kept.remove(dropped)
    return kept, dropped


def _check_test(game: Game, character: Character, test: Attempt, skill: str) -> None:
    level = character.level(skill)
    if level == 0 and skill in PROFESSIONS:
        raise Refusal("profession_not_held", character=character.id, skill=skill)
    if test.perk and test.perk not in character.perks:
        raise Refusal("perk_not_held", character=character.id, perk=test.perk)
    if test.helper:
        helper = game.living(test.helper)
        if helper.id == character.id:
            raise Refusal("helps_self", id=helper.id)
        if helper.level(skill) < level:
            raise Refusal("helper_too_weak", character=helper.id, skill=skill, level=helper.level(skill), needed=level)
        require_action(game, helper)


def _throw(character: Character, test: Attempt, skill: str, purpose: str) -> Throw:
    edge = test.advantages + bool(test.helper) - test.disadvantages - disadvantages_from_conditions(character, skill)
    drop: Drop | None = "lowest" if edge > 0 else "highest" if edge < 0 else None
    return Throw(purpose, DIE_OF_LEVEL[character.level(skill)], 3 if drop else 2, drop, character.id, test.dice)


def _critical_die(game: Game, test: Attempt, roll: Roll, dropped: int | None) -> int | None:
    """With an advantage the dropped die may serve: always at the table, and for the server when it beats the mean."""
    sides = int(roll.sides)
    spare = dropped if roll.drop == "lowest" else None
    serves = spare is not None and (roll.source == "table" or 2 * spare > sides + 1)
    return _extra_die(game, test, roll, "critical_die", sides, optional=serves) or spare


def _extra_die(game: Game, test: Attempt, roll: Roll, field: str, sides: int, optional: bool = False) -> int | None:
    face = getattr(test, field)
    extra = game.dice.take(
        Throw(
            f"{roll.purpose}.{field}",
            sides,
            by=test.character,
            given=None if face is None else [face],
            field=field,
            at_table=test.dice is not None,
            optional=optional,
        )
    )
    return extra.faces[0] if extra else None
