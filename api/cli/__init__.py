"""The command line."""

import sys
from importlib.metadata import version
from typing import Annotated

import typer

from api.cli.serve import serve
from api.settings import BadSetting
from ledger.store.errors import CannotOpen, Unavailable

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
app.command()(serve)


def _show_version(asked: bool) -> None:
    if asked:
        print(version("campaign-ledger"))
        raise typer.Exit


@app.callback()
def options(
    _: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """An event-sourced record for long tabletop role-playing campaigns."""


def main() -> None:
    try:
        app(prog_name="campaign-ledger")
    except BadSetting as error:
        sys.exit(str(error))
    except (CannotOpen, Unavailable) as error:
        sys.exit(f"Cannot use the database: {error}.")
