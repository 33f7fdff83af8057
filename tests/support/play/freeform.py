from tests.support.play import anyone
from tests.support.table import command

COUNTERS = {
    "HP": {"current": 7, "max": 9, "refills": True},
    "🎲 Luck": {"current": 1, "max": 3},
    "St. Cuthbert's favour": {"current": 4},
}


def settings(random):
    return {}


def next_command(random, state):
    if len(state.party()) < 2 or random.random() < 0.02:
        kind = "npc" if len(state.party()) >= 2 else "player"
        return command("create_character", id=f"c{state.number}", name="Mira", kind=kind, counters=COUNTERS)
    who, counter = {"character": anyone(random, state).id}, random.choice([*COUNTERS])
    return random.choice(
        [
            *[command("change", **who, counter=counter, by=random.randint(-6, 4))] * 8,
            *[command("add_counter", **who, counter=counter, **COUNTERS[counter])] * 2,
            command("remove_counter", **who, counter=counter),
            command("adjust", **who, field="counters.HP.max", value=random.randint(0, 12), reason="A ruling"),
            command("rest"),
            command("award_xp", amount=random.randint(1, 100)),
        ]
    )


def check(table):
    for character in table.state.roster.everyone():
        assert character.xp >= 0
        for counter in character.counters.values():
            assert counter.current >= 0
            assert counter.max is None or counter.current <= counter.max
