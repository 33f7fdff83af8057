"""Events: every one in force, with what questions filter it by, and the running totals of the measures."""

from collections.abc import Iterator
from typing import NamedTuple

import orjson

from ledger.domain.state import AnyCampaign
from ledger.history.effective import Item
from projections.measures import Measure
from projections.projection import Projection
from projections.systems import SYSTEMS
from projections.visibility.audience import TABLE


class Happened(NamedTuple):
    """The event itself stays in its entry, unless a correction has made that out of date."""

    type: str
    position: int  # among its item's events
    character: str | None
    by: str | None
    amount: int | None
    detail: str | None
    session: int | None
    combat: int | None
    time: str
    revised: str | None  # JSON: the `command`'s type, its `comment` and the `event`
    audience: str


class Sum(NamedTuple):
    """A key's column cannot be null, so nothing is an empty text or 0."""

    measure: str
    character: str
    detail: str
    session: int
    combat: int
    amount: int


def by_session(measure: str) -> str:
    """The key of a measure's totals for each game session and combat. Its own name has those of the whole campaign."""
    return f"{measure} by session"


def share_in(measure: Measure, row: Happened) -> tuple[str | None, int]:
    return measure.share(row.type, row.character, row.by, row.amount, row.detail)


def _measures_by_event() -> dict[str, dict[str, Measure]]:
    """One for all systems: an event's type is either a system's own, or counts alike in each."""
    found: dict[str, dict[str, Measure]] = {}
    for system in SYSTEMS.values():
        for name, measure in system.measures.named.items():
            for event_type in measure.events:
                found.setdefault(event_type, {})[name] = measure
    return found


_MEASURES = _measures_by_event()


class Events(Projection[Happened]):
    name, version, shows, row, total = "events", 1, "in force", Happened, Sum

    def apply(self, item: Item, before: AnyCampaign, after: AnyCampaign) -> Iterator[Happened]:
        measures, command, audience = self.presentation.measures, item.command, self.audience_of(item)
        when = item.session, measures.combat(after) or measures.combat(before), self.audiences.history.time_of(item)
        is_as_given = item.events is item.entry.events and command is item.entry.command
        for position, (event, facts) in enumerate(zip(item.events, measures.facts(item), strict=True)):
            revised = None
            if not is_as_given:
                told = {"command": command["type"], "comment": command.get("comment"), "event": event}
                revised = orjson.dumps(told).decode()
            own = audience if audience == TABLE else self.audiences.of_event(item, item.parsed_events()[position])
            yield Happened(event["type"], position, *facts, *when, revised, own)

    @staticmethod
    def totals(
        type: str,
        character: str | None,
        by: str | None,
        amount: int | None,
        detail: str | None,
        session: int | None,
        combat: int | None,
    ) -> Iterator[tuple[str, str, str, int, int, int]]:
        for name, measure in _MEASURES.get(type, {}).items():
            credited, share = measure.share(type, character, by, amount, detail)
            if share:
                own_detail = (measure.takes and detail) or ""
                yield name, credited or "", own_detail, 0, 0, share
                yield by_session(name), credited or "", own_detail, session or 0, combat or 0, share


PROJECTION = Events
