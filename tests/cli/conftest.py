import pytest


@pytest.fixture
def kind():
    """A subcommand knows only the API, so one database will do. A test can still ask for both."""
    return "sqlite"


@pytest.fixture
def remote(cli, gm):
    """The command line of a new Caerbannog campaign's game master, on a running server."""
    return cli.through(gm)
