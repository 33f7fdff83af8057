"""Reading the state, now or at any point, and how it came to be."""

from api.service.points import number_at, state_at_point
from api.service.refusals import NotFound
from api.service.visits import Visit, use_case
from ledger.core.canonical import Json
from ledger.core.paths import split_path
from ledger.core.refusals import Malformed
from projections.changes import changes_between
from projections.history import FieldChange, field_history
from projections.indexing import sheet_term

_FIRST_LOOK_BACK = 400


@use_case
def sheets(visit: Visit, at: str | None = None, everyone: bool = False) -> Json:
    gate = visit.gate()
    state = state_at_point(visit, gate.head, at)
    characters = state.roster.everyone() if everyone else state.roster.in_play()
    return {"entry": state.number, "characters": [gate.sheet(state, character) for character in characters]}


@use_case
def sheet(visit: Visit, character_id: str, at: str | None = None) -> Json:
    gate = visit.gate()
    state = state_at_point(visit, gate.head, at)
    character = state.roster.find(character_id)
    if character is None:
        raise NotFound("unknown_character", id=character_id)
    return gate.sheet(state, character)


@use_case
def view(visit: Visit, name: str, at: str | None = None) -> Json:
    if name not in visit.presentation.views:
        raise NotFound("no_such_view", view=name, system=visit.presentation.name)
    gate = visit.gate()
    return gate.view(name, state_at_point(visit, gate.head, at))


@use_case
def diff(visit: Visit, start: str, end: str | None = None) -> Json:
    gate = visit.gate()
    before, after = (state_at_point(visit, gate.head, point) for point in (start, end))
    return {"entry": after.number, "changes": changes_between(gate, before, after)}


@use_case
def history(visit: Visit, character_id: str, field: str, at: str | None = None, latest: int | None = None) -> Json:
    """With `latest`, only that many changes, found by looking back no further than they need."""
    gate, path = visit.gate(), split_path(field)
    until = number_at(visit, gate.head, at)
    index = visit.index(until)
    kinds = index.values(sheet_term(character_id, "kind"), until)
    if not kinds:
        raise NotFound("unknown_character", id=character_id)
    fields = sorted({name for model in visit.presentation.sheet_models for name in model.model_fields} - {"entry"})
    if path[0] not in fields:
        raise Malformed("not_on_the_sheet", field=field, fields=fields)

    def changes_after(after: int) -> list[FieldChange]:
        values = index.values(sheet_term(character_id, path[0]), until, after)
        # The first value of a stretch only says where the field stood.
        return list(field_history(gate, character_id, path, values, kinds))[1 if after else 0 :]

    after = max(0, until - _FIRST_LOOK_BACK) if latest else 0
    while len(changes := changes_after(after)) < (latest or 0) and after:
        after = max(0, until - 4 * (until - after))
    changes = changes[-latest:] if latest else changes
    entries = visit.campaign.entries_numbered([change.entry for change in changes])
    return {
        "entry": until,
        "changes": [
            {"entry": change.entry, "from": change.was, "to": change.now, "summary": gate.summary(entry)}
            for change, entry in zip(changes, entries, strict=True)
        ],
    }
