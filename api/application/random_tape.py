"""A source of randomness that can be rewound, so that a decision that starts again meets the same dice."""

from random import Random


class RandomTape(Random):
    """It records what it draws from another source. Otherwise a restart that depends on the dice would load them."""

    def __init__(self, source: Random) -> None:
        self._source, self._drawn, self._position = source, dict[tuple[int, int], int](), 0

    def rewind(self) -> None:
        self._position = 0

    def getrandbits(self, k: int, /) -> int:
        self._position += 1
        if (bits := self._drawn.get((self._position, k))) is None:
            bits = self._drawn[self._position, k] = self._source.getrandbits(k)
        return bits

    def random(self) -> float:
        return self.getrandbits(53) / 2**53
