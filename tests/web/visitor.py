"""A browser without its scripts: it keeps cookies, and asks as the pages do."""

import httpx

from tests.support.server import NO_CERTIFICATES

OWN_SCRIPT = {"X-Ledger-Page": "1"}


def visitor(server, token=None, language="en"):
    headers = {"Accept-Language": language}
    browser = httpx.Client(base_url=server.url, headers=headers, timeout=60, trust_env=False, verify=NO_CERTIFICATES)
    if token:
        browser.post("/join", json={"token": token}, headers=OWN_SCRIPT).raise_for_status()
    return browser
