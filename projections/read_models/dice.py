"""Dice: every throw in force, and running counts of rolls and faces for the statistics."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import orjson

from ledger.domain.memo import Memo
from ledger.domain.state import AnyCampaign
from ledger.history.effective import Item
from projections.projection import Projection
from projections.views.rolls import rolls_of

# No id can look like these. A long campaign has thousands of opponents, so they are counted together.
NON_PLAYERS, NOBODY = "(non-players)", "(nobody)"
MOST_FACES_COUNTED = 100
_RANGES = 10


class Throw(NamedTuple):
    """Dice of one size that fell together. A roll whose faces are unknown has one with no sides."""

    sides: str
    faces: str  # a JSON array
    source: str
    character: str | None
    roller: str  # the player character, or one of the two groups
    roll_source: str | None  # only on the first throw of a test or a free roll, as is the critical
    critical: str | None


class Count(NamedTuple):
    figure: str  # `rolls` by critical, `faces` by face, or the `sum` of the faces of a die that is counted in ranges
    roller: str
    source: str
    sides: str
    value: str
    amount: int


FIGURES = ("rolls", "faces", "sum")
_THROWS = Memo[tuple[bytes, tuple[bool, ...]], list[Throw]]()


def range_width(sides: int) -> int:
    """How many faces are counted together. A large die has ten ranges, so that its counts stay few."""
    return 1 if sides <= MOST_FACES_COUNTED else -(-sides // _RANGES)


class Dice(Projection[Throw]):
    name, version, shows, row, total = "dice", 1, "in force", Throw, Count

    def apply(self, item: Item, before: AnyCampaign, after: AnyCampaign) -> Sequence[Throw]:
        if not item.meta.get("dice") and item.command["type"] != "import_roll":
            return ()
        strangers = tuple(map(self.audiences.is_non_player, item.characters()))
        return _THROWS.get((item.fingerprint(), strangers), lambda: list(self._throws(item)))

    def _throws(self, item: Item) -> Iterator[Throw]:
        for character, source, throws, outcome in rolls_of(item):
            roller = NOBODY if not character else NON_PLAYERS if self.audiences.is_non_player(character) else character
            roll = (source, outcome.get("critical")) if outcome else (None, None)
            for throw in throws or [{"sides": "", "faces": []}]:
                thrown_by = throw["source"] if throws and source != "import" else source
                yield Throw(
                    str(throw["sides"]), orjson.dumps(throw["faces"]).decode(), thrown_by, character, roller, *roll
                )
                roll = None, None

    @staticmethod
    def totals(
        sides: str, faces: str, source: str, roller: str, roll_source: str | None, critical: str | None
    ) -> Iterator[tuple[str, str, str, str, str, int]]:
        if roll_source:
            yield "rolls", roller, roll_source, "", critical or "", 1
        thrown, width = orjson.loads(faces), range_width(int(sides)) if sides.isdecimal() else 1
        if width > 1:
            yield "sum", roller, source, sides, "", sum(thrown)
        for face in thrown:
            first_of_its_range = face - (face - 1) % width
            yield "faces", roller, source, sides, str(first_of_its_range), 1


PROJECTION = Dice
