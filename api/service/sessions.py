"""Reading game sessions: the list, a replay and a recap."""

from itertools import islice
from typing import NamedTuple

from api.service.points import number_at, session_bounds
from api.service.refusals import NotFound
from api.service.visits import Visit, use_case
from ledger.core.canonical import Json
from projections import sessions
from projections.indexing import SESSIONS
from projections.recap import recap as recap_of
from projections.visibility import THE_WHOLE_TABLE, Gate


class Replay(NamedTuple):
    steps: list[Json]
    resume_after: int | None


@use_case
def listed(visit: Visit, at: str | None = None) -> Json:
    gate = visit.gate()
    until = number_at(visit, gate.head, at)
    bounds = visit.campaign.entries_numbered([number for number, _ in visit.index(until).values(SESSIONS, until)])
    found = [sessions.session(gate, start, next(bounds, None), until) for start in bounds]
    return {"entry": until, "sessions": [each.as_json() for each in found]}


@use_case
def one(visit: Visit, number: int, at: str | None = None) -> Json:
    gate = visit.gate()
    until = number_at(visit, gate.head, at)
    return {"entry": until} | _session(visit, gate, number, until).as_json()


@use_case
def replay(visit: Visit, number: int, after: int, limit: int, at: str | None = None) -> Replay:
    gate = visit.gate()
    played = _session(visit, gate, number, number_at(visit, gate.head, at))
    steps = list(islice(sessions.replay(gate, played, min(after, played.last_entry)), limit + 1))
    return Replay(steps[:limit], steps[-2]["entry"]["number"] if len(steps) > limit else None)


@use_case
def recap(visit: Visit, number: int, with_secrets: bool = False) -> str:
    """It is for the group's chat, so even the game master's has no secrets unless asked for."""
    if with_secrets:
        visit.require_gm()
    gate = visit.gate() if with_secrets else visit.gate().for_viewer(THE_WHOLE_TABLE)
    return recap_of(gate, _session(visit, gate, number, gate.head.number))


def _session(visit: Visit, gate: Gate, number: int, at: int) -> sessions.Session:
    bounds = visit.campaign.entries_numbered(session_bounds(visit, number, at))
    start = next(bounds, None)
    if start is None:
        raise NotFound("unknown_session", session=number, sessions=gate.head.position.sessions)
    return sessions.session(gate, start, next(bounds, None), at)
