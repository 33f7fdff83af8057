"""A player character who starts as the rules say, and ways to vary them."""

from tests.support.table import Table, command

KESH = command(
    "planefate.create_character",
    name="Kesh",
    origin="sigilian",
    skills={"chant": 3, "persuasion": 2, "stealth": 2, "perception": 1, "fitness": 1, "lore": 1},
    aspects={"Gambler": 2, "Stubborn": 1},
    attributes={"jink": 2, "clout": 1, "dark": 3, "belief": 1, "power": 2},
)
BLANKS, PLUSES, MINUSES = [0, 0, 0], [1, 1, 1], [-1, -1, -1]


def guard(rank="face", **fields):
    fields = {"skills": {"fitness": 2, "perception": 2}, "aspects": {"Old wound": 2}} | fields
    return command("create_character", name="Guard", kind="npc", rank=rank, **fields)


def table_with(*others, settings=None, **changes):
    """Kesh, with these changes, is entry 2."""
    return Table("planefate", **settings or {}).given(KESH | changes, *others)


def side(character, skill="fitness", dice=BLANKS, **fields):
    return {"character": character, "skill": skill, "dice": dice, **fields}
