"""What a call may do on the event loop, and that it never keeps the loop waiting."""

import asyncio
import threading
from contextlib import suppress
from functools import partial
from itertools import chain, repeat
from math import inf
from pathlib import Path
from types import SimpleNamespace

import psycopg
import pytest

from api.application import campaigns, commands
from api.application.auth import ADMIN
from api.application.context import RequestContext
from api.application.deciding import CommandRequest
from api.application.service import Service
from api.http.executor import LoopExecutor
from ledger.domain.refusals import Refusal
from ledger.store import sqlite
from ledger.store.errors import Unavailable, WouldBlock
from tests.support import loops
from tests.support.client import sql
from tests.support.table import command

NOTE = command("note", text="Dawn")
on_postgres = pytest.mark.parametrize("kind", ["postgresql"])


on_sqlite = pytest.mark.parametrize("kind", ["sqlite"])


@pytest.fixture
def context(db, monkeypatch):
    monkeypatch.setattr(sqlite, "_QUICK_COMMIT", inf)
    monkeypatch.setattr("ledger.store.database._LONGEST_ON_THE_LOOP", inf)
    with Service(db) as service:
        founded = campaigns.create(service, ADMIN, {"name": "Ford", "system": "freeform"})
        context = RequestContext.to(founded["id"], service, ADMIN)
        commands.execute(context.renewed(), CommandRequest([NOTE]))
        yield context


@pytest.fixture
def database(context):
    return context.service.store.database


@pytest.fixture
def executor(context, monkeypatch):
    """The server's own. It lists the steps that it hands to a thread."""
    monkeypatch.setattr("ledger.store.postgres_connections.monotonic", lambda: 0)  # so connections stay kept
    executor = LoopExecutor(context.service, "test")
    executor.handed_over = []
    executor.blocking = lambda step: executor.handed_over.append(step) or executor.threads.run(step)
    with executor.threads:
        yield executor


async def give(executor, context, sent=NOTE, key=None):
    [entry] = await commands.execute_with(executor, context.renewed(), CommandRequest([sent], key=key), list)
    return entry["number"]


def test_only_a_look_up_may_run_on_the_loop(context, database, executor):
    def run(call):
        return loops.run(database.without_blocking(call))

    system_of = partial(database.look_up, "SELECT system FROM campaigns WHERE id = ?")
    assert [run(partial(system_of, each)) for each in (context.stream.id, "żaden")] == [("freeform",), None]
    context.stream.forget()
    for call in (
        partial(database.query, "SELECT 1"),
        partial(database.insert, "archived_campaigns", [("x",)]),
        partial(database.piece, "entries", "state", ("true", ()), 0, 1),
        partial(context.service.store.set_archived, context.stream, True),
        context.stream.head,
    ):
        with pytest.raises(WouldBlock):
            run(call)
    assert database.query("SELECT count(*) FROM archived_campaigns") == [(0,)]


def test_a_plain_command_needs_no_thread(context, executor):
    with context.stream.exclusive():  # as a writer who once lost a race did
        pass

    async def play():
        return [await give(executor, context, key=key) for key in (None, "key", None)]

    assert loops.run(play()) == [3, 4, 5]
    assert not executor.handed_over
    assert loops.run(give(executor, context, key="key")) == 4


@pytest.mark.parametrize("rival", ["exclusive", "transaction", "another server"])
def test_the_loop_goes_on_while_a_commit_waits(db, context, database, executor, rival):
    held, release = threading.Event(), threading.Event()

    def hold():
        with Service(db) as other:
            lock = other.store.transaction if rival == "another server" else getattr(database, rival)
            with lock(context.stream.id):
                held.set()
                release.wait(30)

    async def play():
        holding = asyncio.create_task(asyncio.to_thread(hold))
        await asyncio.to_thread(held.wait, 30)
        await executor.blocking(context.stream.last_number)  # so that a second connection is at hand
        writing = asyncio.create_task(give(executor, context))
        await asyncio.sleep(0.1)
        assert not writing.done()
        release.set()
        await holding
        return await writing

    assert loops.run(play()) == 3


@on_sqlite
def test_a_long_command_a_long_decision_and_a_long_answer_each_go_to_a_thread(context, executor, monkeypatch):
    def steps_handed_over(sent):
        executor.handed_over.clear()
        loops.run(give(executor, context, sent))
        return len(executor.handed_over)

    assert steps_handed_over(command("note", text="Dawn " * 500)) == 1
    party = [command("freeform.create_character", name=f"Ada {each}") for each in range(300)]
    commands.execute(context.renewed(), CommandRequest(party, is_batch=True))
    assert steps_handed_over(command("freeform.award_xp", amount=1)) == 1
    monkeypatch.setattr("ledger.store.database._LONGEST_ON_THE_LOOP", -1)
    assert steps_handed_over(NOTE) == 1


