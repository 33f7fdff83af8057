"""Where a ledger is, in a database or on a server, and connecting to it there."""

import os
import re
import ssl
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from json import JSONDecodeError
from typing import NamedTuple

import httpx

from api.cli.connection import Connection
from api.cli.failures import Exit, Failure
from api.cli.output import Output

_WAIT_TO_CONNECT = 10


class Target(NamedTuple):
    db: str | None
    url: str | None
    token: str | None
    campaign: str | None = None

    @property
    def server(self) -> str | None:
        """The server's URL, or None for a database. What is typed wins over the environment."""
        if self.db and self.url:
            raise Failure("Give --db or --url, not both.")
        return None if self.db else self.url or os.environ.get("LEDGER_URL") or None


@contextmanager
def connect(target: Target, out: Output, *, creates: bool = False) -> Iterator[Connection]:
    with ExitStack() as stack:
        url, token, transport = target.server, (target.token or "").strip(), None
        if url is None:
            from api.cli.local import in_process
            from api.cli.settings import settings_for

            transport, admin_token = stack.enter_context(in_process(settings_for(target.db, must_exist=not creates)))
            url, token = "http://this-process", token or admin_token
        if not re.fullmatch(r"[ -~]+", token):
            raise Failure("A server needs a token, as it was issued. Give --token or LEDGER_TOKEN.", Exit.NO_ACCESS)
        http = httpx.Client(
            base_url=(address := _server_address(url)),
            # The authorities are slow to load, so plain HTTP gets a context that trusts none.
            verify=address.scheme == "https" or ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT),
            headers={"Authorization": f"Bearer {token}", "Accept-Language": out.language},
            timeout=httpx.Timeout(None, connect=_WAIT_TO_CONNECT),  # a long import answers only when it is done
            transport=transport,
        )
        try:
            yield Connection(stack.enter_context(http), target.campaign)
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
