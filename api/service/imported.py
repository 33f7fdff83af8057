"""Which of a file's keys a campaign already holds."""

from collections.abc import Collection, Iterator
from itertools import chain, islice

from api.service.visits import Visit
from ledger.core.entry import Entry
from projections.indexing import origin_term

_ASKED_AT_ONCE = 500


def entries_in_force(visit: Visit, head: int, file_format: str, keys: Collection[str]) -> Iterator[Entry]:
    """The entries past the index are read as they are, which is far quicker than waiting for it."""
    campaign, index = visit.campaign, visit.service.store.index(visit.campaign.id)
    reach, standing = min(index.reach(), head), campaign.standing(head)

    def indexed() -> Iterator[Entry]:
        terms = (origin_term({"format": file_format, "key": key}) for key in keys)
        while reach and (some := list(islice(terms, _ASKED_AT_ONCE))):
            yield from campaign.entries_numbered([number for _, number in index.having(some, reach)])

    def wanted(entries: Iterator[Entry]) -> Iterator[Entry]:
        for entry in entries:
            origin = entry.command["origin"] if entry.imported else {}
            if origin.get("format") == file_format and origin.get("key") in keys and standing.in_force(entry.number):
                yield entry

    yield from wanted(chain(indexed(), campaign.entries(reach, head)))
    if index.reach() < reach:  # It was dropped meanwhile, so it may have missed some.
        yield from wanted(campaign.entries(0, reach))
