"""Every role against every route."""

import pytest

from tests.support.cast import ANTONIO
from tests.support.client import Client, call
from tests.support.server import ADMIN_TOKEN
from tests.support.table import command

ROLES = ("admin", "gm", "player", "reader")
ADMIN, GM, PLAYER, ANYONE = ROLES[:1], ROLES[:2], ROLES[:3], ROLES
CAMPAIGN = "/v1/campaigns/{campaign_id}"
NOTE = {"type": "note", "text": "Hello"}
A_TEST = {"skill": "melee", "difficulty": 4}

# The method and path; who may; the status that they get; and what else the request needs.
ROUTES = [
    ("GET", "/v1/systems/{system}", ANYONE, 200, {}),
    ("GET", "/v1/systems/{system}/commands/{command_type}", ANYONE, 200, {}),
    ("GET", "/metrics", ADMIN, 200, {}),
    ("GET", "/v1/me", ANYONE, 200, {}),
    ("GET", "/v1/projections", ADMIN, 200, {}),
    ("POST", f"{CAMPAIGN}/rebuild", ADMIN, 200, {}),
    ("GET", "/v1/campaigns", ADMIN, 200, {"params": {"limit": 1}}),
    ("POST", "/v1/campaigns", ADMIN, 201, {"json": {"name": "New", "system": "caerbannog"}}),
    ("POST", "/v1/campaigns/import", ADMIN, 422, {"content": b"not an export"}),
    ("GET", CAMPAIGN, ANYONE, 200, {}),
    ("GET", f"{CAMPAIGN}/verify", ANYONE, 200, {}),
    ("GET", f"{CAMPAIGN}/export", GM, 200, {}),
    ("GET", f"{CAMPAIGN}/export/public", ANYONE, 200, {}),
    ("GET", f"{CAMPAIGN}/characters/{{character_id}}/transfer", GM, 200, {}),
    ("POST", f"{CAMPAIGN}/archive", GM, 204, {}),
    ("DELETE", f"{CAMPAIGN}/archive", GM, 204, {}),
    ("PATCH", f"{CAMPAIGN}/tokens/{{token_id}}", GM, 200, {"json": {"characters": ["antonio"]}}),
    ("POST", f"{CAMPAIGN}/fork", GM, 201, {"json": {"at": 1, "name": "Fork"}}),
    ("POST", f"{CAMPAIGN}/commands", PLAYER, 201, {"json": NOTE}),
    ("POST", f"{CAMPAIGN}/commands/batch", PLAYER, 201, {"json": {"commands": [NOTE]}}),
    ("GET", f"{CAMPAIGN}/entries", ANYONE, 200, {}),
    ("GET", f"{CAMPAIGN}/entries/{{number}}", ANYONE, 200, {}),
    ("GET", f"{CAMPAIGN}/stream", ANYONE, 409, {"params": {"after": 999}}),
    ("GET", f"{CAMPAIGN}/characters", ANYONE, 200, {}),
    ("GET", f"{CAMPAIGN}/characters/{{character_id}}", ANYONE, 200, {}),
    ("GET", f"{CAMPAIGN}/characters/{{character_id}}/history", ANYONE, 200, {"params": {"field": "xp"}}),
    ("GET", f"{CAMPAIGN}/characters/{{character_id}}/odds", ANYONE, 200, {"params": A_TEST}),
    ("GET", f"{CAMPAIGN}/party", ANYONE, 200, {}),
    ("GET", f"{CAMPAIGN}/calls", ANYONE, 200, {}),
    ("GET", f"{CAMPAIGN}/quests", ANYONE, 200, {}),
    ("GET", f"{CAMPAIGN}/events.csv", ANYONE, 200, {}),
    ("GET", f"{CAMPAIGN}/characters.csv", ANYONE, 200, {}),
    ("GET", f"{CAMPAIGN}/tables.sqlite", ANYONE, 200, {}),
    ("GET", f"{CAMPAIGN}/social", ANYONE, 200, {}),
    ("GET", f"{CAMPAIGN}/scene", ANYONE, 200, {}),
    ("GET", f"{CAMPAIGN}/diff", ANYONE, 200, {"params": {"from": 1}}),
    ("GET", f"{CAMPAIGN}/recap", ANYONE, 200, {}),
    ("GET", f"{CAMPAIGN}/sessions", ANYONE, 200, {}),
    ("GET", f"{CAMPAIGN}/sessions/{{number}}", ANYONE, 200, {}),
    ("GET", f"{CAMPAIGN}/sessions/{{number}}/replay", ANYONE, 200, {}),
    ("GET", f"{CAMPAIGN}/sessions/{{number}}/recap", ANYONE, 200, {}),
    ("POST", f"{CAMPAIGN}/imports", GM, 200, {"params": {"format": "rolls-csv"}, "content": b"Character,Total"}),
    ("GET", f"{CAMPAIGN}/entries.csv", ANYONE, 200, {}),
    ("GET", f"{CAMPAIGN}/rolls.csv", ANYONE, 200, {}),
    ("GET", f"{CAMPAIGN}/events", ANYONE, 200, {}),
    ("GET", f"{CAMPAIGN}/totals", ANYONE, 200, {"params": {"measure": "xp"}}),
    ("GET", f"{CAMPAIGN}/characters/{{character_id}}/series", ANYONE, 200, {"params": {"field": "xp"}}),
    ("GET", f"{CAMPAIGN}/party/series", ANYONE, 200, {"params": {"field": "rests"}}),
    ("GET", f"{CAMPAIGN}/stats/dice", ANYONE, 200, {}),
    ("GET", "/v1/backups", ADMIN, 200, {}),
    ("POST", "/v1/backups", ADMIN, {"sqlite": 201, "postgresql": 409}, {}),
    ("GET", "/v1/backups/{name}", ADMIN, 404, {}),
    ("GET", f"{CAMPAIGN}/webhooks", GM, 200, {}),
    ("POST", f"{CAMPAIGN}/webhooks", GM, 422, {"json": {"url": "http://127.0.0.1/", "kind": "standard"}}),
    ("POST", f"{CAMPAIGN}/webhooks/{{webhook_id}}/retry", GM, 404, {}),
    ("DELETE", f"{CAMPAIGN}/webhooks/{{webhook_id}}", GM, 404, {}),
    ("GET", f"{CAMPAIGN}/tokens", GM, 200, {}),
    ("POST", f"{CAMPAIGN}/tokens", GM, 201, {"json": {"name": "overlay", "role": "reader"}}),
    ("DELETE", f"{CAMPAIGN}/tokens/{{token_id}}", GM, 204, {}),
]


