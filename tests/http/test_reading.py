"""Views, past views, history, and finding entries."""

import pytest

from tests.support.cast import ANTONIO, LUCJA
from tests.support.client import call, problem, succeeded
from tests.support.table import command


def hit(character, amount):
    return command("damage", character=character, kind="physical", amount=amount)


@pytest.fixture
def gm(gm):
    """Entries 2 and 3 are the characters, 4 to 7 the first game session, and 9 on the second."""
    return gm.given(
        *(ANTONIO, LUCJA),
        *(
            command("start_session"),
            hit("antonio", 3),
            command("note", text="ŁUCJĘ widać 100%"),
            command("end_session"),
        ),
        *(hit("antonio", 1), command("start_session"), hit("lucja", 2)),
    )


def endurance(gm, **query):
    sheet = gm.get("characters/antonio", **query)
    return sheet["entry"], sheet["health"]["endurance"]["current"]


def test_a_point_is_a_number_a_game_session_or_a_time(gm):
    assert endurance(gm, at=4) == (4, 10)
    assert endurance(gm, at="session:1") == (7, 7)
    assert endurance(gm, at="session:2") == endurance(gm, at="2999-01-01T00:00:00Z") == endurance(gm) == (10, 6)
    fifth = gm.get("entries/5")["recorded_at"]
    assert endurance(gm, at=fifth) == (5, 7)
    assert gm.get(f"party?at={fifth.replace('Z', '+00:00')}")["entry"] == 5


@pytest.mark.parametrize(
    ("at", "status", "code"),
    [
        *[(at, 409, "point_out_of_range") for at in ("0", "-1", "11", "2001-01-01T00:00:00Z")],
        ("session:3", 409, "unknown_session"),
        *[(at, 422, "not_a_point") for at in ("", "last", "2026-03-14", "2026-13-01T00:00:00Z", "9" * 30)],
        ("\0", 422, "nul_in_address"),
    ],
)
def test_a_point_outside_the_campaign_is_refused(gm, at, status, code):
    problem(gm.call("GET", "party", params={"at": at}), status, code)


def test_what_is_not_there_is_a_404_problem(gm):
    problem(gm.call("GET", "characters/lucja?at=2"), 404, "unknown_character")
    problem(gm.call("GET", "characters/nobody/history?field=xp"), 404, "unknown_character")
    problem(gm.call("GET", "entries/11"), 404, "unknown_entry")
    problem(gm.call("GET", "sessions/3"), 404, "unknown_session")
    problem(gm.call("GET", "nothing"), 404, "no_such_route")
    problem(gm.call("PUT", "entries/1"), 405, "method_not_allowed")
    problem(call(gm.server, "GET", "/v1/systems/chess"), 404, "unknown_system")


def test_a_view_is_not_sent_again_until_it_changes(gm):
    held = {"If-None-Match": f'"other", W/{gm.call("GET", "social").headers["etag"]}'}
    assert gm.call("GET", "social", headers=held).status_code == 304
    gm.execute("spend", character="antonio", resource="contacts", amount=1)
    assert gm.call("GET", "social", headers=held).status_code == 200


def test_a_sheet_that_was_just_served_is_served_neither_stale_nor_to_another_viewer(gm):
    player = gm.invite("ala", characters=["antonio"])
    gm.execute("create_opponent", id="thug", name="Thug", tier="bob")
    unhurt = gm.get("characters/thug")["health"]
    assert "health" not in player.get("characters/thug")
    gm.execute("damage", character="thug", kind="physical", amount=1)
    assert gm.get("characters/thug")["health"] != unhurt


def test_the_list_leaves_out_the_retired_unless_asked(gm):
    gm.execute("retire", character="antonio")
    assert [each["id"] for each in gm.get("characters")["characters"]] == ["lucja"]
    assert [each["id"] for each in gm.get("characters", all=True)["characters"]] == ["antonio", "lucja"]


def test_history_tells_each_change_as_it_was_known(gm):
    gm.execute("void", entries=[5], reason="He dodged")
    changes = gm.get("characters/antonio/history", field="health.endurance.current")["changes"]
    assert [(each["entry"], each["from"], each["to"]) for each in changes] == [
        (2, None, 10),
        (5, 10, 7),
        (8, 7, 6),
        (11, 6, 9),
    ]
    assert changes[-1]["summary"] == "Entry 5 is voided (reason: He dodged)"
    assert [each["to"] for each in gm.get("characters/antonio/history", field="health.endurance", at=7)["changes"]] == [
        {"current": 10, "max": 10},
        {"current": 7, "max": 10},
    ]
    problem(gm.call("GET", "characters/antonio/history?field=helth"), 422, "not_on_the_sheet")


