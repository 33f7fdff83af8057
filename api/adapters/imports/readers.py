"""The reader for each format, and the recognition of a file's format."""

import re
from contextlib import suppress
from itertools import islice
from pkgutil import resolve_name
from typing import IO

from api.adapters.imports import foundry_text, rolls_csv
from api.adapters.imports.decoding import WORKBOOKS, TextFile
from api.adapters.imports.options import Format
from api.adapters.imports.reading import Reading
from api.adapters.imports.values import tidy
from ledger.domain.refusals import Malformed, Refusal

# Each is loaded when it is first needed, since its library may be large.
_READERS: dict[Format, str] = {
    "rolls-csv": "api.adapters.imports.rolls_csv:read",
    "rolls-workbook": "api.adapters.imports.rolls_workbook:read",
    "foundry-json": "api.adapters.imports.foundry_json:read",
    "foundry-text": "api.adapters.imports.foundry_text:read",
    "roll20": "api.adapters.imports.roll20:read",
}
_LINES_SEARCHED, _START = 1000, 300
_FIRST_LINES: dict[Format, re.Pattern[str]] = {
    "foundry-text": foundry_text.HEADING,
    "foundry-json": re.compile(r'\[? ?\{ ?(?:"|$)|\[ ?]?$'),
    "roll20": re.compile(r"<(?:!doctype|!--|html|head|meta|body|div|script)|var msgdata", re.IGNORECASE),
}


def read_file(file: IO[bytes], reading: Reading) -> None:
    try:
        _read(file, reading)
    except Refusal as refusal:
        has_no_columns = refusal.code == "column_not_found" and len(refusal.facts["headers"]) < 2
        if has_no_columns and reading.options.format is None and not reading.sheets:
            raise Malformed("unknown_format") from None
        if "line" in refusal.facts:
            refusal.facts["sheet"], refusal.facts["line"] = reading.place(refusal.facts["line"])
        raise


def _read(file: IO[bytes], reading: Reading) -> None:
    given = reading.options.format
    file.seek(0)
    if given == "rolls-workbook" or (given is None and file.read(8).startswith(WORKBOOKS)):
        reading.format = "rolls-workbook"
        resolve_name(_READERS[reading.format])(file, reading)
        return
    text = TextFile(file, reading.options.encoding)
    reading.format, reading.encoding = given or _format_of(text, reading), text.encoding
    if text.is_guessed:
        reading.remark("assumed_encoding")
    resolve_name(_READERS[reading.format])(text, reading)


def _format_of(text: TextFile, reading: Reading) -> Format:
    """The format of the first line that shows one. A sheet's header shows it too, since its cells may hold anything."""
    above: list[str] = []
    for _, piece in islice(text.pieces(), _LINES_SEARCHED):
        start = tidy(piece.lstrip()[:_START])
        if shown := next((name for name, pattern in _FIRST_LINES.items() if pattern.match(start)), None):
            with suppress(Malformed):
                rolls_csv.header_in(above, reading)
                break
            return shown
        above.append(piece[: 10 * _START])
    return "rolls-csv"
