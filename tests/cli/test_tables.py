"""Tables, in a pipe and in a terminal."""

import re

import pytest
from rich.table import Column

from api.cli.output import Output

ROWS = [(7, "Łucja", "[b]Dawn[/b]"), (1234567, "漢字 🎲", "The road bends north, and the wagons have left no ruts")]
ALIGNED = [
    "      #  Who      What",
    "      7  Łucja    [b]Dawn[/b]",
    "1234567  漢字 🎲  The road bends north, and the wagons have left no ruts",
]
WRAPPED = [
    *ALIGNED[:2],
    "1234567  漢字 🎲  The road bends north, and the",
    "                  wagons have left no ruts",
]


@pytest.mark.parametrize(
    ("is_terminal", "width", "expected"), [(False, 50, ALIGNED), (True, 100, ALIGNED), (True, 50, WRAPPED)]
)
def test_a_row_wraps_only_in_a_terminal_that_is_too_narrow(capsys, monkeypatch, is_terminal, width, expected):
    monkeypatch.setenv("TTY_COMPATIBLE", str(int(is_terminal)))
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("COLUMNS", str(width))
    Output().table([Column("#", justify="right", min_width=5, no_wrap=True), "Who", "What"], ROWS)
    lines = re.sub(r"\x1b\[\d+m", "", capsys.readouterr().out).splitlines()
    assert [line.rstrip() for line in lines] == expected
