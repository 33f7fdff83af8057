"""Today's code against the first release, each as a real server with a database of its own."""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from itertools import islice
from pathlib import Path

import psutil

from benchmarks.bench import Bench, Campaign, Figure, imported, in_turns, speedup
from benchmarks.long_campaign import MEMBERS, cut_down
from tests.support.server import ADMIN_TOKEN, ROOT, Server

RELEASE = "37b78bd"
_COMMANDS = 512


def measure(bench: Bench) -> Iterator[Figure]:
    release, export = _checked_out(bench.folder), bench.folder / f"{RELEASE}.jsonl"
    if not export.exists():
        # The release plays the campaign, since it could not read a field that today's events have gained.
        write = f"from benchmarks.long_campaign import *; write_export(Path({str(export)!r}), {bench.entries})"
        subprocess.run([sys.executable, "-c", write], cwd=release, check=True)
    with ExitStack() as stack:
        servers = (Server(bench.new_database(), root=root, LEDGER_BACKUPS_KEPT="0") for root in (ROOT, release))
        new, old = (_loaded(stack.enter_context(server), export) for server in servers)
        rebuilds = in_turns(5, 1, partial(_rebuild, new), partial(_rebuild, old))
        yield speedup(
            f"`/rebuild` of {new.size:,} entries with all its projections, against the first release", 3, *rebuilds
        )
        rounds = [[_cpu_for_commands(each, seed) for each in (new, old)] for seed in range(2, 17)]
        used = (sum(column) / len(rounds) / _COMMANDS for column in zip(*rounds, strict=True))
        yield speedup(
            "the server's CPU time for a command with all its projections, against the first release", 1.5, *used
        )
        verbs = in_turns(31, 1, partial(_run_a_verb, new), partial(_run_a_verb, old))
        yield speedup("a command-line verb against a server, against the first release", 3, *verbs)


def _checked_out(folder: Path) -> Path:
    if not (release := folder / RELEASE).exists():
        release.mkdir()
        archive = subprocess.run(["git", "archive", RELEASE], cwd=ROOT, check=True, capture_output=True).stdout
        subprocess.run(["tar", "x"], input=archive, cwd=release, check=True)
    return release


def _loaded(server: Server, export: Path) -> Campaign:
    campaign = imported(server, export)
    server.restart()  # or it would still be working behind the import
    return campaign


def _rebuild(campaign: Campaign) -> None:
    campaign._replace(gm_token=ADMIN_TOKEN).call("POST", "rebuild", timeout=None)


def _cpu_for_commands(campaign: Campaign, seed: int) -> float:
    process, wire = psutil.Process(campaign.server.process.pid), campaign.wire()
    before = sum(process.cpu_times()[:2])
    for command in islice(cut_down(seed), len(MEMBERS), len(MEMBERS) + _COMMANDS):
        wire.execute(command)
    while process.cpu_percent(interval=0.2) > 10:  # until it has done what it does behind the writes
        pass
    wire.close()
    return float(sum(process.cpu_times()[:2]) - before)


def _run_a_verb(campaign: Campaign) -> None:
    server = campaign.server
    verb = ["log", "--url", server.url, "--token", campaign.gm_token]
    subprocess.run([sys.executable, "-m", "api", *verb], cwd=server.root, check=True, stdout=subprocess.DEVNULL)
