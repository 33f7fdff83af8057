"""Measures: what a system's events count towards, and who is credited with each."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Literal, NamedTuple

from ledger.domain.json_values import Json
from ledger.domain.state import AnyCampaign
from ledger.history.effective import Item

Detail = Literal["resource", "counter", "critical"]


class Facts(NamedTuple):
    """The part of an event that questions filter by and add up."""

    character: str | None
    by: str | None = None  # the character who caused it
    amount: int | None = None  # money is in hundredths
    detail: str | None = None  # the resource, the counter, the item or the kind of critical


def its_amount(kind: str, amount: int, detail: str | None) -> int:
    return amount


def once(kind: str, amount: int, detail: str | None) -> int:
    return 1


def _if_critical(kind: str, amount: int, detail: str | None) -> int:
    return int(bool(detail))


class Measure(NamedTuple):
    """A sum over the events of some types."""

    events: tuple[str, ...]
    value: Callable[[str, int, str | None], int] = its_amount  # of one event, from its type, amount and detail
    credits: Literal["character", "by"] = "character"  # an event with no `by` counts for nobody's deed
    takes: Detail | None = None  # the name of the parameter that picks a detail
    choices: tuple[str, ...] = ()  # the details, where users do not name their own

    def share(
        self, kind: str, character: str | None, by: str | None, amount: int | None, detail: str | None
    ) -> tuple[str | None, int]:
        """Whom an event of one of its types credits, and with how much."""
        if self.credits == "by":
            return by, self.value(kind, amount or 0, detail) if by else 0
        return character, self.value(kind, amount or 0, detail)


def plain_facts(event: Json) -> Facts:
    """Those that events of any system state in fields of these names."""
    if event["type"] == "note_added" and len(event["characters"]) == 1:
        return Facts(event["characters"][0])
    return Facts(event.get("character"), None, event.get("amount"), event.get("critical"))


def roll_measures(*tests: str) -> dict[str, Measure]:
    """Of the rolls that every system has, and of its own tests."""
    rolls = ("dice_rolled", "roll_imported", *tests)
    return {
        "rolls": Measure(rolls, once),
        "criticals": Measure(rolls, _if_critical, takes="critical", choices=("success", "failure")),
    }


@dataclass(frozen=True)
class Measures:
    """A system's measures, and how it reads its events for them."""

    named: Mapping[str, Measure] = field(default_factory=roll_measures)
    facts: Callable[[Item], Iterable[Facts]] = lambda item: map(plain_facts, item.events)  # one for each event
    money_events: tuple[str, ...] = ()
    item_events: tuple[str, ...] = ()  # whose detail is an item's id
    item_moves: tuple[str, ...] = ()  # of those, the one that brings an item and the one that takes it away
    item_uses: tuple[str, ...] = ()  # of those, the ones that leave it as it was
    combat_events: tuple[str, ...] = ()  # the one that starts a combat, and the one that ends it
    combat: Callable[[AnyCampaign], int | None] = lambda state: None  # the number of the one that is running


def in_hundredths(money: str) -> int:
    return int(Decimal(money).scaleb(2))


def as_money(hundredths: int) -> str:
    return f"{Decimal(hundredths).scaleb(-2):f}"