@pytest.mark.parametrize("key", [None, "key"])
def test_a_decision_that_starts_again_meets_the_same_dice(context, executor, key):
    """A first die of 1 leaves no dice to throw, which is refused."""

    async def is_refused(first_die):
        faces = chain([first_die - 1], repeat(2 - first_die))
        context.service.random = SimpleNamespace(getrandbits=lambda _: next(faces))
        try:
            return not await give(executor, context, command("roll", expression="(1d2-1)d6"), key)
        except Refusal:
            return True

    assert [loops.run(is_refused(each)) for each in (1, 2)] == [True, False]


@on_sqlite
def test_after_a_slow_commit_a_thread_waits_for_the_disk_until_one_is_quick(context, executor, monkeypatch):
    def is_handed_over(allowed):
        monkeypatch.setattr(sqlite, "_QUICK_COMMIT", allowed)
        executor.handed_over.clear()
        loops.run(give(executor, context))
        return bool(executor.handed_over)

    quick, slow = inf, 0
    assert [*map(is_handed_over, (quick, slow, slow, quick, quick))] == [False, False, True, True, False]


@on_sqlite
def test_commits_on_the_loop_do_not_let_the_log_grow(db, context, executor, monkeypatch):
    monkeypatch.setattr(sqlite, "_COMMITS_ON_THE_LOOP", 16)
    monkeypatch.setattr(context.stream, "save_snapshots", lambda _: None)  # whose commits would checkpoint it too
    monkeypatch.setattr(context.service.runner, "after_write", lambda *_: None)
    commands.execute(context.renewed(), CommandRequest([NOTE]))

    async def play():
        for _ in range(1_500):
            await give(executor, context, command("note", text="ż" * 900))

    loops.run(play())
    assert len(executor.handed_over) < 100
    assert Path(f"{db}-wal").stat().st_size < 6 * 2**20  # A checkpoint is due at 4 MB.


@on_postgres
def test_a_rollback_drops_prepared_statements_and_they_are_made_again(context, database, executor):
    for number, key in enumerate(("a", None, "b", None), 3):
        assert loops.run(give(executor, context, key=key)) == number
        with suppress(ZeroDivisionError), database.transaction():
            _ = [database.value("SELECT 0") for _ in range(5)], 1 // 0
        assert database.value("SELECT count(*) FROM pg_prepared_statements") == 0
    assert not executor.handed_over


@on_postgres
def test_a_parameter_larger_than_the_sockets_buffer_is_sent_whole(database, executor):
    length = partial(database.look_up, "SELECT length(?)", bytes(2**24))
    assert loops.run(database.without_blocking(length)) == (2**24,)


@on_postgres
def test_a_commit_that_fails_after_its_insert_is_no_success(db, context, executor):
    failing = "$$ BEGIN RAISE SQLSTATE 'ZZ123'; END $$"  # a code that the driver does not know
    sql(db, f"CREATE FUNCTION fail() RETURNS trigger LANGUAGE plpgsql AS {failing}")
    when = "AFTER INSERT ON entries INITIALLY DEFERRED FOR EACH ROW"
    sql(db, f"CREATE CONSTRAINT TRIGGER late {when} EXECUTE FUNCTION fail()")
    with pytest.raises(Unavailable):
        loops.run(give(executor, context))
    assert context.stream.head().number == 2


@on_postgres
@pytest.mark.parametrize("key", [None, "key"])
def test_a_command_outlives_connections_that_have_died(postgres, db, context, executor, key):
    postgres.end_connections(db)
    assert loops.run(give(executor, context, key=key)) == 3
    assert context.stream.last_number() == 3


@on_postgres
def test_a_statement_that_is_given_up_leaves_its_answer_to_nobody(db, database, executor):
    async def play():
        waiting = executor.brief(partial(database.look_up, "SELECT pg_advisory_xact_lock(1)::text"))
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(waiting, 0.1)
        return [await executor.brief(partial(database.look_up, "SELECT ?::int", each)) for each in range(3)]

    with psycopg.connect(db) as rival:
        rival.execute("SELECT pg_advisory_xact_lock(1)")
        assert loops.run(play()) == [(0,), (1,), (2,)]
