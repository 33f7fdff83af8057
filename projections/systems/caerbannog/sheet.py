"""The character sheet."""

from decimal import Decimal

from pydantic import Field

from ledger.core.messages import Model
from ledger.systems.caerbannog.advancement import unspent
from ledger.systems.caerbannog.afflictions import Condition, Effect, Moment
from ledger.systems.caerbannog.character import (
    Advancement,
    Advantage,
    Character,
    CrisisName,
    Health,
    Perk,
    Social,
)
from ledger.systems.caerbannog.crises import next_difficulty
from ledger.systems.caerbannog.derived import (
    INITIATIVE_CHANGE,
    Lifestyle,
    Readiness,
    lifestyle,
    speed,
    standard_initiative,
)
from ledger.systems.caerbannog.progress import PERK_FROM_POINTS
from ledger.systems.caerbannog.skills import CATEGORIES, DEFENCES, SKILLS, Category, Defence, Profession, Skill
from ledger.systems.caerbannog.state import State
from projections.views import Sheet, sheet_basics

_AS_THEY_ARE = (
    *("health", "conditions", "social", "advantages", "progress", "xp", "momentum", "proficiencies"),
    *("armour_proficiency", "shield_proficiency", "origin", "backgrounds", "traits", "mastered_traits"),
    *("abilities", "aspirations"),
)


class CrisisSoFar(Model):
    passes: int
    failures: int
    next_difficulty: int


class Reminder(Model):
    """What caused a condition, and how and when it is resisted."""

    condition: Condition
    effect: Effect | None
    source: str | None
    resist_with: tuple[str, ...]
    resist_at: Moment | None


class CaerbannogSheet(Sheet):
    health: Health | None = Field(description="Null for a player under `hidden_health`, as is `crisis`.")
    skills: dict[Skill, int]
    defences: dict[Defence, int]
    professions: dict[Profession, int]
    bonuses: dict[Category, int]
    proficiencies: tuple[str, ...]
    conditions: dict[Condition, int]
    effects: list[Effect]
    reminders: list[Reminder]
    tests_due: list[Condition]
    crisis: dict[CrisisName, CrisisSoFar] | None
    social: Social
    advantages: tuple[Advantage, ...]
    lifestyle: Lifestyle
    progress: int
    xp: int
    unspent: dict[Advancement, int]
    perks: list[Perk]
    momentum: int
    initiative: dict[Readiness, int]
    speed: int = Field(description="In squares of 1.5 metres.")
    money: str
    armour_proficiency: int
    shield_proficiency: int
    origin: str | None
    backgrounds: tuple[str, ...]
    traits: tuple[str, ...]
    mastered_traits: tuple[str, ...]
    abilities: tuple[str, ...]
    aspirations: tuple[str, ...]


def sheet(state: State, character: Character) -> CaerbannogSheet:
    initiative = standard_initiative(character)
    return CaerbannogSheet(
        **sheet_basics(state, character),
        **{field: getattr(character, field) for field in _AS_THEY_ARE},
        skills=dict.fromkeys(SKILLS, 0) | character.skills,
        defences=dict.fromkeys(DEFENCES, 0) | character.defences,
        professions={profession: level for profession, level in character.professions.items() if level},
        bonuses=dict.fromkeys(CATEGORIES, 0) | character.bonuses,
        effects=character.effects,
        reminders=_reminders(character),
        tests_due=[held for due in character.tests_due if (held := character.variant_held(due))],
        crisis={
            name: CrisisSoFar(
                passes=each.passes, failures=each.failures, next_difficulty=next_difficulty(character, name)
            )
            for name, each in character.crisis.items()
        },
        lifestyle=lifestyle(character),
        unspent=unspent(character),
        perks=[perk for perk in PERK_FROM_POINTS if perk in character.perks],
        initiative={readiness: initiative + change for readiness, change in INITIATIVE_CHANGE.items()},
        speed=speed(character),
        money=f"{Decimal(character.money):.2f}",
    )


def _reminders(character: Character) -> list[Reminder]:
    return [
        Reminder(condition=held, **cause.model_dump(exclude={"condition", "strength"}))
        for cause in character.causes
        if (cause.effect or cause.source or cause.resist_with or cause.resist_at)
        and (held := character.variant_held(cause.condition))
    ]
