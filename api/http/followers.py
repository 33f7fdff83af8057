"""Live streams. A follower reads entries by number, so a signal that comes late or twice does no harm."""

import asyncio
import re
from collections.abc import AsyncIterator, Hashable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple

from anyio import CapacityLimiter, to_thread
from fastapi.sse import format_sse_event

from api.application.auth import Caller
from api.application.context import RequestContext
from api.application.entries import EntryQuery, page
from api.http.catching_up import once_caught_up
from api.http.metrics import FOLLOWERS
from ledger.chain.canonical import as_served
from ledger.domain.json_values import Json
from ledger.store.errors import RecordDamaged, Unavailable
from ledger.store.tokens import Token

_POLL_SECONDS = 0.2  # for writes and revocations on other workers
_KEEP_ALIVE_SECONDS = 15
_PAGE = 100
_OTHER_LINE_ENDS = re.compile("[\x85\u2028\u2029]")  # JSON leaves them bare, and many clients split lines at them

_SECONDS_FOR_A_FOLLOWER = 0.001  # a crowd is told less often, in larger pages, so it cannot crowd out the writers


class _Page(NamedTuple):
    events: bytes
    last: int
    has_more: bool
    changed_tokens: dict[str, Token | None]


@dataclass
class _Watch:
    """One poller for all of a campaign's followers on this worker."""

    followers: int = 0
    poked: asyncio.Event = field(default_factory=asyncio.Event)
    changed: asyncio.Event = field(default_factory=asyncio.Event)
    reads: dict[Hashable, asyncio.Task[_Page | None]] = field(default_factory=dict)
    poller: asyncio.Task[None] | None = None
    threads: CapacityLimiter = field(
        default_factory=lambda: CapacityLimiter(2)
    )  # so slow reads stall no other campaign

    def announce(self) -> None:
        changed, self.changed, self.reads = self.changed, asyncio.Event(), {}
        changed.set()


class Followers:
    """This worker's open streams, by campaign."""

    def __init__(self) -> None:
        self._watches: dict[str, _Watch] = {}
        self._closing = False
        self._polling_threads = CapacityLimiter(2)

    def poke(self, campaign_id: str) -> None:
        if watch := self._watches.get(campaign_id):
            watch.poked.set()

    def close(self) -> None:
        self._closing = True
        for watch in self._watches.values():
            watch.announce()

    async def follow(self, context: RequestContext, after: int) -> AsyncIterator[bytes]:
        """One follower's server-sent events. Nothing is queued for it: a slow one just reads later."""
        watch = self._watches.setdefault(context.stream.id, _Watch())
        watch.followers += 1
        FOLLOWERS.inc()
        watch.poller = watch.poller or asyncio.create_task(self._poll(context, watch))
        try:
            yield format_sse_event(comment="following", retry=1000)
            while not self._closing:
                changed = watch.changed
                read, token = await self._read(watch, context, after), context.caller.token
                if read is None:
                    return
                if token and (present := read.changed_tokens.get(token.id, token)) != token:
                    if present is None:
                        return
                    context = replace(context, caller=Caller(present))
                    continue  # The page was read with the rights that it had.
                after = read.last
                if read.events:
                    yield read.events
                if not read.has_more and not await _happens(changed, _KEEP_ALIVE_SECONDS):
                    yield format_sse_event(comment="still here")
        finally:
            watch.followers -= 1
            FOLLOWERS.dec()
            if not watch.followers:
                watch.poller.cancel()
                del self._watches[context.stream.id]

    async def _read(self, watch: _Watch, context: RequestContext, after: int) -> _Page | None:
        """Followers who ask the same at once share one read. Only a player has secrets of their own."""
        viewer = context.caller.viewer
        role = viewer.actor.role
        key, reads = (viewer if role == "player" else role, context.language, after), watch.reads
        if key not in reads:
            read = partial(to_thread.run_sync, _next_page, context, after, limiter=watch.threads)
            reads[key] = asyncio.create_task(once_caught_up(read))
            reads[key].add_done_callback(lambda _: reads.pop(key))
        return await asyncio.shield(reads[key])

    async def _poll(self, context: RequestContext, watch: _Watch) -> None:
        seen = None
        while True:
            watch.poked.clear()
            pulse = await to_thread.run_sync(_pulse, context, limiter=self._polling_threads)
            if pulse != seen:
                seen = pulse
                watch.announce()
                await asyncio.sleep(watch.followers * _SECONDS_FOR_A_FOLLOWER)
            await _happens(watch.poked, _POLL_SECONDS)


def _pulse(context: RequestContext) -> tuple[int, dict[str, Token | None]] | None:
    with suppress(Unavailable):
        return context.stream.last_number(), context.service.store.tokens.changed(context.stream.id)
    return None


def _next_page(context: RequestContext, after: int) -> _Page | None:
    """The next entries, or None when the database fails. The stream then ends, and the client reconnects."""
    with suppress(Unavailable, RecordDamaged):
        entries, following = page(context.renewed(), EntryQuery(after=after, limit=_PAGE))
        # Read after the entries, so that nothing written after a revocation can go out.
        changed = context.service.store.tokens.changed(context.stream.id)
        return _Page(b"".join(map(_event, entries)), after + len(entries), following is not None, changed)
    return None


def _event(entry: Json) -> bytes:
    data = _OTHER_LINE_ENDS.sub(lambda found: f"\\u{ord(found[0]):04x}", as_served(entry).decode())
    return format_sse_event(id=str(entry["number"]), data_str=data)


async def _happens(event: asyncio.Event, seconds: float) -> bool:
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await event.wait()
    return event.is_set()
