"""Making again all that is derived from a campaign's entries."""

from collections.abc import Iterator

from api.service.visits import Visit

_STRETCH = 1_000


def rebuild(visit: Visit) -> Iterator[tuple[int, int]]:
    """Yields how far it is, and of how many entries. Play can go on, and what it leaves undone the next reader does."""
    visit.caller.require_admin()
    campaign, total = visit.campaign, visit.campaign.last_number()
    campaign.start_over()
    visit.service.store.index(campaign.id).drop()
    visit.service.store.tallies.drop(campaign.id)
    for done in (*range(_STRETCH, total, _STRETCH), total):
        campaign.state_at(done)
        visit.index(done)
        yield done, total
