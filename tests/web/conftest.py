import pytest


@pytest.fixture
def kind():
    """The pages reach a database only through the use cases, so one will do. A test can still ask for both."""
    return "sqlite"
