"""Checkpoints against the head: how much of a read model still holds, and taking back the rest."""

from contextlib import suppress

from ledger.domain.state import AnyCampaign
from ledger.history.effective import first_changed
from ledger.store.read_models import BLOCK, EMPTY, Checkpoint, ReadModel, ReadModelDamaged
from ledger.store.stream import StoredStream
from projections.projection import AnyProjection
from projections.systems import SYSTEMS
from projections.tables import totals_of
from projections.visibility.audience import first_reclassified

CHUNK = 12 * BLOCK  # places, after which another campaign gets its turn


def valid_until(
    stream: StoredStream, head: AnyCampaign, projection: AnyProjection, checkpoint: Checkpoint | None
) -> int:
    """The last place up to which a read model's rows are right at this head."""
    if not checkpoint:
        return 0
    if checkpoint.hash == head.position.hash:
        return checkpoint.place
    if not stream.holds(checkpoint.known_at, checkpoint.hash):
        return 0
    valid = min(checkpoint.place, head.number)
    if projection.shows == "as known" or not valid:
        return valid
    if checkpoint.known_at > head.number:
        stream.head()
    earlier, later = sorted((stream.state_at(checkpoint.known_at), head), key=lambda state: state.number)
    changed = first_changed(stream, earlier.number, later.number)
    return min(valid, changed - 1, first_reclassified(SYSTEMS[stream.system.id], stream, earlier, later) - 1)


def take_back(
    model: ReadModel, projection: AnyProjection, checkpoint: Checkpoint | None, place: int
) -> Checkpoint | None:
    """Removes a chunk of what stands after this place. Returns the checkpoint to go on from, once there is one.

    Where nothing can stay that is `EMPTY`, and the first move from there clears the table.
    """
    if checkpoint and checkpoint.place == place:
        return checkpoint
    if checkpoint and place:
        with suppress(ReadModelDamaged):
            end = checkpoint._replace(place=max(place, checkpoint.place - CHUNK))
            _, rows = model.rows(None, end.place, checkpoint.place)
            is_moved = model.move(model.plan(checkpoint, end, rows, totals_of(projection, rows)))
            return end if is_moved and end.place == place else None
    if checkpoint:
        model.invalidate()
    return None if place else EMPTY
