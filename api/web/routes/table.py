"""The table: the party at a glance, the scene and the feed. For a game master it is their screen."""

from fastapi import Response

from api.web.door import page_router
from api.web.page import AnyonesPage

router = page_router()

_FEED = 25


@router.get("")
def table(page: AnyonesPage) -> Response:
    return page.render("table.html", party=page.view("party"), scene=page.view("scene"), feed=page.latest(_FEED))
