"""Entries and rolls as CSV."""

from typing import Annotated, Any

from fastapi import Query, Response
from fastapi.responses import StreamingResponse

from api.http.door import CAMPAIGN, AsAnyone, guarded_router
from api.service.spreadsheets import SheetQuery, Table, spreadsheet
from api.service.visits import Visit

router = guarded_router(CAMPAIGN, tags=["Other tools"])

_A_SHEET: dict[int | str, dict[str, Any]] = {200: {"content": {"text/csv": {"schema": {"type": "string"}}}}}


@router.get("/entries.csv", response_class=Response, responses=_A_SHEET)
def download_entries(visit: AsAnyone, query: Annotated[SheetQuery, Query()]) -> Response:
    """A row for each entry, voided ones too."""
    return download(visit, "entries", query)


@router.get("/rolls.csv", response_class=Response, responses=_A_SHEET)
def download_rolls(visit: AsAnyone, query: Annotated[SheetQuery, Query()]) -> Response:
    """A row for each roll that is in force."""
    return download(visit, "rolls", query)


def download(visit: Visit, table: Table, query: SheetQuery) -> Response:
    headers = {"Content-Disposition": f'attachment; filename="{table}.csv"', "Cache-Control": "no-store"}
    return StreamingResponse(spreadsheet(visit, table, query), headers=headers, media_type="text/csv")
