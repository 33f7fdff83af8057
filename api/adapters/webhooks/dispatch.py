"""The dispatcher. Each worker looks for webhooks that are behind, and the one that gets a lease sends."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import cached_property
from typing import TYPE_CHECKING

from anyio import CapacityLimiter, to_thread

from api.application.service import Service
from api.settings import Settings
from ledger.domain.times import stamp
from ledger.store.errors import Unavailable

if TYPE_CHECKING:
    from api.adapters.webhooks.sender import Sender

_POLL_SECONDS = 0.25
_SECONDS_TO_FINISH = 2
_MOST_RUNNING = 200


@asynccontextmanager
async def delivering(service: Service, settings: Settings) -> AsyncIterator[None]:
    dispatcher = _Dispatcher(service, settings)
    polling = asyncio.create_task(dispatcher.poll())
    try:
        yield
    finally:
        polling.cancel()
        await dispatcher.finish()


class _Dispatcher:
    def __init__(self, service: Service, settings: Settings) -> None:
        self._service, self._settings = service, settings
        self._running: dict[str, asyncio.Task[None]] = {}
        self._stop, self._threads = asyncio.Event(), CapacityLimiter(2)

    async def poll(self) -> None:
        webhooks, now = self._service.store.webhooks, self._service.now
        while True:
            await asyncio.sleep(_POLL_SECONDS)
            with suppress(Unavailable):
                for each in await to_thread.run_sync(webhooks.due, stamp(now()), limiter=self._threads):
                    if each not in self._running and len(self._running) < _MOST_RUNNING:
                        self._running[each] = asyncio.create_task(self._deliver(each))

    async def finish(self) -> None:
        """Stops. A message that is on its way gets a moment to arrive, so that a restart seldom repeats one."""
        self._stop.set()
        if tasks := list(self._running.values()):
            _, late = await asyncio.wait(tasks, timeout=_SECONDS_TO_FINISH)
            for task in late:
                task.cancel()
            await asyncio.gather(*late, return_exceptions=True)

    async def _deliver(self, webhook_id: str) -> None:
        try:
            await self._sender.deliver(webhook_id)
        finally:
            del self._running[webhook_id]

    @cached_property
    def _sender(self) -> "Sender":
        from api.adapters.webhooks.sender import Sender  # Its HTTP client is large, and most servers never need it.

        return Sender(self._service, self._settings, self._threads, self._stop)
