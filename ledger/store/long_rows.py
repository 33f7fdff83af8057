"""Long rows of stored events, such as the void of an import. Read in one go, each would be in memory thrice."""

from io import BytesIO
from typing import NamedTuple
from uuid import UUID

from ledger.store.database import LONG_VALUE, Database

_PIECES = 16  # a fixed number, since PostgreSQL decompresses all that lies before each
_ONE_ROW = "originator_id = ? AND originator_version = ?"


def unless_long(expression: str) -> str:
    """SQL that is null for a long row, and does not read it."""
    return f"CASE WHEN length(state) < {LONG_VALUE} THEN {expression} END"


class LongRow(NamedTuple):
    """One long row's `state`, read a piece at a time. A row that is missing is empty."""

    database: Database
    table: str
    stream: UUID | str
    number: int

    def read(self) -> bytes:
        whole = BytesIO(bytes(size := self._size()))  # One that grew would leave holes in the heap.
        for start in range(0, size, length := size // _PIECES + 1):
            whole.write(self._piece(start, length))
        whole.truncate()
        return whole.getvalue()

    def has(self, part: bytes) -> bool:
        """Quick where the part is near the end, as an entry's hash is."""
        length = (size := self._size()) // _PIECES
        return part in self._piece(size - length, length) or part in self.read()

    def _size(self) -> int:
        sql = f"SELECT length(state) FROM {self.table} WHERE {_ONE_ROW}"
        return self.database.value(sql, self.stream, self.number) or 0

    def _piece(self, start: int, length: int) -> bytes:
        return self.database.piece(self.table, "state", (_ONE_ROW, (self.stream, self.number)), start, length)
