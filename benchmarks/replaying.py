"""Folding stored entries with no help from snapshots."""

from ledger.core.folding import state_at
from ledger.core.state import AnyCampaign
from ledger.store.campaign import StoredCampaign


class _FromOneState:
    """The stored entries with a single checkpoint, so that reaching any later state means folding all since."""

    def __init__(self, stored: StoredCampaign, start: int) -> None:
        self.system, self.entries, self.references = stored.system, stored.entries, stored.references
        self._stored, self._start = stored, stored.state_at(start)

    def checkpoint(self, at_most: int) -> AnyCampaign:
        return self._start if at_most >= self._start.number else self._stored.checkpoint(at_most)

    def remember(self, state: AnyCampaign) -> None:
        pass


def replay(stored: StoredCampaign, after: int = 0) -> AnyCampaign:
    return state_at(_FromOneState(stored, after), stored.last_number())
