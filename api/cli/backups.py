"""`backup`, `backups` and `restore`."""

from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

import typer
from rich.filesize import decimal

from api.adapters.backups import copies
from api.adapters.backups.copies import Contents, check, copy_checked, database_file
from api.adapters.backups.folder import BackupFolder
from api.cli.connection import Connection, segment
from api.cli.failures import Failure
from api.cli.files import replacing
from api.cli.options import AsJson, Db, Overwrite, targeted
from api.cli.output import Output, counted, local_time, progress
from api.cli.settings import settings_for
from api.cli.target import Target, connect


@targeted(without=("campaign", "language"))
def backup(
    target: Target,
    out: Output,
    file: Annotated[Path | None, typer.Argument(help="Where to write it. By default, with the rotating ones.")] = None,
    overwrite: Overwrite = False,
) -> None:
    """Take a verified backup of a SQLite database. A server may be running on it."""
    if file is None:
        written = _take_in_the_folder(target, out)
        return out.result({"file": written}, f"Wrote and verified {written}.")
    if not target.server and file.resolve() == database_file(settings_for(target.db)):
        raise Failure(f"{file} is the database itself. Give another name for its backup.")
    with replacing(file, overwrite) as unfinished:
        if target.server:
            with connect(target, out) as ledger:
                contents = _fetch(ledger, unfinished)
        else:
            with progress("Copying and checking") as report:
                contents = copy_checked(database_file(settings_for(target.db)), unfinished, report)
    return out.result({"file": str(file), **contents._asdict()}, f"Wrote and verified {file}: {_told(contents)}.")


@targeted(without=("campaign", "language"))
def backups(target: Target, out: Output) -> None:
    """List the rotating backups, oldest first. The database itself may be lost."""
    if target.server:
        with connect(target, out) as ledger:
            found, where = ledger.get("/v1/backups")["backups"], Path()
    else:
        folder = BackupFolder(settings_for(target.db, must_exist=False))
        found, where = [each.as_json() for each in folder.listed()], folder.path
    if out.as_json:
        return out.json({"backups": found})
    rows = (
        (local_time(each["taken_at"]), each["occasion"], decimal(each["size"]), where / each["name"]) for each in found
    )
    return out.table(["Taken", "Occasion", "Size", "File"], rows)


def restore(
    file: Annotated[Path, typer.Argument(help="A backup, or the name of a rotating one.")],
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace the database, and keep the old one.")] = False,
    db: Db = None,
    url: Annotated[str | None, typer.Option(hidden=True)] = None,
    token: Annotated[str | None, typer.Option(hidden=True)] = None,
    as_json: AsJson = False,
) -> None:
    """Verify a backup, and make it the database. No server may be running on that."""
    if Target(db, url, token).server:
        raise Failure("A running server cannot be restored. Stop it, and run this on its machine with --db.")
    settings = settings_for(db, must_exist=False)
    database = database_file(settings)
    source = next((each for each in (file, BackupFolder(settings).path / file) if each.is_file()), None)
    if source is None:
        raise Failure(f"There is no file {file}. `campaign-ledger backups` lists the rotating ones.")
    if not database.parent.is_dir():
        raise Failure(f"The folder {database.parent} does not exist.")
    with progress("Copying and checking") as report:
        contents, aside = copies.restore(source, database, datetime.now(UTC), overwrite=overwrite, report=report)
    Output(as_json).result(
        {"file": str(database), **contents._asdict(), "replaced": aside and str(aside)},
        f"Restored {database}: {_told(contents)}.",
        *([f"The database that was there is now {aside}."] if aside else []),
    )


def _take_in_the_folder(target: Target, out: Output) -> str:
    with progress("Copying and checking") as report:
        if target.server:
            with connect(target, out) as ledger:
                return str(ledger.send("POST", "/v1/backups").json()["name"])
        folder = BackupFolder(settings_for(target.db))
        return str(folder.path / folder.take("manual", datetime.now(UTC), report).name)


def _fetch(ledger: Connection, target: Path) -> Contents:
    """Downloads a new backup. It is checked again here, since this is the copy that will be relied on."""
    with progress("The server is taking a backup"):
        taken = ledger.send("POST", "/v1/backups").json()
    target.touch(0o600)
    path = f"/v1/backups/{segment(taken['name'])}"
    with progress("Downloading") as report, ledger.stream("GET", path) as reply, target.open("wb") as file:
        for chunk in reply.iter_bytes():
            file.write(chunk)
            report(file.tell(), taken["size"])
    with progress("Checking") as report:
        return check(target, taken["name"], report)


def _told(contents: Contents) -> str:
    return f"{counted(contents.campaigns, 'campaign', 'campaigns')}, {counted(contents.entries, 'entry', 'entries')}"
