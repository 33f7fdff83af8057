"""Hypothesis on dice notation and on exports. `tests/imports/test_any_file.py` does the same for other tools' files."""

import io
from contextlib import suppress
from functools import cache, reduce
from operator import getitem
from uuid import uuid4

import orjson
import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from api.application.auth import ADMIN, authenticate
from api.application.commands import preview
from api.application.context import RequestContext
from api.application.deciding import CommandRequest
from api.application.service import Service
from api.application.tokens import issue
from api.application.transfer import import_campaign
from ledger.chain.entry import Entry
from ledger.chain.export import ExportReader, Head, export_lines
from ledger.domain import limits
from ledger.domain.refusals import Malformed, Refusal
from ledger.domain.state import NO_PREVIOUS
from projections.systems import SYSTEMS
from projections.views.dice_marks import marked_dice
from tests.soak.direct import Direct
from tests.soak.length import SEED, TIMES
from tests.support.play import played
from tests.support.table import Table, command

DICE_PIECES = [
    *[*"dkDKfF%+-−–() 0126", "kh", "kl", "dh", "dl", "1000", "9" * 25, "٣", "²", "\u00a0", "K", "İ"],
    *[*"*/!xr<>=#@[]{}", "!!", "xo", "ro", "rr", "cs", "@HP", "[fire]", "d6", "4dF", "2d20", "900d2"],
]
DICE_TERMS = st.tuples(
    st.sampled_from(["", "2", "40", "999", "(@HP)", "(d4)"]),
    st.sampled_from(["d1", "d2", "k6", "d10000", "dF"]),
    st.lists(st.sampled_from(["!", "!!", "x>1", "xo", "r1", "rr<2", "ro>0", "k2", "d1", "kl", ">=2"]), max_size=3).map(
        "".join
    ),
).map("".join)
WELL_FORMED = st.recursive(
    DICE_TERMS | st.sampled_from(["0", "3", "1000000", "@HP"]),
    lambda inner: st.tuples(inner, st.sampled_from(["+", "-", "*", "/", "+-"]), inner).map(
        lambda parts: f"({''.join(parts)})"
    ),
    max_leaves=5,
)
ODD_VALUES = [
    None,
    True,
    0,
    -1,
    1,
    2,
    2**53 - 1,
    "",
    "c1",
    "void",
    "note",
    "x" * 300,
    [],
    [1],
    [[]],
    [{}],
    {},
    {"a": 1},
]


@seed(SEED)
@settings(max_examples=100 * TIMES)
@given(st.lists(st.sampled_from(DICE_PIECES), max_size=12).map("".join) | st.text(max_size=20) | WELL_FORMED)
def test_any_expression_is_rolled_within_the_limits_or_refused_in_words(expression):
    table = Table("freeform").given(command("create_character", name="Mira", counters={"HP": {"current": 3}}))
    try:
        entry = table.when("roll", expression=expression, character="mira")
    except Refusal:
        return
    [rolled], faces = entry.events, [face for roll in entry.meta["dice"] for face in roll["faces"]]
    assert 1 <= len(faces) <= limits.DICE_IN_A_ROLL
    assert all(roll["sides"] == "F" or max(roll["faces"]) <= roll["sides"] for roll in entry.meta["dice"])
    marked = [die.face for group in marked_dice(entry.meta["dice"], entry.events) for die in group.dice]
    assert rolled["dice"] == marked == faces
    at_the_table = table.when("roll", expression=expression, character="mira", dice=faces)
    assert at_the_table.events == [rolled | {"source": "table"}]
    restoring = table.when("void", entries=[table.when("void", entries=[3], reason="A slip").number], reason="No slip")
    assert [event["type"] for event in restoring.events] == ["entry_voided", "entry_restored"]


@cache
def table_of(system):
    return played(system, SEED, steps=25, corrections=0.25)


@seed(SEED)
@settings(max_examples=60 * TIMES)
@given(st.randoms(use_true_random=True), st.integers(0, 3), st.binary(max_size=4))
def test_an_export_with_any_bytes_changed_is_refused_or_means_the_same(random, length, typed):
    table = table_of("freeform")
    export = table.export()
    place = random.randrange(len(export))
    try:
        read = list(ExportReader(io.BytesIO(export[:place] + typed + export[place + length :])).entries())
    except Malformed as refusal:
        assert 1 <= refusal.facts["line"] <= len(table.entries) + 2 + len(typed)  # noqa: PT017
    else:
        assert read == table.entries


@pytest.mark.parametrize("path", ["command.command", "events.0.command", "events.0.events.0.total"])
def test_an_amend_with_a_part_that_folding_never_reads_is_still_checked(service, path):
    table = Table("freeform").given(command("roll", expression="d6"))
    table.when("amend", entry=2, command=command("roll", expression="d8"), reason="A slip")
    bodies = [orjson.loads(entry.stored) for entry in table.entries]
    *within, key = (int(part) if part.isdecimal() else part for part in path.split("."))
    reduce(getitem, within, bodies[-1])[key] = "nonsense"
    with pytest.raises(Malformed) as refused:
        import_campaign(service, ADMIN, io.BytesIO(chained(table.state.id, bodies)))
    assert refused.value.facts == {"line": 4, "entry": 3, "fault": "events"}


