"""Staging: an export, checked and folded in a scratch database, so that memory stays flat however long it is."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

from api.application.service import Service
from ledger.chain.entry import Entry
from ledger.chain.export import ExportReader
from ledger.domain.refusals import Refusal
from ledger.domain.shared.calls import CallEvent
from ledger.domain.shared.sessions import SESSION_BOUNDS
from ledger.domain.system import AnySystem
from ledger.history.references import revisions_in
from ledger.history.unit_of_work import UnitOfWork
from ledger.store.errors import CannotOpen, CannotWrite
from ledger.store.stream import StoredStream
from projections.i18n.narration import summary, translator_for
from projections.systems import SYSTEMS

_CHUNK = 500

Inspect = Callable[[UnitOfWork, Entry], None]


@contextmanager
def staged(reader: ExportReader, inspect: Inspect = lambda uow, entry: None) -> Iterator[StoredStream]:
    """The export's campaign. `inspect` is shown each entry, with the history that came before it."""
    with TemporaryDirectory(prefix="ledger-import-") as folder, _scratch_in(folder) as scratch:
        yield _stage(scratch, reader, inspect)


def _scratch_in(folder: str) -> Service:
    try:
        return Service(str(Path(folder, "import.db")), projections=())
    except CannotOpen as error:
        raise CannotWrite(f"{folder}: {error}") from None


def _stage(scratch: Service, reader: ExportReader, inspect: Inspect) -> StoredStream:
    entries = reader.entries()
    first = next(entries)
    system = first.events[0].get("system") if first.events else None
    if not isinstance(system, str) or system not in SYSTEMS:
        raise reader.fault("system", 1)
    presentation = SYSTEMS[system]
    campaign = scratch.store.unpublished(reader.header.campaign, presentation.rules)
    uow = scratch.uow(campaign, campaign.snapshot(0))
    for entry in chain([first], entries):
        try:
            _read_in_full(presentation.rules, entry)
            inspect(uow, entry)
            uow.add(entry)
            summary(presentation, translator_for(presentation, "en", uow.base), entry)
        except (Refusal, LookupError, TypeError, ValueError, AttributeError):
            raise reader.fault("events", entry.number) from None
        if len(uow.pending) == _CHUNK:
            campaign.append(uow.pending)
            campaign.adopt(uow)
            uow = scratch.uow(campaign, uow.state)
    campaign.append(uow.pending)
    return campaign


def _read_in_full(rules: AnySystem, entry: Entry) -> None:
    """Folding passes over the events that change nothing, and revisions that are not in force. Other readers do not."""
    if entry.refers_back or not entry.is_played or entry.type in SESSION_BOUNDS:
        rules.read_command(entry.command)
    events = rules.read_events(entry.events)
    for revision in revisions_in(entry):
        events += rules.read_events(revision.events)
        if revision.command is not None:
            rules.read_command(revision.command)
    for call in (each for each in events if isinstance(each, CallEvent)):
        rules.read_command(call.command)
