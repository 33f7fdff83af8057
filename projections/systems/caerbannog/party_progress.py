"""The party's progress points, and the XP that a Rest would give."""

from collections.abc import Sequence

from pydantic import Field

from ledger.domain.messages import Model
from ledger.systems.caerbannog.progress import THE_PARTY, departed_with_points, points_counted, xp_for
from ledger.systems.caerbannog.settings import XpStep
from ledger.systems.caerbannog.state import State
from projections.views.base import Party


class Award(Model):
    """The points that one reason has brought since the last Rest."""

    reason: str
    character: str | None = Field(description="Null for the party's own.")
    points: int


class NextStep(Model):
    """The next row of the XP table that would give more."""

    missing: int = Field(description="The progress points that it still takes.")
    xp: int


class Progress(Model):
    party: int
    individual: dict[str, int] = Field(description="Also of those who have died or retired since they earned them.")
    total: int


class CaerbannogParty(Party):
    progress: Progress
    xp_if_rested: dict[str, int]
    awards: list[Award] = Field(description="Points that were set with `adjust` have no reason, and are not here.")
    next_step: dict[str, NextStep] = Field(description="For each member who is not yet at the top of the table.")
    rests: int


def party(state: State) -> CaerbannogParty:
    counted = points_counted(state)
    earners = (*map(state.character, counted), *departed_with_points(state))
    individual, shared = {each.id: each.progress for each in earners}, state.world.progress
    table = state.settings.xp_table if state.settings.advancement == "progress" else []
    # Most tables pool their points, so that all members have the same.
    xp = {points: xp_for(table, points) for points in set(counted.values())}
    steps = {points: _next_step(table, points, earned) for points, earned in xp.items()}
    return CaerbannogParty(
        entry=state.number,
        members=list(counted),
        progress=Progress(party=shared, individual=individual, total=shared + sum(individual.values())),
        xp_if_rested={member: xp[points] for member, points in counted.items()},
        awards=[
            Award(reason=reason, character=None if earner == THE_PARTY else earner, points=points)
            for earner, earned in state.world.awards.items()
            if earner == THE_PARTY or earner in individual
            for reason, points in earned.items()
        ],
        next_step={member: step for member, points in counted.items() if (step := steps[points])},
        rests=state.world.rests,
    )


def _next_step(table: Sequence[XpStep], points: int, earned: int) -> NextStep | None:
    better = (step for step in table if step.points > points and step.xp > earned)
    return next((NextStep(missing=step.points - points, xp=step.xp) for step in better), None)
