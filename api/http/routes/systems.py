"""The games' catalogues."""

from fastapi import Request, Response

from api.http.answers import view
from api.http.door import guarded_router
from api.service.refusals import NotFound
from projections.systems import SYSTEMS
from projections.views import Catalogue

router = guarded_router(tags=["Service"])


@router.get("/v1/systems/{system}", response_model=Catalogue)
def get_system(request: Request, system: str) -> Response:
    """A game's ids with their English and Polish names, and its tables."""
    if system not in SYSTEMS:
        raise NotFound("unknown_system", system=system, systems=list(SYSTEMS))
    return view(request, SYSTEMS[system].catalogue().as_json())
