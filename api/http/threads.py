"""A pool of threads for the event loop's blocking calls."""

import asyncio
import threading
from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue
from typing import Any, Self, TypeVar

T = TypeVar("T")
_Job = tuple[asyncio.Future[Any], Callable[[], Any], str | None]


class Threads:
    """Each command waits for one of these, and `run_in_executor` takes twice as long to hand a job over and back.

    Only the event loop gives it jobs, so it needs no lock.
    """

    def __init__(self, name: str, most: int) -> None:
        self._name, self._most, self._jobs = name, most, SimpleQueue[_Job | None]()
        self._threads: list[threading.Thread] = []
        self._unfinished = 0
        self._queues: dict[str, list[_Job]] = {}  # for each key that has a job under way, those that wait for it

    def run(self, call: Callable[[], T], key: str | None = None) -> asyncio.Future[T]:
        """Jobs with one key run one at a time and in order. Those that wait hold no thread."""
        if not self._most:
            raise RuntimeError("The pool has ended")
        future: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        if key in self._queues:
            self._queues[key].append((future, call, key))
        else:
            self._start((future, call, key))
            if key is not None:
                self._queues[key] = []
        return future

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        """Waits for the jobs that are under way. Those that wait for their turn never start."""
        self._most = 0
        for waiting in self._queues.values():
            while waiting:
                waiting.pop()[0].cancel()
        for _thread in self._threads:
            self._jobs.put(None)
        for thread in self._threads:
            thread.join()

    def _start(self, job: _Job) -> None:
        if len(self._threads) < min(self._unfinished + 1, self._most):
            (thread := threading.Thread(target=self._work, name=self._name, daemon=True)).start()
            self._threads.append(thread)
        self._unfinished += 1  # Only now, since a thread can fail to start.
        self._jobs.put(job)

    def _work(self) -> None:
        while self._do(self._jobs.get()):  # An idle thread holds nothing of its last job.
            pass

    def _do(self, job: _Job | None) -> bool:
        if job:
            future, call, _ = job
            try:
                outcome = future.set_result, None if future.cancelled() else call()
            except StopIteration as error:  # A future cannot hold one, and would never be settled.
                outcome = future.set_exception, RuntimeError(error)
            except BaseException as error:
                outcome = future.set_exception, error
            with suppress(RuntimeError):  # The loop has closed.
                future.get_loop().call_soon_threadsafe(self._finish, job, *outcome)
        return job is not None

    def _finish(self, job: _Job, settle: Callable[[Any], None], outcome: Any) -> None:
        future, _, key = job
        self._unfinished -= 1
        if not future.cancelled():
            settle(outcome)
        if key is not None:
            if waiting := self._queues[key]:
                self._start(waiting.pop(0))  # on the thread that has just come free
            else:
                del self._queues[key]
