"""A Caerbannog character, and what can be read straight off one."""

from typing import Annotated, Any, Literal, Self, cast

from pydantic import Field

from ledger.core.characters import BaseCharacter, Pool
from ledger.core.fields import Name, Total
from ledger.core.messages import Model
from ledger.core.refusals import must_fit
from ledger.systems.caerbannog.afflictions import FAMILY_OF, Condition, Effect, Moment
from ledger.systems.caerbannog.skills import (
    AVERAGE_DEFENCE,
    CATEGORY_OF,
    DEFENCES_OF,
    Category,
    Defence,
    Kind,
    Level,
    Profession,
    Skill,
    Testable,
    Trainable,
)

HealthPool = Literal["endurance", "determination", "vitality"]
Resource = Literal["contacts", "wealth", "favours"]
CrisisName = Literal["agony", "shock"]
Perk = Literal["reroll", "d6", "d10"]
Advancement = Literal["skill", "ability", "trait"]
AdvantageKind = Literal["ally", "title", "organisation"]
Fate = Literal["dead", "lost"]
Proficiency = Annotated[int, Field(ge=0, le=3)]
Money = Annotated[str, Field(pattern=r"^[0-9]{1,9}(\.[0-9]{1,2})?$", description='Roses, such as "12.50".')]

RESOURCES: tuple[Resource, ...] = ("contacts", "wealth", "favours")
POOL_OF: dict[Kind, HealthPool] = {"physical": "endurance", "mental": "determination"}
KIND_OF: dict[str, Kind] = {"endurance": "physical", "determination": "mental", "agony": "physical", "shock": "mental"}
CRISIS_OF: dict[Kind, CrisisName] = {"physical": "agony", "mental": "shock"}


class Health(Model):
    endurance: Pool
    determination: Pool
    vitality: Pool

    def __getitem__(self, pool: HealthPool) -> Pool:
        return cast(Pool, getattr(self, pool))


class Social(Model):
    contacts: Pool
    wealth: Pool
    favours: Pool

    def __getitem__(self, resource: Resource) -> Pool:
        return cast(Pool, getattr(self, resource))


class Crisis(Model):
    passes: Annotated[int, Field(ge=0, le=2)] = 0
    failures: Annotated[int, Field(ge=0, le=2)] = 0
    damage: Total = 0  # since the last test, as is first aid
    first_aid: Total = 0


class Cause(Model):
    """One reason for a condition. Several can stack into one condition, and yet end apart: a Rest cures no poison."""

    condition: Condition
    strength: int
    effect: Effect | None = None
    source: str | None = None
    resist_with: tuple[Testable, ...] = ()
    resist_at: Moment | None = None


class Advantage(Model):
    kind: AdvantageKind
    level: Annotated[int, Field(ge=1, le=4)]
    name: Name


class Character(BaseCharacter):
    kind: Literal["player", "npc"] = "player"
    fate: Fate | None = None

    skills: dict[Skill, Level] = {}
    professions: dict[Profession, Level] = {}
    defences: dict[Defence, Level] = {}
    bonuses: dict[Category, int] = {}
    proficiencies: tuple[Trainable, ...] = ()
    armour_proficiency: Proficiency = 0
    shield_proficiency: Proficiency = 0

    health: Health
    conditions: dict[Condition, Total] = {}
    causes: tuple[Cause, ...] = ()
    crisis: dict[CrisisName, Crisis] = {}
    knocked_out: tuple[HealthPool, ...] = ()
    tests_due: tuple[Condition, ...] = ()
    strained_at: int | None = None  # the clock when they last earned a breather that they have not taken
    momentum: Total = 0

    social: Social
    advantages: tuple[Advantage, ...] = ()
    money: Money = "0"

    progress: Total = 0
    perks: tuple[Perk, ...] = ()
    xp: Total = 0
    advanced: dict[Advancement, int] = {}
    used_since_rest: tuple[str, ...] = ()

    origin: Name | None = None
    backgrounds: tuple[Name, ...] = ()
    traits: tuple[Name, ...] = ()
    mastered_traits: tuple[Name, ...] = ()
    abilities: tuple[Name, ...] = ()
    aspirations: tuple[Name, ...] = ()

    adjustable = (
        *BaseCharacter.adjustable,
        *("skills.*", "professions.*", "defences.*", "bonuses.*", "proficiencies"),
        *("armour_proficiency", "shield_proficiency", "health.*.current", "health.*.max", "conditions.*"),
        *("crisis.*.passes", "crisis.*.failures", "momentum", "social.*.current", "social.*.max", "advantages"),
        *("money", "progress", "perks", "xp", "origin", "backgrounds", "traits", "mastered_traits", "abilities"),
        "aspirations",
    )

    @property
    def status(self) -> str:
        if self.retired or self.fate:
            return self.fate or "retired"
        if self.crisis:
            return "agony" if "agony" in self.crisis else "shock"
        return "unconscious" if self.knocked_out else "active"

    @property
    def gone(self) -> bool:
        return self.retired or self.fate is not None

    def with_status(self, status: Any) -> Self:
        """Agony and Shock are not set by hand: they follow from a pool at 0."""
        must_fit(status in ("active", "unconscious", "dead", "lost", "retired"))
        empty = tuple(pool for pool in POOL_OF.values() if self.health[pool].current == 0)
        return self.but(
            retired=status == "retired",
            fate=status if status in ("dead", "lost") else None,
            knocked_out=(empty or ("endurance",)) if status == "unconscious" else (),
            crisis={},
        )

    def level(self, skill: str) -> int:
        for kind, average in AVERAGE_DEFENCE.items():
            if skill == average:
                return sorted(self.level(defence) for defence in DEFENCES_OF[kind])[1]
        key: Any = skill
        return self.skills.get(key) or self.defences.get(key) or self.professions.get(key, 0)

    def bonus(self, skill: str) -> int:
        return self.bonuses.get(CATEGORY_OF[skill], 0) if skill in CATEGORY_OF else 0

    def variant_held(self, condition: Condition) -> Condition | None:
        """Whichever variant of this condition the character has."""
        family = FAMILY_OF[condition]
        return next((each for each in (family.upgraded, family.basic) if each in self.conditions), None)

    def conditions_of(self, kind: Kind) -> int:
        return sum(FAMILY_OF[condition].kind == kind for condition in self.conditions)

    def causes_of(self, condition: Condition) -> list[Cause]:
        return [cause for cause in self.causes if FAMILY_OF[cause.condition] is FAMILY_OF[condition]]

    @property
    def effects(self) -> list[Effect]:
        return list(dict.fromkeys(cause.effect for cause in self.causes if cause.effect))

    def with_pool(self, pool: HealthPool, by: int) -> Self:
        return self.but(health=self.health.but(**{pool: self.health[pool].moved(by)}))

    def with_resource(self, resource: Resource, pool: Pool) -> Self:
        return self.but(social=self.social.but(**{resource: pool}))

    def having_used(self, once_per_rest: str) -> Self:
        return self.but(used_since_rest=tuple(dict.fromkeys((*self.used_since_rest, once_per_rest))))
