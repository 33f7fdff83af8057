"""How a try at sending a message can end."""

from typing import NamedTuple

SECONDS_TO_ANSWER = 15


class Delivered(NamedTuple):
    """A try that succeeded."""

    asked_wait: float | None = None  # in seconds, before the next message


class Undelivered(NamedTuple):
    """Why a try failed."""

    code: str
    status: int | None = None
    asked_wait: float | None = None  # in seconds
    reason: str | None = None  # in the receiver's own words
