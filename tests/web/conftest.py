from contextlib import ExitStack

import pytest

from tests.web.seats import Seat


@pytest.fixture
def kind():
    """The pages reach a database only through the use cases, so one will do. A test can still ask for both."""
    return "sqlite"


@pytest.fixture
def sit(chromium, server):
    """Opens a browser of someone's own. The test fails if its console shows an error."""
    with ExitStack() as seats:

        def seat(device, client=None, **options):
            made = Seat(chromium, server, device, **options)
            seats.callback(made.leave)
            return made.sign_in(client.token) if client else made

        yield seat
