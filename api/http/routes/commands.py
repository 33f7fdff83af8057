"""Giving commands."""

import asyncio
import re
from collections.abc import Sequence
from typing import Annotated, Any

from fastapi import Body, Header, Query, Request, Response
from fastapi.concurrency import run_in_threadpool

from api.http.answers import answer
from api.http.door import CAMPAIGN, guarded_router, head_at_the_door, visit_of
from api.http.schemas import AnyCommand, Batch, Entries, Entry, Preview, Stub, WriteOptions, command_examples
from api.http.server import server_of
from api.service.commands import give, preview
from api.service.deciding import Order
from api.service.visits import Visit
from ledger.core.canonical import Json
from ledger.core.messages import Command
from ledger.core.refusals import Malformed

router = guarded_router(CAMPAIGN, tags=["Commands"])

LONGEST_KEY = 255
_DRY_RUN: dict[int | str, dict[str, Any]] = {200: {"model": Preview, "description": "With `dry_run`."}}
_EXAMPLES: Any = {name: {"value": example} for name, example in command_examples().items()}

Options = Annotated[WriteOptions, Query()]
Key = Annotated[
    str | None,
    Header(alias="Idempotency-Key", description="Send the same key with a retry, and it is recorded only once."),
]


@router.post("/commands", status_code=201, response_model=Entry | Stub, responses=_DRY_RUN)
async def give_command(
    request: Request,
    campaign_id: str,
    command: Annotated[AnyCommand, Body(openapi_examples=_EXAMPLES)],
    options: Options,
    key: Key = None,
) -> Response:
    """One accepted command is one entry, which is on disk before it is answered."""
    visit, order = visit_of(request), _order(request, [command], False, options, key)
    if options.dry_run:
        return answer(await run_in_threadpool(preview, visit, order))
    [entry] = await _write(request, visit, order)
    return answer(entry, 201, Location=f"/v1/campaigns/{campaign_id}/entries/{entry['number']}")


@router.post("/commands/batch", status_code=201, response_model=Entries, responses=_DRY_RUN)
async def give_batch(request: Request, campaign_id: str, batch: Batch, options: Options, key: Key = None) -> Response:
    """All of the commands are stored, or none. A refusal gives the `index` of its command."""
    visit, order = visit_of(request), _order(request, batch.commands, True, options, key)
    if options.dry_run:
        return answer(await run_in_threadpool(preview, visit, order))
    return answer({"entries": await _write(request, visit, order)}, 201)


async def _write(request: Request, visit: Visit, order: Order) -> list[Json]:
    server = server_of(request)
    async with server.turn_to_write(visit.campaign.id):
        entries = await asyncio.get_running_loop().run_in_executor(server.writers, give, visit, order)
    server.followers.poke(visit.campaign.id)
    return entries


def _order(
    request: Request, commands: Sequence[Command], is_batch: bool, options: WriteOptions, key: str | None
) -> Order:
    if key is not None:
        quoted = re.fullmatch(r'"(.*)"', key)
        key = re.sub(r"\\(.)", r"\1", quoted[1]) if quoted else key
        if not 1 <= len(key) <= LONGEST_KEY:
            raise Malformed("bad_key", limit=LONGEST_KEY)
    head = head_at_the_door(request)
    return Order(
        [each.as_sent() for each in commands], is_batch, key, options.expect_head, head.number if head else None
    )
