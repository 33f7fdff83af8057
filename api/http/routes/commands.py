"""Executing commands."""

import re
from collections.abc import Callable
from functools import partial
from typing import Annotated, Any

from fastapi import Body, Query, Request, Response
from fastapi.concurrency import run_in_threadpool

from api.application.commands import execute_with, preview
from api.application.deciding import CommandRequest
from api.http.auth import CAMPAIGN, CommandRoute, context_of, guarded_router
from api.http.responses import answer
from api.http.schemas import AnyCommand, Batch, Entries, Entry, Preview, Stub, WriteOptions, command_examples
from api.http.server import server_of
from ledger.domain.json_values import Json
from ledger.domain.refusals import Malformed

router = guarded_router(CAMPAIGN, CommandRoute, tags=["Commands"])

LONGEST_KEY = 255
_DRY_RUN: dict[int | str, dict[str, Any]] = {200: {"model": Preview, "description": "With `dry_run`."}}
_EXAMPLES: Any = {name: {"value": example} for name, example in command_examples().items()}

_KEY = "Idempotency-Key"
_KEY_HEADER = {
    "name": _KEY,
    "in": "header",
    "required": False,
    "schema": {"anyOf": [{"type": "string"}, {"type": "null"}], "title": _KEY},
    "description": "Send the same key with a retry, and it is recorded only once.",
}
_DOCUMENTED: dict[str, Any] = {
    "status_code": 201,
    "responses": _DRY_RUN,
    "openapi_extra": {"parameters": [_KEY_HEADER]},
}

Options = Annotated[WriteOptions, Query()]


@router.post("/commands", response_model=Entry | Stub, **_DOCUMENTED)
async def give_command(
    request: Request,
    campaign_id: str,
    options: Options,
    command: Annotated[AnyCommand, Body(openapi_examples=_EXAMPLES)],
) -> Response:
    """One accepted command is one entry, which is on disk before it is answered."""
    sent = CommandRequest([command.as_sent()], False, _key_of(request), options.expect_head)
    if options.dry_run:
        return await _preview(request, sent)
    return await _execute(request, sent, partial(_one_entry, campaign_id))


@router.post("/commands/batch", response_model=Entries, **_DOCUMENTED)
async def give_batch(request: Request, campaign_id: str, options: Options, batch: Annotated[Batch, Body()]) -> Response:
    """All of the commands are stored, or none. A refusal gives the `index` of its command."""
    sent = CommandRequest([each.as_sent() for each in batch.commands], True, _key_of(request), options.expect_head)
    if options.dry_run:
        return await _preview(request, sent)
    return await _execute(request, sent, lambda entries: answer({"entries": entries}, 201))


def _one_entry(campaign_id: str, entries: list[Json]) -> Response:
    [entry] = entries
    return answer(entry, 201, Location=f"/v1/campaigns/{campaign_id}/entries/{entry['number']}")


async def _preview(request: Request, sent: CommandRequest) -> Response:
    context = context_of(request)
    async with server_of(request).read_limit(context.stream.id):
        return answer(await run_in_threadpool(preview, context, sent))


async def _execute(request: Request, sent: CommandRequest, respond: Callable[[list[Json]], Response]) -> Response:
    server, context = server_of(request), context_of(request)
    async with server.turn_to_write(context.stream.id):
        response = await execute_with(server.writers, context, sent, respond)
    server.followers.poke(context.stream.id)
    return response


def _key_of(request: Request) -> str | None:
    if (key := request.headers.get(_KEY)) is not None:
        quoted = re.fullmatch(r'"(.*)"', key)
        key = re.sub(r"\\(.)", r"\1", quoted[1]) if quoted else key
        if not 1 <= len(key) <= LONGEST_KEY:
            raise Malformed("bad_key", limit=LONGEST_KEY)
    return key
