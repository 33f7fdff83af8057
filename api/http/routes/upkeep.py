"""What the admin does to keep a ledger in order."""

import orjson
from fastapi import Response
from fastapi.responses import StreamingResponse

from api.http.door import CAMPAIGN, AsAdmin, AsAnyone, guarded_router
from api.http.routes.transfer import JSON_LINES
from api.service.rebuilding import rebuild

router = guarded_router(tags=["Upkeep"])


@router.post(f"{CAMPAIGN}/rebuild", response_class=Response, responses={200: {"content": {JSON_LINES: {}}}})
def rebuild_campaign(visit: AsAnyone, _: AsAdmin) -> Response:
    """Makes the snapshots and the index again. No answer changes. It reports `{done, total}`, a line at a time."""
    lines = (orjson.dumps({"done": done, "total": total}) + b"\n" for done, total in rebuild(visit))
    return StreamingResponse(lines, media_type=JSON_LINES, headers={"X-Accel-Buffering": "no"})
