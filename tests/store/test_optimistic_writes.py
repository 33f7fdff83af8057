"""A command is decided from caches, and the statement that stores it checks them."""

from functools import partial

import pytest

from api.application import campaigns, commands
from api.application.auth import ADMIN, Credentials, authenticate
from api.application.context import RequestContext
from api.application.deciding import CommandRequest
from api.application.refusals import NotFound, Unauthenticated
from api.application.service import Service
from ledger.domain.refusals import Refusal
from ledger.store.errors import RecordDamaged, Unreachable
from tests.soak.damage import drop_guards
from tests.support.client import sql
from tests.support.table import command

ADA, NOTE = command("freeform.create_character", name="Ada"), command("note", text="Dawn")


@pytest.fixture
def writers(db):
    """For each of two servers, a way to give a command as a request does. The first has written entry 2."""
    with Service(db) as one, Service(db) as other:
        founded = campaigns.create(one, ADMIN, {"name": "Ford", "system": "freeform"})

        def give(service, sent, key=None, meanwhile=lambda context: None):
            id, secret = founded["id"], founded["gm_token"]
            credentials = Credentials(partial(authenticate, service, secret, None), secret)
            cached = RequestContext.from_caches(id, service, credentials, "en")
            context = cached or RequestContext.to(id, service, credentials.look_up())
            meanwhile(context)
            return commands.execute(context, CommandRequest([sent], key=key))[0]

        give(one, NOTE)
        yield partial(give, one), partial(give, other)


@pytest.fixture
def calls(writers, monkeypatch):
    """The names of the methods by which the first server goes to its database."""
    database, made = writers[0].args[0].store.database, []

    def noting(name, method, *arguments):
        if not database.in_transaction:
            made.append(name)
        return method(*arguments)

    for name in ("query", "look_up", "insert_locked", "exclusive"):
        monkeypatch.setattr(database, name, partial(noting, name, getattr(database, name)))
    return made


def test_a_command_takes_one_statement(writers, calls):
    assert writers[0](NOTE)["number"] == 3
    assert calls == ["insert_locked"]


def test_servers_that_take_turns_stop_guessing_at_the_head(writers, calls):
    assert [give(NOTE)["number"] for _ in range(5) for give in reversed(writers)] == [*range(3, 13)]
    assert (calls.count("insert_locked"), calls.count("exclusive")) == (5 + 1, 0)


def test_a_refusal_is_checked_against_what_another_server_wrote(writers):
    writers[1](ADA)
    assert writers[0](command("retire", character="ada"))["number"] == 4


def test_a_retry_is_worded_from_the_latest_head(writers):
    first = writers[1](ADA, "key")
    assert writers[0](ADA, "key") == first


@pytest.mark.parametrize("written_since", [0, 1, 3])
def test_a_correction_after_a_restore_is_judged_by_what_the_database_has(writers, db, written_since):
    first, second = writers
    for sent in (ADA, NOTE, NOTE):
        first(sent)
    drop_guards(db)
    sql(db, "DELETE FROM entries WHERE originator_version > 2")
    for _ in range(written_since):
        second(NOTE)
    void = command("void", entries=[4], reason="A slip")
    if written_since < 2:
        with pytest.raises(Refusal, match="unknown_entry"):
            first(void)
    else:
        assert first(void)["number"] == 6
    assert first(ADA)["events"][0]["character"] == "ada"


def test_a_head_from_before_a_restore_leaves_no_gap_in_the_correction_index(writers, db):
    first, second = writers
    for _ in range(4):
        first(NOTE)
    drop_guards(db)
    sql(db, "DELETE FROM entries WHERE originator_version > 2")

    def a_reader_and_a_stale_writer_cross(context):
        assert context.stream.head().number == 2
        with pytest.raises(RecordDamaged):
            context.stream.references(0, 6)

    first(NOTE, meanwhile=a_reader_and_a_stale_writer_cross)
    second(void := command("void", entries=[3], reason="A slip"))
    with pytest.raises(Refusal, match="already_voided"):
        first(void)


def test_nobody_writes_to_a_campaign_that_a_restore_has_taken_away(writers, db):
    service, [(id,)] = writers[0].args[0], sql(db, "SELECT id FROM campaigns")
    drop_guards(db)
    for table in ("entries", "campaigns", "tokens"):
        sql(db, f"DELETE FROM {table}")
    with pytest.raises(NotFound):
        commands.execute(RequestContext.to(id, service, ADMIN), CommandRequest([NOTE]))
    with pytest.raises(Unauthenticated):
        writers[0](NOTE)
    assert sql(db, "SELECT count(*) FROM entries") == [(0,)]


def test_a_token_that_this_server_revokes_is_refused_before_any_write_is_tried(writers, calls, db):
    writers[0].args[0].store.tokens.revoke(*sql(db, "SELECT campaign, id FROM tokens")[0], "now")
    with pytest.raises(Unauthenticated):
        writers[0](NOTE)
    assert calls[0] == "look_up"
    assert not {"insert_locked", "exclusive"} & set(calls)


@pytest.mark.parametrize("key", [None, "key"])
def test_a_command_waits_only_once_for_a_database_that_cannot_be_reached(writers, monkeypatch, key):
    database, waits = writers[0].args[0].store.database, []

    def unreachable(*_):
        waits.append(1)
        raise Unreachable

    for name in ("query", "look_up", "insert_locked", "exclusive"):
        monkeypatch.setattr(database, name, unreachable)
    with pytest.raises(Unreachable):
        writers[0](NOTE, key)
    assert len(waits) == 1
