"""Leases and back-off: what becomes of a webhook at each step of its delivery. The functions are pure."""

from datetime import datetime, timedelta

from api.adapters.webhooks.outcomes import SECONDS_TO_ANSWER, Undelivered
from ledger.domain.times import stamp
from ledger.store.webhooks import Failure, Webhook

# A lease outlasts any one try. If the worker dies, another takes over when it runs out.
LEASE = timedelta(seconds=2 * SECONDS_TO_ANSWER)
FAILURES_KEPT = 20

_LONGEST_WAIT = 3_600
_SHORTEST_WAIT = 0.1
_GONE_FOR_GOOD = {"discord": (401, 404, 410), "standard": (410,)}


def taken(webhook: Webhook, holder: str, now: datetime) -> Webhook | None:
    if webhook.due_at is None or webhook.due_at > stamp(now):
        return None
    return renewed(webhook.but(holder=holder), now)


def renewed(webhook: Webhook, now: datetime) -> Webhook:
    return webhook.but(due_at=stamp(now + LEASE))


def released(webhook: Webhook, now: datetime) -> Webhook:
    return webhook.but(holder=None, due_at=stamp(now))


def advanced(webhook: Webhook, until: int, now: datetime, asked_wait: float | None = None) -> Webhook:
    """Moves its checkpoint on. If the receiver asks for a wait, the lease ends and the next message is due after it."""
    webhook = webhook.but(delivered=until, failed_tries=0)
    return released(webhook, _after(now, asked_wait)) if asked_wait else renewed(webhook, now)


def is_rejected(webhook: Webhook, why: Undelivered) -> bool:
    """Whether Discord refuses this one message, so that no retry can help and others may well pass."""
    return (webhook.kind, why.code, why.status) == ("discord", "refused", 400)


def skipped(webhook: Webhook, entry: int, why: Undelivered, now: datetime) -> Webhook:
    """Records the failure, and goes on after that entry."""
    return advanced(_with_failure(webhook, entry, why._replace(code="skipped"), now), entry, now, why.asked_wait)


def failed(webhook: Webhook, entry: int, why: Undelivered, now: datetime) -> Webhook:
    """Records the failure and backs off. The webhook stays at that entry, so nothing is skipped or overtaken."""
    webhook = _with_failure(webhook, entry, why, now).but(holder=None, failed_tries=webhook.failed_tries + 1)
    if why.status in _GONE_FOR_GOOD[webhook.kind] or why.code == "needs_thread":
        return webhook.but(due_at=None)
    wait = max(2 ** min(webhook.failed_tries - 1, 20), why.asked_wait or 0)
    if why.code == "too_fast" and why.asked_wait is not None and webhook.failed_tries == 1:
        wait = max(why.asked_wait, _SHORTEST_WAIT)
    return webhook.but(due_at=stamp(_after(now, wait)))


def retried(webhook: Webhook, now: datetime) -> Webhook:
    """Makes it due now. A try that is under way is left to finish."""
    return webhook if webhook.holder else webhook.but(due_at=stamp(now))


def _with_failure(webhook: Webhook, entry: int, why: Undelivered, now: datetime) -> Webhook:
    failure = Failure(at=stamp(now), entry=entry, code=why.code, status=why.status, reason=why.reason)
    return webhook.but(failures=(failure, *webhook.failures)[:FAILURES_KEPT])


def _after(now: datetime, seconds: float) -> datetime:
    return now + timedelta(seconds=min(seconds, _LONGEST_WAIT))
