"""Reading the state, now or at any point, and how it came to be."""

from collections.abc import Iterator
from itertools import islice

from api.application.context import RequestContext, use_case
from api.application.points import number_at, state_at_point
from api.application.refusals import NotFound
from ledger.chain.entry import Entry
from ledger.domain.characters import BaseCharacter
from ledger.domain.json_values import Json
from ledger.domain.paths import split_path
from ledger.domain.refusals import Malformed
from ledger.domain.state import AnyCampaign
from ledger.domain.times import read_time
from projections.read_models.field_history import Change, FieldHistory, subject_of
from projections.views.changes import changes_between
from projections.views.field_history import field_history
from projections.views.periods import shown_time
from projections.views.quests import quests
from projections.visibility.policy import VisibilityPolicy

_FIRST_LOOK_BACK = 400


@use_case
def sheets(context: RequestContext, at: str | None = None, everyone: bool = False) -> Json:
    policy = context.policy()
    state = state_at_point(context, policy.head, at)
    characters = state.roster.one_by_one() if everyone else state.roster.in_play()
    known = filter(policy.knows, characters)
    return {"entry": state.number, "characters": [policy.sheet(state, character) for character in known]}


@use_case
def sheet(context: RequestContext, character_id: str, at: str | None = None) -> Json:
    policy = context.policy()
    state = state_at_point(context, policy.head, at)
    return policy.sheet(state, known_character(policy, state, character_id))


@use_case
def view(context: RequestContext, name: str, at: str | None = None) -> Json:
    if not has_view(context, name):
        raise NotFound("no_such_view", view=name, system=context.presentation.name)
    policy = context.policy()
    state = state_at_point(context, policy.head, at)
    return quests(policy, state).as_json() if name == "quests" else policy.view(name, state)


def has_view(context: RequestContext, name: str) -> bool:
    return name == "quests" or name in context.presentation.views


def known_character(policy: VisibilityPolicy, state: AnyCampaign, character_id: str) -> BaseCharacter:
    character: BaseCharacter | None = state.roster.find(character_id)
    if character is None or not policy.knows(character):
        raise NotFound("unknown_character", id=character_id)
    return character


@use_case
def diff(context: RequestContext, start: str, end: str | None = None) -> Json:
    policy = context.policy()
    before, after = (state_at_point(context, policy.head, point) for point in (start, end))
    return {"entry": after.number, "changes": changes_between(policy, before, after)}


@use_case
def history(
    context: RequestContext, character_id: str, field: str, at: str | None = None, latest: int | None = None
) -> Json:
    """With `latest`, only that many changes, found by looking back no further than they need."""
    policy, path = context.policy(), split_path(field)
    until = number_at(context, policy.head, at)
    reader, state = context.reader(until), state_at_point(context, policy.head, str(until))
    character, keys = state.roster.find(character_id), {subject_of(character_id), subject_of(character_id, path[0])}
    if not character:
        # One whose creation was voided still has a history.
        came_and_went = [] if "." in character_id else reader.rows(FieldHistory, [subject_of(character_id)])
        known_character(
            policy, context.stream.state_at(came_and_went[0].place) if came_and_went else state, character_id
        )
    else:
        known_character(policy, state, character_id)
    fields = sorted({name for model in context.presentation.sheet_models for name in model.model_fields} - {"entry"})
    if path[0] not in fields:
        raise Malformed("not_on_the_sheet", field=field, fields=fields)

    def backwards() -> Iterator[tuple[int, Change]]:
        end, width = until, _FIRST_LOOK_BACK if latest else until
        while end > 0:
            start = max(0, end - width)
            yield from ((each.place, each.row) for each in reversed(reader.rows(FieldHistory, keys, start, end)))
            end, width = start, 4 * width

    sheet = context.presentation.sheet(state, character).as_json() if character else {}
    changes = list(islice(field_history(policy, character_id, path, sheet, backwards()), latest))[::-1]
    entries = context.stream.entries_numbered([change.entry for change in changes])
    return {
        "entry": until,
        "changes": [
            {"entry": change.entry, "from": change.was, "to": change.now, **_occasion(policy, entry)}
            for change, entry in zip(changes, entries, strict=True)
        ],
    }


def _occasion(policy: VisibilityPolicy, entry: Entry) -> Json:
    command = {} if policy.hides(entry) else entry.command
    return {
        "summary": policy.reason(entry),
        "session": entry.session,
        "time": shown_time(read_time(command.get("played_at") or "") or entry.recorded_at),
        "comment": command.get("comment"),
    }


def is_in_memory(context: RequestContext, character_id: str) -> bool:
    """Whether the present sheet can be made without reading the database."""
    character = context.head.roster.loaded.get(character_id) if context.has_head else None
    return character is not None and not character.secret_entry
