"""`sheet`. It knows no rule system: a sheet is laid out by its shape, and named from the system's terms."""

from typing import Annotated, Any

import typer
from rich.table import Column

from api.cli.connection import Connection, segment
from api.cli.options import connected
from api.cli.output import Output, cell
from ledger.core.canonical import Json
from projections.systems import SYSTEMS
from projections.views import Sheet

# A field's ids are in the group of terms that has its name, or else in one of these.
_GROUPS = {
    "health": "resources",
    "social": "resources",
    "defences": "skills",
    "professions": "skills",
    "proficiencies": "skills",
    "armour": "skills",
    "bonuses": "categories",
    "tests_due": "conditions",
    "condition": "conditions",
    "category": "categories",
    "crisis": "statuses",
    "status": "statuses",
    "unspent": "advancements",
    "skills": "professions",
    "effects": "conditions",
    "effect": "conditions",
    "resist_with": "skills",
}
_NAMED_BY_USERS = ("counters", "aspects")


@connected()
def sheet(
    ledger: Connection,
    out: Output,
    character: Annotated[str | None, typer.Argument(help="A name or an id. Without one, they are listed.")] = None,
    at: Annotated[
        str | None, typer.Option(help="As known at an entry's number, session:N or an RFC 3339 time.")
    ] = None,
    everyone: Annotated[bool, typer.Option("--all", help="List the retired and the defeated too.")] = False,
) -> None:
    """Show a character's sheet, now or at any point."""
    if character is None:
        found = ledger.get("characters", at=at, all=everyone)
    else:
        found = ledger.get(f"characters/{segment(ledger.character_id(character))}", at=at)
    if out.as_json:
        return out.json(found)
    wording = _Wording(out, ledger.campaign["system"])
    if character is None:
        rows = ((each["id"], each["name"], *wording.standing(each)) for each in found["characters"])
        return out.table(out.headings("id", "character", "kind", "status"), rows)
    title = {"name": found["name"], "standing": wording.standing(found), "entry": found["entry"]}
    out.lines(out.speaker.say("cli.sheet", **title), style="bold")
    shown = {field: value for field, value in found.items() if field not in Sheet.model_fields and _is_there(value)}
    fields = ((cell(wording.label(field), style="cyan"), wording.value(field, value)) for field, value in shown.items())
    return out.table([Column(no_wrap=True), ""], fields, header=False)


class _Wording:
    def __init__(self, out: Output, system: str) -> None:
        self._speaker = out.speaker._replace(words=SYSTEMS[system].words) if system in SYSTEMS else out.speaker

    def standing(self, sheet: Json) -> list[str]:
        return [self._term(sheet["kind"], "sheet_words") or sheet["kind"], self.value("status", sheet["status"])]

    def label(self, key: str, field: str = "") -> str:
        if field in _NAMED_BY_USERS:
            return key
        return self._term(key, field, _GROUPS.get(field, ""), "sheet_words") or key.replace("_", " ")

    def value(self, field: str, value: Any) -> str:
        if isinstance(value, bool):
            return self.label("yes" if value else "no")
        if isinstance(value, list):
            return ("; " if isinstance(value[0], dict) else ", ").join(self.value(field, each) for each in value)
        if isinstance(value, dict):
            return self._parts(field, value)
        return self._term(str(value), field, f"{field}s", _GROUPS.get(field, "")) or str(value)

    def _parts(self, field: str, parts: Json) -> str:
        if _is_gauge(parts):
            return f"{parts['current']}/{parts['max']}" if parts.get("max") is not None else str(parts["current"])
        told = []
        for key, each in parts.items():
            if _is_there(each):
                text = self.value(key, each)
                is_nested = isinstance(each, dict) and not _is_gauge(each)
                told.append(f"{self.label(key, field)} {f'({text})' if is_nested else text}")
        return ", ".join(told)

    def _term(self, term: str, *groups: str) -> str | None:
        terms = self._speaker.words.terms
        return next((self._speaker.term(group, term) for group in groups if term in terms.get(group, ())), None)


def _is_gauge(parts: Json) -> bool:
    return isinstance(parts.get("current"), int)


def _is_there(value: Any) -> bool:
    return value not in (None, "", [], {})
