"""A projection's rows in the form that the store takes."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from inspect import signature
from itertools import islice, repeat
from operator import itemgetter
from typing import Any, TypeVar, get_args, get_type_hints

from ledger.domain.state import AnyCampaign
from ledger.history.effective import EffectiveHistory
from ledger.history.folding import Step, walk
from ledger.store.database import Row
from ledger.store.read_models import BLOCK, Layout
from projections.projection import AnyProjection, Projection
from projections.visibility.audience import Audiences

T = TypeVar("T", bound=tuple[Any, ...])
Rows = dict[AnyProjection, list[Row]]

_APPLIED_AT_ONCE = BLOCK // 4  # places, whose entries are held parsed meanwhile
_YIELDED_AT_ONCE = 2**20  # bytes of entries


@cache
def layout_of(projection: AnyProjection, span: int = 1) -> Layout:
    """With a span, that of its samples."""
    if span > 1:
        return layout_of(projection)._replace(name=f"{projection.name}_by_{span}")
    in_force = projection.shows == "in force"
    audience = {"audience": "text"} if in_force else {}
    *keys, amount = _columns(projection.total).items() if projection.total else [("", "")]
    totals = dict([*keys, *audience.items(), amount]) if keys else None
    return Layout(projection.name, projection.version, _columns(projection.row) | audience, in_force, totals)


def project(
    starts: Mapping[AnyProjection, int],
    until: int,
    history: EffectiveHistory,
    audiences: Audiences,
    in_bulk: bool = False,
) -> Iterator[tuple[AnyCampaign, Rows]]:
    """Applies each projection from its own start, in one walk. Yields a few blocks of places at a time, with their end.

    Keys are scattered, so storing a single block would write nearly as many pages of a table as storing several.
    """
    shared: dict[Hashable, Any] = {}
    projections, after = [each(audiences, shared) for each in starts], min(starts.values())
    steps, rows, size = walk(history, after, until), Rows(), 0
    while after < until:
        shared.clear()
        known, in_force = list[Step](), list[Step]()
        for step, at_its_place in islice(steps, _APPLIED_AT_ONCE - (after + 1) % _APPLIED_AT_ONCE):
            known.append(step)
            in_force += at_its_place
        _, _, state = known[-1]
        after = state.number
        for each in projections:
            if (start := starts[type(each)]) < after:
                rows.setdefault(type(each), []).extend(
                    _applied(each, in_force if each.shows == "in force" else known, start)
                )
        size += sum([len(item.entry.stored) for item, _, _ in known])
        if (size > _YIELDED_AT_ONCE * (2 if in_bulk else 1) and (after + 1) % BLOCK == 0) or after == until:
            yield state, rows
            rows, size = {}, 0


def _applied(projection: Projection[Any], steps: Sequence[Step], start: int) -> list[Row]:
    rows, apply = list[Row](), projection.apply
    is_judged = projection.shows == "in force" and "audience" not in vars(projection.row)
    for item, before, after in steps:
        if item.place > start and (given := apply(item, before, after)):
            place, entry = item.place, item.entry.number
            for part, row in enumerate(given):
                stored = (row[0], place, entry, part) + row[1:]  # noqa: RUF005  (twice as fast)
                rows.append((*stored, projection.audience_of(item)) if is_judged else stored)
    return rows


def own_fields(projection: AnyProjection, rows: Iterable[Row]) -> list[Any]:
    """Stored rows as the projection gave them."""
    count = len(projection.row._fields)
    fields = itemgetter(0, *range(4, 3 + count)) if count > 1 else itemgetter(slice(1))
    return as_named(projection.row, map(fields, rows))


def as_named(kind: type[T], rows: Iterable[Row]) -> list[T]:
    """As `kind._make` would give them, with no Python call for each."""
    return list(map(tuple.__new__, repeat(kind), rows))


def totals_of(projection: AnyProjection, rows: Sequence[Row]) -> Counter[Row]:
    """The amounts, by the rest of their columns."""
    amounts = Counter[Row]()
    if projection.total:
        is_judged = projection.shows == "in force"
        for fields, times in Counter(map(_counted(projection), rows)).items():
            audience = fields[-1:] if is_judged else ()
            for total in projection.totals(*fields[:-1]):
                key = total[:-1] + audience
                amounts[key] = amounts.get(key, 0) + times * total[-1]
    return amounts


@cache
def _counted(projection: AnyProjection) -> Callable[[Row], Row]:
    """Takes from a stored row the fields that `totals` names, and then its last, which may be an audience."""
    columns = list(layout_of(projection).row)
    return itemgetter(*map(columns.index, signature(projection.totals).parameters), -1)


def _columns(row: type) -> dict[str, str]:
    return {name: "bigint" if int in (kind, *get_args(kind)) else "text" for name, kind in get_type_hints(row).items()}
