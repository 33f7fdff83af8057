"""A Caerbannog character, and what can be read straight off one."""

from typing import Annotated, Any, Literal, Self, cast

from pydantic import Field, field_validator

from ledger.domain.characters import BaseCharacter, Pool
from ledger.domain.fields import Amount, Modifier, Name, Total
from ledger.domain.messages import Model
from ledger.domain.paths import Path
from ledger.domain.refusals import must_fit
from ledger.domain.text import normalised
from ledger.systems.caerbannog.afflictions import AnyCondition, Effect, Moment, variants_of
from ledger.systems.caerbannog.gear import Item, ItemKind, Money, Proficiency
from ledger.systems.caerbannog.skills import (
    AVERAGE_DEFENCE,
    CATEGORIES,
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
AnyPool = Literal[HealthPool, "stamina"]
Resource = Literal["contacts", "wealth", "favours"]
CrisisName = Literal["agony", "shock"]
Perk = Literal["reroll", "d6", "d10"]
Advancement = Literal["skill", "ability", "trait"]
AdvantageKind = Literal["ally", "title", "organisation"]
Fate = Literal["dead", "lost"]
Severity = Literal["light", "heavy"]
Tier = Literal["minion", "mob", "bob", "mini_boss", "boss"]
Readiness = Literal["surprised", "standard", "improved"]
Posture = Literal["standing", "prone", "mounted"]

MORTAL_THREAT = 2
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

    condition: AnyCondition
    strength: int
    effect: Effect | None = None
    source: str | None = None
    resist_with: tuple[Testable, ...] = ()
    resist_at: Moment | None = None


class Advantage(Model):
    kind: AdvantageKind
    level: Annotated[int, Field(ge=1, le=4)]
    name: Name


class Injury(Model):
    severity: Severity
    category: Category


class Stance(Model):
    """What lasts until the start of a combatant's next turn."""

    full_defence: Literal["untested", "tested"] | None = None
    flanking: str | None = None
    observing: str | None = None
    reacted: bool = False
    tested: tuple[str, ...] = ()  # the crises and conditions that are no longer due


class Opponent(Model):
    """The numbers of a simplified opponent, which stand in for a full sheet."""

    tier: Tier
    stamina: Pool
    attack: Total
    physical_defence: Total
    mental_defence: Total
    initiative: Modifier
    levels: tuple[Level, ...]  # by category
    bonus: Modifier

    @field_validator("levels")
    @classmethod
    def _one_for_each_category(cls, levels: tuple[int, ...]) -> tuple[int, ...]:
        if len(levels) != len(CATEGORIES):
            raise ValueError("an opponent has a level for each category")
        return levels


_NOTHING = Pool.full(0)
_OPPONENT_PATHS: dict[Path, Path] = {
    ("health", "stamina", "current"): ("stamina", "current"),
    ("health", "stamina", "max"): ("stamina", "max"),
    ("initiative", "standard"): ("initiative",),
    **{(field,): (field,) for field in ("attack", "physical_defence", "mental_defence")},
}


class Character(BaseCharacter):
    kind: Literal["player", "npc", "opponent"] = "player"
    opponent: Opponent | None = None
    fate: Fate | None = None

    skills: dict[Skill, Level] = Field(default_factory=dict)
    professions: dict[Profession, Level] = Field(default_factory=dict)
    defences: dict[Defence, Level] = Field(default_factory=dict)
    bonuses: dict[Category, int] = Field(default_factory=dict)
    proficiencies: tuple[Trainable, ...] = ()
    armour_proficiency: Proficiency = 0
    shield_proficiency: Proficiency = 0

    health: Health = Health(endurance=_NOTHING, determination=_NOTHING, vitality=_NOTHING)
    conditions: dict[AnyCondition, Total] = Field(default_factory=dict)
    turns_under: dict[AnyCondition, Amount] = Field(default_factory=dict)  # for those that bite deeper each turn
    causes: tuple[Cause, ...] = ()
    crisis: dict[CrisisName, Crisis] = Field(default_factory=dict)
    knocked_out: tuple[HealthPool, ...] = ()
    tests_due: tuple[AnyCondition, ...] = ()
    strained_at: int | None = None  # the clock when they last earned a breather that they have not taken

    threat: Annotated[int, Field(ge=0, le=MORTAL_THREAT)] = 0
    depleted: dict[HealthPool, Severity] = Field(default_factory=dict)  # the injury that waits for the player's choice
    eliminated: tuple[HealthPool, ...] = ()
    dying: bool = False
    injuries: tuple[Injury, ...] = ()
    scars: tuple[Trainable, ...] = ()

    momentum: Total = 0
    readiness: Readiness | None = None  # in the running combat, and None outside it
    stance: Stance = Stance()
    posture: Posture = "standing"
    hidden: Total = 0

    items: dict[str, Item] = Field(default_factory=dict)
    has_kit: bool = False

    social: Social = Social(contacts=_NOTHING, wealth=_NOTHING, favours=_NOTHING)
    advantages: tuple[Advantage, ...] = ()
    money: Money = "0"

    progress: Total = 0
    perks: tuple[Perk, ...] = ()
    xp: Total = 0
    advanced: dict[Advancement, int] = Field(default_factory=dict)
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
        *("aspirations", "threat", "injuries", "scars", "posture", "hidden"),
        *("items.*.quality", "items.*.quantity", "items.*.equipped", "items.*.stowed", "items.*.jammed"),
        *("items.*.dents", "items.*.name"),
    )

    @property
    def status(self) -> str:
        if self.retired or self.fate:
            return self.fate or "retired"
        if self.defeated:
            return "defeated"
        if self.crisis:
            return "agony" if "agony" in self.crisis else "shock"
        if self.dying or self.depleted or self.eliminated:
            return "dying" if self.dying else "depleted" if self.depleted else "eliminated"
        return "unconscious" if self.knocked_out else "active"

    @property
    def gone(self) -> bool:
        return self.retired or self.fate is not None or self.defeated

    @property
    def in_play(self) -> bool:
        return not self.retired and (self.fighting or not (self.opponent and self.gone))

    @property
    def defeated(self) -> bool:
        return self.opponent is not None and self.opponent.stamina.current == 0

    @property
    def fighting(self) -> bool:
        return self.readiness is not None

    @property
    def in_crisis(self) -> bool:
        return self.status in ("agony", "shock", "depleted", "dying")

    def open_to_adjusting(self) -> tuple[str, ...]:
        if self.opponent is None:
            return self.adjustable
        return ("name", "status", "conditions.*", "momentum", "posture", "hidden", *map(".".join, _OPPONENT_PATHS))

    def adjusted(self, path: Path, value: Any) -> Self:
        if self.opponent and path in _OPPONENT_PATHS:
            path = ("opponent", *_OPPONENT_PATHS[path])
        must_fit(path != ("kind",) or value != "opponent")
        return super().adjusted(path, value)

    def with_status(self, status: Any) -> Self:
        """Agony, Shock and depletion are not set by hand: they follow from a pool at 0."""
        if self.opponent:
            must_fit(status in ("active", "defeated", "dead", "retired"))
            stamina = self.opponent.stamina
            wanted = {"active": max(1, stamina.current), "defeated": 0}.get(status, stamina.current)
            character = self.with_pool("stamina", wanted - stamina.current)
            return character.but(retired=status == "retired", fate="dead" if status == "dead" else None)
        must_fit(status in ("active", "unconscious", "eliminated", "dying", "dead", "lost", "retired"))
        empty = tuple(pool for pool in POOL_OF.values() if self.health[pool].current == 0)
        return self.but(
            retired=status == "retired",
            fate=status if status in ("dead", "lost") else None,
            knocked_out=(empty or ("endurance",)) if status == "unconscious" else (),
            eliminated=(empty or ("endurance",)) if status == "eliminated" else (),
            dying=status == "dying",
            depleted={},
            crisis={},
        )

    def level(self, skill: str) -> int:
        if self.opponent:
            return self.opponent.levels[CATEGORIES.index(CATEGORY_OF[skill])] if skill in CATEGORY_OF else 0
        for kind, average in AVERAGE_DEFENCE.items():
            if skill == average:
                return sorted(self.level(defence) for defence in DEFENCES_OF[kind])[1]
        key: Any = skill
        return self.skills.get(key) or self.defences.get(key) or self.professions.get(key, 0)

    def bonus(self, skill: str) -> int:
        if skill not in CATEGORY_OF:
            return 0
        return self.opponent.bonus if self.opponent else self.bonuses.get(CATEGORY_OF[skill], 0)

    def injuries_to(self, skill: str, severity: Severity) -> int:
        return sum((each.severity, each.category) == (severity, CATEGORY_OF.get(skill)) for each in self.injuries)

    def equipped(self, kind: ItemKind) -> str | None:
        """The id of the armour worn, or of the shield or first weapon held."""
        held = (key for key, item in self.items.items() if item.equipped and item.design.kind == kind)
        return min(held, default=None)

    def has_on(self, kind: ItemKind, upgrade: str) -> bool:
        return (key := self.equipped(kind)) is not None and upgrade in self.items[key].upgrades

    def protection(self, kind: ItemKind, defence: str) -> int:
        return self.items[key].protection(defence) if (key := self.equipped(kind)) else 0

    @property
    def carried(self) -> int:
        return sum(item.load for item in self.items.values())

    @property
    def load_limit(self) -> int:
        return 1 + self.level("athletics")

    def variant_held(self, condition: AnyCondition) -> AnyCondition | None:
        """Whichever variant of this condition the character has."""
        return next((each for each in variants_of(condition) if each in self.conditions), None)

    def causes_of(self, condition: AnyCondition) -> list[Cause]:
        return [cause for cause in self.causes if cause.condition in variants_of(condition)]

    def dreads(self, other: "Character") -> bool:
        """Whether the other is the source of their terror, which a table may have given by name."""
        if "terrified" not in self.conditions:
            return False
        sources = (normalised(cause.source) for cause in self.causes_of("terrified") if cause.source)
        return any(source in (other.id, normalised(other.name)) for source in sources)

    @property
    def effects(self) -> list[Effect]:
        return list(dict.fromkeys(cause.effect for cause in self.causes if cause.effect))

    def pool(self, pool: AnyPool) -> Pool:
        if pool != "stamina":
            return self.health[pool]
        return self.opponent.stamina if self.opponent else _NOTHING

    def pool_for(self, kind: Kind) -> AnyPool:
        return "stamina" if self.opponent else POOL_OF[kind]

    def with_stance(self, **changes: Any) -> Self:
        return self.but(stance=self.stance.but(**changes))

    def having_tested(self, due: str) -> Self:
        return self.with_stance(tested=tuple(dict.fromkeys((*self.stance.tested, due)))) if self.fighting else self

    def with_pool(self, pool: AnyPool, by: int, **changes: Any) -> Self:
        """With that pool moved, and any other changes in the same copy."""
        if pool == "stamina":
            stamina = self.pool(pool).moved(by)
            return self.but(opponent=self.opponent and self.opponent.but(stamina=stamina), **changes)
        return self.but(health=self.health.but(**{pool: self.health[pool].moved(by)}), **changes)

    def with_resource(self, resource: Resource, pool: Pool) -> Self:
        return self.but(social=self.social.but(**{resource: pool}))

    def having_used(self, once_per_rest: str) -> Self:
        return self.but(used_since_rest=tuple(dict.fromkeys((*self.used_since_rest, once_per_rest))))
