"""Searching, explaining and correcting the distant past, each against folding the entries that it covers."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from api.application.service import Service
from benchmarks.bench import Bench, Campaign, Figure, compare, ratio, seconds
from benchmarks.replaying import replay


def measure(bench: Bench) -> Iterator[Figure]:
    long, short = bench.long, bench.short
    with Service(bench.server.db) as service:
        stored = service.store.campaign(long.id)
        assert stored

        def search() -> None:
            long.get("entries", q="nowhere")

        def history() -> None:
            long.get("characters/antonio/history", field="health.endurance.current")

        yield compare(
            "a search that finds nothing, against a full replay", 0.1, search, partial(replay, stored), rounds=7
        )
        yield compare(
            "the history of Endurance, against a full replay", 0.1, history, partial(replay, stored), rounds=7
        )
        depth = min(10_000, long.size // 2)
        awards = long.get("entries", type="caerbannog.award_progress", after=stored.last_number() - depth).json()
        # Each changes the XP of the Rest after it, so the two timelines differ from there to the head.
        old = [entry["number"] for entry in awards["entries"] if entry["voided_by"] is None]

        def void() -> None:
            long.execute("void", entries=[old.pop(0), old.pop(0)], reason="Entered twice")

        yield compare(
            f"a void {depth:,} entries back, against their replay", 5, void, lambda: replay(stored, old[0]), rounds=5
        )
        with ThreadPoolExecutor() as pool:
            voiding, waits = pool.submit(seconds, void), list[float]()
            while not voiding.done() or len(waits) < 2:
                waits.append(seconds(lambda: _note(short)))
        yield ratio("another campaign's slowest write meanwhile, against that void", 0.1, max(waits), voiding.result())


def _note(campaign: Campaign) -> None:
    campaign.execute("note", text="Meanwhile, at another table")
