"""A pool of threads for the event loop's blocking calls."""

import asyncio
import threading
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue
from typing import Any, Self, TypeVar

T = TypeVar("T")
_Job = tuple[asyncio.Future[Any], Callable[[], Any]]
_Inbox = SimpleQueue[_Job | None]


class Threads:
    """Threads that start as they are needed. `run_in_executor` takes twice as long to hand a job over and back.

    A job goes to the thread that was busy last, so a quiet server keeps to one thread's memory. Only the event loop
    gives it jobs, so it needs no lock.
    """

    def __init__(self, name: str, most: int) -> None:
        self._name, self._most = name, most
        self._threads: dict[_Inbox, threading.Thread] = {}
        self._idle, self._waiting = list[_Inbox](), deque[_Job]()

    def run(self, call: Callable[[], T]) -> asyncio.Future[T]:
        if not self._most:
            raise RuntimeError("The pool has ended")
        future: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        if self._idle or len(self._threads) < self._most:
            (self._idle.pop() if self._idle else self._new_thread()).put((future, call))
        else:
            self._waiting.append((future, call))
        return future

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        """Waits for the jobs that are under way. Those that wait for a thread never start."""
        self._most = 0
        while self._waiting:
            self._waiting.pop()[0].cancel()
        for inbox, thread in self._threads.items():
            inbox.put(None)
            thread.join()

    def _new_thread(self) -> _Inbox:
        inbox = _Inbox()
        (thread := threading.Thread(target=self._work, args=(inbox,), name=self._name, daemon=True)).start()
        self._threads[inbox] = thread
        return inbox

    def _work(self, inbox: _Inbox) -> None:
        while self._do(inbox, inbox.get()):  # An idle thread holds nothing of its last job.
            pass

    def _do(self, inbox: _Inbox, job: _Job | None) -> bool:
        if job:
            future, call = job
            try:
                outcome = future.set_result, None if future.cancelled() else call()
            except StopIteration as error:  # A future cannot hold one, and would never be settled.
                outcome = future.set_exception, RuntimeError(error)
            except BaseException as error:
                outcome = future.set_exception, error
            with suppress(RuntimeError):  # The loop has closed.
                future.get_loop().call_soon_threadsafe(self._finish, inbox, future, *outcome)
        return job is not None

    def _finish(self, inbox: _Inbox, future: asyncio.Future[Any], settle: Callable[[Any], None], outcome: Any) -> None:
        if not future.cancelled():
            settle(outcome)
        if self._waiting:
            inbox.put(self._waiting.popleft())
        else:
            self._idle.append(inbox)
