"""The party's progress points, and the XP that a Rest would give."""

from pydantic import Field

from ledger.domain.messages import Model
from ledger.systems.caerbannog.progress import THE_PARTY, departed_with_points, points_counted, xp_for, xp_if_rested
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
    members = state.party()
    individual = {each.id: each.progress for each in (*members, *departed_with_points(state))}
    shared, counted = state.world.progress, points_counted(state)
    steps = {points: _next_step(state, points) for points in set(counted.values())}  # Pooled points are all the same.
    return CaerbannogParty(
        entry=state.number,
        members=[member.id for member in members],
        progress=Progress(party=shared, individual=individual, total=shared + sum(individual.values())),
        xp_if_rested=xp_if_rested(state, counted),
        awards=[
            Award(reason=reason, character=None if earner == THE_PARTY else earner, points=points)
            for earner, earned in state.world.awards.items()
            if earner == THE_PARTY or earner in individual
            for reason, points in earned.items()
        ],
        next_step={member: step for member, points in counted.items() if (step := steps[points])},
        rests=state.world.rests,
    )


def _next_step(state: State, points: int) -> NextStep | None:
    table = state.settings.xp_table if state.settings.advancement == "progress" else []
    earned = xp_for(table, points)
    better = (step for step in table if step.points > points and step.xp > earned)
    return next((NextStep(missing=step.points - points, xp=step.xp) for step in better), None)
