"""Reading the dice statistics."""

from pydantic import Field

from api.service.refusals import NotFound
from api.service.visits import Visit, use_case
from ledger.core import limits
from ledger.core.messages import Model
from ledger.core.refusals import Refusal
from projections.rolls import RollSource
from projections.statistics.report import DiceStatistics, report
from projections.statistics.tally import Tally, caught_up
from projections.visibility import THE_WHOLE_TABLE, Gate, Viewer


class DiceQuery(Model):
    character: str | None = Field(None, max_length=limits.ID_LENGTH, description="Only this player character's.")
    source: RollSource | None = None


@use_case
def dice(visit: Visit, query: DiceQuery) -> DiceStatistics:
    tally, gate = _tally_for_viewer(visit)
    if query.character is not None and gate.head.roster.find(query.character) is None:
        raise NotFound("unknown_character", id=query.character)
    if gate.is_non_player(query.character or ""):
        raise Refusal("counted_together", id=query.character)
    return report(tally, gate.head, query.character, query.source)


def _tally_for_viewer(visit: Visit) -> tuple[Tally, Gate]:
    """Those who see the same entries share a tally."""
    viewer = visit.caller.viewer
    if viewer.is_gm:
        return _tally(visit, viewer, "dice for the game master")
    shared, gate = _tally(visit, THE_WHOLE_TABLE, "dice for the table")
    if viewer.actor.role == "player" and viewer.actor.name in shared.secretive:
        return _tally(visit, viewer, f"dice for the player {viewer.actor.name}")
    return shared, gate


def _tally(visit: Visit, viewer: Viewer, name: str) -> tuple[Tally, Gate]:
    tallies = visit.service.store.tallies
    stored = tallies.find(visit.campaign.id, name)
    # The head is read second: a tally that another request had taken past it would have to be counted afresh.
    gate = visit.gate().for_viewer(viewer)
    earlier = Tally.read(stored) if stored else Tally()
    tally = caught_up(earlier, gate)
    if tally is not earlier:
        tallies.keep(visit.campaign.id, name, tally.stored())
    return tally, gate
