"""A million entries cost what a thousand do, and fit in a small worker. It takes long, so it runs only when named."""

import json
from collections.abc import Iterator
from random import Random
from statistics import median

from benchmarks.bench import Bench, Campaign, Figure, compare, each_after, ratio, seconds
from ledger.history.folding import SNAPSHOT_EVERY
from tests.support.server import ADMIN_TOKEN

_TIMES_THE_LONG_CAMPAIGN = 10


def measure(bench: Bench) -> Iterator[Figure]:
    huge, short, random = bench.played(_TIMES_THE_LONG_CAMPAIGN * bench.entries), bench.short, Random(0)
    against = f"at {huge.size:,} entries against {short.size:,}"

    def read_the_past(campaign: Campaign) -> None:
        campaign.read_a_sheet(at=random.randint(2, campaign.size))

    yield compare(f"a write, {against}", 1.25, huge.roll, short.roll, rounds=256)
    reads = each_after(256, (huge.roll, huge.read_a_sheet), (short.roll, short.read_a_sheet))
    yield ratio(f"a read after a write, {against}", 1.25, *reads)
    yield compare(f"a past read, {against}", 1.25, lambda: read_the_past(huge), lambda: read_the_past(short), 256)
    yield ratio(f"a first read after a restart, {against}", 1.25, *_first_reads(bench, huge, short))
    bench.server.restart()
    with Bench(bench.server, bench.folder, bench.entries, bench.new_database) as own:
        _download_tables(huge)
        yield own.memory()._replace(
            measure=f"a new server's memory while making `tables.sqlite` of {huge.size:,} entries"
        )
    _export_verify_and_rebuild(huge)
    jobs = "importing, serving, exporting, making `tables.sqlite`, verifying and rebuilding"
    measure = f"memory while {jobs} {huge.size:,} entries"
    yield bench.memory()._replace(measure=measure)


def _first_reads(bench: Bench, *campaigns: Campaign) -> list[float]:
    times: dict[Campaign, list[float]] = {campaign: [] for campaign in campaigns}
    other = bench.new_campaign("caerbannog")
    for campaign in campaigns:
        # The tail after the last snapshot is part of the cost, so both get the same.
        while campaign.roll() % SNAPSHOT_EVERY != SNAPSHOT_EVERY // 2:
            pass
    for turn in range(20):
        bench.server.restart()
        other.get("characters")  # so that neither pays for the process's first request
        for campaign in campaigns[:: -1 if turn % 2 else 1]:
            times[campaign].append(seconds(campaign.read_a_sheet))
    return list(map(median, times.values()))


def _download_tables(campaign: Campaign) -> None:
    path, headers = f"/v1/campaigns/{campaign.id}/tables.sqlite", {"Authorization": f"Bearer {campaign.gm_token}"}
    with campaign.server.http.stream("GET", path, headers=headers, timeout=None) as tables:
        if not sum(map(len, tables.raise_for_status().iter_bytes())):
            raise ValueError("The tables are empty")


def _export_verify_and_rebuild(campaign: Campaign) -> None:
    headers = {"Authorization": f"Bearer {campaign.gm_token}"}
    with campaign.server.http.stream("GET", f"/v1/campaigns/{campaign.id}/export", headers=headers) as export:
        lines = sum(chunk.count(b"\n") for chunk in export.raise_for_status().iter_bytes())
    verdict = campaign.call("GET", "verify", timeout=None).json()
    if not verdict["ok"] or verdict["entries"] != lines - 1:
        raise ValueError(f"The export has {lines} lines, and verifying gives {verdict}")
    progress = campaign._replace(gm_token=ADMIN_TOKEN).call("POST", "rebuild", timeout=None).text.splitlines()[-1]
    if json.loads(progress)["done"] != verdict["entries"]:
        raise ValueError(f"The rebuild ended at {progress}")
