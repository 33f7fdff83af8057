"""All that the command line prints goes through here, so that no user's text is read as markup or control codes."""

import json
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from functools import cached_property
from typing import Any

from rich.cells import cell_len
from rich.console import Console
from rich.progress import BarColumn, Progress, SpinnerColumn, TaskProgressColumn, TextColumn, TimeElapsedColumn
from rich.table import Column, Table
from rich.text import Text

from api.application.progress import Report
from projections.i18n.translator import SHARED_PHRASES, Language, Translator, Words, one_line

# JSON escapes the other control codes by itself. Surrogates come from a file name that is not UTF-8.
_LEFT_RAW_BY_JSON = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


class Output:
    def __init__(self, as_json: bool = False, language: Language = "en") -> None:
        self.as_json, self.language = as_json, language
        self._console = Console(markup=False, emoji=False, highlight=False)

    @cached_property
    def translator(self) -> Translator:
        return Translator(Words(SHARED_PHRASES), self.language)

    @cached_property
    def table_words(self) -> Translator:
        """Just a table's headings and marks. Reading all of the phrases takes longer than drawing one."""
        return Translator(Words(SHARED_PHRASES, files="terminal"), self.language)

    def result(self, content: Any, *lines: str) -> None:
        """The content for a program, or the lines for a person."""
        if self.as_json:
            self.json(content)
        else:
            self.lines(*lines)

    def json(self, content: Any) -> None:
        """One line, in UTF-8 whatever the locale."""
        text = json.dumps(content, ensure_ascii=False, separators=(",", ":"))
        text = _LEFT_RAW_BY_JSON.sub(lambda sign: f"\\u{ord(sign[0]):04x}", text)
        sys.stdout.buffer.write(text.encode() + b"\n")
        sys.stdout.buffer.flush()

    def lines(self, *lines: str, style: str = "") -> None:
        for line in lines:
            self._console.print(Text(one_line(line), style), soft_wrap=True)

    def table(self, columns: Sequence[str | Column], rows: Iterable[Sequence[object]], *, header: bool = True) -> None:
        made = [Column(each, overflow="fold") if isinstance(each, str) else each for each in columns]
        cells = [[each if isinstance(each, Text) else cell(each) for each in row] for row in rows]
        lay_out = self._fitted if self._console.is_terminal else _aligned
        sys.stdout.writelines(line.rstrip() + "\n" for line in lay_out(made, cells, header))
        sys.stdout.flush()

    def headings(self, *names: str) -> list[str]:
        return [self.table_words.term("headings", name) for name in names]

    def _fitted(self, columns: Sequence[Column], rows: Sequence[Sequence[Text]], header: bool) -> Iterable[str]:
        """For a terminal: styled, and wrapped to its width."""
        table = Table(*columns, box=None, pad_edge=False, show_header=header)
        for row in rows:
            table.add_row(*row)
        with self._console.capture() as drawn:
            self._console.print(table)
        return drawn.get().splitlines()


def _aligned(columns: Sequence[Column], rows: Sequence[Sequence[Text]], header: bool) -> Iterable[str]:
    """For a pipe or a file: a row stays one line, for grep, and takes a twentieth of the time."""
    texts = [[str(each.header) for each in columns]] * header + [[each.plain for each in row] for row in rows]
    padded = []
    for column, cells in zip(columns, zip(*texts, strict=True), strict=False):
        width = max(column.min_width or 0, *map(cell_len, cells))
        pad = str.rjust if column.justify == "right" else str.ljust
        padded.append([pad(each, width + len(each) - cell_len(each)) for each in cells])
    return map("  ".join, zip(*padded, strict=True))


def cell(content: object, style: str = "") -> Text:
    return Text("" if content is None else one_line(str(content)), style)


def counted(count: int, one: str, many: str) -> str:
    return f"{count:,} {one if count == 1 else many}"


def local_time(stamp: str | None) -> str:
    return f"{datetime.fromisoformat(stamp).astimezone():%Y-%m-%d %H:%M}" if stamp else ""


def warn(message: str) -> None:
    print(one_line(message), file=sys.stderr)


@contextmanager
def progress(doing: str) -> Iterator[Report]:
    """A bar on standard error while that is a terminal. It moves to and fro until it is told a total."""
    console = Console(stderr=True)
    columns = (SpinnerColumn(), TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn())
    hidden = not console.is_terminal
    with Progress(
        *columns, TimeElapsedColumn(), console=console, transient=True, redirect_stdout=False, disable=hidden
    ) as bar:
        task = bar.add_task(one_line(doing), total=None)
        # Never quite full, since a finished bar stops its clock while the last step may still be running.
        yield lambda done, total: bar.update(task, completed=0.99 * done, total=total or None)
