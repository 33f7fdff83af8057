"""The numbers on a sheet that follow from its other numbers."""

from typing import Literal

from ledger.systems.caerbannog.character import Character, Readiness
from ledger.systems.caerbannog.skills import IN_CATEGORY

Lifestyle = Literal["destitute", "modest", "burgher", "noble", "aristocrat"]

INITIATIVE_CHANGE: dict[Readiness, int] = {"surprised": -5, "standard": 0, "improved": 5}
LIFESTYLE_FROM_WEALTH: dict[Lifestyle, int] = {"destitute": 0, "modest": 2, "burgher": 4, "noble": 7, "aristocrat": 11}
BASE_SPEED = 4  # squares of 1.5 metres

_QUICK_SKILLS = frozenset((*IN_CATEGORY["combat"], *IN_CATEGORY["social"]))


def standard_initiative(character: Character) -> int:
    if character.opponent:
        return character.opponent.initiative
    skills = character.skills
    return (
        max(character.defences.values(), default=0)
        + max(skills.get("inquiry", 0), skills.get("perception", 0))
        + max(skills.get("agility", 0), character.bonuses.get("physical", 0))
        + 2 * max((level for skill, level in skills.items() if skill in _QUICK_SKILLS), default=0)
        + 5
    )


def lifestyle(character: Character) -> Lifestyle:
    return [name for name, least in LIFESTYLE_FROM_WEALTH.items() if character.social.wealth.max >= least][-1]


def speed(character: Character) -> int:
    held = character.conditions.keys()
    if held & {"overloaded", "stunned", "immobilised"}:
        return 0
    return BASE_SPEED >> len(held & {"encumbered", "slowed"})
