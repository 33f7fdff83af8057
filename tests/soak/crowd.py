"""Clients that play in every system at once against real servers, and retry by key until they get an answer."""

import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from random import Random

import httpx

from projections.systems import SYSTEMS
from tests.soak.audit import audit
from tests.soak.book import Book
from tests.soak.length import SEED
from tests.soak.waiting import PATIENCE, catch_writing, wait_until
from tests.support.client import Client
from tests.support.play import player_of
from tests.support.server import NO_CERTIFICATES

_CLIENTS_AT_A_TABLE = 2


class Crowd:
    """It plays only as many requests as it is allowed, so a slow machine has no more to audit than a quick one."""

    def __init__(self, *servers):
        self.addresses = [server.url for server in servers]
        self.counts = Counter()
        self.tables, self._held_up = [], set()
        for system in SYSTEMS:
            gm = Client.of_new_campaign(servers[0], system, **player_of(system).settings(Random(SEED)))
            self.tables.append((gm, Book(system)))
            self.tables[-1][1].mirror.follow(gm.entries())
        self._http = httpx.Client(timeout=PATIENCE, trust_env=False, verify=NO_CERTIFICATES)
        self._lock, self._turns, self._allowed, self._leaving = threading.Lock(), threading.Semaphore(0), 0, False

    def __enter__(self):
        seats = self.tables * _CLIENTS_AT_A_TABLE
        self._threads = ThreadPoolExecutor(len(seats))
        self._clients = [self._threads.submit(self._play, Random(SEED + n), *seat) for n, seat in enumerate(seats)]
        return self

    def __exit__(self, *_):
        self._leaving = True
        self._turns.release(len(self._clients))
        self._threads.shutdown()
        self._http.close()

    def allow(self, requests):
        self._allowed += requests
        self._turns.release(requests)

    def get_going(self, requests=24):
        """Returns in the thick of it, with about half of them still to come."""
        self.allow(requests)
        self._wait(lambda: self.counts["settled"] >= self._allowed - requests // 2)

    def finish(self):
        self._wait(self._has_finished)

    def play(self, requests=24):
        self.get_going(requests)
        self.finish()

    def wait_until_all_are_held_up(self):
        self._held_up.clear()
        self._wait(lambda: len(self._held_up) >= min(len(self._clients), self._allowed - self.counts["settled"]))

    def kill(self, server):
        self.counts["kills inside a transaction"] += catch_writing(server.db, unless=self._has_finished)
        self.addresses = [address for address in self.addresses if address != server.url]
        server.process.kill()
        server.process.wait()
        self.counts["kills"] += 1

    def revive(self, server):
        server.restart()
        self.addresses = [*self.addresses, server.url]

    def audit(self, server):
        """Every client must have finished, or be held up."""
        with self._lock:
            for gm, book in self.tables:
                audit(gm.on(server), book)
            self.counts["audits"] += 1

    def report(self, record_property):
        self.counts["entries"] = sum(book.mirror.state.number for _, book in self.tables)
        for name, count in sorted(self.counts.items()):
            record_property(name, count)

    def _has_finished(self):
        for client in self._clients:
            if client.done():
                client.result()
        return self.counts["settled"] == self._allowed

    def _wait(self, happened):
        wait_until(lambda: self._has_finished() or happened())

    def _play(self, random, gm, book):
        while self._turns.acquire() and not self._leaving:
            with self._lock:
                request = book.random_request(random, longest_batch=30)
            path, body = (
                ("commands/batch", {"commands": request.commands})
                if request.is_batch
                else ("commands", request.commands[0])
            )
            reply = self._insist(random, gm, "POST", path, json=body, headers={"Idempotency-Key": request.key})
            assert reply.status_code in (201, 409, 422), reply.text
            assert reply.json().get("code") != "key_reused"
            entries = reply.json().get("entries", [reply.json()]) if reply.is_success else None
            news = self._insist(random, gm, "GET", f"entries?after={book.mirror.state.number}&limit=1000")
            with self._lock:
                book.settle(request, entries)
                book.mirror.follow(news.json()["entries"])
                assert not entries or book.mirror.state.number >= entries[-1]["number"], "a read missed a write"
                self.counts["settled"] += 1

    def _insist(self, random, gm, method, path, headers=None, **options):
        headers = {"Authorization": f"Bearer {gm.token}", **(headers or {})}
        deadline = time.monotonic() + PATIENCE
        while time.monotonic() < deadline and not self._leaving:
            if addresses := self.addresses:
                outcome = "cut off"
                with suppress(httpx.TransportError):
                    url = f"{random.choice(addresses)}{gm.path}/{path}"
                    reply = self._http.request(method, url, headers=headers, **options)
                    if reply.status_code != 503:
                        self._held_up.discard(threading.get_ident())
                        return reply
                    outcome = "503"
                with self._lock:
                    self.counts[outcome] += 1
                    self._held_up.add(threading.get_ident())
            time.sleep(0.1)
        raise TimeoutError(f"{method} {path} got no answer")
