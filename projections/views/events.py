"""Finding the events in force, and telling them as a viewer may see them."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import orjson
from pydantic import Field

from ledger.chain.entry import Entry
from ledger.domain.batching import batched
from ledger.domain.json_values import Json
from ledger.domain.messages import Model
from ledger.domain.text import held_as
from ledger.store.stream import StoredStream
from projections.i18n.narration import sentence
from projections.measures import Measure, as_money
from projections.read_models.events import Events, Happened, share_in
from projections.reader import Placed, Reader
from projections.views.periods import Period, shown_time
from projections.views.search import windows
from projections.visibility.policy import VisibilityPolicy

_TOLD_AT_ONCE = 256


class EventInForce(Model):
    entry: int = Field(description="The entry that gave the command.")
    session: int | None
    combat: int | None = Field(description="The number of the combat that was running, from 1.")
    time: str = Field(description="The command's `played_at`, or else when it was played or recorded, in UTC.")
    actor: str | None = Field(description="Null, as are the next two, for the XP of an entry that is hidden.")
    command: str | None
    comment: str | None
    type: str
    character: str | None
    by: str | None = Field(description="The character who caused it: the attacker, the healer or the giver.")
    amount: int | str | None = Field(description="Money is text, as on the sheet.")
    event: dict[str, Any]
    summary: str


@dataclass(frozen=True)
class Selection:
    """Which events are asked about. With a measure, those that count towards it and credit `character`."""

    period: Period
    types: Collection[str] | None = None
    character: str | None = None
    by: str | None = None
    combat: int | None = None
    detail: str | None = None
    measure: Measure | None = None
    without: str | None = None  # a key that they lack

    def has(self, row: Happened) -> bool:
        character, counts = share_in(self.measure, row) if self.measure else (row.character, 1)
        return (
            bool(counts)
            and self.character in (None, character)
            and self.by in (None, row.by)
            and self.combat in (None, row.combat)
            and self.has_detail(row.detail)
            and self.period.holds(row.session, row.time)
            and not (self.without and (character if self.without == "character" else getattr(row, self.without)))
        )

    def has_detail(self, detail: str | None) -> bool:
        return self.detail in (None, detail) or held_as(self.detail or "", [detail or ""]) == detail


def selected(reader: Reader, selection: Selection, *, descending: bool = False) -> Iterator[Placed[Happened]]:
    """In the order of play, or against it."""
    reader.catch_up(Events)  # Now, and not as they are read: an answer that has started cannot wait.
    return (
        each
        for window in windows(selection.period.after, selection.period.last, descending)
        for each in reader.rows(Events, selection.types, *window)[:: -1 if descending else 1]
        if selection.has(each.row)
    )


def told(policy: VisibilityPolicy, stream: StoredStream, found: Iterable[Placed[Happened]]) -> Iterator[Json]:
    """Each with the fields of an `EventInForce`, but for its summary."""
    money = policy.presentation.measures.money_events
    for some in batched(found, _TOLD_AT_ONCE):
        numbers = sorted({each.entry for each in some})
        entries = dict(zip(numbers, stream.entries_numbered(numbers), strict=True))
        for _, number, row in some:
            entry = entries[number]
            given = orjson.loads(row.revised) if row.revised else _as_given(entry, row.position)
            is_seen = not policy.audiences.is_always_told(row.type) or _sees_its_command(policy, entry)
            yield {
                "entry": number,
                "session": row.session,
                "combat": row.combat,
                "time": shown_time(row.time),
                "actor": entry.actor["name"] if is_seen else None,
                "command": given["command"] if is_seen else None,
                "comment": given["comment"] if is_seen else None,
                "type": row.type,
                "character": row.character,
                "by": row.by,
                "amount": as_money(row.amount or 0) if row.type in money else row.amount,
                "event": given["event"],
            }


def with_summary(policy: VisibilityPolicy, event: Json) -> Json:
    [parsed] = policy.stream.system.read_events([event["event"]])
    return event | {"summary": sentence(policy.presentation, policy.translator, parsed)}


def _as_given(entry: Entry, position: int) -> Json:
    return {"command": entry.type, "comment": entry.command.get("comment"), "event": entry.events[position]}


def _sees_its_command(policy: VisibilityPolicy, entry: Entry) -> bool:
    if policy.viewer.is_gm:
        return True
    item = policy.history.item(entry)
    return not policy.hides(entry) and (item is None or policy.sees(item))