def test_the_table_knows_every_route(openapi):
    paths = openapi["paths"]
    served = {(method.upper(), path) for path, operations in paths.items() for method in operations}
    assert served == {("GET", "/healthz"), *((method, path) for method, path, *_ in ROUTES)}


@pytest.mark.parametrize(
    ("method", "path", "allowed", "status", "options"), ROUTES, ids=[" ".join(row[:2]) for row in ROUTES]
)
def test_each_role_gets_what_the_table_says(gm, kind, method, path, allowed, status, options):
    status = status[kind] if isinstance(status, dict) else status
    gm.given(ANTONIO, command("start_session"))
    revoked = gm.invite("gone", "gm")
    gm.call("DELETE", f"tokens/{revoked.token_id}")

    def status_for(token):
        token_id = gm.invite("spare").token_id if "{token_id}" in path else None
        url = path.replace("{name}", "none").replace("{webhook_id}", "none")
        url = url.replace("{command_type}", "note")
        url = url.format(campaign_id=gm.id, character_id="antonio", number=1, system="caerbannog", token_id=token_id)
        return call(gm.server, method, url, token, **options).status_code

    tokens = {"admin": ADMIN_TOKEN, "gm": gm.token} | {
        role: gm.invite(role, role).token for role in ("player", "reader")
    }
    assert {role: status_for(tokens[role]) for role in ROLES} == {
        role: status if role in allowed else 403 for role in ROLES
    }
    assert [status_for(token) for token in (None, "made-up", revoked.token)] == [401, 401, 401]
    if path.startswith(CAMPAIGN):
        assert status_for(Client.of_new_campaign(gm.server).token) == 404
