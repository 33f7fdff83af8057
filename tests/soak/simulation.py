"""Clients of every role, several workers and faults, in one thread, so that a seed decides all that happens.

To play one seed again: `python -m tests.soak.simulation SEED`.
"""

import sqlite3
import sys
from collections import Counter
from contextlib import closing, contextmanager
from datetime import UTC, datetime, timedelta
from functools import partial
from math import inf
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from unittest.mock import patch
from uuid import UUID

from api.application import campaigns, commands, tokens
from api.application.auth import ADMIN, Credentials, authenticate
from api.application.context import RequestContext
from api.application.deciding import CommandRequest
from api.application.executor import Inline, run_to_end
from api.application.refusals import Forbidden
from api.application.service import Service
from api.http.executor import LoopExecutor
from ledger.domain.refusals import Refusal
from ledger.store import database, sqlite, stream
from ledger.store.errors import AlreadyTaken, RecordDamaged, Unavailable
from ledger.store.sqlite import SqliteDatabase
from projections.systems import SYSTEMS
from tests.soak.audit import audit
from tests.soak.book import Book
from tests.soak.damage import DAMAGE
from tests.soak.direct import Direct
from tests.support.client import sql
from tests.support.play import player_of

STEPS = 300
_WORKERS = 3
_PEOPLE = [("gm", "gm")] * 5 + [("second gm", "gm"), ("ola", "player"), ("jan", "player"), ("overlay", "reader")]
_AT_A_COMMIT = ["commit fails", "commit's reply lost", "killed before a commit", "killed after a commit"]


_LOST = {"type": "rename", "name": "Lost in a restore"}


class Killed(BaseException):
    """No `except Exception` of the product can outlive it."""


def _execute(context, request):
    """As the route does it, with each step that it would hand to a thread run in this one."""
    executor = LoopExecutor(context.service, "unused")
    executor.blocking = Inline().blocking
    return run_to_end(commands.execute_with(executor, context, request, list))


