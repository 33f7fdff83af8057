"""The read models of a campaign in memory: built from nothing, or stored and kept up by the runner."""

from collections import Counter
from functools import cache

from api.application.auth import Caller
from api.application.context import RequestContext
from ledger.history.effective import EffectiveHistory
from ledger.history.stream import EmptyStream
from ledger.history.unit_of_work import BufferedStream
from ledger.store.tokens import Token
from projections.reader import Placed
from projections.tables import own_fields, project, totals_of
from projections.visibility.audience import Audiences, Viewer
from tests.support.table import GM


class FromNothing:
    """Reads as a `Reader` does, but applies every item each time, with no database, snapshot or checkpoint."""

    def __init__(self, table, actor=GM, at=None):
        self.head, self.viewer, self.at = table.state, Viewer(actor), at or table.state.number
        empty = EmptyStream(table.rules)
        self.stream = BufferedStream(empty, empty.snapshot(0))
        self.stream.pending.extend(table.entries)
        self._audiences = Audiences(table.presentation, EffectiveHistory(self.stream, self.head.number), self.head)
        self.stored = cache(self._stored)

    def _stored(self, projection):
        blocks = project({projection: 0}, self.at, EffectiveHistory(self.stream, self.at), self._audiences)
        rows = [row for _, found in blocks for row in found[projection]]
        return [row for row in rows if projection.shows == "as known" or self.viewer.is_among(row[-1])]

    def rows(self, projection, keys):
        rows = [row for row in self.stored(projection) if keys is None or row[0] in keys]
        return [Placed(row[1], row[2], own) for row, own in zip(rows, own_fields(projection, rows), strict=True)]

    def totals(self, projection, keys=None):
        amounts = Counter()
        for total, amount in totals_of(projection, self.stored(projection)).items():
            amounts[total[: len(projection.total._fields) - 1]] += amount
        found = (projection.total(*total, amount) for total, amount in amounts.items() if amount)
        return [total for total in found if keys is None or total[0] in keys]


def stored(service, table, actor=GM):
    """A request's context, once the service's database has the table's entries so far."""
    store, id = service.store, table.state.id
    stream = store.campaign(id) or store.unpublished(id, table.rules)
    stream.append(table.entries[stream.last_number() :])
    if not store.campaign(id):
        store.publish(stream)
    token = Token(id="", campaign=id, name=actor.name, role=actor.role, characters=(), created_at="")
    return RequestContext.to(id, service, Caller(token))
