"""A browser without its scripts: it keeps cookies, and asks as the pages do."""

import httpx

OWN_SCRIPT = {"X-Ledger-Page": "1"}


def visitor(server, token=None, language="en"):
    browser = httpx.Client(base_url=server.url, headers={"Accept-Language": language}, timeout=60, trust_env=False)
    if token:
        browser.post("/join", json={"token": token}, headers=OWN_SCRIPT).raise_for_status()
    return browser