class Simulation:
    def __init__(self, seed, folder):
        self.random, self.db, self.counts = Random(seed), str(Path(folder, "ledger.db")), Counter()
        self._clock, self._busy, self._retries = datetime(2026, 3, 14, tzinfo=UTC), [], []
        self._calm, self._full_for, self._locks = True, 0, 0
        self._workers, self._tables, self._killed_in = [], [], 0

    def run(self):
        """Returns the hash at the head of each campaign."""
        with (
            patch.object(SqliteDatabase, "transaction", self._unreliable(SqliteDatabase.transaction)),
            patch.object(SqliteDatabase, "exclusive", lambda *_: self._exclusive()),
            patch.object(stream, "_CHECKS_AFTER_A_CONFLICT", 1),  # so that workers go on deciding on stale heads
            patch.object(sqlite, "_QUICK_COMMIT", inf),  # so that no real clock decides anything
            patch.object(database, "_LONGEST_ON_THE_LOOP", inf),
            patch.object(campaigns, "new_campaign_id", lambda: str(UUID(int=self.random.getrandbits(128)))),
        ):
            try:
                self._workers += (self._new_worker() for _ in range(_WORKERS))
                self._tables += map(self._new_table, SYSTEMS)
                self._calm = False
                for _ in range(STEPS):
                    self._step()
                self._calm, self._full_for = True, 0
                while self._retries:
                    self._send(*self._retries.pop())
                for table in self._tables:
                    self._audit(table)
            except AlreadyTaken as error:  # Only `_send` has rivals.
                raise AssertionError("a worker missed a write, and cannot add its own") from error
            except RecordDamaged as error:  # No entry is damaged here.
                raise AssertionError("a sound record cannot be read") from error
            finally:
                for worker in self._workers:
                    worker.close()
        self.counts["entries"] = sum(book.mirror.state.number for _, book, _ in self._tables)
        return [book.mirror.state.position.hash for _, book, _ in self._tables]

    def _new_worker(self):
        worker = Service(self.db, self._now, Random(self.random.random()))
        worker.runner.stop()  # its thread is the one thing that a seed could not replay; readers do its work
        return worker

    def _new_table(self, system):
        worker, settings = self._workers[0], player_of(system).settings(self.random)
        id = campaigns.create(worker, ADMIN, {"name": "Simulated", "system": system, "settings": settings})["id"]
        cast = [f"c{number}" for number in range(1, 9)]
        secrets = [tokens.issue(worker, id, name, role, self.random.sample(cast, 4))[1] for name, role in _PEOPLE]
        book = Book(system)
        book.mirror.follow(Direct(RequestContext.to(id, worker, ADMIN)).entries())
        return id, book, secrets

    def _step(self):
        table, chance = self.random.choice(self._tables), self.random.random()
        self._full_for = max(0, self._full_for - 1)
        if chance < 0.02:
            sql(self.db, self.random.choice(DAMAGE))
            self.counts["rows damaged"] += 1
        elif chance < 0.03:
            self._full_for = 8
            self.counts["disk full"] += 1
            self._audit(table)
        elif chance < 0.05:
            self._audit(table)
        elif chance < 0.08 and not self._full_for:
            self._killed_in_a_catch_up(table)
        elif chance < 0.09 and not self._full_for:
            self._goes_back_in_time(table)
        else:
            self._someone_acts(table)

    def _killed_in_a_catch_up(self, table):
        place = self.random.randrange(_WORKERS)
        worker, self._killed_in = self._workers[place], self.random.randint(1, 4)
        try:
            RequestContext.to(table[0], worker, ADMIN).reader().catch_up(*worker.runner.projections)
        except Killed:
            self.counts["killed in a catch-up"] += 1
            worker.close()
            with self._calmly():
                self._workers[place] = self._new_worker()
        self._killed_in = 0

    def _goes_back_in_time(self, table):
        """Every worker sees some entries that a restore then takes away. Their numbers are used again."""
        with self._calmly(), closing(sqlite3.connect(self.db)) as live, closing(sqlite3.connect(":memory:")) as copy:
            live.backup(copy)
            for worker in self._workers:
                context = RequestContext.to(table[0], worker, ADMIN)
                void = {"type": "void", "entries": [context.head.number + 1], "reason": "Lost"}
                commands.execute(context, CommandRequest([{"type": "advance_time", "minutes": 5}, void, _LOST], True))
                context.reader().catch_up(*worker.runner.projections)
            copy.backup(live)
        self.counts["gone back in time"] += 1

    def _someone_acts(self, table):
        _, book, secrets = table
        if self._retries and self.random.random() < 0.4:
            self._send(*self._retries.pop(self.random.randrange(len(self._retries))))
        else:
            self._send(table, self.random.choice(secrets), book.random_request(self.random, longest_batch=12))

    def _send(self, table, secret, request):
        id, book, _ = table
        place = self.random.choice([each for each in range(_WORKERS) if each not in self._busy])
        worker = self._workers[place]
        credentials = Credentials(partial(authenticate, worker, secret, None), secret)
        context = RequestContext.from_caches(id, worker, credentials, "en")
        self.counts["from caches"] += context is not None
        context = context or RequestContext.to(id, worker, credentials.look_up())
        self._busy.append(place)
        try:
            entries = _execute(context, CommandRequest(request.commands, request.is_batch, request.key))
        except Refusal as refusal:
            self.counts["forbidden" if isinstance(refusal, Forbidden) else "refused"] += 1
            book.settle(request, None)
        except (Unavailable, AlreadyTaken, Killed) as fault:
            self._retries.append((table, secret, request))
            if isinstance(fault, Killed):
                worker.close()
                with self._calmly():
                    self._workers[place] = self._new_worker()
        except LookupError as error:
            raise AssertionError("an answer is about an entry that is lost") from error
        else:
            assert context.caller.viewer.actor.role != "reader", "a reader wrote"
            self.counts["answered"] += 1
            book.settle(request, entries)
            if self._strikes(0.1, "answer lost"):
                self._retries.append((table, secret, request))
        finally:
            self._busy.remove(place)
        with self._calmly():
            reader = RequestContext.to(id, self._workers[place], ADMIN)
            book.mirror.follow(Direct(reader).entries(after=book.mirror.state.number))

    def _audit(self, table):
        id, book, _ = table
        worker = self.random.choice(self._workers)
        audit(Direct(RequestContext.to(id, worker, ADMIN)), book)
        self.counts["audits"] += 1

    def _now(self):
        """A worker reads the clock between deciding and storing, which is just when a rival can get in first."""
        self._clock += timedelta(hours=-1) if self._strikes(0.01, "clock stepped back") else timedelta(seconds=1)
        locked = self._locks or any(worker.store.database.in_transaction for worker in self._workers)
        if not locked and len(self._busy) < _WORKERS and self._strikes(0.08, "races"):
            self._someone_acts(self.random.choice(self._tables))
        return self._clock

    def _strikes(self, chance, fault):
        strikes = not self._calm and self.random.random() < chance
        self.counts[fault] += strikes
        return strikes

    @contextmanager
    def _calmly(self):
        before, self._calm = self._calm, True
        yield
        self._calm = before

    @contextmanager
    def _exclusive(self):
        """In one thread, a rival who would wait for the lock simply does not come."""
        self._locks += 1
        try:
            yield
        finally:
            self._locks -= 1

    def _unreliable(self, transaction):
        @contextmanager
        def unreliable(store, lock=None, *, durable=True):
            at_risk = durable and not store.in_transaction
            fault = next((each for each in _AT_A_COMMIT if at_risk and self._strikes(0.03, each)), None)
            if self._killed_in and not store.in_transaction:
                self._killed_in -= 1
                fault = None if self._killed_in else self.random.choice(_AT_A_COMMIT[2:])
            if self._full_for and not (self._calm and durable):
                raise Unavailable("the disk is full")
            with transaction(store, lock, durable=False):  # no power is cut here, so waiting for a disk adds nothing
                yield
                if fault in ("commit fails", "killed before a commit"):
                    raise Killed if "killed" in fault else Unavailable
            if fault:
                raise Killed if "killed" in fault else Unavailable

        return unreliable


def simulate(seed):
    """What happened, counted, and the heads that it ended on."""
    with TemporaryDirectory(prefix="ledger-simulation-") as folder:
        simulation = Simulation(seed, folder)
        try:
            return simulation.counts, simulation.run()
        except Exception as error:
            error.add_note(f"To play it again: python -m tests.soak.simulation {seed}")
            raise


if __name__ == "__main__":
    counts, heads = simulate(int(sys.argv[1]))
    print(dict(counts), *heads, sep="\n")
