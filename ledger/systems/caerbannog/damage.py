"""Damage, and what follows when a pool reaches 0."""

from typing import Literal

from pydantic import Field

from ledger.domain.fields import Amount, CharacterId, Count
from ledger.domain.messages import Command, Event, Input
from ledger.domain.refusals import Refusal, must_fit
from ledger.systems.caerbannog.afflictions import LASTING_HARM
from ledger.systems.caerbannog.character import (
    CRISIS_OF,
    KIND_OF,
    MORTAL_THREAT,
    POOL_OF,
    AnyPool,
    Cause,
    Character,
    Crisis,
    CrisisName,
    HealthPool,
    Severity,
)
from ledger.systems.caerbannog.conditions import afflict, end_effect
from ledger.systems.caerbannog.house_rules import conditions_of_kind
from ledger.systems.caerbannog.skills import Kind
from ledger.systems.caerbannog.state import Game, State, rules

DamageKind = Literal["physical", "mental", "vitality"]

INJURY_AT_THREAT: tuple[Severity, ...] = ("light", "heavy")


class DamageTaken(Event):
    type: Literal["caerbannog.damage_taken"] = "caerbannog.damage_taken"
    character: CharacterId
    pool: AnyPool
    amount: int
    overflow: int


class CrisisBegan(Event):
    type: Literal["caerbannog.crisis_began"] = "caerbannog.crisis_began"
    character: CharacterId
    crisis: CrisisName


class CharacterDied(Event):
    type: Literal["caerbannog.character_died"] = "caerbannog.character_died"
    character: CharacterId
    cause: Literal["massive_damage", "agony", "no_maximum", "last_test"]


class PoolDepleted(Event):
    """Under `health: threat`. With no `injury` to choose, the character is dying."""

    type: Literal["caerbannog.pool_depleted"] = "caerbannog.pool_depleted"
    character: CharacterId
    pool: HealthPool
    injury: Severity | None


@rules.fact
class OpponentDefeated(Event):
    type: Literal["caerbannog.opponent_defeated"] = "caerbannog.opponent_defeated"
    character: CharacterId


@rules.evolver
def damage_taken(state: State, event: DamageTaken) -> State:
    character = state.character(event.character)
    must_fit(event.overflow == 0 or character.pool(event.pool).current == event.amount)
    if character.opponent:
        return state.with_character(character.with_pool(event.pool, -event.amount))
    must_fit(event.pool != "stamina")
    crises = character.crisis
    if event.pool != "vitality" and (name := CRISIS_OF[KIND_OF[event.pool]]) in crises:
        crises = crises | {name: crises[name].but(damage=crises[name].damage + event.overflow)}
    if (challenge := state.world.challenge) and challenge.involves(character.id) and character.id not in challenge.hurt:
        state = state.with_world(challenge=challenge.but(hurt=(*challenge.hurt, character.id)))
    return state.with_character(character.with_pool(event.pool, -event.amount, crisis=crises, strained_at=state.clock))


@rules.character_evolver
def crisis_began(character: Character, event: CrisisBegan) -> Character:
    pool = POOL_OF[KIND_OF[event.crisis]]
    must_fit(character.health[pool].current == 0)
    knocked_out = tuple(each for each in character.knocked_out if each != pool)
    eliminated = tuple(each for each in character.eliminated if each != pool)
    crises = character.crisis | {event.crisis: Crisis()}
    return character.but(crisis=crises, knocked_out=knocked_out, eliminated=eliminated)


@rules.character_evolver
def pool_depleted(character: Character, event: PoolDepleted) -> Character:
    must_fit(character.health[event.pool].current == 0)
    if event.injury is None:
        return character.with_status("dying")
    return character.but(depleted=character.depleted | {event.pool: event.injury})


@rules.character_evolver
def character_died(character: Character, event: CharacterDied) -> Character:
    return character.with_status("dead")


class Split(Input):
    """Points for each of the two pools."""

    endurance: Count | None = None
    determination: Count | None = None


