"""What every measure works with: a real server, a short and a long campaign, and a fair way to compare."""

import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import chain
from pathlib import Path
from statistics import median
from time import perf_counter
from typing import Any, NamedTuple, Self

import httpx
import psutil

from benchmarks.long_campaign import write_export
from benchmarks.wire import Wire
from ledger.store.schema import is_postgres
from tests.support.server import ADMIN_TOKEN, Server

SHORT = 1_000


class Figure(NamedTuple):
    measure: str
    value: float
    bound: float | None
    unit: str = "×"
    detail: str = ""
    more_is_better: bool = False

    @property
    def is_met(self) -> bool:
        return self.bound is None or (self.value >= self.bound if self.more_is_better else self.value <= self.bound)

    @property
    def goal(self) -> str:
        return "" if self.bound is None else f"{'≥' if self.more_is_better else '≤'} {self.bound:g} {self.unit}"

    def __str__(self) -> str:
        detail = f" ({self.detail})" if self.detail else ""
        return f"{float(f'{self.value:.3g}'):,g} {self.unit}{detail}{'' if self.is_met else ' **missed**'}"


class Campaign(NamedTuple):
    server: Server
    id: str
    gm_token: str
    size: int

    def call(self, method: str, path: str, **options: Any) -> httpx.Response:
        url, headers = f"/v1/campaigns/{self.id}/{path}".rstrip("/"), {"Authorization": f"Bearer {self.gm_token}"}
        headers["Cache-Control"] = "no-cache"  # what is timed is the work, and not the view cache
        return self.server.http.request(method, url, headers=headers, **options).raise_for_status()

    def get(self, path: str, **query: Any) -> httpx.Response:
        return self.call("GET", path, params=query)

    def wire(self) -> Wire:
        return Wire(self.server.http.base_url.port or 0, self.id, self.gm_token)

    def execute(self, command_type: str, **fields: Any) -> Any:
        return self.call("POST", "commands", json={"type": command_type, **fields}).json()

    def roll(self) -> int:
        return int(self.execute("caerbannog.test", character="antonio", skill="perception", difficulty=4)["number"])

    def import_rolls(self, format: str, content: bytes, rolls: int) -> Any:
        report = self.call("POST", f"imports?format={format}", content=content, timeout=None).json()
        assert report["added"] == rolls
        return report

    def wait_for_projections(self) -> None:
        self.call("GET", "totals?measure=rolls", timeout=None)

    def read_a_sheet(self, **query: Any) -> None:
        self.get("characters/antonio", **query)


class Bench:
    def __init__(self, server: Server, folder: Path, entries: int, new_database: Callable[[], str]) -> None:
        self.server, self.folder, self.entries, self.new_database = server, folder, entries, new_database
        self._played: dict[int, Campaign] = {}
        self._peak, self._done = 0, threading.Event()

    def __enter__(self) -> Self:
        threading.Thread(target=self._watch_memory, daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._done.set()

    @property
    def short(self) -> Campaign:
        return self.played(SHORT)

    @property
    def long(self) -> Campaign:
        return self.played(self.entries)

    @property
    def is_postgres(self) -> bool:
        return is_postgres(self.server.db)

    def new_campaign(self, system: str) -> Campaign:
        return _founded(self.server, "/v1/campaigns", json={"name": "Benchmark", "system": system})

    def long_against_short(
        self, measure: str, at_most: float, run: Callable[[Campaign], object], rounds: int = 200
    ) -> Figure:
        long, short = self.long, self.short
        measure = f"{measure}, at {long.size:,} entries against {short.size:,}"
        return compare(measure, at_most, lambda: run(long), lambda: run(short), rounds)

    def memory(self) -> Figure:
        return Figure("the server's peak memory over all of this", self._peak / 1e6, 200, "MB")

    def played(self, size: int) -> Campaign:
        if size not in self._played:
            self._played[size] = self._imported(size)
        return self._played[size]

    def _imported(self, size: int) -> Campaign:
        export = self.folder / f"{size}.jsonl"
        if not export.exists():
            write_export(export, size)
        campaign = imported(self.server, export)
        campaign.call("GET", "sessions/1", timeout=None)  # waits for the projections, which would blur every figure
        return campaign

    def _watch_memory(self) -> None:
        while not self._done.wait(0.05):
            with suppress(psutil.NoSuchProcess):  # it is being restarted
                self._peak = max(self._peak, psutil.Process(self.server.process.pid).memory_info().rss)


def imported(server: Server, export: Path) -> Campaign:
    with export.open("rb") as file:
        return _founded(server, "/v1/campaigns/import", content=file, timeout=None)


def _founded(server: Server, path: str, **options: Any) -> Campaign:
    reply = server.http.post(path, headers={"Authorization": f"Bearer {ADMIN_TOKEN}"}, **options)
    founded = reply.raise_for_status().json()
    return Campaign(server, founded["id"], founded["gm_token"], founded["head"]["number"])


def seconds(run: Callable[[], object]) -> float:
    started = perf_counter()
    run()
    return perf_counter() - started


def compare(
    measure: str, at_most: float, measured: Callable[[], object], baseline: Callable[[], object], rounds: int
) -> Figure:
    """The two take turns, so whatever else the machine does falls on both."""
    return ratio(measure, at_most, *in_turns(rounds, 1, measured, baseline))


def ratio(measure: str, at_most: float | None, measured: float, baseline: float) -> Figure:
    return Figure(measure, measured / baseline, at_most, detail=f"{_time(measured)} against {_time(baseline)}")


def speedup(measure: str, at_least: float | None, product: float, baseline: float) -> Figure:
    """Throughput against a baseline's, from the seconds that each takes for the same work."""
    detail = f"{_time(product)} against {_time(baseline)}"
    return Figure(measure, baseline / product, at_least, detail=detail, more_is_better=True)


def in_turns(rounds: int, repeats: int, *runs: Callable[[], object]) -> list[float]:
    """The seconds that one call of each takes.

    The last one's is its median over the rounds. Each other's follows from its median ratio to that one within a round,
    since on a machine whose speed drifts two medians could come from a fast round and a slow one.
    """
    timed = [[seconds(partial(_repeat, run, repeats)) / repeats for run in runs] for _ in range(rounds)]
    baseline = median(each[-1] for each in timed)
    return [baseline * median(each[index] / each[-1] for each in timed) for index in range(len(runs))]


def each_after(rounds: int, *steps: tuple[Callable[[], object], Callable[[], object]]) -> list[float]:
    """As `in_turns`, for the second call of each pair. The first is there to leave no answer that can be reused."""
    return in_turns(rounds, 1, *chain.from_iterable(steps))[1::2]


def _repeat(run: Callable[[], object], times: int) -> None:
    for _ in range(times):
        run()


def _time(elapsed: float) -> str:
    return f"{elapsed:.2f} s" if elapsed >= 1 else f"{elapsed * 1000:.3g} ms"
