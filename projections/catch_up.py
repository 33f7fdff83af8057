"""Catching up: taking back what no longer holds, and applying the items from there to the head."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import starmap, takewhile
from typing import NamedTuple

from ledger.domain.state import AnyCampaign
from ledger.history.effective import EffectiveHistory
from ledger.history.unit_of_work import BufferedStream
from ledger.store.read_models import BLOCK, EMPTY, Checkpoint, Move, ReadModel
from ledger.store.stream import StoredStream
from projections.checkpoints import CHUNK, take_back, valid_until
from projections.projection import AnyProjection
from projections.samples import Sampler, end_of_last_span, extend_samples
from projections.systems import SYSTEMS
from projections.tables import Rows, project, totals_of
from projections.visibility.audience import Audiences

Models = Mapping[AnyProjection, Sequence[ReadModel]]  # each projection's own, and then its samples

_BATCHES_WAITING = 6  # They pile up while the database deletes the old rows.
_SAMPLED_AT_ONCE = 10 * CHUNK  # places. Storing a sample waits for the thread that stores the batches


class Pace(NamedTuple):
    """How a catch-up shares its thread, and its memory."""

    may_go_on: Callable[[], bool]  # asked after each chunk
    pause: Callable[[], bool]  # called after each batch. If it has waited, the head is out of date
    in_bulk: bool = False  # with batches twice as large, which saves a tenth of the time and takes 10 MB more


ONE_CHUNK = Pace(lambda: False, lambda: False)


class Batch(NamedTuple):
    """The moves that bring the read models to one place."""

    place: int
    moves: dict[ReadModel, Move]
    samples: dict[ReadModel, Move]  # A reader may have made these already.

    def store(self) -> int:
        """Returns its place, or 0 if another worker is doing the same."""
        if not all(model.move(move) for model, move in self.moves.items()):
            return 0
        for model, move in self.samples.items():
            model.move(move)
        return self.place


def advance(
    stream: StoredStream,
    head: AnyCampaign,
    models: Models,
    most: int | None = None,
    pace: Pace = ONE_CHUNK,
) -> int:
    """Does a chunk of work, and more while it may, unless more places than `most` are left. Returns about how many."""
    checkpoints = {each: own.checkpoint() for each, (own, *_) in models.items()}
    if any(each and each.known_at > head.number for each in checkpoints.values()):
        head = stream.head()
    alike = {(each.shows, checkpoint): each for each, checkpoint in checkpoints.items()}  # Most keep in step.
    valid = {key: valid_until(stream, head, each, key[1]) for key, each in alike.items()}
    places = {each: valid[each.shows, checkpoint] for each, checkpoint in checkpoints.items()}
    left = head.number - min(places.values(), default=head.number)
    if not left or (most and left > most):
        return left
    back = {each: take_back(models[each][0], each, checkpoints[each], places[each]) for each in models}
    starts = {each: checkpoint for each, checkpoint in back.items() if checkpoint}
    if len(starts) < len(models):
        return left
    samplers = {each: Sampler(head, each, models[each][1:]) for each in models if starts[each] == EMPTY}

    def batch_of(state: AnyCampaign, rows: Rows) -> Batch:
        """It starts where the one before it ends, whether or not that is stored yet."""
        moves, samples = {}, dict[ReadModel, Move]()
        for each, added in rows.items():
            known = head.position if each.shows == "in force" else state.position
            start, starts[each] = starts[each], Checkpoint(state.number, known.number, known.hash)
            model = models[each][0]
            moves[model] = model.plan(start, starts[each], added, totals_of(each, added))
            if each in samplers:
                samples.update(samplers[each].moves(added, state.number))
        return Batch(state.number, moves, samples)

    place = sampled = head.number - left
    for place in _stored(starmap(batch_of, _projected(stream, head, places, pace)), head.number):
        if place - sampled >= _SAMPLED_AT_ONCE:
            sampled = _sample(stream, head, models, sampled, place)
    return head.number - _sample(stream, head, models, sampled, place)


def _sample(stream: StoredStream, head: AnyCampaign, models: Models, after: int, until: int) -> int:
    """Extends the samples that are behind, or whose span ends among these places. Returns the last of those."""
    for each, (_, *samples) in models.items():
        due = end_of_last_span(each.spans[0], until) if each.spans else 0
        if due and (due > after or (samples[0].checkpoint() or EMPTY).place < due):
            extend_samples(stream, head, each, models[each])
    return until


def _stored(batches: Iterable[Batch], last: int) -> Iterator[int]:
    """Yields the places up to which they are stored.

    The database stores them while Python works out the next, in a thread that starts only if there are several.
    """
    with ThreadPoolExecutor(1, "storing") as beside:
        waiting = deque[Future[int]]()
        for batch in batches:
            if batch.place == last and not waiting:
                yield from filter(None, [batch.store()])
                return
            waiting.append(beside.submit(batch.store))
            while waiting and (waiting[0].done() or len(waiting) > _BATCHES_WAITING):
                if not (place := waiting.popleft().result()):
                    return
                yield place
        yield from takewhile(bool, (each.result() for each in waiting))


def _projected(
    stream: StoredStream, head: AnyCampaign, places: Mapping[AnyProjection, int], pace: Pace
) -> Iterator[tuple[AnyCampaign, Rows]]:
    """As `project`, in whole chunks. It saves the snapshots that it passes."""
    until = min(places.values())
    while True:
        starts = {each: max(place, until) for each, place in places.items()}
        until = min(head.number, (until + CHUNK) // BLOCK * BLOCK - 1)
        buffered = BufferedStream(stream, head)
        history = EffectiveHistory(buffered, head.number)
        audiences = Audiences(SYSTEMS[stream.system.id], history, head)
        for state, rows in project(starts, until, history, audiences, pace.in_bulk):
            if state.number == until:
                stream.save_snapshots(buffered.snapshots)
            yield state, rows
            if pace.pause():
                return
        if until == head.number or not pace.may_go_on():
            return
