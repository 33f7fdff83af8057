"""The rolls of an item, read from what every system records alike: `meta.dice` and its tests."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from ledger.domain.json_values import Json
from ledger.history.effective import Item

RollSource = Literal["server", "table", "import"]
SOURCES: tuple[RollSource, ...] = ("server", "table", "import")

_WHOLE_ROLLS = ("dice_rolled", "roll_imported")


class Rolled(NamedTuple):
    """One character's roll. Dice that belong to no test or free roll, such as a reroll's, have no outcome."""

    character: str | None
    source: RollSource
    throws: list[Json]  # as in `meta.dice`
    outcome: Json | None = None  # the event in force


def rolls_of(item: Item) -> list[Rolled]:
    command, events, throws = item.command_in_effect(), item.events, item.meta.get("dice", [])
    if not events or (not throws and command["type"] != "import_roll"):
        return []
    if whole := next((event for event in events if event["type"] in _WHOLE_ROLLS), None):
        return [Rolled(whole["character"], whole.get("source", "import"), throws, whole)]
    return list(_shared_out(throws, events, command))


def _shared_out(throws: list[Json], events: Sequence[Json], command: Json) -> Iterator[Rolled]:
    """Tests throw in the order of their events, and a die called `test.critical_die` belongs with `test`."""
    tests = [event for event in events if event["type"].endswith(".test_rolled")]
    by_purpose: dict[str, list[Json]] = {}
    for throw in throws:
        by_purpose.get(throw["purpose"].rpartition(".")[0], by_purpose.setdefault(throw["purpose"], [])).append(throw)
    for together in filter(None, by_purpose.values()):
        first = together[0]
        if test := _test_of(first, tests):
            tests.remove(test)
            yield Rolled(test["character"], first["source"], together, test)
        else:
            yield Rolled(command.get("character"), first["source"], together)


def _test_of(throw: Json, tests: list[Json]) -> Json | None:
    """A test may have thrown nothing, when a rule sets its dice. One that was rerolled shows other faces now."""
    faces, sides = throw["faces"], throw["sides"]
    alike = [test for test in tests if (len(test["dice"]), test.get("sides", sides)) == (len(faces), sides)]
    return next((test for test in alike if test["dice"] == faces), alike[0] if alike else None)
