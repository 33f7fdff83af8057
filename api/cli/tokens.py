"""`tokens`."""

from typing import Annotated, Literal

import typer

from api.cli.connection import Connection, segment
from api.cli.options import AsJson, Db, connected
from api.cli.output import Output, local_time, warn
from ledger.domain.json_values import Json

TokenRole = Literal["gm", "player", "reader"]

tokens = typer.Typer(no_args_is_help=True, help="List, issue and revoke tokens.")


@tokens.command("list")
@connected()
def list_tokens(ledger: Connection, out: Output) -> None:
    """List a campaign's tokens."""
    found = ledger.get("tokens")
    if out.as_json:
        return out.json(found)
    rows = (
        (each["id"], each["name"], _role(each), ", ".join(each["characters"]), local_time(each["created_at"]))
        for each in found["tokens"]
    )
    return out.table(["Id", "Name", "Role", "Characters", "Issued"], rows)


def _role(token: Json) -> str:
    return f"{token['role']}, link" if token.get("link") else str(token["role"])


@tokens.command()
@connected()
def add(
    ledger: Connection,
    out: Output,
    name: str,
    role: Annotated[
        TokenRole | None, typer.Option(case_sensitive=False, help="By default player, or reader for a link.")
    ] = None,
    character: Annotated[list[str] | None, typer.Option(help="One that a player may act for. Repeatable.")] = None,
    link: Annotated[bool, typer.Option("--link", help="It also works in an address, as ?key=.")] = False,
) -> None:
    """Issue a token."""
    role = role or ("reader" if link else "player")
    characters = [ledger.character_id(each) for each in character or ()]
    issued = ledger.post(
        "tokens", {"name": name, "role": role, "characters": characters} | ({"link": True} if link else {})
    )
    out.result(issued, f"The token {issued['id']} of {name} ({role}), shown only this once: {issued['token']}")


@tokens.command()
@connected()
def characters(
    ledger: Connection,
    out: Output,
    token_id: Annotated[str, typer.Argument(metavar="ID")],
    names: Annotated[list[str] | None, typer.Argument(metavar="[CHARACTER]...")] = None,
) -> None:
    """Replace the characters that a token may act for."""
    ids = [ledger.character_id(each) for each in names or ()]
    changed = ledger.send("PATCH", f"tokens/{segment(token_id)}", json={"characters": ids}).json()
    out.result(changed, f"The token {token_id} of {changed['name']} now lists: {', '.join(ids) or 'nobody'}.")


@tokens.command()
@connected()
def revoke(ledger: Connection, out: Output, token_id: Annotated[str, typer.Argument(metavar="ID")]) -> None:
    """Revoke a token, by the id that `tokens list` shows."""
    ledger.send("DELETE", f"tokens/{segment(token_id)}")
    out.result({"revoked": token_id}, f"The token {token_id} is revoked.")


@tokens.command()
def replace_admin(db: Db = None, as_json: AsJson = False) -> None:
    """Replace a lost admin token. It needs the database itself, and no token."""
    from api.application.service import Service
    from api.application.tokens import replace_admin_token
    from api.cli.settings import settings_for

    settings = settings_for(db)
    with Service(settings.db) as service:
        secret = replace_admin_token(service)
    Output(as_json).result({"token": secret}, f"The new admin token, shown only this once: {secret}")
    if settings.admin_token:
        warn("LEDGER_ADMIN_TOKEN is set here. A server that is started with it takes that token instead.")
