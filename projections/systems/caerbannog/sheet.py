"""The character sheet."""

from decimal import Decimal
from typing import Any

from pydantic import Field

from ledger.domain.characters import Pool
from ledger.domain.messages import Model
from ledger.systems.caerbannog.advancement import unspent
from ledger.systems.caerbannog.afflictions import AnyCondition, Effect, Moment
from ledger.systems.caerbannog.character import (
    Advancement,
    Advantage,
    Character,
    CrisisName,
    Health,
    Injury,
    Perk,
    Posture,
    Readiness,
    Social,
    Tier,
)
from ledger.systems.caerbannog.crises import next_difficulty
from ledger.systems.caerbannog.derived import (
    INITIATIVE_CHANGE,
    Lifestyle,
    lifestyle,
    speed,
    standard_initiative,
)
from ledger.systems.caerbannog.equipment.purse import as_money
from ledger.systems.caerbannog.rewards import PERK_FROM_POINTS
from ledger.systems.caerbannog.skills import CATEGORIES, DEFENCES, SKILLS, Category, Defence, Profession, Skill
from ledger.systems.caerbannog.state import State
from projections.presentation import SheetParts
from projections.systems.caerbannog.items import HeldItem, held
from projections.views.base import Sheet, sheet_basics

_AS_THEY_ARE = (
    *("threat", "injuries", "scars", "advantages", "proficiencies"),
    *("armour_proficiency", "shield_proficiency", "origin", "backgrounds", "traits", "mastered_traits"),
    *("abilities", "aspirations"),
)


class CrisisSoFar(Model):
    passes: int
    failures: int
    next_difficulty: int


class Reminder(Model):
    """What caused a condition, and how and when it is resisted."""

    condition: AnyCondition
    effect: Effect | None
    source: str | None
    resist_with: tuple[str, ...]
    resist_at: Moment | None


class Armour(Model):
    """The least that each defence can score against an attack or a manoeuvre."""

    block: int
    dodge: int


class Load(Model):
    carried: int
    limit: int


class StanceShown(Model):
    """What lasts until the character's next turn."""

    full_defence: bool
    flanking: str | None
    observing: str | None
    reacted: bool


class CombatantSheet(Sheet):
    """What every Caerbannog sheet has."""

    bonuses: dict[Category, int]
    conditions: dict[AnyCondition, int]
    effects: list[Effect]
    reminders: list[Reminder]
    momentum: int
    initiative: dict[Readiness, int]
    speed: int = Field(description="In squares of 1.5 metres.")
    posture: Posture
    hidden: int = Field(description="The strength of their hiding, or 0.")
    stance: StanceShown
    money: str
    items: dict[str, HeldItem]
    armour: Armour


class Stamina(Model):
    stamina: Pool


class OpponentSheet(CombatantSheet):
    tier: Tier
    health: Stamina
    attack: int
    physical_defence: int
    mental_defence: int
    levels: dict[Category, int]


class CaerbannogSheet(CombatantSheet):
    health: Health | None = Field(description="Null for a player under `hidden_health`, as are the next four.")
    crisis: dict[CrisisName, CrisisSoFar] | None
    threat: int | None
    injuries: tuple[Injury, ...] | None
    scars: tuple[str, ...] | None
    skills: dict[Skill, int]
    defences: dict[Defence, int]
    professions: dict[Profession, int]
    proficiencies: tuple[str, ...]
    tests_due: list[AnyCondition]
    social: Social
    advantages: tuple[Advantage, ...]
    lifestyle: Lifestyle
    progress: int
    xp: int
    unspent: dict[Advancement, int]
    perks: list[Perk]
    load: Load
    armour_proficiency: int
    shield_proficiency: int
    origin: str | None
    backgrounds: tuple[str, ...]
    traits: tuple[str, ...]
    mastered_traits: tuple[str, ...]
    abilities: tuple[str, ...]
    aspirations: tuple[str, ...]


