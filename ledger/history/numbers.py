"""A set of entries' numbers."""

from array import array
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Set
from itertools import pairwise, starmap
from operator import lt
from typing import Any


class Numbers(Set[int]):
    """Immutable, and in order. A void can name a whole import, and a `frozenset` takes ten times the room."""

    __slots__ = ("_sorted",)

    def __init__(self, numbers: Iterable[int] = ()) -> None:
        self._sorted = array("q", numbers)
        if not all(starmap(lt, pairwise(self._sorted))):  # Sorting makes an object of each.
            self._sorted = array("q", sorted(set(self._sorted)))

    def __contains__(self, number: Any) -> bool:
        index = bisect_left(self._sorted, number)
        return index < len(self._sorted) and self._sorted[index] == number

    def __iter__(self) -> Iterator[int]:
        return iter(self._sorted)

    def __len__(self) -> int:
        return len(self._sorted)
