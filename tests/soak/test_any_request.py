"""Schemathesis makes requests, valid and not, for every route of the OpenAPI document. None may get a 500, or hang."""

from collections import Counter

import pytest
import requests
import schemathesis
from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis import strategies as st
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from projections.systems import SYSTEMS
from tests.soak.length import AT_LENGTH, SEED, TIMES
from tests.soak.waiting import PATIENCE
from tests.support.client import Client, call
from tests.support.play import played
from tests.support.server import ADMIN_TOKEN, Server

CHECKS = [not_a_server_error, status_code_conformance, content_type_conformance, response_schema_conformance]
ENDLESS = "/stream"  # it answers until the client leaves, so every valid request would look like a hang
RICH = ("/commands", "/commands/batch")  # over a hundred shapes of body, where other routes have one

schemathesis.serializer.alias("application/x-ndjson", "application/octet-stream")


class Playground:
    """A campaign in mid-play for each system, and the way to aim a generated request at it."""

    def __init__(self, server):
        self.server, self.tables = server, {}
        for system in SYSTEMS:
            table = played(system, SEED, steps=80, corrections=0.05)
            gm = Client.founded(server, call(server, "POST", "/v1/campaigns/import", content=table.export()))
            cast = [character.id for character in table.state.roster.everyone()]
            self.tables[system] = gm, cast, [ADMIN_TOKEN, ADMIN_TOKEN, gm.invite("ola", "player", cast[:1]).token]

    def aim(self, case, random):
        """Made-up ids would end nearly every request at a 404. Returns a token to send it with."""
        named = str(case.body.get("type")).partition(".")[0] if isinstance(case.body, dict) else None
        system = named if named in SYSTEMS else random.choice(list(SYSTEMS))
        gm, cast, tokens = self.tables[system]
        real = {"campaign_id": gm.id, "character_id": random.choice(cast), "number": 1, "system": system}
        for name in real:
            if name in case.path_parameters and random.random() < (0.95 if name == "campaign_id" else 0.7):
                case.path_parameters[name] = real[name]
        case.body = self._rewritten(case.body, lambda: random.choice(cast))
        return random.choice(tokens)

    def _rewritten(self, value, anyone):
        """No generated address ever reaches the server, which would resolve it and deliver to it."""
        if isinstance(value, bytes | str) and "url" in repr(value):
            return value[:0]
        if isinstance(value, list):
            return [self._rewritten(item, anyone) for item in value]
        if not isinstance(value, dict):
            return value
        real = {"url": lambda: f"{self.server.url}/healthz", "character": anyone}
        return {
            key: real[key]() if key in real and isinstance(item, str) else self._rewritten(item, anyone)
            for key, item in value.items()
        }


def for_many_cases_of(operation, send):
    cases = st.one_of([operation.as_strategy(generation_mode=mode) for mode in schemathesis.GenerationMode])
    examples = TIMES * (10 if operation.path.endswith(RICH) else 3)

    @seed(SEED)
    @settings(max_examples=examples, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
    @given(cases, st.randoms(use_true_random=True))
    def each_case(case, random):
        send(case, random)

    each_case()


@pytest.mark.parametrize("kind", ["sqlite", "postgresql"] if AT_LENGTH else ["sqlite"])
def test_no_request_gets_a_500_or_an_answer_that_the_document_does_not_describe(db, subtests, record_property):
    statuses = Counter()
    with Server(db, LEDGER_WEBHOOK_ALLOW="127.0.0.1") as server, requests.Session() as session:
        session.trust_env = False
        playground, schema = Playground(server), schemathesis.openapi.from_dict(server.http.get("/openapi.json").json())
        operations = [each.ok() for each in schema.get_all_operations() if not each.ok().path.endswith(ENDLESS)]

        def send(case, random):
            headers = {"Authorization": f"Bearer {playground.aim(case, random)}"}
            options = {"timeout": PATIENCE, "allow_redirects": False}
            reply = case.call(base_url=server.url, session=session, headers=headers, **options)
            statuses[f"{reply.status_code // 100}xx"] += 1
            case.validate_response(reply, checks=CHECKS)

        for operation in operations:
            with subtests.test(operation.label):
                for_many_cases_of(operation, send)
        assert all(gm.get("verify")["ok"] for gm, *_ in playground.tables.values())
        hooks = [each["url"] for gm, *_ in playground.tables.values() for each in gm.get("webhooks")["webhooks"]]
        assert set(hooks) <= {f"{server.url}/healthz"}
    assert "Traceback" not in server.output
    assert statuses["2xx"] > len(operations) / 2, "most routes are reached, and not only refused"
    record_property("routes", len(operations))
    for status, count in sorted(statuses.items()):
        record_property(status, count)
