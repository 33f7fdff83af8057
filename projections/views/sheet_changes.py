"""What a step changed on the sheets, in the form that read models store."""

from collections.abc import Iterator
from itertools import compress
from operator import is_not
from typing import Any, NamedTuple

from pydantic import BaseModel
from pydantic_core import to_json, to_jsonable_python

from ledger.domain.characters import BaseCharacter
from ledger.domain.paths import Path, join_path
from ledger.domain.state import AnyCampaign
from projections.presentation import Presentation
from projections.views.changes import changed_characters

ABSENT = object()


class SheetChange(NamedTuple):
    """The smallest part that differs, so that a row does not grow with the sheet."""

    character: str
    top: str  # the sheet's own field that holds it
    field: str  # a dotted path; empty for a whole sheet that comes or goes
    was: str | None  # JSON; null where there was nothing
    now: str | None


def sheet_changes(presentation: Presentation, before: AnyCampaign, after: AnyCampaign) -> Iterator[SheetChange]:
    for character_id, (was, now) in changed_characters(before, after).items():
        if not (was and now):
            sheets = (presentation.sheet(*each) if each[1] else ABSENT for each in ((before, was), (after, now)))
            yield SheetChange(character_id, "", "", *map(as_json_text, sheets))
            continue
        for old, new in _fields_to_compare(presentation, (before, was), (after, now)):
            for field, other in (dict.fromkeys(old) | new).items():
                one = old.get(field)
                # Models are quicker to dump than to compare.
                if one is not other and (isinstance(one, BaseModel) or one != other) and field != "entry":
                    for path, first, then in differences(to_jsonable_python(one), to_jsonable_python(other), (field,)):
                        yield SheetChange(character_id, field, join_path(path), as_json_text(first), as_json_text(then))


def _fields_to_compare(
    presentation: Presentation, was: tuple[AnyCampaign, BaseCharacter], now: tuple[AnyCampaign, BaseCharacter]
) -> list[tuple[dict[str, Any], dict[str, Any]]]:
    """At least the fields in which one character's two sheets differ. Most changes need no whole sheet."""
    earlier, later, parts = vars(was[1]), vars(now[1]), presentation.sheet_parts(now[1])
    # Evolvers keep what they do not change, so identity settles nearly all.
    others = compress(later, map(is_not, later.values(), map(earlier.__getitem__, later)))
    changed = {name for name in others if name in parts or earlier[name] != later[name]}
    if changed <= parts.keys() and was[0].settings is now[0].settings and parts is presentation.sheet_parts(was[1]):
        return [(part(was[1]), part(now[1])) for name, part in parts.items() if name in changed]
    return [(vars(presentation.sheet(*was)), vars(presentation.sheet(*now)))]


def differences(old: Any, new: Any, path: Path) -> Iterator[tuple[Path, Any, Any]]:
    if isinstance(old, dict) and isinstance(new, dict):
        for key in old | new:
            if (one := old.get(key, ABSENT)) != (other := new.get(key, ABSENT)):
                yield from differences(one, other, (*path, key))
    elif old != new:
        yield path, old, new


def as_json_text(value: Any) -> str | None:
    """A whole view goes without its `entry`, which is no part of what changed."""
    if value is ABSENT:
        return None
    return to_json(value, exclude={"entry"} if isinstance(value, BaseModel) else None).decode()
