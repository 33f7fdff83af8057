"""How entries and their changes look in a terminal."""

import json
from collections.abc import Iterable
from typing import Any

from rich.table import Column
from rich.text import Text

from api.cli.output import Output, cell, local_time
from ledger.domain.json_values import Json


def show_entries(out: Output, entries: Iterable[Json], *, header: bool) -> None:
    if out.as_json:
        for entry in entries:
            out.json(entry)
        return
    moment, happened = out.headings("time", "happened")
    rows = ((each["number"], local_time(each["recorded_at"]), told(out, each)) for each in entries)
    out.table([number_column(out), Column(moment, min_width=16, no_wrap=True), happened], rows, header=header)


def number_column(out: Output) -> Column:
    """A fixed width keeps the columns of one page under those of the last."""
    return Column(out.table_words.term("headings", "entry"), justify="right", min_width=5, no_wrap=True)


def told(out: Output, entry: Json) -> Text:
    marks = [
        out.table_words.say(f"cli.{mark}", entry=entry[mark]) for mark in ("voided_by", "revised_by") if entry.get(mark)
    ]
    marks += [out.table_words.say("cli.secret")] if entry.get("secret") else []
    faded = entry.get("voided_by") or entry.get("redacted")
    return cell(" ".join([entry["summary"], *(f"[{mark}]" for mark in marks)]), style="dim" if faded else "")


def show_changes(out: Output, changes: list[Json]) -> None:
    if changes:
        rows = ((each["subject"], each["field"], shown(each["from"]), shown(each["to"])) for each in changes)
        out.table(out.headings("subject", "field", "from", "to"), rows)


def change_line(change: Json) -> str:
    return f"{change['subject']} {change['field']}: {shown(change['from'])} → {shown(change['to'])}"


def shown(value: Any) -> str:
    return "–" if value is None else value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
