"""What differs between two states, value by value."""

from collections.abc import Iterator
from typing import Any

from ledger.domain.characters import BaseCharacter
from ledger.domain.fields import RESERVED_IDS
from ledger.domain.json_values import Json
from ledger.domain.paths import Path, join_path
from ledger.domain.state import AnyCampaign
from projections.visibility.policy import VisibilityPolicy

Pair = tuple[BaseCharacter | None, BaseCharacter | None]


def changes_between(policy: VisibilityPolicy, before: AnyCampaign, after: AnyCampaign) -> list[Json]:
    """Compared after masking, so a change to a hidden value is no change."""
    subjects: list[tuple[str, Json | None, Json | None]] = [
        (character_id, policy.sheet(before, was) if was else None, policy.sheet(after, now) if now else None)
        for character_id, pair in changed_characters(before, after).items()
        for was, now in [[each if each and policy.knows(each) else None for each in pair]]
        if was or now
    ]
    if subjects or before.world is not after.world or before.settings is not after.settings:
        views = [name for name in RESERVED_IDS if name in policy.presentation.views]
        subjects += [(name, policy.view(name, before), policy.view(name, after)) for name in views]
    return [
        {"subject": subject, "field": join_path(path), "from": was, "to": now}
        for subject, old, new in subjects
        for path, was, now in _differences(old, new, ())
        if path != ("entry",)
    ]


def changed_characters(before: AnyCampaign, after: AnyCampaign) -> dict[str, Pair]:
    """Those whose sheets may differ, in order of creation."""
    if before.settings is after.settings or before.settings == after.settings:
        pairs: dict[str, Pair] = after.roster.changes_since(before.roster)
    else:
        everyone = {character.id for state in (before, after) for character in state.roster.one_by_one()}
        pairs = {each: (before.roster.find(each), after.roster.find(each)) for each in everyone}
    return dict(sorted(pairs.items(), key=lambda each: (_ordinal(each[1]), each[0]))) if len(pairs) > 1 else pairs


def _ordinal(pair: Pair) -> int:
    return next(character.ordinal for character in reversed(pair) if character)


def _differences(old: Any, new: Any, path: Path) -> Iterator[tuple[Path, Any, Any]]:
    """A list counts as one value."""
    if old == new:
        return
    if all(side is None or isinstance(side, dict) for side in (old, new)):
        old, new = old or {}, new or {}
        for key in old | new:
            yield from _differences(old.get(key), new.get(key), (*path, key))
    else:
        yield path, old, new
