"""Tests: two dice and a bonus, halved."""

from typing import Literal, NamedTuple

from pydantic import Field

from ledger.core.dice import Drop, Roll, Source, Throw
from ledger.core.fields import CharacterId, Count, Faces, Modifier
from ledger.core.messages import Command, Event, Input, Part
from ledger.core.refusals import Refusal, must_fit
from ledger.systems.caerbannog.character import Character, Perk
from ledger.systems.caerbannog.conditions import require_action
from ledger.systems.caerbannog.damage import CharacterDied
from ledger.systems.caerbannog.resources import MomentumGained, ResourceSpent, price_of
from ledger.systems.caerbannog.scoring import (
    NO_EDGE,
    PERK_DIE,
    SCAR_DIE,
    Critical,
    Edge,
    critical_of,
    kept_and_dropped,
    spare_beats_the_mean,
    with_the_sheet,
)
from ledger.systems.caerbannog.skills import DIE_OF_LEVEL, KIND_OF_DEFENCE, PROFESSIONS, Testable
from ledger.systems.caerbannog.state import Game, rules

TYPICAL_DIFFICULTY = 4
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
    scar_die: int | None = None
    extra_successes: int = 0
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


@rules.fact
class FixedScoreUsed(Event):
    """A simplified opponent did not roll. The number is left out, since players may read the entry."""

    type: Literal["caerbannog.fixed_score_used"] = "caerbannog.fixed_score_used"
    character: CharacterId
    skill: str
    passed: bool | None


class FullDefenceTested(Event):
    type: Literal["caerbannog.full_defence_tested"] = "caerbannog.full_defence_tested"
    character: CharacterId


class PerkUsed(Event):
    type: Literal["caerbannog.perk_used"] = "caerbannog.perk_used"
    character: CharacterId
    perk: Perk


@rules.character_evolver
def perk_used(character: Character, event: PerkUsed) -> Character:
    must_fit(event.perk in character.perks)
    return character.but(perks=tuple(perk for perk in character.perks if perk != event.perk))


@rules.character_evolver
def full_defence_tested(character: Character, event: FullDefenceTested) -> Character:
    return character.with_stance(full_defence="tested")


class Score(NamedTuple):
    """What a test came to, whether or not dice were rolled."""

    successes: int
    passed: bool | None = None
    rolled: TestRolled | None = None

    @property
    def fumbled(self) -> bool:
        return self.rolled is not None and self.rolled.critical == "failure"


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
    game: Game,
    test: Attempt,
    skill: str,
    *,
    difficulty: int | None = None,
    edge: Edge = NO_EDGE,
    purpose: str = FIRST_TEST,
) -> Score:
    """`edge` is what the calling rule adds, on top of the command's and the sheet's."""
    character = game.living(test.character)
    if character.opponent and skill in KIND_OF_DEFENCE:
        return fixed_score(game, test, skill, f"{KIND_OF_DEFENCE[skill]}_defence", difficulty)
    check_test(game, character, test, skill)
    momentum_cost = price_of(character, "momentum", test.momentum) if test.momentum else 0
    edge = edge.plus(test.advantages + bool(test.helper) - test.disadvantages, test.bonus)
    rolled = _roll(game, test, skill, with_the_sheet(character, skill, edge), purpose)
    passed = None if difficulty is None else rolled.successes >= difficulty
    game.emit(rolled := rolled.but(difficulty=difficulty, passed=passed))
    if rolled.momentum:
        game.emit(ResourceSpent(character=character.id, resource="momentum", amount=momentum_cost))
    if test.perk and rolled.perk_die:
        game.emit(PerkUsed(character=character.id, perk=test.perk))
    _after_the_roll(game, character, rolled)
    return Score(rolled.successes, passed, rolled)


def fixed_score(game: Game, test: Attempt, skill: str, number: str, difficulty: int | None = None) -> Score:
    """One of a simplified opponent's numbers, by its name, in place of a roll."""
    if given := [field for field in Attempt.model_fields if field != "character" and getattr(test, field)]:
        raise Refusal("opponent_does_not_roll", id=test.character, fields=given)
    character = game.living(test.character)
    successes: int = getattr(character.opponent, number)
    passed = None if difficulty is None else successes >= difficulty
    game.emit(FixedScoreUsed(character=character.id, skill=skill, passed=passed))
    return Score(successes, passed)


def check_skill(character: Character, skill: str, perk: str | None, momentum: int) -> None:
    if character.level(skill) == 0 and skill in PROFESSIONS:
        raise Refusal("profession_not_held", character=character.id, skill=skill)
    if perk and perk not in character.perks:
        raise Refusal("perk_not_held", character=character.id, perk=perk)
    if momentum and character.injuries_to(skill, "light"):
        raise Refusal("injury_bars_momentum", character=character.id, skill=skill)


def check_test(game: Game, character: Character, test: Attempt, skill: str) -> None:
    check_skill(character, skill, test.perk, test.momentum)
    if test.helper:
        helper, level = game.living(test.helper), character.level(skill)
        if helper.id == character.id:
            raise Refusal("helps_self", id=helper.id)
        if helper.level(skill) < level:
            raise Refusal("helper_too_weak", character=helper.id, skill=skill, level=helper.level(skill), needed=level)
        require_action(game, helper)


def _roll(game: Game, test: Attempt, skill: str, edge: Edge, purpose: str) -> TestRolled:
    character = game.state.character(test.character)
    sides = DIE_OF_LEVEL[character.level(skill)]
    roll = _take(game, test, Throw(purpose, sides, 3 if edge.drop else 2, edge.drop, character.id, test.dice))
    assert roll is not None
    kept, dropped = kept_and_dropped(roll.faces, roll.drop)
    scar_die = _extra_die(game, test, roll, "scar_die", SCAR_DIE) if skill in character.scars else None
    critical = critical_of(kept, int(roll.sides), scar_die)
    failed = critical == "failure"
    critical_die = _critical_die(game, test, roll, dropped) if critical == "success" else None
    perk_die = _extra_die(game, test, roll, "perk_die", PERK_DIE[test.perk]) if test.perk and not failed else None
    total = sum(kept) + edge.bonus + (critical_die or 0) + (perk_die or 0) - (scar_die or 0)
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
        successes=0 if failed else total // 2 + test.momentum + edge.successes,
        difficulty=None,
        passed=None,
    )


def _after_the_roll(game: Game, character: Character, rolled: TestRolled) -> None:
    if character.dying:
        game.emit(CharacterDied(character=character.id, cause="last_test"))
        return
    if rolled.skill in KIND_OF_DEFENCE and character.stance.full_defence == "untested":
        game.emit(FullDefenceTested(character=character.id))
    if game.state.settings.health == "threat" and character.fighting and not character.opponent:
        kept, _ = kept_and_dropped(rolled.dice, rolled.drop)
        if highest := kept.count(rolled.sides) + (rolled.scar_die == SCAR_DIE):
            game.emit(MomentumGained(character=character.id, amount=highest))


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
