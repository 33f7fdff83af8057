"""The other views of the state, now or at any point."""

from typing import Annotated

from fastapi import Query, Request

from api.application import views
from api.http.auth import CAMPAIGN, AsAnyone, guarded_router
from api.http.responses import View, view
from api.http.schemas import A_POINT, AT, Diff, History, Sheets, view_of_any_system
from ledger.domain import limits
from projections.views.quests import Quests

router = guarded_router(CAMPAIGN, tags=["Views"])

At = Annotated[str | None, Query(max_length=64, description=AT)]


@router.get("/characters", response_model=Sheets)
def list_characters(
    request: Request,
    context: AsAnyone,
    at: At = None,
    everyone: Annotated[bool, Query(alias="all", description="The retired and the defeated too.")] = False,
) -> View:
    return view(request, views.sheets(context, at, everyone))


@router.get("/characters/{character_id}/history", response_model=History)
def get_history(
    request: Request,
    context: AsAnyone,
    character_id: str,
    field: Annotated[str, Query(max_length=limits.REMARK_LENGTH, examples=["xp", "health.endurance.current"])],
    at: At = None,
) -> View:
    """Every change to one field of a sheet, oldest first."""
    return view(request, views.history(context, character_id, field, at))


@router.get("/party", response_model=view_of_any_system("party"))
def get_party(request: Request, context: AsAnyone, at: At = None) -> View:
    return view(request, views.view(context, "party", at))


@router.get("/social", response_model=view_of_any_system("social"))
def get_social(request: Request, context: AsAnyone, at: At = None) -> View:
    return view(request, views.view(context, "social", at))


@router.get("/scene", response_model=view_of_any_system("scene"))
def get_scene(request: Request, context: AsAnyone, at: At = None) -> View:
    return view(request, views.view(context, "scene", at))


@router.get("/quests", response_model=Quests)
def get_quests(request: Request, context: AsAnyone, at: At = None) -> View:
    """Oldest first, the closed ones too."""
    return view(request, views.view(context, "quests", at))


@router.get("/diff", response_model=Diff)
def get_diff(
    request: Request,
    context: AsAnyone,
    start: Annotated[str, Query(alias="from", max_length=64, description=A_POINT)],
    end: Annotated[str | None, Query(alias="to", max_length=64, description=f"{A_POINT} By default, now.")] = None,
) -> View:
    """Each value that differs between the states after two entries."""
    return view(request, views.diff(context, start, end))
