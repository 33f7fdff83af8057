"""`campaign-ledger serve`."""

import os
import socket
import sys
from contextlib import suppress
from ipaddress import ip_address
from typing import Annotated

import typer
import uvicorn
from uvicorn.supervisors import Multiprocess

from api.adapters.backups.schedule import scheduled_backups
from api.application.admin_sessions import new_link_key, retire_link
from api.application.service import Service
from api.application.tokens import first_admin_token
from api.cli.failures import Failure
from api.cli.settings import settings_for
from api.demo import Demo, open_demos
from api.logs import log_config
from api.settings import Settings
from api.web.network import local_addresses
from ledger.store.schema import is_postgres

_SECONDS_TO_FINISH = 2  # then a request that still runs, such as a follower who reads nothing, is cut off


def serve(
    db: Annotated[
        str | None,
        typer.Option(help="A SQLite file or a postgresql:// URL. By default LEDGER_DB, or a file in your data folder."),
    ] = None,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8000,
    workers: Annotated[int, typer.Option(min=1, max=256, help="Processes to serve with.")] = 1,
    demo: Annotated[bool, typer.Option("--demo", help="Also serve the demo, and print a token for it.")] = False,
) -> None:
    """Serve the pages and the API."""
    if db is not None:
        os.environ["LEDGER_DB"] = db
    settings = settings_for(db, must_exist=False)
    # The database comes first, and is set up once, here, before any worker starts.
    with Service(settings.db) as service:
        listener = _listen(host, port)
        greeting = _greeting(service, settings, settings.public_url or _address(listener), demo)
        last = [f"Listening on {_address(listener)}"] if settings.public_url else _for_phones(listener)
        print(*greeting, *last, sep="\n", flush=True)
    config = uvicorn.Config(
        "api.bootstrap:create_app",
        factory=True,
        workers=workers,
        http="api.http.header_limit:HeaderLimit",
        ws="none",
        loop="asyncio:SelectorEventLoop" if sys.platform == "win32" else "auto",  # its default cannot watch a socket
        log_config=log_config(settings.log_level),
        access_log=False,
        server_header=False,
        timeout_graceful_shutdown=_SECONDS_TO_FINISH,
    )
    with suppress(KeyboardInterrupt), scheduled_backups(settings):
        if workers > 1:
            from api.http.metrics import shared_between_workers  # no other command needs to load Prometheus's client

            with shared_between_workers():
                Multiprocess(config, [listener]).run()
        else:
            uvicorn.Server(config).run([listener])


def _listen(host: str, port: int) -> socket.socket:
    """Opens the socket before its address is printed, so a request that is sent at once waits and does not fail."""
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET, backlog=2048
        )
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "no such address"
        raise Failure(f"Cannot listen on {host}, port {port}: {cause}. Give another --host or --port.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _address(listener: socket.socket) -> str:
    host, port, *_ = listener.getsockname()
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _greeting(service: Service, settings: Settings, address: str, demo: bool) -> list[str]:
    demos = open_demos(service) if demo else []
    database = "PostgreSQL" if is_postgres(settings.db) else settings.db
    lines = [f"Campaign Ledger is at {address}, with its API reference at {address}/docs", f"Database: {database}"]
    if not settings.admin_token and (token := first_admin_token(service)):
        lines += ["", "The admin token, which creates campaigns, is shown only this once:", f"  {token}"]
    for each in demos:
        url = f"{address}/v1/campaigns/{each.campaign_id}/characters/{each.character_id}"
        lines += ["", f"Demo campaign: {each.name} ({each.system}). As its game master, try:"]
        lines += [f'  curl -H "Authorization: Bearer {each.gm_token}" {url}']
    return [*lines, "", *_sign_in_lines(service, settings, address, demos)]


def _sign_in_lines(service: Service, settings: Settings, address: str, demos: list[Demo]) -> list[str]:
    """How to sign in. Whoever sets the admin's token keeps it out of the output, so nothing as strong is printed."""
    if not settings.admin_token:
        key = new_link_key(service, demos[0].campaign_id if demos else None)
        return [
            "Open this link to sign in as the game master. It works until the next start:",
            f"  {address}/join#{key}",
        ]
    retire_link(service)
    lines = (
        ["Open this link to sign in as the demo's game master:", f"  {address}/join#{demos[0].gm_token}"]
        if demos
        else []
    )
    return [*lines, f"To create campaigns in a browser, paste the admin token at {address}/join"]


def _for_phones(listener: socket.socket) -> list[str]:
    host, port, *_ = listener.getsockname()
    if host == "0.0.0.0":
        return [f"On your network: http://{each}:{port}" for each in local_addresses()]
    return ["To let phones on your network join, add --host 0.0.0.0"] if ip_address(host).is_loopback else []
