"""Whole campaigns going out, coming in and branching off. All of it streams, so memory stays flat."""

from collections.abc import Iterator
from typing import IO, NamedTuple

import orjson

from api.application.auth import Caller
from api.application.campaigns import described, new_campaign_id, publish
from api.application.context import RequestContext, streamed, use_case
from api.application.points import number_at
from api.application.service import Service
from api.application.staging import staged
from api.application.tokens import issue
from ledger.chain.entry import Entry
from ledger.chain.export import ExportReader, Head, export_lines
from ledger.domain.batching import batched
from ledger.domain.json_values import Json
from ledger.domain.refusals import Refusal
from ledger.history.stream import entry_at
from ledger.store.stream import StoredStream

LARGEST_EXPORT = 8 * 2**30
_CHUNK = 500


class Imported(NamedTuple):
    campaign: Json
    added: int


def export(context: RequestContext) -> Iterator[bytes]:
    """It folds nothing, so a campaign that no longer loads can still be taken out."""
    context.require_gm()
    campaign = context.stream
    last = entry_at(campaign, campaign.last_number())
    stored = (entry.stored for entry in campaign.entries(0, last.number))
    head = Head(number=last.number, hash=last.hash)
    return map(b"".join, batched(export_lines(campaign.id, head, stored), _CHUNK))


def public_export(context: RequestContext) -> Iterator[bytes]:
    """The whole chain, with a stub for each entry that the caller may not see."""

    def lines() -> Iterator[bytes]:
        policy, campaign = context.policy(), context.stream
        head = Head(number=policy.head.number, hash=policy.head.position.hash)
        entries = campaign.entries(0, head.number)
        shown = (orjson.dumps(policy.entry(each)) if policy.hides(each) else each.stored for each in entries)
        return map(b"".join, batched(export_lines(campaign.id, head, shown, public=True), _CHUNK))

    return streamed(context, lines)


def import_campaign(service: Service, caller: Caller, file: IO[bytes]) -> Imported:
    """Entries can never be deleted, so the whole file is checked and folded in a scratch database first."""
    caller.require_admin()
    with staged(ExportReader(file)) as checked:
        if stored := service.store.campaign(checked.id):
            return _continue(service, stored, checked)
        campaign = service.store.unpublished(checked.id, checked.system)
        _copy(service, checked, campaign, checked.last_number())
        if campaign.last_number() > checked.last_number():
            raise Refusal("import_unfinished", id=campaign.id, entries=campaign.last_number())
        head = campaign.head()
        with service.store.transaction(campaign.id):
            if service.store.campaign(campaign.id):
                return Imported(described(campaign, head), 0)  # A twin of this request came first.
            answer = publish(service, campaign, head)
    service.runner.after_write(campaign, 1, head.number)
    return Imported(answer, head.number)


@use_case
def fork(context: RequestContext, sent: Json) -> Json:
    context.require_gm()
    service, parent = context.service, context.stream
    at = number_at(context, context.head, str(sent["at"]))
    campaign = service.store.unpublished(new_campaign_id(), parent.system)
    uow = service.uow(parent, parent.state_at(at))
    uow.fork(context.caller.viewer.actor, campaign.id, sent)
    _copy(service, parent, campaign, at)
    campaign.append(uow.pending)
    answer = publish(service, campaign, campaign.head())
    service.runner.after_write(campaign, 1, at + 1)
    return answer


def _continue(service: Service, stored: StoredStream, checked: StoredStream) -> Imported:
    stored.require_open()
    # One transaction, since this campaign is in play: nobody may see, or write onto, half of a continuation.
    with service.store.transaction(stored.id):
        added = _copy(service, checked, stored, checked.last_number())
        if added:
            service.store.webhooks.pass_over(stored.id, stored.last_number() - added + 1, stored.last_number())
        token = {"gm_token": issue(service, stored.id, "gm", "gm")[1]} if added else {}
    head = stored.head()
    service.runner.after_write(stored, head.number - added + 1, head.number)
    return Imported(described(stored, head) | token, added)


def _copy(service: Service, source: StoredStream, target: StoredStream, until: int) -> int:
    """Adds what the target lacks, a chunk to a transaction, so a try that was cut short can be taken up again."""
    added = 0
    while True:
        with service.store.transaction(target.id):
            held = min(target.last_number(), until)
            if held and entry_at(target, held).hash != entry_at(source, held).hash:
                raise Refusal("different_history", id=target.id)
            if held == until:
                return added
            chunk: list[Entry] = list(source.entries(held, min(until, held + _CHUNK)))
            target.append(chunk)
            added += len(chunk)
