"""A pool of threads for the event loop's blocking calls."""

import asyncio
import threading
from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue
from typing import Any, Self, TypeVar

T = TypeVar("T")
_Job = tuple[asyncio.Future[Any], Callable[[], Any]]


class Threads:
    """Each command waits for one of these, and `run_in_executor` takes twice as long to hand a job over and back.

    Only the event loop gives it jobs, so it needs no lock.
    """

    def __init__(self, name: str, most: int) -> None:
        self._name, self._most, self._jobs = name, most, SimpleQueue[_Job | None]()
        self._threads: list[threading.Thread] = []
        self._unfinished = 0

    def run(self, call: Callable[[], T]) -> asyncio.Future[T]:
        if not self._most:
            raise RuntimeError("The pool has ended")
        future: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        self._unfinished += 1
        if len(self._threads) < min(self._unfinished, self._most):
            self._threads.append(thread := threading.Thread(target=self._work, name=self._name, daemon=True))
            thread.start()
        self._jobs.put((future, call))
        return future

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        """Waits for the jobs that it has been given."""
        self._most = 0
        for _thread in self._threads:
            self._jobs.put(None)
        for thread in self._threads:
            thread.join()

    def _work(self) -> None:
        while self._do(self._jobs.get()):  # An idle thread holds nothing of its last job.
            pass

    def _do(self, job: _Job | None) -> bool:
        if job:
            future, call = job
            try:
                outcome = future.set_result, None if future.cancelled() else call()
            except StopIteration as error:  # A future cannot hold one, and would never be settled.
                outcome = future.set_exception, RuntimeError(error)
            except BaseException as error:
                outcome = future.set_exception, error
            with suppress(RuntimeError):  # The loop has closed.
                future.get_loop().call_soon_threadsafe(self._finish, future, *outcome)
        return job is not None

    def _finish(self, future: asyncio.Future[Any], settle: Callable[[Any], None], outcome: Any) -> None:
        self._unfinished -= 1
        if not future.cancelled():
            settle(outcome)