class Damage(Command):
    """Deal damage. Physical damage lowers Endurance, and mental damage Determination."""

    type: Literal["caerbannog.damage"]
    character: CharacterId
    kind: DamageKind
    amount: Amount
    split: Split | None = Field(None, description="Where damage goes that Vitality cannot hold. By default, Endurance.")

    example = {"character": "antonio", "kind": "physical", "amount": 4}


@rules.decider
def damage(game: Game, command: Damage) -> None:
    if command.split and command.kind != "vitality":
        raise Refusal("split_is_for_vitality")
    if command.split and game.living(command.character).opponent:
        raise Refusal("opponent_has_one_pool", id=command.character)
    deal_damage(game, game.living(command.character).id, command.kind, command.amount, command.split)


def deal_damage(game: Game, character_id: str, kind: DamageKind, amount: int, split: Split | None = None) -> None:
    character = game.state.character(character_id)
    if amount < 1 or character.gone:
        return
    amount = as_suffered(character, amount)
    if kind != "vitality" or character.opponent:
        hit(game, character_id, "mental" if kind == "mental" else "physical", amount)
    elif overflow := _lower(game, character, "vitality", amount):
        for spilled_kind, points in _spill(character, overflow, split or Split()).items():
            if points and not game.state.character(character_id).gone:
                hit(game, character_id, spilled_kind, points)


def as_suffered(character: Character, amount: int) -> int:
    """What this much damage comes to for one who may be marked or branded."""
    if amount < 1:
        return 0
    return 2 * amount if "branded" in character.conditions else amount + ("marked" in character.conditions)


def reach_zero(game: Game, character_id: str, kind: Kind, overflow: int = 0) -> None:
    """The pool is empty, by a hit that had `overflow` left over, or by spending."""
    character = game.state.character(character_id)
    harm = LASTING_HARM[kind]
    if character.opponent:
        game.emit(OpponentDefeated(character=character.id))
    elif game.state.settings.health == "threat":
        if not character.dying:
            injury: Severity | None = INJURY_AT_THREAT[character.threat] if character.threat < MORTAL_THREAT else None
            game.emit(PoolDepleted(character=character.id, pool=POOL_OF[kind], injury=injury))
    elif overflow >= max(1, character.health[POOL_OF[kind]].max - character.conditions.get(harm, 0)):
        game.emit(CharacterDied(character=character.id, cause="massive_damage"))
    elif CRISIS_OF[kind] not in character.crisis:
        game.emit(CrisisBegan(character=character.id, crisis=CRISIS_OF[kind]))
        strength = overflow + conditions_of_kind(game.state.settings, character, kind)
        afflict(game, character.id, Cause(condition=harm, strength=strength))


def hit(game: Game, character_id: str, kind: Kind, amount: int) -> None:
    """Deals damage that `as_suffered` has already worked out."""
    character = game.state.character(character_id)
    left = character.pool(character.pool_for(kind)).current
    overflow = _lower(game, character, character.pool_for(kind), amount)
    # With Threat the overflow is lost, so one whom this pool has already put down has nothing more to suffer.
    down = POOL_OF[kind] in (*character.depleted, *character.eliminated, *character.knocked_out)
    if amount >= left and (left or not down or game.state.settings.health == "agony"):
        reach_zero(game, character_id, kind, overflow)
    if kind == "physical" and not game.state.character(character_id).gone:
        end_effect(game, character_id, "asleep")


def _lower(game: Game, character: Character, pool: AnyPool, amount: int) -> int:
    """Returns what the pool could not hold."""
    lost = min(amount, character.pool(pool).current)
    game.emit(DamageTaken(character=character.id, pool=pool, amount=lost, overflow=amount - lost))
    return amount - lost


def _spill(character: Character, overflow: int, split: Split) -> dict[Kind, int]:
    mental = split.determination or 0
    physical = max(0, overflow - mental) if split.endurance is None else split.endurance
    if physical + mental != overflow:
        raise Refusal("split_must_add_up", character=character.id, split=physical + mental, overflow=overflow)
    return {"physical": physical, "mental": mental}
