"""One character's sheet, which is what a table reads most."""

from typing import Annotated

from fastapi import Query, Request
from fastapi.concurrency import run_in_threadpool

from api.application import views
from api.http.auth import CAMPAIGN, GuardedDirectRoute, context_of, guarded_router
from api.http.responses import View, view
from api.http.schemas import AnySheet, Point

router = guarded_router(CAMPAIGN, GuardedDirectRoute, tags=["Views"])


@router.get("/characters/{character_id}", response_model=AnySheet)
async def get_character(
    request: Request, campaign_id: str, character_id: str, point: Annotated[Point, Query()]
) -> View:
    context = context_of(request)
    if point.at is None and views.is_in_memory(context, character_id):
        return view(request, views.sheet(context, character_id))
    return view(request, await run_in_threadpool(views.sheet, context, character_id, point.at))
