"""Skills, professions and defences, and the dice of their levels."""

from typing import Annotated, Literal, get_args

from pydantic import Field

Category = Literal["physical", "practical", "specialist", "social", "combat", "knowledge"]
Skill = Literal[
    "athletics", "riding", "stealth", "agility",
    "inquiry", "perception", "survival",
    "medicine", "mysticism", "ritualism", "thievery",
    "charisma", "cunning", "taming", "intimidation",
    "melee", "ranged", "mystic_combat", "unarmed",
    "general_lore", "mystic_lore", "nature_lore", "social_lore", "science",
]  # fmt: skip
Profession = Literal[
    "smithing", "seamanship", "conceptualisation", "crafting", "expression", "alchemy", "economics", "engineering"
]
Defence = Literal["block", "resistance", "dodge", "intuition", "concentration", "composure"]
Trainable = Literal[Skill, Profession]
Testable = Literal[Skill, Profession, Defence]
Kind = Literal["physical", "mental"]

CATEGORIES: tuple[Category, ...] = get_args(Category)
SKILLS: tuple[Skill, ...] = get_args(Skill)
PROFESSIONS: tuple[Profession, ...] = get_args(Profession)
DEFENCES: tuple[Defence, ...] = get_args(Defence)

IN_CATEGORY: dict[Category, tuple[Trainable, ...]] = {
    "physical": ("athletics", "riding", "stealth", "agility", "smithing", "seamanship"),
    "practical": ("inquiry", "perception", "survival", "conceptualisation"),
    "specialist": ("medicine", "mysticism", "ritualism", "thievery", "crafting"),
    "social": ("charisma", "cunning", "taming", "intimidation", "expression"),
    "combat": ("melee", "ranged", "mystic_combat", "unarmed"),
    "knowledge": (
        *("general_lore", "mystic_lore", "nature_lore", "social_lore", "science"),
        *("alchemy", "economics", "engineering"),
    ),
}
CATEGORY_OF: dict[str, Category] = {skill: category for category, skills in IN_CATEGORY.items() for skill in skills}

DEFENCES_OF: dict[Kind, tuple[Defence, ...]] = {
    "physical": ("block", "resistance", "dodge"),
    "mental": ("intuition", "concentration", "composure"),
}
KIND_OF_DEFENCE: dict[str, Kind] = {defence: kind for kind, group in DEFENCES_OF.items() for defence in group}
# What a test of a group's average defence is recorded as.
AVERAGE_DEFENCE: dict[Kind, str] = {"physical": "physical_defence", "mental": "mental_defence"}
KIND_OF_DEFENCE |= {average: kind for kind, average in AVERAGE_DEFENCE.items()}

DIE_OF_LEVEL = (4, 6, 8, 10, 12)
TOP_LEVEL = len(DIE_OF_LEVEL) - 1
Level = Annotated[int, Field(ge=0, le=TOP_LEVEL)]
