"""The breather, the Rest, and abilities that a Rest renews."""

from typing import Literal

from pydantic import Field

from ledger.domain.fields import CharacterId, Few, FewBy, Name
from ledger.domain.messages import Command, Event
from ledger.domain.refusals import Refusal
from ledger.domain.shared.campaign import TimeAdvanced
from ledger.domain.text import normalised
from ledger.systems.caerbannog.advancement import XpAwarded
from ledger.systems.caerbannog.afflictions import LASTING_HARM, AnyCondition, basic_of
from ledger.systems.caerbannog.character import POOL_OF, Character, Perk
from ledger.systems.caerbannog.conditions import end_effect
from ledger.systems.caerbannog.damage import Split
from ledger.systems.caerbannog.healing import restore, restore_as_asked
from ledger.systems.caerbannog.progress import departed_with_points, perks_earned, points_counted, xp_if_rested
from ledger.systems.caerbannog.skills import Trainable
from ledger.systems.caerbannog.state import Game, State, rules
from ledger.systems.caerbannog.threat import sleep_off_threat

HOUR = 60
BREATHER_WITHIN = HOUR
HOURS_BETWEEN_RESTS = 16
USUAL_REST_HOURS, SHORTEST_REST_HOURS = 8, 6


class BreatherTaken(Event):
    type: Literal["caerbannog.breather_taken"] = "caerbannog.breather_taken"
    character: CharacterId


class AbilityUsed(Event):
    type: Literal["caerbannog.ability_used"] = "caerbannog.ability_used"
    character: CharacterId
    name: str


class Rested(Event):
    """Progress points and perks are cleared, and all that is once per Rest is renewed for all but the `absent`.

    The `departed` have died or retired, and their points were counted too.
    """

    type: Literal["caerbannog.rested"] = "caerbannog.rested"
    characters: tuple[CharacterId, ...]
    absent: tuple[CharacterId, ...]
    departed: tuple[CharacterId, ...] = ()


class PerksGranted(Event):
    type: Literal["caerbannog.perks_granted"] = "caerbannog.perks_granted"
    character: CharacterId
    perks: tuple[Perk, ...]


class TestFellDue(Event):
    type: Literal["caerbannog.test_fell_due"] = "caerbannog.test_fell_due"
    character: CharacterId
    condition: AnyCondition


@rules.character_evolver
def breather_taken(character: Character, event: BreatherTaken) -> Character:
    return character.but(strained_at=None)


@rules.character_evolver
def ability_used(character: Character, event: AbilityUsed) -> Character:
    return character.having_used(_ability_key(event.name))


@rules.evolver
def rested(state: State, event: Rested) -> State:
    for character in state.roster.in_play():
        renewed = {} if character.id in event.absent else {"used_since_rest": (), "strained_at": None}
        cleared = {"progress": 0, "perks": (), **renewed}
        if any(getattr(character, field) != value for field, value in cleared.items()):
            state = state.with_character(character.but(**cleared))
    for departed in event.departed:
        state = state.with_character(state.character(departed).but(progress=0))
    return state.with_world(progress=0, awards={}, rests=state.world.rests + 1, rested_at=state.clock)


@rules.character_evolver
def perks_granted(character: Character, event: PerksGranted) -> Character:
    return character.but(perks=event.perks)


@rules.character_evolver
def fell_due(character: Character, event: TestFellDue) -> Character:
    return character.but(tests_due=tuple(dict.fromkeys((*character.tests_due, event.condition))))


class Breather(Split, Command):
    """Heal any amounts from Vitality, once after each fight or hit."""

    type: Literal["caerbannog.breather"]
    character: CharacterId

    example = {"character": "antonio", "endurance": 3}


class UseAbility(Command):
    """Use an ability that is once per Rest."""

    type: Literal["caerbannog.use_ability"]
    character: CharacterId
    name: Name

    example = {"character": "antonio", "name": "Silver tongue"}


class Rest(Command):
    """The whole party rests: it heals, and its progress points become XP and perks."""

    type: Literal["caerbannog.rest"]
    heal: FewBy[CharacterId, Split] = Field(
        {}, description="With `rest_healing: from_vitality`, what each heals. By default, all that Vitality allows."
    )
    scars: FewBy[CharacterId, Trainable] = Field({}, description="The scarred skill of each survivor at Threat 2.")
    absent: Few[CharacterId] = Field([], description="Members who do not rest. They still share in the XP.")
    hours: int | None = Field(None, ge=1, le=1000, description="How far the game clock moves. With `track_time`, 8.")

    gm_only = True


