"""`export`, `import` and `verify`."""

import re
import sys
from contextlib import ExitStack
from pathlib import Path
from typing import IO, Annotated

import orjson
import typer

from api.cli.campaigns import token_lines
from api.cli.connection import Connection
from api.cli.failures import Exit, Failure
from api.cli.files import STANDARD_STREAM, reading, replacing
from api.cli.options import AsJson, Campaign, Db, InLanguage, Place, Token, Url, connect, connected
from api.cli.output import Output, counted, progress
from api.service.progress import Report
from ledger.core.canonical import Json
from ledger.core.entry import Receipt
from ledger.core.export import ExportReader
from ledger.core.refusals import Malformed
from projections.narration import explanation

Overwrite = Annotated[bool, typer.Option("--overwrite", help="Replace the file if it exists.")]


@connected()
def export(
    ledger: Connection,
    out: Output,
    file: Annotated[Path, typer.Argument(help="Where to write it. - is standard output.")],
    overwrite: Overwrite = False,
) -> None:
    """Write a campaign's whole history to a file, as JSON Lines."""
    if file == STANDARD_STREAM:
        if sys.stdout.isatty():
            raise Failure("An export holds users' text as it was typed. Send it to a file or a pipe.")
        _download(ledger, sys.stdout.buffer)
        return
    with replacing(file, overwrite) as unfinished, unfinished.open("wb") as target:
        header = _download(ledger, target)
    head = header["head"]
    out.result(
        header,
        f"Wrote {counted(head['number'], 'entry', 'entries')} to {file}. Receipt: {head['number']}:{head['hash']}",
    )


@connected(to_campaign=False, creates=True)
def import_campaign(
    ledger: Connection, out: Output, file: Annotated[Path, typer.Argument(help="An export. - is standard input.")]
) -> None:
    """Bring in an export. One that continues a stored campaign is appended."""
    with reading(file) as source, progress("Sending, checking and storing") as report:
        reply = ledger.upload("/v1/campaigns/import", source, report)
    campaign = reply.json()
    done = "Imported" if reply.status_code == 201 else "Nothing is new in"
    entries = counted(campaign["head"]["number"], "entry", "entries")
    said = f"{done} {campaign['name']} ({campaign['id']}), which has {entries}."
    out.result(campaign, said, *token_lines(campaign))


def verify(
    file: Annotated[Path | None, typer.Argument(help="An export. Without one, the stored campaign is checked.")] = None,
    receipt: Annotated[str | None, typer.Option(metavar="NUMBER:HASH", help="An entry that must be in it.")] = None,
    campaign: Campaign = None,
    db: Db = None,
    url: Url = None,
    token: Token = None,
    as_json: AsJson = False,
    language: InLanguage = "en",
) -> None:
    """Check an export's hash chain with no database, and name the first bad entry."""
    out, kept = Output(as_json, language), _receipt(receipt) if receipt else None
    with ExitStack() as stack, progress("Checking") as report:
        if file:
            verdict = _verdict_on(stack.enter_context(reading(file)), kept, out, report)
        else:
            ledger = stack.enter_context(connect(Place(db, url, token), out, campaign))
            verdict = ledger.get("verify", receipt=kept and f"{kept.number}:{kept.hash}")
    if verdict["ok"]:
        return out.result(verdict, out.speaker.say("cli.sound", count=verdict["entries"]))
    out.result(verdict)
    raise Failure(verdict.get("detail") or out.speaker.say("cli.first_bad", entry=verdict["first_bad"]), Exit.REFUSED)


def _verdict_on(file: IO[bytes], receipt: Receipt | None, out: Output, report: Report) -> Json:
    size, sound = file.seek(0, 2), 0
    file.seek(0)
    try:
        reader = ExportReader(file)
        for entry in reader.entries():
            if receipt and receipt.number == entry.number and receipt.hash != entry.hash:
                raise reader.fault("receipt", entry.number)
            sound = entry.number
            report(file.tell(), size)
        if receipt and receipt.number > sound:
            raise reader.fault("short_of_receipt", sound + 1)
    except Malformed as fault:
        place = {"first_bad": fault.facts["entry"], "line": fault.facts["line"]}
        return {"ok": False, "entries": sound, **place, "detail": explanation(out.speaker, fault)}
    return {"ok": True, "entries": sound, "first_bad": None}


def _receipt(typed: str) -> Receipt:
    if not (parts := re.fullmatch(r"([1-9][0-9]{0,15}):([0-9a-f]{64})", typed.strip("` ").lower())):
        raise Failure("A receipt is an entry's number, a colon and its hash of 64 signs, as at the end of a recap.")
    return Receipt(int(parts[1]), parts[2])


def _download(ledger: Connection, target: IO[bytes]) -> Json:
    """Returns the export's header, which says how many lines are to come."""
    start, header, lines = b"", None, 0
    with progress("Exporting") as report, ledger.stream("GET", "export") as reply:
        for chunk in reply.iter_bytes():
            target.write(chunk)
            lines += chunk.count(b"\n")
            if header is None:
                start += chunk
                header = orjson.loads(start.partition(b"\n")[0]) if lines else None
            if header:
                report(lines - 1, header["head"]["number"])
    if header is None or lines - 1 != header["head"]["number"]:
        raise Failure("The export was cut short. `campaign-ledger verify` checks the campaign.", Exit.UNAVAILABLE)
    return dict(header)
