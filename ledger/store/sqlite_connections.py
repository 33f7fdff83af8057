"""The connections to a SQLite file, and the lock that this process's writers queue at."""

import sqlite3
import threading
from collections import deque

from eventsourcing.utils import retry

_LOCK_TIMEOUT = 10
_MOST_IDLE = 8
_LOG_KEPT = 2**24  # bytes. By default the log stays as large as the largest import ever made it
_CACHE = 768  # kB for each connection. Any other's write empties it, and the system caches the file anyway
_PRAGMAS = (
    "journal_mode = WAL",
    f"journal_size_limit = {_LOG_KEPT}",
    f"cache_size = -{_CACHE}",
    "fullfsync = ON",  # On macOS nothing else makes the drive write its cache out.
)


class Connection(sqlite3.Connection):
    may_block: bool
    _is_durable: bool | None = None

    def set_durable(self, durable: bool) -> None:
        if durable is not self._is_durable:
            self.execute(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
            # Zeros go over a removed webhook's secret, but not over each page that a rebuild frees.
            self.execute(f"PRAGMA secure_delete = {'ON' if durable else 'FAST'}")
            self._is_durable = durable


class Connections:
    def __init__(self, path: str) -> None:
        self._path, self._idle = path, {may_block: deque[Connection]() for may_block in (False, True)}

    def borrow(self, may_block: bool) -> Connection:
        try:
            return self._idle[may_block].pop()
        except IndexError:
            opened: Connection = self._connect(may_block)
            return opened

    def give_back(self, borrowed: Connection | None) -> None:
        if borrowed:
            idle = self._idle[borrowed.may_block]
            idle.append(borrowed) if len(idle) < _MOST_IDLE else borrowed.close()

    def close(self) -> None:
        for idle in self._idle.values():
            while idle:
                idle.pop().close()

    @retry(sqlite3.OperationalError, max_attempts=2, wait=0.2)  # two first starts at once can fail without waiting
    def _connect(self, may_block: bool) -> Connection:
        timeout = _LOCK_TIMEOUT if may_block else 0
        opened = sqlite3.connect(
            self._path, timeout=timeout, isolation_level=None, check_same_thread=False, factory=Connection
        )
        opened.may_block = may_block
        for pragma in _PRAGMAS:
            opened.execute(f"PRAGMA {pragma}")
        if not may_block:  # The event loop leaves checkpoints to the threads, since one can take long.
            opened.execute("PRAGMA wal_autocheckpoint = 0")
        return opened


class FairLock:
    """A plain lock goes back to the thread that has just let it go, so a rebuild could keep a command waiting."""

    def __init__(self) -> None:
        self._held, self._next = threading.Lock(), threading.Lock()

    def acquire(self, blocking: bool) -> bool:
        if not self._next.acquire(blocking):
            return False
        try:
            return self._held.acquire(blocking)
        finally:
            self._next.release()

    def release(self) -> None:
        self._held.release()
