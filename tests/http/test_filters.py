"""A filter is either applied or refused."""

import re

from api.http.filters import FILTERS
from tests.support.cast import ANTONIO
from tests.support.client import Client, call, problem
from tests.support.table import command


def test_every_route_refuses_by_name_each_filter_that_it_lacks(shared_server, openapi):
    gm = Client.of_new_campaign(server := shared_server("sqlite")).given(ANTONIO)
    routes = {path: each["get"] for path, each in openapi["paths"].items() if "get" in each}
    for path, route in routes.items():
        if path.startswith("/v1"):
            address = re.sub(r"{\w+}", "1", path.replace("{campaign_id}", gm.id))
            for name in set(FILTERS) - {each["name"] for each in route.get("parameters", ())}:
                refusal = problem(call(server, "GET", address, params={name: "1"}), 422, "no_such_filter")
                assert refusal["detail"].startswith(f"This route has no filter `{name}`."), path
    assert gm.get("characters", colour="red")["characters"][0]["id"] == "antonio"


def test_the_clock_is_shown_and_its_days_are_points(gm):
    def passing(hours):
        return command("advance_time", minutes=60 * hours)

    gm.given(passing(20), ANTONIO, passing(6), command("note", text="Dawn"), passing(48), command("note", text="Late"))
    assert (gm.get("")["clock"], gm.get("", at=3)["clock"]) == (74 * 60, 20 * 60)
    assert [gm.get("party", at=f"day:{day}")["entry"] for day in (1, 2, 3, 4)] == [4, 6, 6, 7]
    problem(gm.call("GET", "party?at=day:5"), 409, "point_out_of_range")
    gm.execute("void", entries=[4], reason="Nobody slept")
    assert gm.get("party", at="day:1")["entry"] == 6
