"""Where a demo is played: a campaign in memory, with seeded dice and a calendar of weekly game nights."""

from datetime import UTC, datetime, timedelta
from random import Random
from typing import Any

from ledger.core.canonical import Json
from ledger.core.draft import Draft
from ledger.core.entry import Actor, Entry
from ledger.core.record import AnySystem, EmptyRecord
from ledger.core.state import AnyCampaign

GM = Actor("gm", "gm")

_SEED = 1216
_FIRST_NIGHT = datetime(2026, 1, 9, 18, tzinfo=UTC)


class Stage:
    def __init__(self, system: AnySystem, campaign_id: str, name: str, settings: Json) -> None:
        # The script's choices have a source of their own, apart from the dice.
        self.random = Random(_SEED)
        self._time = _FIRST_NIGHT
        empty = EmptyRecord(system)
        self.draft = Draft(empty, empty.checkpoint(0), self._a_little_later, Random(_SEED))
        self.draft.found(GM, campaign_id, {"name": name, "system": system.id, "settings": settings})

    @property
    def state(self) -> AnyCampaign:
        return self.draft.state

    def give(self, command_type: str, /, **fields: Any) -> Entry:
        """The type may leave out its system's prefix."""
        prefixed = f"{self.draft.system.id}.{command_type}"
        return self.draft.give(
            GM, {"type": prefixed if prefixed in self.draft.system.commands else command_type, **fields}
        )

    def start_session(self, title: str) -> None:
        self._time = max(self._time, _FIRST_NIGHT + timedelta(weeks=self.state.position.sessions))
        self.give("start_session", title=title)

    def _a_little_later(self) -> datetime:
        self._time += timedelta(seconds=self.random.uniform(20, 400))
        return self._time
