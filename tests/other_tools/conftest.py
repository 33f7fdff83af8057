import re

import pytest

from tests.support.server import ROOT


@pytest.fixture
def kind():
    return "sqlite"


@pytest.fixture
def from_the_manual():
    """The one block in a language that holds some text."""

    def block(language, holding):
        page = (ROOT / "docs/other-tools.md").read_text()
        [found] = [
            each
            for each in re.findall(rf"^```{language}\n(.*?)^```", page, re.DOTALL | re.MULTILINE)
            if holding in each
        ]
        return found

    return block
