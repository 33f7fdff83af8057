"""Progress points, and the XP and perks that a Rest makes of them."""

from collections.abc import Sequence
from typing import Literal, cast

from pydantic import Field

from ledger.domain.fields import Amount, CharacterId, Slug
from ledger.domain.messages import Command, Event
from ledger.domain.refusals import Malformed, Refusal
from ledger.domain.shared import characters as shared
from ledger.domain.shared import quests
from ledger.systems.caerbannog.character import Character, Perk
from ledger.systems.caerbannog.rewards import INDIVIDUAL_REASONS, PERK_FROM_POINTS, POINTS, AnyReason, Reason
from ledger.systems.caerbannog.settings import XpStep
from ledger.systems.caerbannog.state import Game, State, rules

THE_PARTY = "party"  # which is no character's id


class ProgressAwarded(Event):
    """Progress points for one character, or with no `character` for the party."""

    type: Literal["caerbannog.progress_awarded"] = "caerbannog.progress_awarded"
    character: CharacterId | None
    reason: AnyReason
    amount: int


@rules.evolver
def progress_awarded(state: State, event: ProgressAwarded) -> State:
    earner, awards = event.character or THE_PARTY, state.world.awards
    earned = awards.get(earner, {})
    awards = awards | {earner: earned | {event.reason: earned.get(event.reason, 0) + event.amount}}
    if event.character is None:
        return state.with_world(awards=awards, progress=state.world.progress + event.amount)
    character = state.character(event.character)
    return state.with_world(awards=awards).with_character(character.but(progress=character.progress + event.amount))


@rules.evolver
def character_adjusted(state: State, event: shared.CharacterAdjusted) -> State:
    """Notes whose points were set by hand, so that they are found at the Rest even if that character retires."""
    if event.field == "progress":
        state = state.with_world(
            awards=state.world.awards | {event.character: state.world.awards.get(event.character, {})}
        )
    adjusted = shared.character_adjusted(state.character(event.character), event)
    return state.with_character(cast(Character, adjusted))


class AwardProgress(Command):
    """Award progress points to the party, or to one character for an individual reason."""

    type: Literal["caerbannog.award_progress"]
    reason: AnyReason
    character: CharacterId | None = None
    count: int = Field(1, ge=1, le=1000, description="How many times it was earned.")
    points: Amount | None = Field(None, description="For the reason `custom`, and only for it.")
    quest: Slug | None = Field(None, description="An open quest, which it closes as done.")

    gm_only = True
    example = {"reason": "npc_met", "count": 2}


@rules.decider
def award_progress(game: Game, command: AwardProgress) -> None:
    reason, own = command.reason, game.state.settings.own_reasons.get(command.reason)
    if not (own or reason in POINTS or reason == "custom"):
        raise Malformed("unknown_id", field="reason", given=reason)
    if (reason == "custom") != (command.points is not None):
        raise Refusal("points_are_for_custom")
    individual = own.individual if own else reason in INDIVIDUAL_REASONS
    if command.character is None and individual:
        raise Refusal("reason_needs_character", reason=reason)
    if command.character is not None:
        if not individual and reason != "custom":
            raise Refusal("reason_is_the_partys", reason=reason)
        if not game.living(command.character).in_party:
            raise Refusal("not_in_party", id=command.character)
    if command.quest:
        quests.close(game, command.quest, "done")
    points = command.points or (own.points if own else POINTS[reason])
    game.emit(ProgressAwarded(character=command.character, reason=reason, amount=points * command.count))


def award(game: Game, reason: Reason) -> None:
    """The party's points for what a rule has just settled."""
    game.emit(ProgressAwarded(character=None, reason=reason, amount=POINTS[reason]))


def departed_with_points(state: State) -> list[Character]:
    """The player characters who have died or retired since they earned points, which the next Rest still counts."""
    earners = (state.character(earner) for earner in state.world.awards if earner != THE_PARTY)
    return [each for each in earners if each.kind == "player" and each.gone and each.progress]


def points_counted(state: State) -> dict[str, int]:
    """The total that a Rest would turn into each member's XP."""
    party, shared_points = state.party(), state.world.progress
    if state.settings.individual_progress == "own":
        return {member.id: shared_points + member.progress for member in party}
    pooled = sum(each.progress for each in (*party, *departed_with_points(state)))
    return {member.id: shared_points + pooled for member in party}


def xp_if_rested(state: State, counted: dict[str, int]) -> dict[str, int]:
    table = state.settings.xp_table if state.settings.advancement == "progress" else ()
    return {member: xp_for(table, points) for member, points in counted.items()}


def xp_for(table: Sequence[XpStep], points: int) -> int:
    return next((step.xp for step in reversed(table) if points >= step.points), 0)


def perks_earned(character: Character) -> tuple[Perk, ...]:
    return tuple(perk for perk, least in PERK_FROM_POINTS.items() if character.progress >= least)