def test_an_export_whose_answer_is_to_no_readable_command_is_refused(service):
    table = Table("freeform").given(command("freeform.create_character", id="mira", name="Mira"))
    table.given(command("call", character="mira", command=command("roll", character="mira", expression="d6")))
    table.given(command("answer", call=3))
    bodies = [orjson.loads(entry.stored) for entry in table.entries]
    bodies[-1]["events"][0]["command"]["character"] = 7
    with pytest.raises(Malformed) as refused:
        import_campaign(service, ADMIN, io.BytesIO(chained(table.state.id, bodies)))
    assert refused.value.facts == {"line": 5, "entry": 4, "fault": "events"}


@pytest.mark.parametrize("field", ["title", "present", "played_at"])
def test_an_export_whose_game_session_cannot_be_listed_is_refused(service, field):
    table = Table("freeform").given(command("start_session", title="The ford"))
    bodies = [orjson.loads(entry.stored) for entry in table.entries]
    bodies[-1]["command"][field] = 7
    with pytest.raises(Malformed) as refused:
        import_campaign(service, ADMIN, io.BytesIO(chained(table.state.id, bodies)))
    assert refused.value.facts == {"line": 3, "entry": 2, "fault": "events"}


def test_an_export_whose_opponent_lacks_a_level_is_refused(service):
    table = Table("caerbannog").given(command("caerbannog.create_opponent", name="Thug", tier="bob"))
    bodies = [orjson.loads(entry.stored) for entry in table.entries]
    bodies[-1]["events"][0]["numbers"]["levels"].pop()
    with pytest.raises(Malformed) as refused:
        import_campaign(service, ADMIN, io.BytesIO(chained(table.state.id, bodies)))
    assert refused.value.facts == {"line": 3, "entry": 2, "fault": "events"}


def test_an_export_whose_command_holds_text_for_a_command_can_be_read(db):
    table = Table("freeform").given(command("note", text="The ford"))
    bodies = [orjson.loads(entry.stored) for entry in table.entries]
    bodies[-1]["command"]["command"] = "text"
    with Service(db) as service:
        campaign, _ = import_campaign(service, ADMIN, io.BytesIO(chained(table.state.id, bodies)))
        context = RequestContext.to(campaign["id"], service, ADMIN)
        context.reader().catch_up(*service.runner.projections)
        assert Direct(context).entries()[-1]["command"] == bodies[-1]["command"]


@pytest.mark.parametrize("sides", [0, -1])
def test_an_exports_die_without_sides_counts_for_no_luck(service, sides):
    table = Table("freeform").given(command("roll", expression="d6"))
    bodies = [orjson.loads(entry.stored) for entry in table.entries]
    campaign_id = bodies[0]["events"][0]["id"] = str(uuid4())
    bodies[-1]["meta"]["dice"][0]["sides"] = sides
    import_campaign(service, ADMIN, io.BytesIO(chained(campaign_id, bodies)))
    statistics = Direct(RequestContext.to(campaign_id, service, ADMIN)).get("stats/dice")
    assert (statistics["rolls"], statistics["luck"]["dice"], statistics["dice"]) == (1, 0, [])


def chained(campaign_id, bodies):
    entries = []
    for each in bodies:
        entries.append(Entry.chained(entries[-1].hash if entries else NO_PREVIOUS, each))
    head = Head(number=len(entries), hash=entries[-1].hash)
    return b"".join(export_lines(campaign_id, head, (entry.stored for entry in entries)))


def places_in(value):
    for key, child in value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ():
        yield value, key
        yield from places_in(child)


def forged(table, random):
    """An export with one value changed or left out, and then chained anew, so that no hash gives it away."""
    bodies, campaign_id = [orjson.loads(entry.stored) for entry in table.entries], f"{random.getrandbits(32):08x}"
    campaign_id = bodies[0]["events"][0]["id"] = campaign_id + table.state.id[8:]
    body = random.choice(
        random.choice([bodies, [each for each in bodies if table.entries[each["number"] - 1].corrects] or bodies])
    )
    parent, key = random.choice(list(places_in(body)))
    if parent is not body and random.random() < 0.3:
        del parent[key]
    else:
        parent[key] = random.choice(ODD_VALUES)
    return chained(campaign_id, bodies)


@pytest.fixture(scope="module")
def service(new_database):
    with Service(new_database("sqlite")) as running:
        yield running


@seed(SEED)
@settings(max_examples=25 * TIMES)
@given(system=st.sampled_from(list(SYSTEMS)), random=st.randoms(use_true_random=True))
def test_a_forged_export_is_refused_or_gives_a_campaign_that_can_be_read_and_corrected(service, system, random):
    stored = service.store.totals()
    try:
        campaign, _ = import_campaign(service, ADMIN, io.BytesIO(forged(table_of(system), random)))
    except Malformed:
        assert service.store.totals() == stored
        return
    context = RequestContext.to(campaign["id"], service, ADMIN)
    reader = authenticate(service, issue(service, campaign["id"], "overlay", "reader")[1], None)
    for client in (Direct(context), Direct(RequestContext.to(campaign["id"], service, reader, "pl"))):
        assert len(client.entries()) == client.get("characters", all=True)["entry"] == campaign["head"]["number"]
        assert client.get("sessions")["entry"] == client.get("stats/dice")["entry"] == campaign["head"]["number"]
    for number in (3, *(entry.number for entry in table_of(system).entries if entry.corrects)):
        with suppress(Refusal):
            assert preview(context, CommandRequest([command("void", entries=[number], reason="A slip")]))["events"]
