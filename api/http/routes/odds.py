"""The chance of passing a test."""

from typing import Annotated

from fastapi import Query, Request, Response

from api.http.answers import view
from api.http.door import CAMPAIGN, AsAnyone, guarded_router
from api.http.routes.views import At
from api.service.odds import odds
from projections.odds import Odds, OddsQuery

router = guarded_router(CAMPAIGN, tags=["Views"])


class OddsAt(OddsQuery):
    at: At = None


@router.get("/characters/{character_id}/odds", response_model=Odds)
def get_odds(request: Request, visit: AsAnyone, character_id: str, query: Annotated[OddsAt, Query()]) -> Response:
    """The exact chance of passing with the server's dice. Only the game master may ask about a non-player character."""
    return view(request, odds(visit, character_id, query, query.at))
