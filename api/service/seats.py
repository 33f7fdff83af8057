"""Where a caller sits at the table."""

from typing import NamedTuple

from api.service.access import owns
from api.service.visits import Visit, use_case


class Seat(NamedTuple):
    characters: list[str]  # their own, of those in play
    sessions: int
    open_session: int | None


@use_case
def seat(visit: Visit) -> Seat:
    head, viewer = visit.campaign.head(), visit.caller.viewer
    playing = head.roster.in_play() if viewer.actor.role == "player" else []
    own = [each.id for each in playing if owns(viewer, head, each.id)]
    return Seat(own, head.position.sessions, head.position.sessions if head.position.in_session else None)
