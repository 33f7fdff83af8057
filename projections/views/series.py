"""The values of one field over time, as a viewer may see them."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import chain, pairwise
from operator import itemgetter
from typing import Any, NamedTuple

import orjson
from pydantic import Field

from ledger.domain.json_values import Json
from ledger.domain.messages import Model
from ledger.domain.paths import Path, join_path, split_path, value_at
from ledger.domain.refusals import Malformed
from projections.read_models.series import PARTY, SAMPLED_VALUES, Series, Value, height, path_of
from projections.reader import Placed, Reader
from projections.samples import EXACT, Sampling
from projections.views.base import View
from projections.views.periods import Period
from projections.visibility.policy import VisibilityPolicy

FEWEST_POINTS = 4  # the first and the last, and the lowest and the highest between them
_KIND = ("kind",)

SubjectField = tuple[str, Path]  # a character's id or `party`, and the path of one of its fields
Step = tuple[Placed[Value], Any]  # the row that changed a field, and its value from then on


class Point(Model):
    entry: int
    session: int | None
    value: Any = Field(description="Null while the sheet has no such value, or it is hidden.")


class FieldSeries(View):
    before: Any = Field(description="The value that it had before the first point, where a filter leaves that out.")
    points: list[Point]
    thinned: bool


class Course(NamedTuple):
    """How a field went within a period."""

    before: Any
    steps: Sequence[Step]
    thinned: bool  # whether it had more steps than the limit

    def as_json(self) -> Json:
        points = [{"entry": each.entry, "session": each.row.session, "value": value} for each, value in self.steps]
        return {"before": self.before, "points": points, "thinned": self.thinned}


def courses(
    policy: VisibilityPolicy, reader: Reader, fields: Sequence[SubjectField], period: Period, limit: int, fewest: int
) -> list[Course]:
    """Each field's course, read together. One is drawn from samples if those give it at least the `fewest` steps."""
    # Of the time before a period only the last value counts, and any sample has that.
    until, needed = (period.last, fewest) if period.is_from_the_start else (period.after, 1)
    rows = _rows(reader, fields, period.last, Sampling(until, needed, SAMPLED_VALUES * until // needed))
    steps = {each: _steps(policy, *each, rows[each]) for each in fields}
    # A row that is masked, or that repeats a value, is no step. So enough samples can still give too few.
    if period.is_from_the_start and (few := [each for each in fields if len(steps[each]) < fewest <= len(rows[each])]):
        steps |= {each: _steps(policy, *each, own) for each, own in _rows(reader, few, period.last, EXACT).items()}
    return [_course(steps[each], period, limit) for each in fields]


def _rows(
    reader: Reader, fields: Sequence[SubjectField], until: int, sampling: Sampling
) -> dict[SubjectField, list[Placed[Value]]]:
    """The rows that can bear on each field, in the order of play. Only its own are ever samples."""
    own = {(subject, path): path_of(subject, join_path(path)) for subject, path in fields}
    around = {each: _keys_around(*each) - {key} for each, key in own.items()}
    found = reader.rows_by_key(Series, set(own.values()), until, sampling)
    others = reader.rows_by_key(Series, set(chain(*around.values())), until, EXACT)
    return {
        each: sorted(chain(*(others[other] for other in sorted(around[each])), found[key]), key=itemgetter(0, 1))
        for each, key in own.items()
    }


def _keys_around(subject: str, path: Path) -> set[str]:
    """Of all that holds a field, and of the sheet's kind, which decides what is hidden."""
    return {path_of(subject, join_path(each)) for each in (_KIND, *(path[:length] for length in range(len(path))))}


def _course(steps: Sequence[Step], period: Period, limit: int) -> Course:
    before = None
    if not period.is_from_the_start:
        within = [
            index
            for index, (each, _) in enumerate(steps)
            if each.place > period.after and period.holds(each.row.session, each.row.time)
        ]
        earlier = steps[: within[0]] if within else [each for each in steps if _is_before(each[0], period)]
        steps, before = [steps[index] for index in within], earlier[-1][1] if earlier else None
    return Course(before, _thinned(steps, limit), len(steps) > limit)


def _steps(policy: VisibilityPolicy, subject: str, path: Path, rows: Iterable[Placed[Value]]) -> list[Step]:
    """One for each item after which the field shows another value."""
    shown, kind_path = _showing(policy, subject, path), path_of(subject, "kind")
    steps, kind, holder = list[Step](), "", (subject, None)
    for each in rows:
        row = each.row
        if row.path == subject:
            kind = orjson.loads(row.value or "{}").get("kind", "")
        elif row.path == kind_path:
            kind = orjson.loads(row.value or "null")
        if row.path != kind_path or path == _KIND:
            holder = row[:2]  # type: ignore[assignment]
        if steps and steps[-1][0].entry == each.entry:
            steps.pop()
        if (value := shown(holder, kind)) != (steps[-1][1] if steps else None):
            steps.append((each, value))
    return steps


def _showing(policy: VisibilityPolicy, subject: str, path: Path) -> Callable[[tuple[str, str | None], str], Any]:
    """What a row's path and value show of the field. A field has few values, and each comes again and again."""
    names_in = cache(split_path)

    @cache
    def shown(holder: tuple[str, str | None], kind: str) -> Any:
        part = orjson.loads(holder[1] or "null")
        for name in reversed(names_in(holder[0])[1:]):
            part = {name: part}
        value = value_at(policy.masked(subject, kind, part) if part and subject != PARTY else part, path)
        if isinstance(value, dict):
            field = join_path(path)
            raise Malformed("not_one_value", field=field, parts=[join_path((*path, name)) for name in value][:20])
        return value

    return shown


def _is_before(each: Placed[Value], period: Period) -> bool:
    return each.place <= period.after or each.row.time < (period.since or "")


def _thinned(steps: Sequence[Step], limit: int) -> Sequence[Step]:
    """The first and the last, and between them the lowest and the highest of each of some equal stretches."""
    if len(steps) <= limit:
        return steps
    heights, stretches, last = [height(value) for _, value in steps], (limit - 2) // 2, len(steps) - 1
    kept = {0, last}
    for start, end in pairwise(1 + (last - 1) * each // stretches for each in range(stretches + 1)):
        stretch = heights[start:end]
        kept.update((start + stretch.index(min(stretch)), start + stretch.index(max(stretch))))
    return [steps[index] for index in sorted(kept)]
