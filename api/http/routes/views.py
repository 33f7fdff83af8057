"""Sheets and the other views, now or at any point."""

from typing import Annotated

from fastapi import Query, Request, Response
from fastapi.concurrency import run_in_threadpool

from api.http.answers import view
from api.http.door import CAMPAIGN, AsAnyone, guarded_router, head_at_the_door, visit_of
from api.http.schemas import AnySheet, Diff, History, Sheets, view_of_any_system
from api.http.server import server_of
from api.service import views
from ledger.core import limits

router = guarded_router(CAMPAIGN, tags=["Views"])

_A_POINT = "An entry's number, `session:N` or an RFC 3339 time."
At = Annotated[str | None, Query(max_length=64, description=f"{_A_POINT} The view shows what was known then.")]


@router.get("/characters/{character_id}", response_model=AnySheet)
async def get_character(request: Request, campaign_id: str, character_id: str, at: At = None) -> Response:
    visit, head = visit_of(request), head_at_the_door(request) if at is None else None
    sheet = server_of(request).sheets.at_hand(visit, head, character_id) if head else None
    return view(request, sheet or await run_in_threadpool(views.sheet, visit, character_id, at))


@router.get("/characters", response_model=Sheets)
def list_characters(
    request: Request,
    visit: AsAnyone,
    at: At = None,
    everyone: Annotated[bool, Query(alias="all", description="The retired and the defeated too.")] = False,
) -> Response:
    return view(request, views.sheets(visit, at, everyone))


@router.get("/characters/{character_id}/history", response_model=History)
def get_history(
    request: Request,
    visit: AsAnyone,
    character_id: str,
    field: Annotated[str, Query(max_length=limits.REMARK_LENGTH, examples=["xp", "health.endurance.current"])],
    at: At = None,
) -> Response:
    """Every change to one field of a sheet, oldest first."""
    return view(request, views.history(visit, character_id, field, at))


@router.get("/party", response_model=view_of_any_system("party"))
def get_party(request: Request, visit: AsAnyone, at: At = None) -> Response:
    return view(request, views.view(visit, "party", at))


@router.get("/social", response_model=view_of_any_system("social"))
def get_social(request: Request, visit: AsAnyone, at: At = None) -> Response:
    return view(request, views.view(visit, "social", at))


@router.get("/scene", response_model=view_of_any_system("scene"))
def get_scene(request: Request, visit: AsAnyone, at: At = None) -> Response:
    return view(request, views.view(visit, "scene", at))


@router.get("/diff", response_model=Diff)
def get_diff(
    request: Request,
    visit: AsAnyone,
    start: Annotated[str, Query(alias="from", max_length=64, description=_A_POINT)],
    end: Annotated[str | None, Query(alias="to", max_length=64, description=f"{_A_POINT} By default, now.")] = None,
) -> Response:
    """Each value that differs between the states after two entries."""
    return view(request, views.diff(visit, start, end))
