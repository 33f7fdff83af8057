import os

import pytest


def missing(how_to_get_it):
    """A test that needs a program which is not here is skipped, except in CI, where nothing may be."""
    if os.environ.get("CI"):
        pytest.fail(how_to_get_it)
    pytest.skip(how_to_get_it)
