"""The server's executor. Handing a brief step to a thread takes longer than the step, so the event loop runs it."""

from collections.abc import Callable
from typing import TypeVar

from api.application.service import Service
from api.http.threads import Threads
from ledger.store.errors import WouldBlock

T = TypeVar("T")
_THREADS = 32


class LoopExecutor:
    """An `Executor` with a pool of threads for all that is not brief."""

    def __init__(self, service: Service, name: str) -> None:
        self._database, self.threads = service.store.database, Threads(name, _THREADS)
        self.blocking = self.threads.run

    async def brief(self, step: Callable[[], T], /) -> T:
        """Runs a step on the loop. If it would block, or takes too long, it starts again in a thread."""
        try:
            return await self._database.without_blocking(step)
        except WouldBlock:
            pass
        return await self.blocking(step)
