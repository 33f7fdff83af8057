"""One try at one message."""

import asyncio
import math
import ssl
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from typing import Any

import httpx
import orjson
from anyio import CapacityLimiter, to_thread

from api.adapters.webhooks.addresses import Address, checked_addresses
from api.adapters.webhooks.discord import NEEDS_THREAD
from api.adapters.webhooks.messages import Message
from api.adapters.webhooks.outcomes import SECONDS_TO_ANSWER, Delivered, Undelivered
from api.settings import Allowance
from ledger.domain.json_values import Json
from ledger.domain.refusals import Malformed
from projections.i18n.translator import one_line

_SECONDS_TO_CONNECT = 4  # to each of a name's addresses
_SECONDS_FOR_A_BODY = 2
_MOST_READ = 2**14
_LONGEST_REASON = 200
_HEADERS = {"Content-Type": "application/json", "Accept-Encoding": "identity"}


def new_client(user_agent: str) -> httpx.AsyncClient:
    """A client that follows no redirect and takes no proxy, since either would go round the check of addresses.

    Each webhook needs its own: connections are pooled by address, and a certificate is checked for one name.
    """
    timeout = httpx.Timeout(None, connect=_SECONDS_TO_CONNECT)
    headers = _HEADERS | {"User-Agent": user_agent}
    return httpx.AsyncClient(verify=_trusted(), trust_env=False, timeout=timeout, headers=headers)


async def send(client: httpx.AsyncClient, message: Message, allowed: Sequence[Allowance]) -> Delivered | Undelivered:
    failed = Undelivered("unresolved")
    try:
        # For the whole try, so that a receiver who answers a byte at a time gains nothing.
        async with asyncio.timeout(SECONDS_TO_ANSWER):
            addresses = await to_thread.run_sync(
                checked_addresses, message.url, allowed, abandon_on_cancel=True, limiter=CapacityLimiter(1)
            )
            for address in addresses:
                try:
                    return await _post(client, message, address)
                except (httpx.ConnectError, httpx.ConnectTimeout) as error:
                    failed = Undelivered("bad_certificate" if "CERTIFICATE" in str(error) else "unreachable")
    except Malformed:
        return Undelivered("private_address")
    except TimeoutError:
        return Undelivered("timed_out")
    except (httpx.HTTPError, httpx.InvalidURL, OSError):
        return Undelivered("cut_off")
    return failed


async def _post(client: httpx.AsyncClient, message: Message, address: Address) -> Delivered | Undelivered:
    url = message.url
    async with client.stream(
        "POST",
        url.copy_with(host=str(address)),
        content=message.body,
        headers={"Host": url.netloc.decode("ascii"), **message.headers},
        extensions={"sni_hostname": url.raw_host.decode("ascii")},  # the certificate is checked against this
    ) as reply:
        body = await _json_of(reply)
    used_up = reply.headers.get("x-ratelimit-remaining") == "0"
    reset = reply.headers.get("x-ratelimit-reset-after") if used_up else None
    if reply.is_success:
        return Delivered(_seconds(reset))
    code = "redirected" if reply.is_redirect else "too_fast" if reply.status_code == 429 else "refused"
    # Discord's wait is in the body too, to a fraction of a second.
    wait = _seconds(body.get("retry_after", reply.headers.get("retry-after", reset)))
    reason = one_line(said)[:_LONGEST_REASON] if isinstance(said := body.get("message"), str) else None
    return Undelivered("needs_thread" if body.get("code") == NEEDS_THREAD else code, reply.status_code, wait, reason)


async def _json_of(reply: httpx.Response) -> Json:
    """The body, if it is a small JSON object. The status has decided the try, so any other changes nothing."""
    body = b""
    with suppress(TimeoutError, httpx.HTTPError, ValueError):
        async with asyncio.timeout(_SECONDS_FOR_A_BODY):
            async for chunk in reply.aiter_raw():
                if len(body := body + chunk) > _MOST_READ:
                    break
        return parsed if isinstance(parsed := orjson.loads(body), dict) else {}
    return {}


def _seconds(asked: Any) -> float | None:
    with suppress(ValueError, TypeError):
        return seconds if 0 <= (seconds := float(asked)) < math.inf else None
    return None


@cache
def _trusted() -> ssl.SSLContext:
    return httpx.create_ssl_context()
