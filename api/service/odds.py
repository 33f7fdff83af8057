"""The chance of passing a test, as far as the asker may know the sheet."""

from api.service.points import state_at_point
from api.service.refusals import Forbidden, NotFound
from api.service.visits import Visit, use_case
from ledger.core.canonical import Json
from projections.odds import OddsQuery, odds_from


@use_case
def odds(visit: Visit, character_id: str, query: OddsQuery, at: str | None = None) -> Json:
    chances, gate = visit.presentation.chances, visit.gate()
    if chances is None:
        raise NotFound("no_such_view", view="odds", system=visit.presentation.name)
    state = state_at_point(visit, gate.head, at)
    character = state.roster.find(character_id)
    if character is None:
        raise NotFound("unknown_character", id=character_id)
    known = gate.as_known(character)
    if known is None:
        raise Forbidden("odds_are_secret", id=character_id)
    return odds_from(state.number, chances(state, known, query), query.difficulty).as_json()
