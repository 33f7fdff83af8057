"""What HTTP's standards, and the tools that follow them, expect of any server."""

import re

import pytest

from tests.support.client import Client, call, problem


@pytest.fixture
def kind():
    return "sqlite"


def test_head_answers_as_get_does_with_no_body(gm):
    for path in ("/healthz", "/", "/docs", "/nowhere", gm.path, f"{gm.path}/export", f"{gm.path}/entries/9"):
        got, head = (call(gm.server, method, path, gm.token) for method in ("GET", "HEAD"))
        del got.headers["date"], head.headers["date"]
        got.headers.pop("transfer-encoding", None)
        assert (head.status_code, head.headers, head.content) == (got.status_code, got.headers, b""), path
    assert gm.call("HEAD", "stream").headers["content-type"].startswith("text/event-stream")
    assert call(gm.server, "HEAD", gm.path, None).status_code == 401


def test_a_405_lists_every_method_of_the_path(gm):
    for path, allowed in {
        "/v1/campaigns": "GET, HEAD, POST",
        f"{gm.path}/commands": "POST",
        f"{gm.path}/tokens/any": "DELETE, PATCH",
        f"/pages{gm.path}/webhooks": "GET, HEAD, POST",
        "/join": "GET, HEAD, POST",
        "/static-offline-docs/favicon.png": "GET, HEAD",
    }.items():
        reply = call(gm.server, "PUT", path, headers={"X-Ledger-Page": "1"})
        problem(reply, 405, "method_not_allowed")
        assert reply.headers["allow"] == allowed, path


def test_a_star_in_accept_language_stands_for_the_languages_that_are_not_named(gm):
    expected = {"*": "en", "en;q=0, *": "pl", "pl;q=0.5, *": "en", "*, pl": "pl", "de, en;q=0.2, *;q=0.5": "pl"}
    expected |= {"pl;q=0.1, *;q=0": "pl", "*;q=0": "en"}
    replies = {each: gm.call("GET", "", headers={"Accept-Language": each}) for each in expected}
    assert {each: reply.headers["content-language"] for each, reply in replies.items()} == expected


@pytest.mark.parametrize(
    ("name", "plain", "encoded"),
    [('Bród "Łosia" / II', "brod-losia-ii", "Br%C3%B3d-%C5%81osia-II"), ("🎲", "campaign", "campaign")],
)
def test_an_export_is_named_by_its_campaign_and_the_date(server, name, plain, encoded):
    gm = Client.founded(server, call(server, "POST", "/v1/campaigns", json={"name": name, "system": "freeform"}))
    disposition = re.sub(r"\d{4}-\d\d-\d\d", "DATE", gm.call("GET", "export").headers["content-disposition"])
    assert disposition == f"attachment; filename=\"{plain}-DATE.jsonl\"; filename*=UTF-8''{encoded}-DATE.jsonl"
