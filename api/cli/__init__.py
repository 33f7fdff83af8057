"""The command line. A verb loads only what it uses, since a server's libraries take a second to import."""

import io
import sys
from collections.abc import Sequence
from pkgutil import resolve_name
from typing import Annotated, NoReturn

import typer

from api.cli.failures import Exit, Failure
from ledger.domain.refusals import Refusal
from ledger.store.errors import CannotOpen, Unavailable

# For each panel of the help, its verbs, each with its module and its function or group.
_SUBCOMMANDS = {
    "Play": {
        "serve": "serve:serve",
        "create": "campaigns:create",
        "give": "commands:give",
        "calls": "calls:calls",
        "commands": "reference:commands",
    },
    "Read": {
        "campaigns": "campaigns:campaigns",
        "sheet": "sheets:sheet",
        "log": "log:log",
        "sessions": "sessions:sessions",
        "replay": "sessions:replay",
        "recap": "sessions:recap",
        "quests": "asking:quests",
    },
    "Ask": {
        "events": "asking:events",
        "totals": "asking:totals",
        "series": "asking:series",
        "tables": "asking:tables",
        "mcp": "assistant:mcp",
    },
    "Move": {
        "export": "transfer:export",
        "import": "transfer:import_campaign",
        "verify": "verifying:verify",
        "transfer": "campaigns:transfer",
        "import-rolls": "other_tools:import_rolls",
        "csv": "other_tools:csv",
    },
    "Look after": {
        "archive": "campaigns:archive",
        "projections": "rebuilding:projections",
        "rebuild": "rebuilding:rebuild",
        "backup": "backups:backup",
        "backups": "backups:backups",
        "restore": "backups:restore",
        "tokens": "tokens:tokens",
        "webhooks": "webhooks:webhooks",
    },
}


def create_cli(wanted: str = "") -> typer.Typer:
    """The program with just that verb, or with all of them if it names none."""
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, callback=_options)
    verbs = [(panel, *each) for panel, listed in _SUBCOMMANDS.items() for each in listed.items()]
    for panel, verb, name in [each for each in verbs if each[1] == wanted] or verbs:
        if isinstance(subcommand := resolve_name(f"{__name__}.{name}"), typer.Typer):
            app.add_typer(subcommand, name=verb, rich_help_panel=panel)
        else:
            app.command(verb, rich_help_panel=panel)(subcommand)
    return app


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(version("campaign-ledger"))
        raise typer.Exit


def _options(
    _: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """An event-sourced record for long tabletop role-playing campaigns."""


def main(arguments: Sequence[str] | None = None) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # an old terminal may lack Polish letters
    try:
        arguments = sys.argv[1:] if arguments is None else arguments
        create_cli(*arguments[:1])(arguments, prog_name="campaign-ledger")
    except Failure as failure:
        _stop(str(failure), failure.exit_code)
    except Refusal as refusal:
        from api.cli.output import Output
        from projections.i18n.narration import explanation

        _stop(explanation(Output().translator, refusal), Exit.REFUSED)
    except (CannotOpen, Unavailable) as error:
        _stop(f"Cannot use the database: {error}.", Exit.UNAVAILABLE)
    except OSError as error:
        _stop(f"Cannot use {error.filename or 'a file'}: {error.strerror}.", Exit.BAD_INPUT)
    except UnicodeEncodeError:
        _stop("An argument is not in the terminal's own encoding.", Exit.BAD_INPUT)


def _stop(message: str, exit_code: Exit) -> NoReturn:
    from api.cli.output import warn

    warn(message)
    sys.exit(exit_code)
