"""Tests: who may make one, what it costs, and what follows from it."""

from typing import Literal, NamedTuple

from ledger.domain.fields import CharacterId, Modifier
from ledger.domain.messages import Command, Event
from ledger.domain.refusals import Refusal, must_fit
from ledger.systems.caerbannog.acting import defence_of, require_able
from ledger.systems.caerbannog.character import Character, Perk
from ledger.systems.caerbannog.damage import CharacterDied
from ledger.systems.caerbannog.resources import MomentumGained, ResourceSpent, price_of
from ledger.systems.caerbannog.rolling import Attempt, TestRolled, throw_dice
from ledger.systems.caerbannog.scoring import NO_EDGE, SCAR_DIE, Edge, kept_and_dropped, with_the_sheet
from ledger.systems.caerbannog.skills import KIND_OF_DEFENCE, PROFESSIONS, Testable
from ledger.systems.caerbannog.state import Game, State, rules

TYPICAL_DIFFICULTY = 4
# The purposes that dice are recorded under.
FIRST_TEST, SECOND_TEST = "test", "opposing_test"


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


class Test(Attempt):
    skill: Testable


class TestWithDefault(Attempt):
    """A Test whose skill the rule chooses, unless one is given."""

    skill: Testable | None = None


class MakeTest(Test, Command):
    """Test a skill, a defence or a profession."""

    type: Literal["caerbannog.test"]
    difficulty: Modifier | None = None

    is_plain_test = True
    example = {"character": "antonio", "skill": "perception", "difficulty": 3, "dice": [5, 2]}

    def turns_on_its_dice(self, state: State) -> bool:
        return _may_change_the_sheet(state, self)

    def heeds_earlier_dice(self, earlier: Command) -> bool:
        return bool(self.momentum or self.perk) or not earlier.is_plain_test


class OpposedTest(Command):
    """Two tests against each other. The initiator wins by a margin of 1 or more."""

    type: Literal["caerbannog.opposed_test"]
    initiator: Test
    opponent: Test

    is_plain_test = True
    example = {
        "initiator": {"character": "lucja", "skill": "stealth"},
        "opponent": {"character": "antonio", "skill": "perception"},
    }

    def acts_for(self) -> tuple[str, ...]:
        return (self.initiator.character,)

    def turns_on_its_dice(self, state: State) -> bool:
        return _may_change_the_sheet(state, self.initiator) or _may_change_the_sheet(state, self.opponent)


def _may_change_the_sheet(state: State, test: Attempt) -> bool:
    """A critical failure spends neither Momentum nor a perk, and under Threat the highest faces give Momentum."""
    gains = state.settings.health == "threat" and state.character(test.character).fighting
    return bool(test.momentum or test.perk or gains)


@rules.decider
def make_test(game: Game, command: MakeTest) -> None:
    roll_test(game, command, command.skill, difficulty=command.difficulty)


@rules.decider
def opposed_test(game: Game, command: OpposedTest) -> None:
    initiator, opponent = command.initiator, command.opponent
    if initiator.character == opponent.character:
        raise Refusal("opposes_self", id=initiator.character)
    lead = roll_test(game, initiator, initiator.skill, against=opponent.character).successes
    skill = defence_of(game, game.living(opponent.character), opponent.skill, opponent.skill)
    margin = max(0, lead - roll_test(game, opponent, skill, against=initiator.character, purpose=SECOND_TEST).successes)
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
    against: str | None = None,
    purpose: str = FIRST_TEST,
) -> Score:
    """Rolls a test, and takes what it costs.

    `edge` is what the calling rule adds to the command's and the sheet's, and `against` the other side, if any.
    """
    character = game.living(test.character)
    if character.opponent and skill in KIND_OF_DEFENCE:
        return fixed_score(game, test, skill, f"{KIND_OF_DEFENCE[skill]}_defence", difficulty)
    _check_test(game, character, test, skill)
    momentum_cost = price_of(character, "momentum", test.momentum) if test.momentum else 0
    terrified = against is not None and skill not in KIND_OF_DEFENCE and character.dreads(game.state.character(against))
    edge = edge.plus(test.net_advantage - terrified, test.bonus)
    rolled = throw_dice(game, test, skill, with_the_sheet(character, skill, edge), purpose, difficulty)
    game.emit(rolled)
    if rolled.momentum:
        game.emit(ResourceSpent(character=character.id, resource="momentum", amount=momentum_cost))
    if test.perk and rolled.perk_die:
        game.emit(PerkUsed(character=character.id, perk=test.perk))
    _after_the_roll(game, character, rolled)
    return Score(rolled.successes, rolled.passed, rolled)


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


def _check_test(game: Game, character: Character, test: Attempt, skill: str) -> None:
    check_skill(character, skill, test.perk, test.momentum)
    if test.helper:
        helper, level = game.living(test.helper), character.level(skill)
        if helper.id == character.id:
            raise Refusal("helps_self", id=helper.id)
        if helper.level(skill) < level:
            raise Refusal("helper_too_weak", character=helper.id, skill=skill, level=helper.level(skill), needed=level)
        require_able(game, helper, "action")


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
