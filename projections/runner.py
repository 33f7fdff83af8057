"""The runner, which keeps every read model in step with the entries.

It decides when each is caught up, and by whom, and it rebuilds. Writes never wait for it: it works behind them in one
thread, where campaigns take turns, and a reader has it do the little that is left.
"""

import logging
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from functools import partial

from ledger.domain.archive import ArchiveDamaged
from ledger.domain.state import AnyCampaign
from ledger.store.errors import Unavailable
from ledger.store.read_models import EMPTY, ReadModel
from ledger.store.store import Store
from ledger.store.stream import StoredStream
from projections.catch_up import ONE_CHUNK, Pace, advance
from projections.projection import AnyProjection
from projections.samples import extend_samples
from projections.tables import layout_of

_WORK_AHEAD_EVERY = 512
_LEFT_TO_A_READER = 512
_VIEWS_LAG = 2  # seconds

logger = logging.getLogger(__name__)


class CatchingUp(Exception):
    """A projection is far behind. Whoever must not block waits for `done`, and then reads again."""

    def __init__(self, done: Future[None]) -> None:
        self.done = done


class Runner:
    def __init__(self, store: Store, projections: Sequence[AnyProjection]) -> None:
        self._store, self.projections = store, projections
        self._background, self._lock = ThreadPoolExecutor(1, "projections"), threading.Condition()
        self._jobs: dict[str, Future[None]] = {}
        self._awaited: set[str] = set()  # the jobs that somebody waits for
        self._correcting: list[str] = []  # a campaign for each correction that is being decided
        self._rebuilding: list[str] = []  # a campaign for each rebuild that is under way
        self._failed: set[str] = set()  # campaigns whose readers must not count on the background
        self._written: set[str] = set()  # the campaigns that wait for the timer
        self._timer: threading.Timer | None = None
        self._stopped = False

    def read_model(self, stream: StoredStream, projection: AnyProjection, span: int = 1) -> ReadModel:
        return ReadModel(self._store.database, stream.id, layout_of(projection, span))

    def update_samples(self, stream: StoredStream, head: AnyCampaign, projection: AnyProjection) -> None:
        """Brings a read model's samples as far as the read model itself is, unless the database takes no writes."""
        with suppress(Unavailable):
            extend_samples(stream, head, projection, self._models(stream, projection))

    def catch_up(self, stream: StoredStream, head: AnyCampaign, projection: AnyProjection, may_wait: bool) -> None:
        """Brings one read model up to this head, unless the database takes no writes."""
        with suppress(Unavailable):
            while True:
                is_helped = not self._stopped and stream.id not in self._failed
                left = self._advance(stream, head, [projection], _LEFT_TO_A_READER if is_helped else None)
                if not left:
                    return
                if is_helped and left > _LEFT_TO_A_READER:
                    if not may_wait:
                        raise CatchingUp(self._start(stream.id, is_awaited=True))
                    self._start(stream.id, is_awaited=True).result()

    def after_write(self, stream: StoredStream, first: int, last: int) -> None:
        """Works ahead now and then, so that no reader finds much left to do."""
        if (first - 1) // _WORK_AHEAD_EVERY != last // _WORK_AHEAD_EVERY:
            self._start(stream.id)
        if self._store.database.has_views:
            self._start_soon(stream.id)

    @contextmanager
    def giving_way(self, stream: StoredStream) -> Iterator[None]:
        """Pauses a campaign's background work, which would slow a correction and make rows that it takes back."""
        self._correcting.append(stream.id)
        try:
            yield
        finally:
            with self._lock:
                self._correcting.remove(stream.id)
                self._lock.notify()

    def rebuild(self, stream: StoredStream, only: AnyProjection | None = None) -> Iterator[tuple[int, int]]:
        """One read model, or all of them and the snapshots. Yields how far it is, and of how many entries."""
        head, projections = stream.head(), [only] if only else self.projections
        if not only:
            stream.drop_snapshots()
        models = [self.read_model(stream, each) for each in projections]
        for model in (model for each in projections for model in self._models(stream, each)):
            model.invalidate()

        def done() -> int:
            return min(head.number, *((model.checkpoint() or EMPTY).place for model in models))

        self._rebuilding.append(stream.id)
        try:
            while done() < head.number:
                if self._stopped or stream.id in self._failed:
                    self._advance(stream, head, projections)
                else:
                    wait([self._start(stream.id, is_awaited=True)], timeout=0.5)
                yield done(), head.number
        finally:
            self._rebuilding.remove(stream.id)
        if not only:
            stream.forget()

    def stop(self) -> None:
        with self._lock:
            self._stopped = True
            self._lock.notify()
            if self._timer:
                self._timer.cancel()
        self._background.shutdown()

    def _start_soon(self, campaign_id: str) -> None:
        """Whoever queries the database's views asks no reader, so the last few entries must not wait for one."""
        with self._lock:
            if not (self._stopped or self._written):
                self._timer = threading.Timer(_VIEWS_LAG, self._start_written)
                self._timer.daemon = True
                self._timer.start()
            self._written.add(campaign_id)

    def _start_written(self) -> None:
        with self._lock:
            written, self._written = self._written, set()
        for campaign_id in written:
            # A job that is under way may have read its head before the write.
            (self._start_soon if campaign_id in self._jobs else self._start)(campaign_id)

    def _start(self, campaign_id: str, *, is_awaited: bool = False) -> Future[None]:
        """The background job that catches this campaign up. It waits as an id, so a long queue holds no states."""
        with self._lock:
            if not (job := self._jobs.get(campaign_id)):
                job = self._jobs[campaign_id] = Future()
                self._go_on(campaign_id, True)
            if is_awaited and not job.done():
                self._awaited.add(campaign_id)
            self._lock.notify()
            return job

    def _go_on(self, campaign_id: str, has_more: bool) -> None:
        if has_more and not self._stopped:
            self._background.submit(self._work, campaign_id)
        else:
            self._awaited.discard(campaign_id)
            self._jobs.pop(campaign_id).set_result(None)

    def _work(self, campaign_id: str) -> None:
        try:
            if not (stream := self._store.campaign(campaign_id)):
                raise LookupError  # A restore has taken it away.
            has_more = not self._stopped and self._step(stream)
        except Exception as error:
            logger.warning("The projections of %s are left to their readers: %s", campaign_id, type(error).__name__)
            self._failed.add(campaign_id)
            has_more = False
        with self._lock:
            self._go_on(campaign_id, has_more)

    def _step(self, stream: StoredStream) -> bool:
        """The background's work, until another campaign waits for its turn. Returns whether there is more."""
        try:
            self._give_way(stream.id)
            pace = Pace(self._is_alone, partial(self._give_way, stream.id), stream.id in self._rebuilding)
            return bool(self._advance(stream, stream.head(), self.projections, pace=pace))
        except ArchiveDamaged:
            stream.start_over()
            return True

    def _is_alone(self) -> bool:
        return len(self._jobs) == 1 and not self._stopped

    def _give_way(self, campaign_id: str) -> bool:
        """Waits for the campaign's corrections, unless a reader or another campaign waits. Returns whether it did."""
        has_waited = False
        with self._lock:
            while campaign_id in self._correcting and self._is_alone() and not self._awaited:
                has_waited = self._lock.wait()
        return has_waited

    def _advance(
        self,
        stream: StoredStream,
        head: AnyCampaign,
        projections: Sequence[AnyProjection],
        most: int | None = None,
        pace: Pace = ONE_CHUNK,
    ) -> int:
        left = advance(stream, head, {each: self._models(stream, each) for each in projections}, most, pace)
        if not left:
            self._failed.discard(stream.id)
        return left

    def _models(self, stream: StoredStream, projection: AnyProjection) -> list[ReadModel]:
        return [self.read_model(stream, projection, span) for span in (1, *projection.spans)]