def sheet(state: State, character: Character) -> CaerbannogSheet | OpponentSheet:
    if character.opponent:
        return OpponentSheet(**_as_a_combatant(state, character))
    return CaerbannogSheet(
        **_as_a_combatant(state, character),
        initiative=_initiative(character),
        **{field: getattr(character, field) for field in _AS_THEY_ARE},
        skills=dict.fromkeys(SKILLS, 0) | character.skills,
        defences=dict.fromkeys(DEFENCES, 0) | character.defences,
        professions={profession: level for profession, level in character.professions.items() if level},
        bonuses=dict.fromkeys(CATEGORIES, 0) | character.bonuses,
        tests_due=[variant for due in character.tests_due if (variant := character.variant_held(due))],
        crisis={
            name: CrisisSoFar(
                passes=each.passes,
                failures=each.failures,
                next_difficulty=next_difficulty(state.settings, character, name),
            )
            for name, each in character.crisis.items()
        },
        load=Load(carried=character.carried, limit=character.load_limit),
    )


def _as_a_combatant(state: State, character: Character) -> dict[str, Any]:
    stance = character.stance
    return (
        sheet_basics(state, character)
        | {name: value for part in parts(character).values() for name, value in part(character).items()}
        | {
            **{field: getattr(character, field) for field in ("conditions", "effects", "posture", "hidden")},
            "reminders": _reminders(character),
            "speed": speed(character),
            "stance": StanceShown(
                full_defence=bool(stance.full_defence),
                flanking=stance.flanking,
                observing=stance.observing,
                reacted=stance.reacted,
            ),
            "money": as_money(Decimal(character.money)),
            "items": {item_id: held(item) for item_id, item in sorted(character.items.items())},
            "armour": {
                defence: character.protection("armour", defence) + character.protection("shield", defence)
                for defence in ("block", "dodge")
            },
        }
    )


def _initiative(character: Character) -> dict[Readiness, int]:
    standard = standard_initiative(character)
    return {readiness: standard + change for readiness, change in INITIATIVE_CHANGE.items()}


def _an_opponents_numbers(character: Character) -> dict[str, Any]:
    numbers = character.opponent
    assert numbers
    return {
        "status": character.status,
        "bonuses": dict.fromkeys(CATEGORIES, numbers.bonus),
        "initiative": _initiative(character),
        "tier": numbers.tier,
        "health": Stamina(stamina=numbers.stamina),
        **{field: getattr(numbers, field) for field in ("attack", "physical_defence", "mental_defence")},
        "levels": dict(zip(CATEGORIES, numbers.levels, strict=True)),
    }


_COMBATANTS_PARTS: SheetParts = {
    **dict.fromkeys(("strained_at", "used_since_rest", "readiness"), lambda _: {}),
    "momentum": lambda each: {"momentum": each.momentum},
}
_OPPONENTS_PARTS: SheetParts = {"opponent": _an_opponents_numbers, **_COMBATANTS_PARTS}
_FULL_PARTS: SheetParts = {
    **_COMBATANTS_PARTS,
    "health": lambda each: {"health": each.health},
    "social": lambda each: {"social": each.social, "lifestyle": lifestyle(each)},
    "progress": lambda each: {"progress": each.progress},
    "xp": lambda each: {"xp": each.xp, "unspent": unspent(each)},
    "perks": lambda each: {"perks": [perk for perk in PERK_FROM_POINTS if perk in each.perks]},
}


def parts(character: Character) -> SheetParts:
    return _OPPONENTS_PARTS if character.opponent else _FULL_PARTS


def _reminders(character: Character) -> list[Reminder]:
    return [
        Reminder(condition=variant, **cause.model_dump(exclude={"condition", "strength"}))
        for cause in character.causes
        if (cause.effect or cause.source or cause.resist_with or cause.resist_at)
        and (variant := character.variant_held(cause.condition))
    ]
