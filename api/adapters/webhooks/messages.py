"""A webhook's messages. Each is made when it is sent, under the same visibility policy as a reader's request."""

from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

import httpx
import standardwebhooks

from api.adapters.webhooks import discord
from api.adapters.webhooks.addresses import read_url
from api.application.context import RequestContext, use_case
from ledger.chain.canonical import as_served
from ledger.chain.entry import Entry, is_imported
from ledger.history.references import Reference
from ledger.history.stream import entry_at
from ledger.store.webhooks import Webhook
from projections.visibility.audience import THE_WHOLE_TABLE
from projections.visibility.policy import VisibilityPolicy

MOST_AT_ONCE = 50


class Message(NamedTuple):
    url: httpx.URL
    body: bytes
    headers: dict[str, str]
    first_entry: int


class Delivery(NamedTuple):
    """A run of entries, and the one message that tells of them."""

    until: int  # the last entry that it accounts for
    message: Message | None  # None if there is nothing to tell of these entries


@use_case
def next_delivery(context: RequestContext, webhook: Webhook, most: int = MOST_AT_ONCE) -> Delivery | None:
    """What the webhook sends next, of at most that many entries, or None once it is at the head."""
    policy, after = context.policy(), webhook.delivered
    if after >= policy.head.number:
        return None
    until = min(policy.head.number, after + most)
    # Asked after the head is read, since such a range and its entries arrive together.
    if imported := context.service.store.webhooks.next_passed_over(webhook.campaign, after):
        if after + 1 in imported:
            return Delivery(imported[-1], None)
        until = min(until, imported[0] - 1)
    policy = policy if webhook.with_secrets else policy.for_viewer(THE_WHOLE_TABLE)
    news = (each for each in context.stream.entries(after, until) if not is_imported(each.command))
    if webhook.kind == "discord":
        return _for_discord(webhook, policy, news, until)
    if entry := next(news, None):
        return Delivery(entry.number, _signed(webhook, policy, entry, context.service.now()))
    return Delivery(until, None)


def _signed(webhook: Webhook, policy: VisibilityPolicy, entry: Entry, now: datetime) -> Message:
    assert webhook.signing_secret
    data = {"campaign": webhook.campaign, "entry": policy.entry(entry)}
    if revealed := _revealed_by(policy, entry):
        data["revealed"] = policy.entry(revealed)
    body = as_served({"type": "entry.recorded", "timestamp": entry.recorded_at, "data": data})
    # By its hash: after a restore, another entry may get the same number.
    message_id = f"msg_{webhook.id}_{entry.hash[:32]}"
    headers = {
        "webhook-id": message_id,
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": standardwebhooks.Webhook(webhook.signing_secret).sign(message_id, now, body.decode()),
    }
    return Message(read_url(webhook.url), body, headers, entry.number)


def _for_discord(webhook: Webhook, policy: VisibilityPolicy, news: Iterator[Entry], until: int) -> Delivery:
    """A Discord message. Entries that have piled up share one, since Discord takes only a few a second."""
    lines: dict[int, str] = {}
    for entry in news:
        if policy.hides(entry):
            continue
        revealed = _revealed_by(policy, entry)
        told = f"{policy.summary(entry)}: {policy.summary(revealed)}" if revealed else policy.summary(entry)
        line = discord.line(entry.number, told, str((revealed or entry).command.get("text", "")))
        if not discord.fits("\n".join([*lines.values(), line])):
            until = entry.number - 1
            break
        lines[entry.number] = line
    if not lines:
        return Delivery(until, None)
    # Unless told to wait, Discord answers before it knows whether it kept the message.
    url = read_url(webhook.url).copy_set_param("wait", "true")
    return Delivery(until, Message(url, discord.body(list(lines.values())), {}, min(lines)))


def _revealed_by(policy: VisibilityPolicy, entry: Entry) -> Entry | None:
    """The entry that this one reveals, which a receiver has no token to fetch."""
    revealed = entry.refers_back and not policy.hides(entry) and Reference.of(entry).reveals
    return entry_at(policy.stream, revealed) if revealed else None
