"""Adding, watching and removing a campaign's webhooks."""

import secrets
from base64 import b64encode
from collections.abc import Sequence
from typing import Literal

from pydantic import Field

from api.service.refusals import NotFound
from api.service.visits import Visit
from api.settings import Allowance
from api.webhooks import turns
from api.webhooks.addresses import checked_addresses, read_url
from ledger.core import limits
from ledger.core.canonical import Json
from ledger.core.messages import Input, Model
from ledger.core.refusals import Refusal
from ledger.core.times import stamp
from ledger.store.webhooks import Failure, Kind, Webhook
from projections.words import Language, Speaker

MOST_WEBHOOKS = 10


class NewWebhook(Input):
    url: str = Field(max_length=limits.REMARK_LENGTH)
    kind: Kind
    language: Language | None = Field(None, description="Of its messages. By default, this request's.")
    with_secrets: bool = Field(False, description="Send all that a game master sees, and not only what a reader may.")


class WebhookFailure(Failure):
    detail: str


class WebhookStanding(Model):
    id: str
    url: str
    kind: Kind
    language: Language
    with_secrets: bool
    created_at: str
    state: Literal["active", "failing", "stopped"]
    delivered: int = Field(description="Every entry up to this one is sent, or passed over.")
    waiting: int = Field(description="How many entries come after that.")
    next_try_at: str | None
    failures: list[WebhookFailure] = Field(description="The latest ones, newest first.")


def add(visit: Visit, wanted: NewWebhook, allowed: Sequence[Allowance]) -> Json:
    """It starts at the head. A name that does not resolve is taken, since the table may only be offline."""
    visit.require_gm()
    url, store, now = read_url(wanted.url), visit.service.store, stamp(visit.service.now())
    checked_addresses(url, allowed)
    secret = "whsec_" + b64encode(secrets.token_bytes(32)).decode() if wanted.kind == "standard" else None
    with store.transaction(f"webhooks {visit.campaign.id}"):
        if len(store.webhooks.of(visit.campaign.id)) >= MOST_WEBHOOKS:
            raise Refusal("too_many_webhooks", limit=MOST_WEBHOOKS)
        webhook = Webhook(
            id=secrets.token_hex(8),
            campaign=visit.campaign.id,
            url=wanted.url.strip(),
            kind=wanted.kind,
            language=wanted.language or visit.language,
            with_secrets=wanted.with_secrets,
            signing_secret=secret,
            created_at=now,
            delivered=visit.campaign.last_number(),
            due_at=now,
        )
        store.webhooks.add(webhook)
    return _standing(visit, webhook) | {"secret": secret}


def listed(visit: Visit) -> list[Json]:
    visit.require_gm()
    return [_standing(visit, each) for each in visit.service.store.webhooks.of(visit.campaign.id)]


def retry(visit: Visit, webhook_id: str) -> Json:
    """Ends its wait, or starts one that has stopped, from the entry that it was at."""
    service, webhook = visit.service, _own(visit, webhook_id)
    retried = service.store.webhooks.change(webhook.id, lambda found: turns.retried(found, service.now()))
    return _standing(visit, retried or webhook)


def remove(visit: Visit, webhook_id: str) -> None:
    visit.service.store.webhooks.remove(_own(visit, webhook_id).id)


def _own(visit: Visit, webhook_id: str) -> Webhook:
    visit.require_gm()
    for webhook in visit.service.store.webhooks.of(visit.campaign.id):
        if webhook.id == webhook_id:
            return webhook
    raise NotFound("unknown_webhook", id=webhook_id)


def _standing(visit: Visit, webhook: Webhook) -> Json:
    speaker = Speaker(visit.presentation.words, visit.language)
    return WebhookStanding(
        **webhook.model_dump(include=set(WebhookStanding.model_fields) - {"failures"}),
        state="stopped" if webhook.due_at is None else "failing" if webhook.failed_tries else "active",
        waiting=visit.campaign.last_number() - webhook.delivered,
        next_try_at=webhook.due_at if webhook.failed_tries and not webhook.holder else None,
        failures=[
            WebhookFailure(**vars(each), detail=speaker.say(f"webhook.{each.code}", status=each.status))
            for each in webhook.failures
        ],
    ).as_json()
