"""Founding campaigns, and describing them."""

from contextlib import suppress
from uuid import uuid4

from api.service.points import state_at_point
from api.service.service import Service
from api.service.tokens import issue
from api.service.visits import Caller, Visit, use_case
from ledger.core.canonical import Json
from ledger.core.entry import Receipt, verify
from ledger.core.state import AnyCampaign
from ledger.store.campaign import StoredCampaign
from ledger.store.errors import RecordDamaged
from projections.systems import SYSTEMS


def new_campaign_id() -> str:
    return str(uuid4())


def create(service: Service, caller: Caller, sent: Json) -> Json:
    caller.require_admin()
    campaign = service.store.unpublished(new_campaign_id(), SYSTEMS[sent["system"]].rules)
    draft = service.draft(campaign, campaign.checkpoint(0))
    draft.found(caller.viewer.actor, campaign.id, sent)
    with service.store.transaction():
        campaign.append(draft.pending)
        return publish(service, campaign, draft.state)


def publish(service: Service, campaign: StoredCampaign, head: AnyCampaign) -> Json:
    """Makes the campaign visible, together with its first game master's token."""
    with service.store.transaction():
        service.store.publish(campaign)
        return described(campaign, head) | {"gm_token": issue(service, campaign.id, "gm", "gm")[1]}


def listed(service: Service, caller: Caller, after: str, limit: int) -> list[Json]:
    caller.require_admin()
    return [as_listed(Visit.to(each, service, caller)) for each in service.store.campaign_ids(after, limit)]


def as_listed(visit: Visit) -> Json:
    """One damaged campaign must not hide the others, nor itself from whoever has to mend it."""
    try:
        return describe(visit)
    except RecordDamaged:
        campaign = visit.campaign
        known = campaign.checkpoint(campaign.last_number())
        with suppress(RecordDamaged):
            known = known if known.number else campaign.state_at(1)
        return described(campaign, known) | {"damaged": True}


@use_case
def describe(visit: Visit, at: str | None = None) -> Json:
    return described(visit.campaign, state_at_point(visit, visit.campaign.head(), at))


def described(campaign: StoredCampaign, head: AnyCampaign) -> Json:
    return {
        "id": campaign.id,
        "name": head.name,
        "system": campaign.system.id,
        "settings": head.settings.as_json(),
        "head": {"number": head.number, "hash": head.position.hash},
    }


def verdict(visit: Visit, receipt: Receipt | None) -> Json:
    """From the database's rows alone, with no cache and no fold, so it works however damaged they are."""
    rows = visit.campaign.stored(0, visit.campaign.last_number())
    entries, first_bad = verify(((row.originator_version, row.state) for row in rows), receipt)
    return {"ok": first_bad is None, "entries": entries, "first_bad": first_bad}
