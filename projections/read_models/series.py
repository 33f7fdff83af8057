"""Series: each value that a sheet or the party has had, by what is in force."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import orjson

from ledger.domain.json_values import Json
from ledger.domain.paths import join_path
from ledger.domain.state import AnyCampaign
from ledger.history.effective import Item
from projections.projection import Projection
from projections.views.sheet_changes import ABSENT, SheetChange, as_json_text, differences
from projections.visibility.audience import TABLE

PARTY = "party"  # no character can have this id
SAMPLED_VALUES = 4  # of one field in one span, at most, unless it is a list

Row = tuple[Any, ...]  # as it is stored: the path, the place, the entry, the part, and then the value


class Value(NamedTuple):
    """The smallest part that changed. A field's values are in the rows of its own path, and of those that hold it."""

    path: str
    value: str | None  # JSON; null where there is nothing any more
    session: int | None
    sessions_begun: int  # which places a change between two of them
    time: str
    audience: str = TABLE  # A sheet shows what hidden entries did to it. It is masked as it is read.


def path_of(subject: str, field: str) -> str:
    return f"{subject}.{field}" if field else subject


def height(value: Any) -> float:
    """Money is text. Whatever is no number is level."""
    try:
        return float(value)
    except (TypeError, ValueError):
        return 0


@lru_cache(maxsize=256)
def _height_of_json(text: str | None) -> float:
    return height(orjson.loads(text or "null"))


class Series(Projection[Value]):
    name, version, shows, row = "series", 2, "in force", Value
    spans = 1_024, 4_096, 16_384
    _party: Json | None = None  # as the last item that changed it left it

    def apply(self, item: Item, before: AnyCampaign, after: AnyCampaign) -> Sequence[Value]:
        if before.roster is after.roster and before.world is after.world and before.settings is after.settings:
            return ()
        changes = self.sheet_changes(before, after)
        values = [(path_of(each.character, each.field), each.now) for each in changes]
        if item.entry.number == 1:
            values.append((PARTY, as_json_text(self.presentation.views[PARTY](after))))
        elif self._may_change_the_party(before, after, changes):
            values += self._party_values(before, after)
        if not values:
            return ()
        when = item.session, item.session or after.position.sessions, self.audiences.history.time_of(item)
        return [Value(path, value, *when) for path, value in values]

    @staticmethod
    def sample(rows: Sequence[Row]) -> list[Row]:
        """Each field's first, lowest, highest and last value. A new kind starts afresh, since it hides other things."""
        kept, eras, runs = list[Row](), dict[str, int](), dict[tuple[str, int], list[Row]]()
        for row in rows:
            subject, _, field = row[0].partition(".")
            if field in ("", "kind"):
                eras[subject] = eras.get(subject, 0) + 1
            if field and subject != PARTY and (row[4] or "").startswith("["):
                kept.append(row)  # A list is masked in part, so a row that looks like a change may be a secret one.
            elif field:
                runs.setdefault((row[0], eras.get(subject, 0)), []).append(row)
        for run in runs.values():
            heights = [_height_of_json(row[4]) for row in run]
            ends = {0, heights.index(min(heights)), heights.index(max(heights)), len(run) - 1}
            kept += (run[index] for index in ends)
        return kept

    def _may_change_the_party(self, before: AnyCampaign, after: AnyCampaign, changes: list[SheetChange]) -> bool:
        reads = self.presentation.party_reads
        return (
            before.settings is not after.settings
            or any(getattr(before.world, field) != getattr(after.world, field) for field in reads.world)
            or any(
                (each.field in reads.sheet or each.field in ("", "kind", "status"))
                and (each.field == "kind" or after.character(each.character).kind == "player")
                for each in changes
            )
        )

    def _party_values(self, before: AnyCampaign, after: AnyCampaign) -> Iterator[tuple[str, str | None]]:
        old, self._party = self._party or self._party_in(before), self._party_in(after)
        for field, now in self._party.items():
            if now == old[field]:
                continue
            if field in self.presentation.party_reads.in_step:
                yield path_of(PARTY, field), as_json_text(now)
            else:
                for path, _, part in differences(old[field], now, (field,)):
                    yield path_of(PARTY, join_path(path)), as_json_text(part)

    def _party_in(self, state: AnyCampaign) -> Json:
        return self.presentation.views[PARTY](state).as_json() | {"entry": ABSENT}


PROJECTION = Series
