"""What every measure works with: a real server, a short and a long campaign, and a fair way to compare."""

import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from statistics import median
from time import perf_counter
from typing import Any, NamedTuple, Self

import httpx
import psutil

from benchmarks.long_campaign import write_export
from tests.support.server import ADMIN_TOKEN, Server

SHORT = 1_000


class Figure(NamedTuple):
    measure: str
    value: float
    at_most: float
    unit: str = "×"
    detail: str = ""

    @property
    def is_met(self) -> bool:
        return self.value <= self.at_most

    @property
    def goal(self) -> str:
        return f"at most {self.at_most:g} {self.unit}"

    def __str__(self) -> str:
        detail = f" ({self.detail})" if self.detail else ""
        return f"{self.value:.3g} {self.unit}{detail}{'' if self.is_met else ' **missed**'}"


class Campaign(NamedTuple):
    server: Server
    id: str
    gm_token: str
    size: int

    def call(self, method: str, path: str, **options: Any) -> httpx.Response:
        url, headers = f"/v1/campaigns/{self.id}/{path}".rstrip("/"), {"Authorization": f"Bearer {self.gm_token}"}
        return self.server.http.request(method, url, headers=headers, **options).raise_for_status()

    def get(self, path: str, **query: Any) -> httpx.Response:
        return self.call("GET", path, params=query)

    def give(self, command_type: str, **fields: Any) -> Any:
        return self.call("POST", "commands", json={"type": command_type, **fields}).json()


class Bench:
    def __init__(self, server: Server, folder: Path, entries: int) -> None:
        self.server, self.folder, self._entries = server, folder, entries
        self._peak, self._done = 0, threading.Event()

    def __enter__(self) -> Self:
        threading.Thread(target=self._watch_memory, daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._done.set()

    @cached_property
    def short(self) -> Campaign:
        return self._played(SHORT)

    @cached_property
    def long(self) -> Campaign:
        return self._played(self._entries)

    def new_campaign(self, system: str) -> Campaign:
        return self._founded("/v1/campaigns", json={"name": "Benchmark", "system": system})

    def long_against_short(
        self, measure: str, at_most: float, run: Callable[[Campaign], object], rounds: int = 200
    ) -> Figure:
        long, short = self.long, self.short
        measure = f"{measure}, at {long.size:,} entries against {short.size:,}"
        return compare(measure, at_most, lambda: run(long), lambda: run(short), rounds)

    def memory(self) -> Figure:
        return Figure("the server's peak memory over all of this", self._peak / 1e6, 200, "MB")

    def _played(self, size: int) -> Campaign:
        export = self.folder / f"{size}.jsonl"
        if not export.exists():
            write_export(export, size)
        with export.open("rb") as file:
            campaign = self._founded("/v1/campaigns/import", content=file, timeout=None)
        campaign.call("GET", "sessions/1", timeout=None)  # waits for the index, whose upkeep would blur every figure
        return campaign

    def _founded(self, path: str, **options: Any) -> Campaign:
        reply = self.server.http.post(path, headers={"Authorization": f"Bearer {ADMIN_TOKEN}"}, **options)
        founded = reply.raise_for_status().json()
        return Campaign(self.server, founded["id"], founded["gm_token"], founded["head"]["number"])

    def _watch_memory(self) -> None:
        process = psutil.Process(self.server.process.pid)
        with suppress(psutil.NoSuchProcess):
            while not self._done.wait(0.05):
                self._peak = max(self._peak, process.memory_info().rss)


def seconds(run: Callable[[], object]) -> float:
    started = perf_counter()
    run()
    return perf_counter() - started


def compare(
    measure: str, at_most: float, measured: Callable[[], object], baseline: Callable[[], object], rounds: int
) -> Figure:
    """The two take turns, so whatever else the machine does falls on both. Medians are compared."""
    pairs = [(seconds(measured), seconds(baseline)) for _ in range(rounds)]
    return ratio(measure, at_most, median(pair[0] for pair in pairs), median(pair[1] for pair in pairs))


def ratio(measure: str, at_most: float, measured: float, baseline: float) -> Figure:
    return Figure(measure, measured / baseline, at_most, detail=f"{_time(measured)} against {_time(baseline)}")


def _time(elapsed: float) -> str:
    return f"{elapsed:.2f} s" if elapsed >= 1 else f"{elapsed * 1000:.3g} ms"
