"""Storing, folding and verifying without HTTP, against the library and the bare driver."""

import json
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from hashlib import sha256
from itertools import count, islice, tee
from random import Random
from uuid import uuid4

import rfc8785

from api.application.auth import ADMIN
from api.application.campaigns import verdict
from api.application.context import RequestContext
from api.application.service import Service
from benchmarks.baselines.aggregate import Plain
from benchmarks.baselines.raw import Raw
from benchmarks.bench import Bench, Figure, in_turns, speedup
from benchmarks.long_campaign import cut_down
from benchmarks.replaying import replay
from ledger.chain.entry import HASHED_FIELDS
from ledger.domain.state import NO_PREVIOUS
from ledger.store.stream import StoredStream


def measure(bench: Bench) -> Iterator[Figure]:
    size, random = bench.long.size, Random(0)
    with Service(bench.server.db) as service, Plain(bench.new_database()) as plain:
        context = RequestContext.to(bench.long.id, service, ADMIN)
        stored, plain_id = context.stream, plain.play(islice(cut_down(seed=0), size))
        yield _appending(bench, stored)
        load_plain = partial(plain.campaign, plain_id)
        rebuilds = in_turns(13, 1, partial(replay, stored), load_plain)
        yield speedup("a full rebuild of the state, as a replay, against plain", 2, *rebuilds)
        ours, theirs = tee(random.randint(1, size) for _ in count())
        loads = in_turns(5, 4, lambda: stored.state_at(next(ours)), lambda: load_plain(next(theirs)))
        yield speedup(f"the state at a random past entry of {size:,}, against plain", 300, *loads)
        checks = in_turns(5, 1, lambda: verdict(context, None), lambda: _verify_with_rfc8785(stored))
        yield speedup("verifying the chain, against the same check with rfc8785", 5, *checks)


def _appending(bench: Bench, source: StoredStream) -> Figure:
    entries, stream = list(source.entries(0, 1_800)), str(uuid4())
    with Service(bench.new_database()) as service, closing(Raw(bench.new_database())) as raw:
        target, ours, theirs = service.store.unpublished(stream, source.system), iter(entries), iter(entries)

        def append_raw() -> None:
            entry = next(theirs)
            raw.append(stream, entry.number, entry.stored)

        times = in_turns(9, 200, lambda: target.append([next(ours)]), append_raw)
    return speedup("a durable append, against raw", 0.5, *times)


def _verify_with_rfc8785(stored: StoredStream) -> None:
    previous = NO_PREVIOUS
    for number, (_, row) in enumerate(stored.stored(0, stored.last_number()), 1):
        entry = json.loads(row)
        digest = sha256(rfc8785.dumps({field: entry[field] for field in HASHED_FIELDS})).hexdigest()
        expected = (number, previous, digest, previous := sha256((previous + digest).encode()).hexdigest())
        if (entry["number"], entry["previous"], entry["digest"], entry["hash"]) != expected:
            raise ValueError(f"Entry {number} is bad")
