"""Points in a campaign's past: an entry's number, `session:N`, or a time."""

import re
from bisect import bisect_right

from api.service.visits import Visit
from ledger.core.record import entry_at
from ledger.core.refusals import Malformed, Refusal
from ledger.core.state import AnyCampaign
from ledger.core.times import read_time
from projections.indexing import session_term


def number_at(visit: Visit, head: AnyCampaign, point: str | None) -> int:
    if point is None:
        return head.number
    if re.fullmatch(r"-?[0-9]{1,18}", point):
        number = int(point)
    elif session := re.fullmatch(r"session:([0-9]{1,18})", point):
        if not (bounds := session_bounds(visit, int(session[1]), head.number)):
            raise Refusal("unknown_session", session=int(session[1]), sessions=head.position.sessions)
        number = bounds[1] if len(bounds) == 2 else head.number
    # A + that was not escaped in a URL arrives as a space.
    elif time := read_time(re.sub(r" (?=\d\d:\d\d$)", "+", point)):
        numbers = range(1, head.number + 1)
        number = bisect_right(numbers, time, key=lambda each: entry_at(visit.campaign, each).recorded_at)
    else:
        raise Malformed("not_a_point", point=point)
    if not 1 <= number <= head.number:
        raise Refusal("point_out_of_range", point=point, head=head.number)
    return number


def state_at_point(visit: Visit, head: AnyCampaign, point: str | None) -> AnyCampaign:
    number = number_at(visit, head, point)
    return head if number == head.number else visit.campaign.state_at(number)


def session_bounds(visit: Visit, session: int, at: int) -> list[int]:
    """The entry that started it and, if it had ended by `at`, the entry that did."""
    return [number for number, _ in visit.index(at).values(session_term(session), at)]
