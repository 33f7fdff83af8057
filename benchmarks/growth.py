"""Everyday requests cost the same however long the campaign is."""

from collections.abc import Iterator
from random import Random

from benchmarks.bench import Bench, Campaign, Figure, compare


def measure(bench: Bench) -> Iterator[Figure]:
    random = Random(0)

    def read_the_past(campaign: Campaign) -> None:
        campaign.get("characters/antonio", at=random.randint(2, campaign.size))

    def filter_entries(campaign: Campaign) -> None:
        after = random.randint(0, campaign.size - 800)
        campaign.get("entries", type="caerbannog.test", character="antonio", after=after, limit=50)

    def replay(campaign: Campaign) -> None:
        campaign.get(f"sessions/{random.randint(1, campaign.size // 150)}/replay")

    yield bench.long_against_short("reading a sheet", 1.5, lambda campaign: campaign.get("characters/antonio"))
    yield bench.long_against_short("reading a past sheet", 1.5, read_the_past)
    yield bench.long_against_short("a page of filtered entries", 2, filter_entries, rounds=100)
    yield bench.long_against_short("a game session's replay", 2, replay, rounds=40)
    yield bench.long_against_short("a command", 1.5, _roll)
    long, short = bench.long, bench.short
    slips = {campaign: [_roll(campaign) for _ in range(30)] for campaign in (long, short)}
    yield compare(
        f"a void of a recent entry, at {long.size:,} entries against {short.size:,}",
        2,
        lambda: long.give("void", entries=[slips[long].pop()], reason="A slip"),
        lambda: short.give("void", entries=[slips[short].pop()], reason="A slip"),
        rounds=30,
    )


def _roll(campaign: Campaign) -> int:
    return int(campaign.give("caerbannog.test", character="antonio", skill="perception", difficulty=4)["number"])
