"""A campaign's webhooks."""

from typing import Annotated

from fastapi import Body, Response
from pydantic import Field

from api.http.answers import answer
from api.http.door import CAMPAIGN, AsGm, ThisServer, guarded_router
from api.service import webhooks
from api.service.webhooks import NewWebhook, WebhookStanding
from ledger.core.messages import Model

router = guarded_router(f"{CAMPAIGN}/webhooks", tags=["Webhooks"])

# On the loopback, so that a tool which tries every example sends nobody anything.
_EXAMPLE = {"url": "http://127.0.0.1:9000/ledger", "kind": "standard"}


class AddedWebhook(WebhookStanding):
    secret: str | None = Field(description="What a `standard` one is signed with. Shown only this once.")


class Webhooks(Model):
    webhooks: list[WebhookStanding]


@router.post("", status_code=201, response_model=AddedWebhook)
def create_webhook(
    server: ThisServer, visit: AsGm, webhook: Annotated[NewWebhook, Body(examples=[_EXAMPLE])]
) -> Response:
    """Each entry from now on is sent to it, in order and at least once."""
    return answer(webhooks.add(visit, webhook, server.settings.webhooks_allowed), 201)


@router.get("", response_model=Webhooks)
def list_webhooks(visit: AsGm) -> Response:
    """With how far each has come, and its failures."""
    return answer({"webhooks": webhooks.listed(visit)})


@router.post("/{webhook_id}/retry", response_model=WebhookStanding)
def retry_webhook(visit: AsGm, webhook_id: str) -> Response:
    """Tries a failing or a stopped one again now."""
    return answer(webhooks.retry(visit, webhook_id))


@router.delete("/{webhook_id}", status_code=204)
def remove_webhook(visit: AsGm, webhook_id: str) -> None:
    webhooks.remove(visit, webhook_id)
