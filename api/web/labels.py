"""Names for ids: a game's own terms first, then the pages' labels for commands, fields and values."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from ledger.core.paths import split_path
from projections.words import Speaker, Words

LABELS = Words(Path(__file__).with_name("labels")).terms

_NAMED_BY_USERS = ("aspects", "counters")
_UNSAID = ("health", "social", "current", "skills", "defences", "professions", "attributes", "counters", "conditions")
_FREE_TEXT = ("name", "source", "race", "home", "money")


class Labels:
    def __init__(self, speaker: Speaker) -> None:
        self._language, self.name_of = speaker.language, speaker.name_of
        self._groups = {name: terms for name, terms in speaker.words.terms.items() if not _is_inflected(name)}

    def term(self, group: str, term: object) -> str:
        """One that a table has invented stands for itself."""
        names = self._groups.get(group, {}).get(str(term)) or LABELS["values"].get(str(term))
        return _capitalised(names[self._language]) if names else str(term)

    def choices(self, ids: Iterable[Any], group: str | None = None) -> list[tuple[Any, str]]:
        """With no group given, the one that names the most of them."""
        ids = list(ids)
        if group is None:
            groups = self._groups | {"": LABELS["values"]}
            group = max(groups, key=lambda name: sum(str(each) in groups[name] for each in ids))
        return [(each, self.term(group, each)) for each in ids]

    def command(self, command_type: str) -> str:
        return self._label("commands", command_type, command_type.rpartition(".")[2])

    def field(self, name: str) -> str:
        return self._label("fields", name)

    def path(self, dotted: str) -> str:
        """`health.endurance.max` is "Endurance · Maximum"."""
        parts = split_path(dotted)
        said = [
            part if index == 1 and parts[0] in _NAMED_BY_USERS else self._part(part, parts[:index])
            for index, part in enumerate(parts)
            if len(parts) == 1 or part not in _UNSAID or (index == 1 and parts[0] in _NAMED_BY_USERS)
        ]
        return " · ".join(said or map(self.field, parts))

    def value(self, value: Any, field: str = "") -> str:
        """Any value of a sheet or a view, in a few words."""
        if value is None or value in ([], {}):
            return "–"
        if isinstance(value, bool):
            return self.term("", "yes" if value else "no")
        if isinstance(value, list):
            return ", ".join(self.value(each, field) for each in value)
        if isinstance(value, dict):
            if value.keys() == {"current", "max"}:
                return f"{value['current']}/{value['max']}"
            return " · ".join(self.value(each, key) for key, each in value.items() if each not in (None, []))
        if isinstance(value, int):
            return str(value).replace("-", "−")
        last = split_path(field)[-1] if field else ""
        if last in ("members", "order", "turn", "participants"):
            return self.name_of(value)
        return str(value) if last in _FREE_TEXT else self._any_term(value) or str(value)

    def _part(self, part: str, before: tuple[str, ...]) -> str:
        if before[-1:] in (("individual",), ("xp_if_rested",), ("discovered",)):
            return self.name_of(part)
        if before and (names := self._groups.get(before[-1], {}).get(part)):
            return _capitalised(names[self._language])
        return self.field(part) if part in LABELS["fields"] else self._any_term(part) or part

    def _any_term(self, term: str) -> str | None:
        names = next((group[term] for group in (*self._groups.values(), LABELS["values"]) if term in group), None)
        return _capitalised(names[self._language]) if names else None

    def _label(self, group: str, *keys: str) -> str:
        names = next((LABELS[group][key] for key in keys if key in LABELS[group]), None)
        return names[self._language] if names else _capitalised(keys[-1].replace("_", " "))


def _is_inflected(group: str) -> bool:
    """These hold pieces of sentences, which cannot stand alone."""
    return group.endswith(("_genitive", "_accusative", "flaws", "faults"))


def _capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]
