"""Reading the read models. What is stored may be behind, ahead or damaged; the answer is right all the same."""

import logging
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from operator import itemgetter
from typing import Any, Generic, NamedTuple, TypeVar

from ledger.domain.batching import batched
from ledger.domain.state import AnyCampaign
from ledger.history.effective import EffectiveHistory, first_changed
from ledger.history.unit_of_work import BufferedStream
from ledger.store.database import Row
from ledger.store.errors import Unavailable
from ledger.store.read_models import Checkpoint, ReadModel, ReadModelDamaged
from ledger.store.stream import StoredStream
from projections.checkpoints import valid_until
from projections.projection import AnyProjection, Projection
from projections.runner import Runner
from projections.samples import Sampling, end_of_last_span
from projections.systems import SYSTEMS
from projections.tables import as_named, own_fields, project, totals_of
from projections.visibility.audience import Audiences, Viewer

R = TypeVar("R", bound=tuple[Any, ...])
K = TypeVar("K")
V = TypeVar("V")

_KEYS_AT_ONCE = 500

logger = logging.getLogger(__name__)


class Placed(NamedTuple, Generic[R]):
    """A projection's row, with where it stands and the entry that gave its command."""

    place: int
    entry: int
    row: R


@dataclass
class Reader:
    """The read models as they stood at entry `at`, with only the rows that this viewer may see at the head."""

    runner: Runner
    stream: StoredStream
    head: AnyCampaign
    viewer: Viewer
    at: int
    may_wait: bool = True
    catches_up: bool = True  # if not, it stores nothing, and works out whatever is missing
    _caught_up: set[AnyProjection] = field(default_factory=set)
    _sampled: set[AnyProjection] = field(default_factory=set)  # whose samples are caught up too

    def catch_up(self, *projections: AnyProjection) -> None:
        for projection in projections:
            if self.catches_up and projection not in self._caught_up:
                self.runner.catch_up(self.stream, self.head, projection, self.may_wait)
                self._caught_up.add(projection)

    def rows(
        self,
        projection: type[Projection[R]],
        keys: Collection[str] | None,
        after: int = 0,
        until: int | None = None,
        containing: Collection[str] = (),
    ) -> list[Placed[R]]:
        """Those with any of these keys, in the order of play. What is in force can also be read with no key.

        With `containing`, only those whose second field has each of these in it.
        """
        until = self.at if until is None else min(until, self.at)
        valid, found = self._read(projection, keys, after, until)
        if valid < until:
            found = [row for row in found if row[1] <= valid]
            for rows in self._worked_out(projection, max(after, valid), until):
                found += (row for row in rows if keys is None or row[0] in keys)
        for text in containing:
            found = [row for row in found if text in row[4]]
        return self._placed(projection, found)

    def rows_by_key(
        self, projection: type[Projection[R]], keys: Collection[str], until: int, sampling: Sampling
    ) -> dict[str, list[Placed[R]]]:
        """Each key's rows: the coarsest samples that will do, then finer ones, and the rest as they are."""
        found, starts = {key: list[Placed[R]]() for key in keys}, dict.fromkeys(keys, 0)
        for span in (each for each in reversed(projection.spans) if each <= sampling.widest_span):
            for start, together in _grouped(starts).items():
                end, rows = self.samples(projection, span, together, start, sampling.until)
                by_key = {key: list[Placed[R]]() for key in together}
                for each in rows:
                    by_key[each.row[0]].append(each)
                for key, own in by_key.items():
                    if start or len(own) >= sampling.fewest_rows:
                        found[key] += own
                        starts[key] = end
        for start, together in _grouped(starts).items():
            for each in self.rows(projection, together, start, until):
                found[each.row[0]].append(each)
        return found

    def samples(
        self, projection: type[Projection[R]], span: int, keys: list[str], after: int, until: int
    ) -> tuple[int, list[Placed[R]]]:
        """The place up to which this span's samples are stored and right, and those samples."""
        if (until := end_of_last_span(span, min(until, self.at))) <= after:
            return after, []
        valid, found = self._read(projection, keys, after, until, span)
        until = end_of_last_span(span, valid)
        return max(after, until), self._placed(projection, [row for row in found if row[1] <= until])

    def _read(
        self, projection: AnyProjection, keys: Collection[str] | None, after: int, until: int, span: int = 1
    ) -> tuple[int, list[Row]]:
        """The stored rows, and the place up to which they are right."""
        found, valid = list[Row](), until
        for some in [None] if keys is None else batched(keys, _KEYS_AT_ONCE):
            read = partial(ReadModel.rows, keys=some, after=after, until=until)
            checkpoint, rows = self._stored(projection, read, span)
            found += rows
            valid = min(valid, self._valid_until(projection, checkpoint))
        return valid, found

    def _placed(self, projection: type[Projection[R]], found: list[Row]) -> list[Placed[R]]:
        if projection.shows == "in force" and not self.viewer.is_gm:
            found = [row for row in found if self.viewer.is_among(row[-1])]
        found.sort(key=itemgetter(1, 2, 3))
        places, entries = (map(itemgetter(column), found) for column in (1, 2))
        return as_named(Placed, zip(places, entries, own_fields(projection, found), strict=True))

    def totals(self, projection: AnyProjection, keys: Collection[str]) -> list[Any]:
        """The running totals with any of these keys, but for those that come to nothing."""
        assert projection.total
        checkpoint, stored = self._stored(projection, lambda model: model.totals(list(keys)))
        amounts, valid = Counter({row[:-1]: row[-1] for row in stored}), self._valid_until(projection, checkpoint)
        if valid and checkpoint and valid < checkpoint.place:
            now, rows = self._stored(projection, lambda model: model.rows(None, valid, checkpoint.place))
            amounts.subtract(totals_of(projection, rows))
            valid = valid if now == checkpoint else 0
        amounts = amounts if valid else Counter()
        for rows in self._worked_out(projection, valid, self.at):
            amounts.update(totals_of(projection, rows))
        seen, is_judged = Counter[Row](), projection.shows == "in force"
        for total, amount in amounts.items():
            if total[0] in keys and (not is_judged or self.viewer.is_among(total[-1])):
                seen[total[:-1] if is_judged else total] += amount
        return [projection.total(*total, amount) for total, amount in seen.items() if amount]

    def _stored(
        self, projection: AnyProjection, read: Callable[..., tuple[Checkpoint | None, list[Row]]], span: int = 1
    ) -> tuple[Checkpoint | None, list[Row]]:
        model: ReadModel = self.runner.read_model(self.stream, projection, span)
        for _ in range(2):
            self.catch_up(projection)
            if span > 1 and self.catches_up and projection not in self._sampled:
                self.runner.update_samples(self.stream, self.head, projection)
                self._sampled.add(projection)
            try:
                return read(model)
            except Unavailable:
                break  # A newer server may have dropped the table. If the database is down, the entries will say so.
            except ReadModelDamaged:
                logger.warning("The read model %s of %s is damaged, and is made again", projection.name, self.stream.id)
                self._caught_up.discard(projection)
                self._sampled.discard(projection)
                with suppress(Unavailable):
                    model.invalidate()
        return None, []

    def _valid_until(self, projection: AnyProjection, checkpoint: Checkpoint | None) -> int:
        valid = min(self.at, valid_until(self.stream, self.head, projection, checkpoint))
        if projection.shows == "as known":
            return valid
        return min(valid, first_changed(self.stream, self.at, self.head.number) - 1)

    def _worked_out(self, projection: AnyProjection, after: int, until: int) -> Iterator[list[Row]]:
        if after < until:
            buffered = BufferedStream(self.stream, self.head)
            audiences = Audiences(
                SYSTEMS[self.stream.system.id], EffectiveHistory(buffered, self.head.number), self.head
            )
            for _, rows in project({projection: after}, until, EffectiveHistory(buffered, self.at), audiences):
                del buffered.snapshots[:-16]  # Nothing is stored, and only a correction looks back at them.
                yield rows[projection]


def _grouped(values: Mapping[K, V]) -> dict[V, list[K]]:
    """The keys that have each value."""
    groups: dict[V, list[K]] = {}
    for key, value in values.items():
        groups.setdefault(value, []).append(key)
    return groups
