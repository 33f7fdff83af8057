"""Two Caerbannog characters that are within the starting budgets."""

from tests.support.table import command

ANTONIO = command(
    "caerbannog.create_character",
    name="Antonio",
    skills={"athletics": 1, "agility": 1, "inquiry": 1, "perception": 2, "medicine": 1, "charisma": 3, "melee": 2},
    proficiencies=["charisma"],
    defences={"block": 2, "resistance": 1, "intuition": 1, "composure": 1},
    bonuses={"practical": 1, "social": 1},
    health={"endurance": 10, "determination": 9},
    social={"contacts": 5, "wealth": 1},
    armour_proficiency=2,
    shield_proficiency=2,
)
LUCJA = command(
    "caerbannog.create_character",
    name="Łucja",
    skills={"agility": 2, "stealth": 1, "perception": 2, "medicine": 3, "ranged": 2, "unarmed": 1},
    proficiencies=["medicine"],
    defences={"block": 1, "dodge": 2, "concentration": 2},
    bonuses={"physical": 1, "specialist": 1},
    health={"endurance": 8, "determination": 11},
    social={"contacts": 2, "wealth": 2, "favours": 2},
)
