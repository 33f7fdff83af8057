"""Where a webhook may go. A game master must not be able to make the server call into its own network."""

import socket
from collections.abc import Callable, Sequence
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from typing import TYPE_CHECKING

from api.settings import Allowance
from ledger.domain.refusals import Malformed

if TYPE_CHECKING:
    from httpx import URL

Address = IPv4Address | IPv6Address
Resolver = Callable[[str], list[str]]

# What `is_global` lets through in some versions of Python, and the cloud's one metadata address that looks public.
_NOT_PUBLIC = tuple(map(ip_network, ("192.0.0.0/24", "192.88.99.0/24", "168.63.129.16/32", "2001::/23", "3fff::/20")))
_ROUTED_IPV6, _NAT64 = ip_network("2000::/3"), ip_network("64:ff9b::/96")


def by_the_system(host: str) -> list[str]:
    try:
        return [str(found[4][0]) for found in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)]
    except (OSError, UnicodeError):
        return []


def read_url(text: str) -> "URL":
    """The URL, read by the parser that will send to it, so that no two readings can differ."""
    import httpx  # It is large, and a server with no webhooks never needs it.

    try:
        url = httpx.URL(text.strip())
        if url.scheme in ("http", "https") and url.host and not url.userinfo and 0 <= (url.port or 0) < 2**16:
            return url
    except (httpx.InvalidURL, ValueError):
        pass
    raise Malformed("bad_webhook_url")


def checked_addresses(url: "URL", allowed: Sequence[Allowance], resolve: Resolver = by_the_system) -> list[Address]:
    """The host's addresses, if all are allowed. Connect only to these: a name may resolve otherwise next time."""
    host = url.raw_host.decode("ascii").lower()
    addresses = _addresses_of(host, resolve)
    if host.removesuffix(".") not in allowed:
        networks = [each for each in allowed if not isinstance(each, str)]
        for address in map(_unwrapped, addresses):
            if not (_is_public(address) or any(address in network for network in networks)):
                raise Malformed("private_address", host=host)
    return addresses


def _addresses_of(host: str, resolve: Resolver) -> list[Address]:
    try:
        return [ip_address(host)]
    except ValueError:
        is_this_machine = host.removesuffix(".").rpartition(".")[2] == "localhost"  # whatever a resolver says
        return list(map(ip_address, dict.fromkeys(["127.0.0.1", "::1"] if is_this_machine else resolve(host))))


def _unwrapped(address: Address) -> Address:
    """The IPv4 address that an IPv6 one is only a way to reach, or else the address itself."""
    if isinstance(address, IPv4Address):
        return address
    return (
        IPv4Address(address.packed[-4:]) if address in _NAT64 else address.ipv4_mapped or address.sixtofour or address
    )


def _is_public(address: Address) -> bool:
    if address.version == 6 and address not in _ROUTED_IPV6:
        return False
    return address.is_global and not address.is_multicast and not any(address in each for each in _NOT_PUBLIC)