@rules.decider
def breather(game: Game, command: Breather) -> None:
    character = game.living(command.character)
    if character.in_crisis:
        game.object_to("breather_in_crisis", character=character.id, status=character.status)
    if character.fighting:
        game.object_to("breather_in_combat", id=character.id)
    if (challenge := game.state.world.challenge) and challenge.involves(character.id):
        game.object_to("breather_in_challenge", id=character.id)
    if character.strained_at is None:
        game.object_to("breather_not_earned", character=character.id)
    elif game.state.settings.track_time and (minutes := game.state.clock - character.strained_at) > BREATHER_WITHIN:
        game.object_to("breather_too_late", character=character.id, minutes=minutes)
    game.emit(BreatherTaken(character=character.id))
    restore_as_asked(game, character.id, command)


@rules.decider
def use_ability(game: Game, command: UseAbility) -> None:
    character = game.living(command.character)
    if _ability_key(command.name) in character.used_since_rest:
        game.object_to("ability_used_since_rest", character=character.id, name=command.name)
    game.emit(AbilityUsed(character=character.id, name=command.name))


@rules.decider
def rest(game: Game, command: Rest) -> None:
    party, xp = game.state.party(), xp_if_rested(game.state, points_counted(game.state))
    resting = [member.id for member in party if member.id not in command.absent]
    _check_rest(game, command, resting)
    _pass_the_night(game, command.hours)
    departed = tuple(each.id for each in departed_with_points(game.state))
    game.emit(Rested(characters=tuple(resting), absent=tuple(dict.fromkeys(command.absent)), departed=departed))
    for member in party:
        if xp[member.id]:
            game.emit(XpAwarded(character=member.id, amount=xp[member.id]))
        if perks := perks_earned(member):
            game.emit(PerksGranted(character=member.id, perks=perks))
    for member_id in resting:
        _recover(game, member_id, command.heal.get(member_id))
        sleep_off_threat(game, member_id, command.scars.get(member_id))


def _check_rest(game: Game, command: Rest, resting: list[str]) -> None:
    world = game.state.world
    if world.combat or world.in_challenge:
        raise Refusal("rest_in_combat" if world.combat else "rest_in_challenge")
    for member in game.state.party():
        if member.in_crisis:
            raise Refusal("rest_in_crisis", character=member.id, status=member.status)
    for named in (*command.absent, *command.heal, *command.scars):
        if not game.living(named).in_party:
            raise Refusal("not_in_party", id=named)
    if command.heal and game.state.settings.rest_healing == "full":
        raise Refusal("rest_heals_fully")
    for named in (*command.heal, *command.scars):
        if named not in resting:
            raise Refusal("absent_cannot_heal", id=named)


def _pass_the_night(game: Game, hours: int | None) -> None:
    state = game.state
    if state.settings.track_time:
        hours = hours or USUAL_REST_HOURS
        waited = None if state.world.rested_at is None else state.clock - state.world.rested_at
        if waited is not None and waited < HOURS_BETWEEN_RESTS * HOUR:
            game.object_to("rest_too_soon", minutes=waited, needed=HOURS_BETWEEN_RESTS * HOUR)
        if hours < SHORTEST_REST_HOURS:
            game.object_to("rest_too_short", hours=hours, needed=SHORTEST_REST_HOURS)
    if hours:
        game.emit(TimeAdvanced(minutes=hours * HOUR))


def _recover(game: Game, character_id: str, asked: Split | None) -> None:
    character = game.state.character(character_id)
    harm = sum(character.conditions.get(condition, 0) for condition in LASTING_HARM.values())
    restore(game, character_id, "vitality", character.health.vitality.missing - harm, free=True)
    if asked is not None:
        restore_as_asked(game, character_id, asked)
    else:
        free = game.state.settings.rest_healing == "full"
        for pool in POOL_OF.values():
            restore(game, character_id, pool, character.health[pool].missing, free=free)
    end_effect(game, character_id, "fatigued")
    for condition in _tested_at_a_rest(game.state.character(character_id)):
        game.emit(TestFellDue(character=character_id, condition=condition))


def _tested_at_a_rest(character: Character) -> list[AnyCondition]:
    return [
        basic_of(held)
        for held in sorted(character.conditions)
        if held == "breakdown" or any(cause.resist_at == "rest" for cause in character.causes_of(held))
    ]


def _ability_key(name: str) -> str:
    return "ability:" + " ".join(normalised(name).split())
