"""The sheets that were served last. Between two entries, a table's tools ask for the same few again and again."""

from api.http.answers import Rendered, rendered
from api.service.visits import Visit
from ledger.core.state import AnyCampaign
from projections.visibility import Viewer

_KEPT = 128


class RecentSheets:
    """A head's hash stands for every entry up to it, so nothing that is kept here can go stale."""

    def __init__(self) -> None:
        self._kept: dict[tuple[str, Viewer, str], Rendered] = {}

    def at_hand(self, visit: Visit, head: AnyCampaign, character_id: str) -> Rendered | None:
        """It reads nothing from the database, so it needs no thread. None for a character on the shelf, or unknown."""
        character = head.roster.at_hand.get(character_id)
        if character is None:
            return None
        key = (head.position.hash, visit.caller.viewer, character_id)
        if key not in self._kept:
            self._kept[key] = rendered(visit.gate(head).sheet(head, character))
            if len(self._kept) > _KEPT:
                del self._kept[next(iter(self._kept))]  # the oldest
        return self._kept[key]
