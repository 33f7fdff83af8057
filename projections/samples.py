"""Samples: coarser copies of a read model, so that a long stretch of it can be read in few rows.

A projection names spans, such as 1,024 places, and gives the rows that stand for each. Each span has a table
with the projection's own columns, which is made from the next finer one and holds only whole spans.
"""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from operator import itemgetter
from typing import NamedTuple

from ledger.domain.state import AnyCampaign
from ledger.store.database import Row
from ledger.store.read_models import EMPTY, Checkpoint, Move, ReadModel, ReadModelDamaged, by_span
from ledger.store.stream import StoredStream
from projections.checkpoints import CHUNK, take_back, valid_until
from projections.projection import AnyProjection


class Sampling(NamedTuple):
    """Where samples may stand for a key's rows: up to this place, if it has at least so many of them."""

    until: int
    fewest_rows: int
    widest_span: int  # a wider one would give too few, and is not worth reading


EXACT = Sampling(0, 0, 0)


def end_of_last_span(span: int, place: int) -> int:
    """The end of the last whole span up to this place, or 0."""
    return max(0, (place + 1) // span * span - 1)


class Sampler:
    """It makes the samples while a read model is made from nothing, which saves reading its rows back."""

    def __init__(self, head: AnyCampaign, projection: AnyProjection, models: Sequence[ReadModel]) -> None:
        self._head, self._projection = head, projection
        self._models = dict(zip(projection.spans, models, strict=True))
        self._starts = dict.fromkeys(projection.spans, EMPTY)
        self._waiting = {span: list[Row]() for span in projection.spans}  # the finer rows of each one's open span

    def moves(self, rows: list[Row], place: int) -> Iterator[tuple[ReadModel, Move]]:
        """Takes the next rows, up to this place. Yields a move for each table in which they complete a span."""
        if (keys := self._projection.sampled_keys) is not None:
            rows = [row for row in rows if row[0] in keys]
        for span, model in self._models.items():
            start, waiting = self._starts[span], self._waiting[span]
            end = Checkpoint(end_of_last_span(span, place), self._head.number, self._head.position.hash)
            waiting += rows
            if end.place == start.place:
                return
            # They are in order only from one finer span to the next, and this span ends where one of those does.
            whole = bisect_right(waiting, end.place, key=itemgetter(1))
            rows = _sampled(self._projection, span, waiting[:whole])
            self._starts[span], self._waiting[span] = end, waiting[whole:]
            yield model, model.plan(start, end, rows, {})


def extend_samples(
    stream: StoredStream, head: AnyCampaign, projection: AnyProjection, models: Sequence[ReadModel]
) -> None:
    """Brings each span's table up to the head. The models are the projection's own, and then one for each span."""

    @cache  # The spans mostly keep in step.
    def unchanged_until(known_at: int, its_hash: str) -> int:
        return valid_until(stream, head, projection, Checkpoint(known_at, known_at, its_hash))

    for span, finer, model in zip(projection.spans, models, models[1:], strict=False):
        ready = None
        while not ready:
            checkpoint = model.checkpoint()
            if head.number < span or (checkpoint and checkpoint.known_at > head.number):
                return
            valid = min(checkpoint.place, unchanged_until(*checkpoint[1:])) if checkpoint else 0
            ready = take_back(model, projection, checkpoint, end_of_last_span(span, valid))
        try:
            _extend(stream, head, projection, span, finer, model, ready)
        except ReadModelDamaged:
            finer.invalidate()


def _sampled(projection: AnyProjection, span: int, rows: Iterable[Row]) -> list[Row]:
    """The samples of whole spans, from all of their finer rows."""
    in_order = sorted(rows, key=itemgetter(1, 2, 3))
    return [row for _, within in by_span(in_order, span) for row in projection.sample(within)]


def _extend(
    stream: StoredStream,
    head: AnyCampaign,
    projection: AnyProjection,
    span: int,
    finer: ReadModel,
    model: ReadModel,
    start: Checkpoint,
) -> None:
    made = valid_until(stream, head, projection, finer.checkpoint())
    while (until := end_of_last_span(span, min(made, start.place + max(span, CHUNK)))) > start.place:
        made_at, rows = finer.rows(projection.sampled_keys, start.place, until)
        if valid_until(stream, head, projection, made_at) < until:
            break
        end = Checkpoint(until, head.number, head.position.hash)
        if not model.move(model.plan(start, end, _sampled(projection, span, rows), {})):
            return
        start = end
    # An old checkpoint is slow to compare with the head.
    if start.hash != head.position.hash:
        model.move(model.plan(start, Checkpoint(start.place, head.number, head.position.hash), [], {}))
