"""A memo: a bounded cache of what pure functions gave, under keys that the caller makes."""

from collections.abc import Callable, Hashable, Sized
from typing import Generic, TypeVar

K = TypeVar("K", bound=Hashable)
V = TypeVar("V", bound=Sized)


class Memo(Generic[K, V]):
    """When it is full it starts afresh, and takes over from the last lot only what is asked for. That needs no lock."""

    def __init__(self, longest: int = 16, most: int = 2048) -> None:
        self._longest, self._most = longest, most  # a longer value is not kept
        self._values: dict[K, V] = {}
        self._older: dict[K, V] = {}

    def get(self, key: K, compute: Callable[[], V]) -> V:
        if (known := self._values.get(key)) is not None:
            return known
        if (value := self._older.pop(key, None)) is None:
            value = compute()
        if len(value) <= self._longest:
            if len(self._values) >= self._most:
                self._older, self._values = self._values, {}
            self._values[key] = value
        return value
