"""The service: a store, its projections, a clock and a random source."""

from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from random import Random, SystemRandom
from typing import Self

from ledger.domain.state import AnyCampaign
from ledger.history.stream import EventStream
from ledger.history.unit_of_work import UnitOfWork
from ledger.store.store import Store
from projections.projection import AnyProjection
from projections.read_models import PROJECTIONS
from projections.runner import Runner
from projections.sql_views import SQL_VIEWS
from projections.systems import SYSTEMS
from projections.tables import layout_of


class Service:
    def __init__(
        self,
        location: str,
        now: Callable[[], datetime] = lambda: datetime.now(UTC),
        random: Random | None = None,
        projections: Sequence[AnyProjection] = PROJECTIONS,
    ) -> None:
        systems = {id: system.rules for id, system in SYSTEMS.items()}
        self.store = Store(
            location, systems, [layout_of(each, span) for each in projections for span in (1, *each.spans)]
        )
        if self.store.database.has_views and set(PROJECTIONS) <= set(projections):
            self.store.add_views(SQL_VIEWS)
        self.runner = Runner(self.store, projections)
        self.now, self.random = now, random or SystemRandom()

    def uow(self, stream: EventStream, head: AnyCampaign, random: Random | None = None) -> UnitOfWork:
        return UnitOfWork(stream, head, self.now, random or self.random, self.store.database.check_deadline)

    def close(self) -> None:
        self.runner.stop()
        self.store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
