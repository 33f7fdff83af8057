import gc
import os
import shutil
import signal
from contextlib import ExitStack

import pytest
from hypothesis import settings
from playwright.sync_api import sync_playwright

from tests.support.cli import Cli
from tests.support.client import Client
from tests.support.postgres import HOW_TO_GET_IT, Postgres, find_programs
from tests.support.programs import missing
from tests.support.server import Server

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
Server.may_fork = True

# A shell's background job ignores Ctrl+C, and the programs under test would inherit that.
if signal.getsignal(signal.SIGINT) == signal.SIG_IGN:
    signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_collection_finish():
    gc.freeze()  # what has been imported lasts to the end


def pytest_xdist_auto_num_workers():
    """One more than the cores, since many tests wait for a server's timeout or retry."""
    return min(os.cpu_count() + 1, 8)


@pytest.fixture(scope="session")
def postgres_programs():
    return find_programs() or missing(HOW_TO_GET_IT)


@pytest.fixture(scope="session")
def stopped_last():
    """PostgreSQL starts when it is first asked for, and must still outlive the servers that use it."""
    with ExitStack() as stack:
        yield stack


@pytest.fixture(scope="session")
def postgres(postgres_programs, stopped_last):
    return stopped_last.enter_context(Postgres(postgres_programs))


@pytest.fixture(scope="session")
def new_database(request, tmp_path_factory, stopped_last):
    def make(kind):
        if kind == "sqlite":
            return str(tmp_path_factory.mktemp("database") / "ledger.db")
        return request.getfixturevalue("postgres").new_database()

    return make


@pytest.fixture(scope="session")
def shared_server(new_database):
    """One for each kind of database, started when first asked for. PostgreSQL's has two workers."""
    started = {}

    def of(kind):
        if kind not in started:
            started[kind] = Server(new_database(kind), *(() if kind == "sqlite" else ("--workers", "2"))).__enter__()
        return started[kind]

    yield of
    for each in started.values():
        each.stop()
    assert not [each.output for each in started.values() if "Traceback" in each.output]


@pytest.fixture(scope="session")
def openapi(shared_server):
    """The OpenAPI document, which takes seconds to make."""
    return shared_server("sqlite").http.get("/openapi.json").json()


@pytest.fixture(params=["sqlite", "postgresql"])
def kind(request):
    return request.param


@pytest.fixture
def db(kind, new_database):
    """An empty database of the test's own."""
    return new_database(kind)


@pytest.fixture
def server(kind, shared_server):
    return shared_server(kind)


@pytest.fixture
def gm(server):
    """The game master of a new Caerbannog campaign."""
    return Client.of_new_campaign(server)


@pytest.fixture
def cli(capfd, monkeypatch, tmp_path):
    """The command line, in an empty folder and with none of the developer's own settings."""
    for name in [name for name in os.environ if name.startswith("LEDGER_") or name == "FORCE_COLOR"]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("LEDGER_DB", str(tmp_path / "ledger.db"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.chdir(tmp_path)
    return Cli(capfd)


@pytest.fixture(scope="session")
def browser():
    """Playwright keeps an event loop running in this thread, so a test that needs its own uses another thread."""
    # The same engine, without the windows that make each new page slow.
    program = shutil.which("chromium-headless-shell") or missing(
        "Get Chromium with `apt install chromium-headless-shell`."
    )
    with sync_playwright() as playwright:
        # It resolves no name, so nothing of its own reaches beyond the loopback.
        flags = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server"]
        yield playwright.chromium.launch(executable_path=program, args=flags)


@pytest.fixture
def chromium(browser):
    """The shared browser, with no cookie or storage from another test."""
    yield browser
    for context in browser.contexts:
        for page in context.pages:
            page.goto("about:blank")  # Closing one can hang for good while it is loading.
        context.close()
