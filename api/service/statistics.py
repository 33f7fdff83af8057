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
from projections.visibility import THE_WHOLE_TABLE, Gate


class DiceQuery(Model):
    character: str | None = Field(None, max_length=limits.ID_LENGTH, description="Only this player character's.")
    source: RollSource | None = None


@use_case
def dice(visit: Visit, query: DiceQuery) -> DiceStatistics:
    gate = visit.gate()
    if query.character is not None and gate.head.roster.find(query.character) is None:
        raise NotFound("unknown_character", id=query.character)
    if gate.is_non_player(query.character or ""):
        raise Refusal("counted_together", id=query.character)
    return report(_tally_for_viewer(visit, gate), gate.head, query.character, query.source)


def _tally_for_viewer(visit: Visit, gate: Gate) -> Tally:
    """Those who see the same entries share a tally."""
    if gate.viewer.is_gm:
        return _tally(visit, gate, "dice for the game master")
    shared, actor = _tally(visit, gate.for_viewer(THE_WHOLE_TABLE), "dice for the table"), gate.viewer.actor
    has_secrets = actor.role == "player" and actor.name in shared.secretive
    return _tally(visit, gate, f"dice for the player {actor.name}") if has_secrets else shared


def _tally(visit: Visit, gate: Gate, name: str) -> Tally:
    tallies = visit.service.store.tallies
    stored = tallies.find(visit.campaign.id, name)
    earlier = Tally.read(stored) if stored else Tally()
    tally = caught_up(earlier, gate)
    if tally is not earlier:
        tallies.keep(visit.campaign.id, name, tally.stored())
    return tally
