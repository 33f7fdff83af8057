"""Periods: the stretch of a campaign that a question is about."""

from collections.abc import Container
from typing import NamedTuple


class Period(NamedTuple):
    """A range of places, and within it some game sessions or a span of time. Times are as the ledger writes them."""

    after: int
    last: int
    sessions: Container[int | None] | None = None
    since: str | None = None
    until: str | None = None

    @property
    def is_from_the_start(self) -> bool:
        """Whether it leaves out nothing up to its last place."""
        return self == Period(0, self.last)

    def holds(self, session: int | None, time: str) -> bool:
        is_in_time = (self.since or time) <= time <= (self.until or time)
        return is_in_time and (self.sessions is None or session in self.sessions)


def shown_time(time: str) -> str:
    """Without a fraction of a second that nobody gave."""
    return time.replace(".000000Z", "Z")
