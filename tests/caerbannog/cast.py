"""Short ways to set a Caerbannog table and to say what happens at it."""

from tests.support.cast import ANTONIO, LUCJA
from tests.support.table import Table, command, events

THUG = command("create_opponent", name="Thug", tier="bob")


def party(*commands, **settings):
    return Table(**settings).given(ANTONIO, LUCJA, *commands)


def antonio(*dice, **fields):
    return part("antonio", *dice, **fields)


def lucja(*dice, **fields):
    return part("lucja", *dice, **fields)


def thug(*dice, **fields):
    return part("thug", *dice, **fields)


def part(character, *dice, **fields):
    return {"character": character, **({"dice": list(dice)} if dice else {}), **fields}


def opponent(name, tier, **numbers):
    return command("create_opponent", name=name, tier=tier, **numbers)


def hit(amount, kind="physical", character="antonio"):
    return command("damage", character=character, kind=kind, amount=amount)


def adjusted(field, value, character="antonio"):
    return command("adjust", character=character, field=field, value=value, reason="For the test")


def suffering(condition, strength, character="antonio"):
    return command("apply_condition", character=character, condition=condition, strength=strength)


def holding(item, character="antonio", **fields):
    return command("gain_item", character=character, item=item, **{"equipped": True, **fields})


def upgraded(item, *upgrades, character="antonio"):
    return holding(item, character, quality=("good", "masterwork")[len(upgrades) - 1], upgrades=list(upgrades))


def fight(*characters, **readiness):
    return command("start_combat", combatants=dict.fromkeys(characters, "standard") | readiness)


def successes(entry):
    return [event["successes"] for event in events(entry, "test_rolled")]


def pools(table, character="antonio"):
    """Endurance, Determination and Vitality, or an opponent's Stamina alone."""
    return tuple(pool["current"] for pool in table.sheet(character, "health").values())
