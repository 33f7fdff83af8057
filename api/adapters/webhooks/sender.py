"""The sender. It takes a webhook's lease, and sends its messages in order until it has caught up."""

import asyncio
import logging
import secrets
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar
from weakref import WeakValueDictionary

import httpx
from anyio import CapacityLimiter, to_thread

from api.adapters.webhooks import discord, leases
from api.adapters.webhooks.messages import MOST_AT_ONCE, Delivery, next_delivery
from api.adapters.webhooks.outcomes import Delivered, Undelivered
from api.adapters.webhooks.sending import new_client, send
from api.application.auth import ADMIN
from api.application.context import RequestContext
from api.application.service import Service
from api.settings import Settings
from ledger.store.errors import Unavailable
from ledger.store.webhooks import Webhook

T = TypeVar("T")

logger = logging.getLogger(__name__)


class Sender:
    def __init__(self, service: Service, settings: Settings, threads: CapacityLimiter, stop: asyncio.Event) -> None:
        self._service, self._webhooks, self._settings, self._stop = service, service.store.webhooks, settings, stop
        # Those threads see to all leases. One for each campaign makes its messages, so a slow one stalls no other.
        self._threads, self._reading = threads, WeakValueDictionary[str, CapacityLimiter]()

    async def deliver(self, webhook_id: str) -> None:
        holder, now = secrets.token_hex(8), self._service.now
        with suppress(Unavailable):  # the lease then runs out, and is taken again
            webhook = await self._in_thread(
                lambda: self._webhooks.change(webhook_id, lambda found: leases.taken(found, holder, now()))
            )
            if webhook:
                await self._catch_up(webhook)

    async def _catch_up(self, taken: Webhook) -> None:
        now, webhook = self._service.now, taken
        agent = discord.user_agent(self._settings.public_url) if taken.kind == "discord" else "campaign-ledger"
        try:
            async with new_client(agent) as client:
                while (
                    not self._stop.is_set() and webhook.holder and (further := await self._send_next(client, webhook))
                ):
                    webhook = further
        except Unavailable:
            raise
        except Exception:
            logger.exception("The webhook %s cannot make its next message", taken.id)
            entry, why = webhook.delivered + 1, Undelivered("internal_error")
            await self._while_held(taken, lambda found: leases.failed(found, entry, why, now()))
        finally:
            await self._while_held(taken, lambda found: leases.released(found, now()))

    async def _send_next(self, client: httpx.AsyncClient, webhook: Webhook, most: int = MOST_AT_ONCE) -> Webhook | None:
        """Sends one message, and returns the webhook as it then is, or None if nothing is left or the lease is lost."""
        now, limiter = self._service.now, self._reading.setdefault(webhook.campaign, CapacityLimiter(1))
        if not (delivery := await to_thread.run_sync(self._next_delivery, webhook, most, limiter=limiter)):
            return None
        if not (message := delivery.message):
            return await self._while_held(webhook, lambda found: leases.advanced(found, delivery.until, now()))
        # Loading a long campaign may have used up the lease, or the webhook may be removed by now.
        if not await self._while_held(webhook, lambda found: leases.renewed(found, now())):
            return None
        outcome, entry = await send(client, message, self._settings.webhook_allow), message.first_entry
        if isinstance(outcome, Delivered):
            wait = outcome.asked_wait
            return await self._while_held(webhook, lambda found: leases.advanced(found, delivery.until, now(), wait))
        rejected = leases.is_rejected(webhook, outcome)
        if rejected and delivery.until > entry and not outcome.asked_wait:
            # Several entries share the message. Only one that is refused by itself is skipped.
            return await self._send_next(client, webhook, entry - webhook.delivered)
        step = leases.skipped if rejected and delivery.until == entry else leases.failed
        return await self._while_held(webhook, lambda found: step(found, entry, outcome, now()))

    def _next_delivery(self, webhook: Webhook, most: int) -> Delivery | None:
        return next_delivery(RequestContext.to(webhook.campaign, self._service, ADMIN, webhook.language), webhook, most)

    async def _while_held(self, webhook: Webhook, change: Callable[[Webhook], Webhook]) -> Webhook | None:
        def if_held(found: Webhook) -> Webhook | None:
            return change(found) if found.holder == webhook.holder else None

        return await self._in_thread(lambda: self._webhooks.change(webhook.id, if_held))

    async def _in_thread(self, work: Callable[[], T]) -> T:
        return await to_thread.run_sync(work, limiter=self._threads)