def test_history_follows_a_derived_field_and_a_creation_that_is_voided(gm):
    gm.execute("adjust", character="lucja", field="skills.ranged", value=3, reason="Practice")
    gm.execute("void", entries=[3, 10, 11], reason="She never came")
    changes = gm.get("characters/lucja/history", field="initiative.standard")["changes"]
    assert [(each["entry"], each["to"]) for each in changes] == [(3, 15), (11, 17), (12, None)]


def test_a_diff_compares_any_two_points_in_either_order(gm):
    gm.execute("award_progress", reason="npc_met")
    assert [tuple(each.values()) for each in gm.get("diff", **{"from": 11, "to": "session:1"})["changes"]][:3] == [
        ("antonio", "health.endurance.current", 6, 7),
        ("lucja", "health.endurance.current", 6, 8),
        ("party", "progress.party", 1, 0),
    ]


@pytest.mark.parametrize(
    ("query", "numbers"),
    [
        ({}, list(range(1, 11))),
        ({"after": 3, "before": 7}, [4, 5, 6]),
        ({"type": "caerbannog.damage"}, [5, 8, 10]),
        ({"type": "caerbannog.damage_taken", "character": "antonio"}, [5, 8]),
        ({"character": "lucja"}, [3, 10]),
        ({"session": 1}, [4, 5, 6, 7]),
        ({"session": 2, "type": "caerbannog.damage", "q": "endurance"}, [10]),
        ({"session": 3}, []),
        ({"q": "lucj"}, [3, 6, 10]),
        ({"q": "WIDAC Łucje"}, [6]),
        ({"q": "wytrzymalosci"}, [5, 8, 10]),
        ({"q": "%"}, [6]),
        ({"q": "' OR 1=1 --"}, []),
    ],
    ids=str,
)
def test_filters_page_in_both_orders(gm, query, numbers):
    assert gm.numbers(**query, limit=2) == numbers
    assert gm.numbers(**query, limit=2, order="desc") == numbers[::-1]


def test_filters_match_a_voided_entry_as_written_and_a_correction_by_its_revisions(gm):
    gm.execute("amend", entry=5, command=hit("lucja", 3), reason="It hit her")
    gm.execute("void", entries=[8], reason="A slip")
    assert gm.numbers(character="antonio", type="caerbannog.damage") == [5, 8]
    assert gm.numbers(character="lucja", type="caerbannog.damage_taken") == [10, 11]
    assert [(each["voided_by"], each["revised_by"]) for each in gm.entries(after=4, before=9)][::3] == [
        (None, 11),
        (12, None),
    ]


@pytest.mark.parametrize("query", ["limit=0", "limit=1001", "order=up", "after=-1", f"after={2**63}", "charcter=a"])
def test_a_malformed_filter_is_refused(gm, query):
    problem(gm.call("GET", f"entries?{query}"), 422, "invalid")


def test_the_catalogue_names_every_id_in_both_languages(gm):
    catalogue = succeeded(call(gm.server, "GET", "/v1/systems/caerbannog", gm.token), 200)
    assert catalogue["terms"]["skills"]["melee"] == {"en": "Melee", "pl": "Walka Bezpośrednia"}
    assert catalogue["tables"]["skills"].keys() <= catalogue["terms"]["skills"].keys()
    assert catalogue["tables"]["progress_reasons"]["main_quest"] == {"points": 5, "for": "party"}


def test_the_admin_lists_campaigns_a_page_at_a_time(gm):
    found, url = [], "/v1/campaigns?limit=40"
    while url:
        page = succeeded(call(gm.server, "GET", url), 200)
        found, url = found + page["campaigns"], page["next"]
    assert [each for each in found if each["id"] == gm.id] == [gm.get("")]


def test_a_page_of_very_long_entries_ends_early_and_offers_the_rest(gm):
    for _ in range(5):
        gm.batch([command("note", text="a" * 20_000)] * 50)
    assert len(gm.get("entries", limit=1000)["entries"]) < 260
    assert gm.numbers(limit=1000) == list(range(1, 261))


def test_the_campaign_itself_can_be_seen_at_any_point(gm):
    gm.execute("change_settings", settings={"track_time": True})
    then = gm.get("", at=5)
    assert (then["settings"]["track_time"], then["head"]) == (False, {"number": 5, "hash": gm.get("entries/5")["hash"]})


def test_every_line_of_if_none_match_counts(gm):
    tags = [gm.call("GET", "party").headers["etag"], '"other"']
    for order in (tags, tags[::-1]):
        headers = [("Authorization", f"Bearer {gm.token}"), *(("If-None-Match", each) for each in order)]
        assert gm.server.http.get(f"{gm.path}/party", headers=headers).status_code == 304
