"""Tables for other tools: the events and the sheets as CSV, and a whole campaign as a SQLite file."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from pydantic import Field

from api.application import questions, sessions
from api.application.context import RequestContext, streamed, use_case
from api.application.points import state_at_point
from api.application.questions import EventQuestion, PeriodQuestion, Word
from api.application.spreadsheets import Separator, separator_for
from ledger.domain.json_values import Json
from ledger.domain.times import read_time
from ledger.history.effective import as_known
from ledger.store.table_file import Table, write_tables
from projections.read_models.events import Events
from projections.reader import Reader
from projections.views import plain_tables
from projections.views.events import Selection, selected, told, with_summary
from projections.views.periods import Period
from projections.views.spreadsheets import as_csv, character_rows, event_rows
from projections.visibility.policy import VisibilityPolicy

_SEPARATOR = Field(None, description="By default a comma in English, and a semicolon in Polish.")


class TableQuery(PeriodQuestion):
    character: Word | None = None


class CharacterSheetQuery(TableQuery):
    separator: Separator | None = _SEPARATOR


class EventSheetQuery(EventQuestion):
    separator: Separator | None = _SEPARATOR


def events_csv(context: RequestContext, query: EventSheetQuery) -> Iterator[bytes]:
    def produce() -> Iterator[bytes]:
        policy, reader = context.policy(), questions.reader_for(context, query)
        found = told(policy, context.stream, selected(reader, questions.events_of(context, reader, query)))
        rows = event_rows(policy, (with_summary(policy, each) for each in found))
        return as_csv(rows, separator_for(context, query.separator))

    return streamed(context, produce)


@use_case
def characters_csv(context: RequestContext, query: CharacterSheetQuery) -> bytes:
    policy, reader = context.policy(), questions.reader_for(context, query)
    sheets = list(_sheets(context, policy, reader, _selection(context, reader, query)))
    return b"".join(as_csv(character_rows(policy, sheets), separator_for(context, query.separator)))


@use_case
def write_sqlite(context: RequestContext, query: TableQuery, path: Path) -> None:
    policy, reader = context.policy(), questions.reader_for(context, query)
    reader.catch_up(Events)
    selection, rolls = _selection(context, reader, query), context.presentation.measures.named["rolls"].events
    played = (each.as_json() for each in sessions.one_by_one(context, reader.at))
    context.may_wait = reader.may_wait = True  # Whatever is still behind, half a file is not to be made twice.
    fields = {
        "entries": _entries(context, policy, selection),
        "events": told(policy, context.stream, selected(reader, selection)),
        "rolls": map(
            plain_tables.roll_fields, told(policy, context.stream, selected(reader, replace(selection, types=rolls)))
        ),
        "characters": (each | {"sheet": each} for each in _sheets(context, policy, reader, selection)),
        "sessions": (plain_tables.session_fields(each) for each in played if _holds(selection.period, each)),
    }
    path.unlink(missing_ok=True)
    write_tables(path, {name: _table(name, each) for name, each in fields.items()})


def _table(name: str, fields: Iterator[Json]) -> Table:
    return Table(plain_tables.COLUMNS[name], (plain_tables.row_of(name, each) for each in fields))


def _selection(context: RequestContext, reader: Reader, query: TableQuery) -> Selection:
    return Selection(questions.period_of(context, reader, query), character=query.character)


def _sheets(context: RequestContext, policy: VisibilityPolicy, reader: Reader, selection: Selection) -> Iterator[Json]:
    """Everyone or, within a period, those whom something befell in it."""
    state = state_at_point(context, context.head, str(reader.at))
    is_whole = selection.period == Period(0, reader.at)
    befallen = set() if is_whole else {each.row.character for each in selected(reader, selection)}
    for character in filter(policy.knows, state.roster.one_by_one()):
        if selection.character in (None, character.id) and (is_whole or character.id in befallen):
            yield {field: value for field, value in policy.sheet(state, character).items() if field != "entry"}


def _entries(context: RequestContext, policy: VisibilityPolicy, selection: Selection) -> Iterator[Json]:
    period, character = selection.period, selection.character
    for entry in context.stream.entries(period.after, period.last):
        if not period.holds(entry.session, entry.recorded_at):
            continue
        if not character or (
            not policy.hides(entry) and character in as_known(context.stream.system, entry).characters()
        ):
            yield plain_tables.entry_fields(policy.entry(entry), entry.stored)


def _holds(period: Period, session: Json) -> bool:
    return period.holds(session["number"], read_time(session["played_at"]) or "")
