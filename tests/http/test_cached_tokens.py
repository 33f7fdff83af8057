"""A cached token lets a command in, but nothing is stored or told until the database has confirmed it."""

import pytest

from tests.support.cast import ANTONIO
from tests.support.client import problem, sql, succeeded
from tests.web.visitor import OWN_SCRIPT, visitor

NOTE, KEY = {"type": "note", "text": "Dawn"}, {"Idempotency-Key": "first"}
TEST = {"type": "test", "character": "antonio", "skill": "melee", "difficulty": 4}
REQUESTS = {
    "a command": lambda guest: guest.post(NOTE),
    "a batch": lambda guest: guest.post_batch([NOTE, NOTE]),
    "one with a new key": lambda guest: guest.post(NOTE, {"Idempotency-Key": "second"}),
    "a retry": lambda guest: guest.post(NOTE, KEY),
    "a key for another command": lambda guest: guest.post(NOTE | {"text": "Dusk"}, KEY),
    "a dry run": lambda guest: guest.post(NOTE, dry_run=True),
    "one that is refused": lambda guest: guest.post(TEST),
    "one at another head": lambda guest: guest.post(NOTE, expect_head=1),
    "one of another system": lambda guest: guest.post({"type": "freeform.change"}),
    "one with a field missing": lambda guest: guest.post({"type": "note"}),
    "one with a filter": lambda guest: guest.post(NOTE, session=1),
    "no JSON": lambda guest: guest.call("POST", "commands", content=b"{"),
}


def revoke_elsewhere(guest):
    """As another server does, which leaves this one's cache as it is."""
    sql(guest.server.db, "UPDATE tokens SET revoked_at = created_at WHERE id = ?", guest.token_id)


@pytest.mark.parametrize("role", ["gm", "player"])
def test_a_token_that_has_just_written_and_is_then_revoked_learns_only_that(gm, role):
    for name, send in REQUESTS.items():
        guest = gm.invite(name, role)
        written = succeeded(guest.post(NOTE, KEY), 201)["number"]
        revoke_elsewhere(guest)
        reply = send(guest)
        assert (name, reply.status_code, reply.json()["code"], gm.head()) == (name, 401, "bad_token", written)


def test_so_does_its_cookie(gm):
    guest = gm.invite("ola")
    browser, commands = visitor(gm.server, guest.token), f"/pages{gm.path}/commands"
    succeeded(browser.post(commands, json=NOTE, headers=OWN_SCRIPT), 201)
    revoke_elsewhere(guest)
    problem(browser.post(commands, json=NOTE, headers=OWN_SCRIPT), 401, "not_signed_in")
    assert gm.head() == 2


@pytest.mark.parametrize(("query", "accepted"), [({}, 201), ({"dry_run": True}, 200)])
def test_a_change_of_characters_counts_from_the_very_next_command(gm, query, accepted):
    ola = gm.given(ANTONIO).invite("ola").given(NOTE)
    for characters, status in ((["antonio"], accepted), ([], 403), (["antonio"], accepted)):
        succeeded(gm.call("PATCH", f"tokens/{ola.token_id}", json={"characters": characters}), 200)
        assert ola.post(TEST, **query).status_code == status
    assert gm.head() == (3 if query else 5)
