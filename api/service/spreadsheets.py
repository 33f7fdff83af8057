"""Entries and rolls for a spreadsheet. Both stream, so memory stays flat."""

from collections.abc import Iterator
from typing import Literal

from pydantic import Field

from api.service.entries import LARGEST_PAGE, EntryQuery, matching
from api.service.visits import Visit, use_case
from ledger.core import limits
from ledger.core.messages import Model
from ledger.core.standing import InForce
from projections.spreadsheets import as_csv, entry_rows, roll_rows
from projections.words import Language

Table = Literal["entries", "rolls"]
Separator = Literal["comma", "semicolon", "tab"]

_SEPARATORS: dict[Separator, str] = {"comma": ",", "semicolon": ";", "tab": "\t"}
# Excel expects a semicolon wherever the comma is the decimal mark.
_EXPECTED: dict[Language, Separator] = {"en": "comma", "pl": "semicolon"}


class SheetQuery(Model):
    character: str | None = Field(None, max_length=limits.NAME_LENGTH)
    session: int | None = Field(None, ge=0, lt=2**53)
    separator: Separator | None = Field(None, description="By default a comma in English, and a semicolon in Polish.")


@use_case
def spreadsheet(visit: Visit, table: Table, query: SheetQuery) -> Iterator[bytes]:
    gate = visit.gate()
    if table == "entries":
        wanted = EntryQuery(character=query.character, session=query.session, limit=LARGEST_PAGE)
        rows = entry_rows(gate, matching(visit, gate, wanted))
    else:
        # An amend can give a roll to another character, so the index of what entries first named is no use here.
        entries = matching(visit, gate, EntryQuery(session=query.session, limit=LARGEST_PAGE))
        rows = roll_rows(gate, entries, InForce(visit.campaign.references(0, gate.head.number)), query.character)
    return as_csv(rows, _SEPARATORS[query.separator or _EXPECTED[visit.language]])
