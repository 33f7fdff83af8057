"""A projection: the definition of one read model."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Sequence
from typing import Any, ClassVar, Generic, Literal, TypeVar

from ledger.domain.state import AnyCampaign
from ledger.history.effective import Item
from projections.views.sheet_changes import SheetChange, sheet_changes
from projections.visibility.audience import Audiences

R = TypeVar("R", bound=tuple[Any, ...])


class Projection(ABC, Generic[R]):
    """It turns each item into rows of a table, and never sees a correction.

    The runner stores each row with its item's place. That is how it takes back everything from a place on, before it
    applies the items that stand there now.
    """

    name: ClassVar[str]
    version: ClassVar[int]  # raise it when the same items would give other rows; only this table is then made again
    # What is in force, with who may see it; or each entry as the table knew it then, which readers judge as they read.
    shows: ClassVar[Literal["in force", "as known"]]
    # A NamedTuple of text and whole numbers. Rows are found by the first field, which is text. A last field called
    # `audience` says who may see the row, where that differs from its item.
    row: type[R]
    # A NamedTuple for running totals. They are found by its first field, and its last is the amount that is added up.
    total: ClassVar[type[Any] | None] = None
    # For one with no totals: the spans of places that get samples. Each is a multiple of the last.
    spans: ClassVar[tuple[int, ...]] = ()
    # The keys whose rows are sampled. None, for all of them, needs an index that only what is in force has.
    sampled_keys: ClassVar[tuple[str, ...] | None] = None

    def __init__(self, audiences: Audiences, shared: dict[Hashable, Any]) -> None:
        """One is made for each run of items, so it may cache what it likes, but cannot count on having seen any."""
        self.presentation, self.audiences = audiences.presentation, audiences
        # What several projections need of one step. It is emptied before the objects whose ids are its keys can go.
        self._shared = shared

    @abstractmethod
    def apply(self, item: Item, before: AnyCampaign, after: AnyCampaign) -> Iterable[R]: ...

    @staticmethod
    def totals(*fields: Any, **named: Any) -> Iterable[tuple[Any, ...]]:
        """What one row adds to the running totals. A subclass lists as parameters the row's fields that it needs."""
        return ()

    @staticmethod
    def sample(rows: Sequence[tuple[Any, ...]]) -> Sequence[tuple[Any, ...]]:
        """From a span's stored rows in the order of play, those that stand for it."""
        return rows

    def audience_of(self, item: Item) -> str:
        audience: str | None = self._shared.get(id(item))
        if audience is None:
            audience = self._shared[id(item)] = self.audiences.of_item(item)
        return audience

    def sheet_changes(self, before: AnyCampaign, after: AnyCampaign) -> list[SheetChange]:
        if before.roster is after.roster and before.settings is after.settings:
            return []
        key = id(before.roster), id(before.settings), id(after.roster), id(after.settings)
        changes: list[SheetChange] | None = self._shared.get(key)
        if changes is None:
            changes = self._shared[key] = list(sheet_changes(self.presentation, before, after))
        return changes


AnyProjection = type[Projection[Any]]
