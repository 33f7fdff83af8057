"""The options that subcommands share, and the decorator that turns them into a connection."""

import inspect
import os
import re
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import wraps
from json import JSONDecodeError
from typing import Annotated, Any, Literal, NamedTuple

import httpx
import typer

from api.cli.connection import Connection
from api.cli.failures import Exit, Failure
from api.cli.local import private_server, settings_for
from api.cli.output import Output
from projections.words import Language


def _shared(*names: str, **details: Any) -> Any:
    return typer.Option(*names, rich_help_panel="Shared options", **details)


Db = Annotated[
    str | None, _shared(help="A SQLite file or a postgresql:// URL. By default LEDGER_DB, or the one that serve uses.")
]
Url = Annotated[str | None, _shared(help="A running server, in place of a database. By default LEDGER_URL.")]
Token = Annotated[
    str | None,
    _shared(envvar="LEDGER_TOKEN", help="Needed for a server. Without one, a database is used as its admin."),
]
Campaign = Annotated[
    str | None,
    _shared("--campaign", "-c", envvar="LEDGER_CAMPAIGN", help="Its name or id, or a part. By default the only one."),
]
AsJson = Annotated[bool, _shared("--json", help="Print JSON, one value to a line.")]
InLanguage = Annotated[
    Literal["en", "pl"],
    _shared(envvar="LEDGER_LANGUAGE", case_sensitive=False, help="Of summaries, sheets and refusals."),
]

_WAIT_TO_CONNECT = 10

Subcommand = Callable[..., None]


class Place(NamedTuple):
    db: str | None
    url: str | None
    token: str | None

    @property
    def server(self) -> str | None:
        """What is typed wins over the environment."""
        if self.db and self.url:
            raise Failure("Give --db or --url, not both.")
        return None if self.db else self.url or os.environ.get("LEDGER_URL") or None


def _shared_options(
    campaign: Campaign = None,
    db: Db = None,
    url: Url = None,
    token: Token = None,
    as_json: AsJson = False,
    language: InLanguage = "en",
) -> None:
    """Only its signature is used."""


def connected(*, to_campaign: bool = True, creates: bool = False) -> Callable[[Subcommand], Subcommand]:
    """For `run(ledger: Connection, out: Output, ...)`. One that `creates` may start a new database."""

    def decorate(run: Subcommand) -> Subcommand:
        @wraps(run)
        def subcommand(
            db: str | None, url: str | None, token: str | None, as_json: bool, language: Language, **own: Any
        ) -> None:
            out, campaign = Output(as_json, language), own.pop("campaign", None)
            with connect(Place(db, url, token), out, campaign, creates=creates) as ledger:
                run(ledger, out, **own)

        own = list(inspect.signature(run).parameters.values())[2:]
        shared = list(inspect.signature(_shared_options).parameters.values())[0 if to_campaign else 1 :]
        subcommand.__signature__ = inspect.Signature(own + shared)  # type: ignore[attr-defined]
        subcommand.__annotations__ = {each.name: each.annotation for each in own + shared}
        return subcommand

    return decorate


@contextmanager
def connect(place: Place, out: Output, campaign: str | None = None, *, creates: bool = False) -> Iterator[Connection]:
    with ExitStack() as stack:
        url, token = place.server, (place.token or "").strip()
        if url is None:
            url, admin_token = stack.enter_context(private_server(settings_for(place.db, must_exist=not creates)))
            token = token or admin_token
        if not re.fullmatch(r"[ -~]+", token):
            raise Failure("A server needs a token, as it was issued. Give --token or LEDGER_TOKEN.", Exit.NO_ACCESS)
        http = httpx.Client(
            base_url=_server_address(url),
            headers={"Authorization": f"Bearer {token}", "Accept-Language": out.language},
            timeout=httpx.Timeout(None, connect=_WAIT_TO_CONNECT),  # a long import answers only when it is done
            trust_env=place.server is not None,  # a proxy is for other machines
        )
        try:
            yield Connection(stack.enter_context(http), campaign)
        except JSONDecodeError:
            raise Failure(f"{url} answers, but not as a ledger.", Exit.UNAVAILABLE) from None
        except Failure as failure:
            if out.as_json and failure.problem:
                out.json(failure.problem)
            raise


def _server_address(typed: str) -> httpx.URL:
    try:
        url = httpx.URL(typed.strip())
        if url.scheme in ("http", "https") and url.host and (url.port or 0) < 2**16:
            return url.copy_with(path=url.path.partition("/v1/")[0], query=None, fragment=None)
    except (httpx.InvalidURL, ValueError):
        pass
    raise Failure(f"{typed} is not a server's address, such as http://127.0.0.1:8000.")
