"""Importing other tools' files."""

from functools import partial
from tempfile import TemporaryFile
from typing import Annotated

from fastapi import Query, Request, Response
from fastapi.concurrency import run_in_threadpool

from api.adapters.imports import importing
from api.adapters.imports.limits import LARGEST_FILE
from api.adapters.imports.options import ImportOptions
from api.adapters.imports.report import ImportReport
from api.application.context import RequestContext
from api.http.auth import CAMPAIGN, AsGm, ThisServer, guarded_router
from api.http.bodies import receive
from api.http.responses import answer
from api.http.server import Server

router = guarded_router(CAMPAIGN, tags=["Other tools"])

_A_FILE = {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}


@router.post(
    "/imports",
    status_code=201,
    response_model=ImportReport,
    responses={200: {"model": ImportReport, "description": "Nothing is new, or it is a dry run."}},
    openapi_extra={"requestBody": {"required": True, "content": _A_FILE}},
)
async def import_file(
    request: Request, server: ThisServer, context: AsGm, options: Annotated[ImportOptions, Query()]
) -> Response:
    """Adds what is new in a sheet or workbook of rolls, or a Foundry VTT or Roll20 chat, as one batch or not at all."""
    report = await imported(request, server, context, options)
    return answer(report.as_json(), 201 if report.batch else 200)


async def imported(request: Request, server: Server, context: RequestContext, options: ImportOptions) -> ImportReport:
    """Spools the upload, and imports it. The upload ends before the campaign's other writers are made to wait."""
    with TemporaryFile() as spooled:
        await receive(request, LARGEST_FILE, spooled.write)
        importing_it = partial(importing.import_file, context, options, spooled)
        if options.dry_run:
            return await run_in_threadpool(importing_it)
        async with server.turn_to_write(context.stream.id):
            report = await server.writers.blocking(importing_it)
    server.followers.poke(context.stream.id)
    return report
