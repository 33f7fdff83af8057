"""The pyramid of skills."""

from collections import Counter
from collections.abc import Iterable

from ledger.systems.planefate.state import Game


def check_pyramid(game: Game, character_id: str, levels: Iterable[int]) -> None:
    """Each level from +1 up holds more skills than the level above it, if that holds any."""
    held = Counter(levels)
    for above in sorted(level for level in held if level > 1):
        if held[above - 1] <= held[above]:
            game.object_to(
                "pyramid_broken",
                character=character_id,
                level=above - 1,
                held=held[above - 1],
                above=above,
                held_above=held[above],
            )
