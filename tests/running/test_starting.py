"""Starting the server: with the demo, and with everything that can be wrong."""

import re
import socket
import sqlite3
from contextlib import closing

from api.application.service import Service
from tests.support import forked
from tests.support.client import Client, call, sql, succeeded
from tests.support.postgres import free_port
from tests.support.server import Server, environment


def fails_to_start(*flags, exit_code=4, **variables):
    """The one line that it says."""
    ended = forked.run(["serve", "--port", "0", *flags], environment(**variables), timeout=90)
    assert (ended.returncode, ended.stdout, ended.stderr.count("\n")) == (exit_code, "", 1), ended.stderr
    return ended.stderr


def test_the_demo_is_made_once_and_each_start_prints_a_fresh_token_that_works(db):
    printed = []
    for _ in range(2):
        with Server(db, "--demo") as server:
            token, path = re.search(
                r'curl -H "Authorization: Bearer (\S+)" http://127.0.0.1:\d+(\S+)', server.output
            ).groups()
            sheet = succeeded(call(server, "GET", path, token), 200)
            sessions = succeeded(call(server, "GET", path.replace("characters/antonio", "sessions"), token), 200)
            printed.append((token, path, sheet, succeeded(call(server, "GET", "/v1/campaigns"), 200)))
    assert printed[0][0] != printed[1][0]
    assert printed[0][1:] == printed[1][1:]
    assert (sheet["name"], sheet["xp"] > 15, len(sessions["sessions"])) == ("Antonio", True, 12)


def test_a_sqlite_file_that_cannot_be_used_gets_one_line(tmp_path):
    assert "does not exist" in fails_to_start("--db", str(tmp_path / "nowhere" / "ledger.db"))
    assert "unable to open" in fails_to_start("--db", str(tmp_path))
    (text := tmp_path / "notes.txt").write_text("This is no database. " * 20)
    assert "not a database" in fails_to_start("--db", str(text))
    assert text.read_text() == "This is no database. " * 20


def test_a_locked_sqlite_file_gets_one_line(tmp_path):
    Service(path := str(tmp_path / "ledger.db")).close()
    with closing(sqlite3.connect(path, isolation_level=None)) as holder:
        holder.execute("BEGIN EXCLUSIVE")
        assert "locked" in fails_to_start("--db", path)


def test_a_database_from_a_newer_version_is_left_alone(db):
    Service(db).close()
    sql(db, "UPDATE ledger_facts SET value = '99' WHERE name = 'schema_version'")
    assert "newer" in fails_to_start("--db", db)


def test_a_postgresql_that_is_missing_or_unreachable_gets_one_line_with_no_password(postgres):
    assert "does not exist" in fails_to_start("--db", postgres.url("nothing"))
    unreachable = fails_to_start(LEDGER_DB=f"postgresql://ledger:hunter2@127.0.0.1:{free_port()}/ledger")
    assert ("refused" in unreachable, "hunter2" in unreachable) == (True, False)
    assert "hunter2" not in fails_to_start("--db", "postgresql://ledger:hunter2%zz@127.0.0.1/ledger")


def test_a_bad_setting_gets_one_line(tmp_path):
    db = ("--db", str(tmp_path / "ledger.db"))
    assert "mysql:// is not supported" in fails_to_start("--db", "mysql://127.0.0.1/ledger")
    assert "LEDGER_LOG_LEVEL" in fails_to_start(*db, LEDGER_LOG_LEVEL="loud", exit_code=2)
    assert "LEDGER_RATE_LIMIT" in fails_to_start(*db, LEDGER_RATE_LIMIT="lots", exit_code=2)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "already in use" in fails_to_start(*db, "--port", str(taken.getsockname()[1]), exit_code=2)


def set_up(db, together):
    together.wait()
    Service(db).close()


def test_several_processes_can_set_up_one_database_at_once(db):
    together = forked.FORKSERVER.Barrier(4, timeout=90)
    processes = [forked.FORKSERVER.Process(target=set_up, args=(db, together)) for _ in range(together.parties)]
    for each in processes:
        each.start()
    for each in processes:
        each.join()
    assert [each.exitcode for each in processes] == [0] * 4


def test_the_librarys_own_variables_change_nothing(tmp_path):
    with Server(
        str(tmp_path / "ledger.db"), PERSISTENCE_MODULE="nothing", CIPHER_KEY="x", COMPRESSOR_TOPIC="zlib"
    ) as server:
        assert Client.of_new_campaign(server).get("verify")["ok"]
