"""Requests over HTTP, against the library used by the book."""

from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from itertools import islice

from benchmarks.baselines.aggregate import Plain, Tuned
from benchmarks.baselines.raw import Raw
from benchmarks.baselines.served import served
from benchmarks.bench import Bench, Figure, each_after, in_turns, speedup
from benchmarks.long_campaign import MEMBERS, cut_down
from benchmarks.wire import Wire

SIZE = 10_000


def measure(bench: Bench) -> Iterator[Figure]:
    campaign = bench.played(SIZE)
    campaign.execute("caerbannog.rest")
    with ExitStack() as stack:
        wires = [campaign.wire(), Wire(stack.enter_context(served(Raw, bench.new_database())), campaign.id)]
        for application in (Tuned, Plain):
            with application(location := bench.new_database()) as filled:
                campaign_id = filled.play(islice(cut_down(seed=0), SIZE))
            wires.append(Wire(stack.enter_context(served(application, location)), campaign_id))
        for wire in wires:
            stack.callback(wire.close)
        reads = [partial(wire.get, "characters/antonio") for wire in wires]
        writes = [partial(_give_next, wire, islice(cut_down(seed=1), len(MEMBERS), None)) for wire in wires]
        read_goal = 2 if bench.is_postgres else 2.5
        first_reads = each_after(512, (writes[0], reads[0]), (writes[2], reads[2]))
        yield speedup(f"reading a sheet just after a write at {SIZE:,} entries, against tuned", read_goal, *first_reads)
        for request, runs, goal in (
            ("reading a sheet", reads, read_goal),
            ("a command", writes, 3 if bench.is_postgres else 1.5),
        ):
            # A round of commands is long enough to include the product's snapshots and its indexing.
            product, raw, tuned = in_turns(15, 512, *runs[:3])
            yield speedup(f"{request} over HTTP at {SIZE:,} entries, against tuned", goal, product, tuned)
            yield speedup(f"the limit for {request}: raw behind FastAPI, against tuned", None, raw, tuned)
            product, plain = in_turns(5, 5, runs[0], runs[3])
            yield speedup(f"{request} over HTTP at {SIZE:,} entries, against plain", None, product, plain)


def _give_next(wire: Wire, commands: Iterator[dict[str, object]]) -> None:
    wire.execute(next(commands))
