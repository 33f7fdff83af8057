"""The event stream: what the history needs from wherever a campaign's entries are kept."""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple, Protocol

from ledger.chain.entry import Entry
from ledger.domain.state import AnyCampaign
from ledger.domain.system import AnySystem
from ledger.history.references import Reference


class Snapshot(NamedTuple):
    """A state that saves folding up to it.

    Most are the state as it was known at its own entry. One `as_of` a later correction, named by its hash, is the
    state at that place as the correction left it.
    """

    state: AnyCampaign
    as_of: str | None = None


class EventStream(Protocol):
    @property
    def system(self) -> AnySystem: ...

    def entries(self, after: int, until: int) -> Iterator[Entry]: ...

    def references(self, after: int, until: int) -> Sequence[Reference]:
        """The entries in this range that refer back to others, found without reading the rest."""

    def references_to(self, number: int, until: int) -> Sequence[Reference]:
        """Those up to `until` that name this entry or insert after it, oldest first."""

    def snapshot(self, at_most: int, as_of: str | None = None) -> AnyCampaign:
        """The latest saved state at or before this entry, or else the blank one before entry 1."""

    def save_snapshots(self, snapshots: Sequence[Snapshot]) -> None:
        """The stream is free to drop them."""


def entry_at(stream: EventStream, number: int) -> Entry:
    return next(stream.entries(number - 1, number))


def entries_among(stream: EventStream, numbers: Iterable[int]) -> Iterator[Entry]:
    """For sorted numbers. Each unbroken run is read in one go, since a void can name a whole import."""
    for _, together in groupby(enumerate(numbers), key=lambda each: each[1] - each[0]):
        run = array("q", (number for _, number in together))
        yield from stream.entries(run[0] - 1, run[-1])


class EmptyStream:
    """A stream with no entries. A unit of work on it is a whole campaign in memory."""

    def __init__(self, system: AnySystem) -> None:
        self.system = system
        self._blank = system.blank({})

    def entries(self, after: int, until: int) -> Iterator[Entry]:
        return iter(())

    def references(self, after: int, until: int) -> Sequence[Reference]:
        return ()

    def references_to(self, number: int, until: int) -> Sequence[Reference]:
        return ()

    def snapshot(self, at_most: int, as_of: str | None = None) -> AnyCampaign:
        return self._blank

    def save_snapshots(self, snapshots: Sequence[Snapshot]) -> None:
        pass
