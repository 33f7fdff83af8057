"""Reading game sessions: the list, a replay and a recap."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from api.application.context import RequestContext, use_case
from api.application.points import number_at, session_bounds
from api.application.refusals import NotFound
from ledger.domain.json_values import Json
from ledger.domain.refusals import Malformed
from projections.read_models.game_sessions import GameSessions
from projections.views import recap as recaps
from projections.views import sessions
from projections.visibility.audience import THE_WHOLE_TABLE
from projections.visibility.policy import VisibilityPolicy


class Replay(NamedTuple):
    steps: list[Json]
    resume_after: int | None


@use_case
def listed(context: RequestContext, at: str | None = None, present: str | None = None) -> Json:
    until = number_at(context, context.head, at)
    found = one_by_one(context, until)
    return {"entry": until, "sessions": [each.as_json() for each in found if present in (None, *each.present)]}


def one_by_one(context: RequestContext, at: int) -> Iterator[sessions.Session]:
    """Every game session, as it was known at this entry."""
    return _sessions(context, context.policy(), range(1, context.head.position.sessions + 1), at)


@use_case
def one(context: RequestContext, number: int, at: str | None = None) -> Json:
    policy = context.policy()
    until = number_at(context, policy.head, at)
    return {"entry": until} | _session(context, policy, number, until).as_json()


@use_case
def replay(context: RequestContext, number: int, after: int, limit: int, at: str | None = None) -> Replay:
    policy = context.policy()
    played = _session(context, policy, number, number_at(context, policy.head, at))
    steps = list(islice(sessions.replay(policy, played, min(after, played.last_entry)), limit + 1))
    return Replay(steps[:limit], steps[-2]["entry"]["number"] if len(steps) > limit else None)


@use_case
def recap(context: RequestContext, number: int, with_secrets: bool = False) -> str:
    policy = _for_the_chat(context, with_secrets)
    return recaps.recap(policy, _session(context, policy, number, policy.head.number))


@use_case
def long_recap(
    context: RequestContext, first: int | None = None, last: int | None = None, with_secrets: bool = False
) -> str:
    """From one game session to another. An end that is not given is the campaign's own."""
    policy, head = _for_the_chat(context, with_secrets), context.head
    after = 0 if first is None else _session(context, policy, first, head.number).first_entry - 1
    until = head.number if last is None else _session(context, policy, last, head.number).last_entry
    if first and last and first > last:
        raise Malformed("sessions_out_of_order", first=first, last=last)
    numbers, title = range(first or 1, (last or head.position.sessions) + 1), head.name
    if first or last:
        title = policy.translator.say("recap.range", name=head.name, first=numbers[0], last=numbers[-1])
    played = {each.number: each for each in _sessions(context, policy, numbers, head.number)}
    return recaps.long_recap(policy, title, played, after, until)


def _for_the_chat(context: RequestContext, with_secrets: bool) -> VisibilityPolicy:
    """A recap is for the group's chat, so even the game master's has no secrets unless asked for."""
    if with_secrets:
        context.require_gm()
    return context.policy() if with_secrets else context.policy().for_viewer(THE_WHOLE_TABLE)


def _sessions(context: RequestContext, policy: VisibilityPolicy, numbers: range, at: int) -> Iterator[sessions.Session]:
    rows = context.reader(at).rows(GameSessions, list(map(str, numbers)))
    bounds = context.stream.entries_numbered([each.place for each in rows])
    return (sessions.session(policy, start, next(bounds, None), at) for start in bounds)


def _session(context: RequestContext, policy: VisibilityPolicy, number: int, at: int) -> sessions.Session:
    bounds = context.stream.entries_numbered(session_bounds(context, number, at))
    start = next(bounds, None)
    if start is None:
        raise NotFound("unknown_session", session=number, sessions=policy.head.position.sessions)
    return sessions.session(policy, start, next(bounds, None), at)
