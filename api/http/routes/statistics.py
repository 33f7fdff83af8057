"""Dice statistics."""

from typing import Annotated

from fastapi import Query, Request, Response

from api.http.answers import view
from api.http.door import CAMPAIGN, AsAnyone, guarded_router
from api.service import statistics
from api.service.statistics import DiceQuery
from projections.statistics.report import DiceStatistics

router = guarded_router(CAMPAIGN, tags=["Views"])


@router.get("/stats/dice", response_model=DiceStatistics)
def get_dice_statistics(request: Request, visit: AsAnyone, query: Annotated[DiceQuery, Query()]) -> Response:
    """Faces, criticals, luck and fairness, of the rolls that are in force now and that the caller may see."""
    return view(request, statistics.dice(visit, query).as_json())
