"""A million entries cost what a thousand do, and fit in a small worker. It takes long, so it runs only when named."""

from collections.abc import Iterator
from functools import partial
from random import Random
from statistics import median

from benchmarks.bench import Bench, Campaign, Figure, compare, ratio, seconds
from ledger.core.folding import CHECKPOINT_EVERY

SIZE = 1_000_000


def measure(bench: Bench) -> Iterator[Figure]:
    long, short, random = bench.played(SIZE), bench.short, Random(0)
    against = f"at {SIZE:,} entries against {short.size:,}"

    def read(campaign: Campaign) -> None:
        campaign.get("characters/antonio")

    def read_the_past(campaign: Campaign) -> None:
        campaign.get("characters/antonio", at=random.randint(2, campaign.size))

    def write(campaign: Campaign) -> None:
        campaign.give("caerbannog.test", character="antonio", skill="perception", difficulty=4)

    for name, run in (("a read", read), ("a past read", read_the_past), ("a write", write)):
        yield compare(f"{name}, {against}", 1.25, partial(run, long), partial(run, short), rounds=256)

    first_reads: dict[Campaign, list[float]] = {long: [], short: []}
    other = bench.new_campaign("caerbannog")
    for _ in range(9):
        for campaign in first_reads:
            # The tail after the last snapshot is part of the cost, so both get the same.
            while campaign.get("").json()["head"]["number"] % CHECKPOINT_EVERY != CHECKPOINT_EVERY // 2:
                write(campaign)
        bench.server.restart()
        other.get("characters")  # so that neither pays for the process's first request
        for campaign in random.sample([long, short], 2):
            first_reads[campaign].append(seconds(partial(read, campaign)))
    yield ratio(f"a first read after a restart, {against}", 1.25, *map(median, first_reads.values()))

    # These count towards the server's peak memory, as the import above does.
    headers = {"Authorization": f"Bearer {long.gm_token}"}
    with bench.server.http.stream("GET", f"/v1/campaigns/{long.id}/export", headers=headers) as export:
        lines = sum(chunk.count(b"\n") for chunk in export.raise_for_status().iter_bytes())
    verdict = long.call("GET", "verify", timeout=None).json()
    if not verdict["ok"] or verdict["entries"] != lines - 1:
        raise ValueError(f"The export has {lines} lines, and verifying gives {verdict}")
    long.call("POST", "rebuild", timeout=None)
    yield Figure(
        f"memory while importing, serving, exporting, verifying and rebuilding {SIZE:,} entries",
        bench.memory().value,
        200,
        "MB",
    )
