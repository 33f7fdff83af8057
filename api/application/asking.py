"""Asking about what is in force: its events, their totals, and the series of a field."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby, islice
from typing import Literal, NamedTuple

from pydantic import Field

from api.application import questions
from api.application.context import RequestContext, use_case
from api.application.entries import LARGEST_PAGE
from api.application.points import number_at, state_at_point
from api.application.questions import EventQuestion, MeasureQuestion, PeriodQuestion, Word
from api.application.views import known_character
from ledger.domain import limits
from ledger.domain.json_values import Json
from ledger.domain.paths import split_path
from ledger.domain.refusals import Malformed
from projections.read_models.events import Happened
from projections.read_models.series import PARTY
from projections.reader import Placed
from projections.views import series as field_series
from projections.views import totals as sums
from projections.views.events import selected, told, with_summary

MOST_POINTS = 100_000

Cursor = tuple[int, ...]  # a place, an entry, and a count of its events that match


class EventQuery(EventQuestion):
    limit: int = Field(100, ge=1, le=LARGEST_PAGE)
    order: Literal["asc", "desc"] = "asc"
    cursor: str | None = Field(None, pattern=r"^[0-9]{1,15}(-[0-9]{1,15}){2}$", description="As `next` gives it.")


class TotalQuery(MeasureQuestion):
    measure: Word = Field(description="One of the system's, which its catalogue lists.", examples=["xp"])
    by: list[Word] = Field([], description="Any of `character`, `session` and `combat`, with commas.")


class SeriesOptions(PeriodQuestion):
    limit: int = Field(1_000, ge=field_series.FEWEST_POINTS, le=MOST_POINTS, description="Past it, they are thinned.")


class SeriesQuery(SeriesOptions):
    field: str = Field(max_length=limits.REMARK_LENGTH, examples=["xp", "health.endurance.current"])


class EventPage(NamedTuple):
    events: list[Json]
    following: EventQuery | None


@use_case
def events(context: RequestContext, query: EventQuery) -> EventPage:
    policy, reader = context.policy(), questions.reader_for(context, query)
    selection, descending = questions.events_of(context, reader, query), query.order == "desc"
    period, start = selection.period, tuple(map(int, query.cursor.split("-"))) if query.cursor else None
    if start and descending:
        period = period._replace(last=min(period.last, start[0]))
    elif start:
        period = period._replace(after=max(period.after, start[0] - 1))
    found = _with_cursors(selected(reader, replace(selection, period=period), descending=descending))
    # A next page is offered only once a match for it is found, so that the link never hints at a hidden one.
    page = list(islice((each for each in found if not start or _follows(each[0], start, descending)), query.limit + 1))
    following = query.but(cursor="-".join(map(str, page[-2][0]))) if len(page) > query.limit else None
    shown = told(policy, context.stream, (row for _, row in page[: query.limit]))
    return EventPage([with_summary(policy, each) for each in shown], following)


@use_case
def totals(context: RequestContext, query: TotalQuery) -> Json:
    reader = questions.reader_for(context, query)
    selection = questions.selection_of(context, reader, query)
    by = list(dict.fromkeys(key.strip() for keys in query.by for key in keys.split(",") if key.strip()))
    keys = [*sums.KEYS, *filter(None, [selection.measure and selection.measure.takes])]
    if unknown := [key for key in by if key not in keys]:
        raise Malformed("not_among", parameter="by", given=unknown[0], choices=keys)
    return {"entry": reader.at, "rows": sums.totals(reader, query.measure, selection, by)}


def series(context: RequestContext, subject: str, query: SeriesQuery) -> Json:
    """Of a character's field or, with `party` as the subject, of the party's."""
    [course] = several_series(context, [(subject, query.field)], query)
    return {"entry": number_at(context, context.head, query.at)} | course.as_json()


@use_case
def several_series(
    context: RequestContext, fields: Sequence[tuple[str, str]], options: SeriesOptions, fewest: int | None = None
) -> list[field_series.Course]:
    """Each field is a subject and a dotted path. With `fewest`, a long one may be thinned to so few points."""
    policy, reader = context.policy(), questions.reader_for(context, options)
    period = questions.period_of(context, reader, options)
    paths = [(subject, split_path(field)) for subject, field in fields]
    _require_fields(context, reader.at, fields)
    return field_series.courses(policy, reader, paths, period, options.limit, fewest or options.limit + 1)


def _require_fields(context: RequestContext, at: int, fields: Sequence[tuple[str, str]]) -> None:
    presentation, state = context.presentation, state_at_point(context, context.head, str(at))
    policy = context.policy()
    of_sheets = {name for model in presentation.sheet_models for name in model.model_fields} - {"entry"}
    for subject, field in fields:
        if subject != PARTY:
            known_character(policy, state, subject)
        known = vars(presentation.views[PARTY](state)).keys() - {"entry"} if subject == PARTY else of_sheets
        if split_path(field)[0] not in known:
            raise Malformed(
                "not_of_the_party" if subject == PARTY else "not_on_the_sheet", field=field, fields=sorted(known)
            )


def _with_cursors(found: Iterable[Placed[Happened]]) -> Iterator[tuple[Cursor, Placed[Happened]]]:
    """An event's own position would tell how many before it are hidden."""
    for item, together in groupby(found, key=lambda each: each[:2]):
        yield from (((*item, count), each) for count, each in enumerate(together, 1))


def _follows(cursor: Cursor, start: Cursor, descending: bool) -> bool:
    if cursor[:2] == start[:2]:
        return cursor[2] > start[2]
    return (cursor < start) == descending
