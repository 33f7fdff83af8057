"""Export, import and fork, and carrying a sheet to another campaign."""

import re
from collections.abc import Iterator
from functools import partial
from tempfile import TemporaryFile
from typing import Annotated
from urllib.parse import quote

from fastapi import Body, Request, Response
from fastapi.responses import StreamingResponse

from api.application import campaigns, sheet_transfer, transfer
from api.application.context import RequestContext
from api.http.auth import CAMPAIGN, AsAdmin, AsAnyone, AsGm, ThisServer, guarded_router
from api.http.bodies import receive
from api.http.responses import answer
from api.http.routes.views import At
from api.http.schemas import Batch, Campaign, FoundedCampaign, NewFork
from ledger.domain.text import slug

router = guarded_router(tags=["Campaigns"])

JSON_LINES = "application/x-ndjson"
_LONGEST_FILE_NAME = 50  # a file system allows 255 bytes
_A_FILE = {JSON_LINES: {"schema": {"type": "string", "format": "binary"}}}


@router.post(
    "/v1/campaigns/import",
    status_code=201,
    response_model=FoundedCampaign,
    responses={200: {"model": Campaign, "description": "All of it was already stored."}},
    openapi_extra={"requestBody": {"required": True, "content": _A_FILE}},
)
async def import_campaign(request: Request, server: ThisServer, admin: AsAdmin) -> Response:
    """Brings in an export under its own id. A continuation of a stored campaign is appended."""
    with TemporaryFile() as spooled:
        await receive(request, transfer.LARGEST_EXPORT, spooled.write)
        spooled.seek(0)
        importing = partial(transfer.import_campaign, server.service, admin, spooled)
        campaign, added = await server.writers.blocking(importing)
    return answer(campaign, 201 if added else 200)


@router.get(f"{CAMPAIGN}/export", response_class=Response, responses={200: {"content": _A_FILE}})
def export_campaign(context: AsGm) -> Response:
    """JSON Lines: a header, then each entry as first written."""
    return _download(context, transfer.export(context))


@router.get(f"{CAMPAIGN}/export/public", response_class=Response, responses={200: {"content": _A_FILE}})
def export_what_the_caller_sees(context: AsAnyone) -> Response:
    """An export with stubs for what the caller may not see. It can be verified, but not imported."""
    return _download(context, transfer.public_export(context), "-public")


@router.get(f"{CAMPAIGN}/characters/{{character_id}}/transfer", response_model=Batch)
def transfer_character(context: AsGm, character_id: str, at: At = None) -> Response:
    """A batch that makes this sheet in another campaign of the system."""
    return answer({"commands": sheet_transfer.commands_for(context, character_id, at)})


def _download(context: RequestContext, lines: Iterator[bytes], suffix: str = "") -> Response:
    headers = {"Content-Disposition": _as_a_file(context, suffix), "Cache-Control": "no-store"}
    return StreamingResponse(lines, headers=headers, media_type=JSON_LINES)


def _as_a_file(context: RequestContext, suffix: str) -> str:
    """Names the download by the campaign and the day: as it is written, and in ASCII for clients such as curl."""
    words = "-".join(re.findall(r"\w+", campaigns.as_listed(context)["name"]))[:_LONGEST_FILE_NAME]
    ending = f"{context.service.now():%Y-%m-%d}{suffix}.jsonl"
    name, plain = (f"{each or 'campaign'}-{ending}" for each in (words, slug(words)))
    return f"attachment; filename=\"{plain}\"; filename*=UTF-8''{quote(name)}"


@router.post(f"{CAMPAIGN}/fork", status_code=201, response_model=FoundedCampaign)
def fork_campaign(context: AsGm, fork: Annotated[NewFork, Body(examples=[{"at": 1, "name": "What if"}])]) -> Response:
    """A new campaign with a copy of the entries up to `at`."""
    return answer(transfer.fork(context, fork.as_sent()), 201)
