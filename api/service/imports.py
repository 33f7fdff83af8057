"""Importing another tool's file: only what is new, as one batch, all or none."""

from collections import Counter, defaultdict
from collections.abc import Callable
from itertools import islice
from tempfile import TemporaryFile
from typing import IO

from api.imports.names import Names
from api.imports.options import ImportOptions
from api.imports.readers import read_file
from api.imports.reading import Found, Reading
from api.imports.report import Glimpse, ImportReport, NameInFile, findings
from api.imports.values import as_heard
from api.service.imported import entries_in_force
from api.service.visits import Visit, use_case
from ledger.core.canonical import Json
from ledger.core.entry import Entry
from ledger.core.record import entry_at
from ledger.core.refusals import Refusal
from ledger.store.errors import AlreadyTaken, Unavailable

_PREVIEWED = 20
_STORED_AT_ONCE = 500


@use_case
def import_file(visit: Visit, options: ImportOptions, file: IO[bytes]) -> ImportReport:
    """The file, its commands and their entries each wait on disk, and the lock is held only to copy the entries in."""
    visit.require_gm()
    with TemporaryFile() as commands, TemporaryFile() as entries:
        reading = Reading(options, commands)
        read_file(file, reading)
        plan = _Plan(visit, reading, entries)
        if plan.added and not options.dry_run:
            plan = _stored(visit, plan, lambda: _Plan(visit, reading, entries))
    return plan.report()


def _stored(visit: Visit, plan: "_Plan", plan_again: Callable[[], "_Plan"]) -> "_Plan":
    """As with a command, the second try holds the campaign's lock while it decides, so it cannot lose a race."""
    campaign = visit.campaign
    try:
        plan.append()
    except (AlreadyTaken, Unavailable):
        with visit.service.store.transaction(campaign.id):
            if not plan.has_landed():
                plan = plan_again()
                plan.append()
    campaign.adopt(plan.draft)
    visit.service.indexing.after_write(campaign, plan.batch, plan.draft.state.number)
    return plan


class _Plan:
    """What a file adds to the campaign as it is now, decided and sealed."""

    def __init__(self, visit: Visit, reading: Reading, spool: IO[bytes]) -> None:
        self._visit, self._reading, self._spool = visit, reading, spool
        head = visit.campaign.head()
        self.draft, self.batch = visit.service.draft(visit.campaign, head), head.number + 1
        self.added, self._secret = Counter[str](), 0
        self._names = Names(reading, visit.campaign.system.id, head)
        self._skips = defaultdict[str, list[int]](list)
        self._first: list[tuple[int, Entry]] = []
        spool.seek(0)
        spool.truncate()
        held = entries_in_force(visit, head.number, reading.options.format, reading.keys())
        known = {entry.command["origin"]["key"]: _gist(entry.command) for entry in held}
        for found in reading.in_order():
            gist = known.get(found.command["origin"]["key"])
            if gist is None:
                self._decide(found)
            else:
                self._skips["already_imported" if gist == _gist(found.command) else "id_taken"].append(found.line)

    def append(self) -> None:
        self._spool.seek(0)
        with self._visit.service.store.transaction(self._visit.campaign.id):
            while lines := list(islice(self._spool, _STORED_AT_ONCE)):
                self._visit.campaign.append([Entry.read(line.rstrip()) for line in lines])

    def has_landed(self) -> bool:
        campaign, last = self._visit.campaign, self.draft.state.position
        return campaign.last_number() >= last.number and entry_at(campaign, last.number).hash == last.hash

    def report(self) -> ImportReport:
        reading, gate = self._reading, self._visit.gate(self.draft.state)
        skips = findings(gate.speaker, "skipped", {**reading.skips, **self._skips})
        return ImportReport(
            format=reading.options.format,
            dry_run=reading.options.dry_run,
            added=self.added.total(),
            skipped=sum(len(each.lines) for each in skips),
            rolls=self.added["import_roll"],
            notes=self.added["note"],
            secret=self._secret,
            batch=self.batch if self.added and not reading.options.dry_run else None,
            encoding=reading.encoding,
            columns=reading.columns,
            names=[NameInFile(**vars(match)) for match in self._names.matches.values()],
            skips=skips,
            remarks=findings(gate.speaker, "remark", reading.remarks, encoding=reading.encoding),
            preview=[
                Glimpse(
                    line=line, summary=gate.summary(each), secret=each.secret, played_at=each.command.get("played_at")
                )
                for line, each in self._first
            ],
        )

    def _decide(self, found: Found) -> None:
        for command in self._names.commands_for(found.command):
            try:
                entry = self.draft.give(self._visit.caller.viewer.actor, command, self.batch)
            except Refusal as refusal:
                raise type(refusal)("record_refused", line=found.line, cause=refusal) from None
            self._spool.write(entry.stored + b"\n")
        self.draft.pending.clear()  # Only a correction looks back at them, and an import holds none.
        self.added[entry.type] += 1
        self._secret += entry.secret
        if len(self._first) < _PREVIEWED:
            self._first.append((found.line, entry))


def _gist(command: Json) -> int:
    """Enough to tell the same record from another sheet's that has the same id."""
    return hash((as_heard(str(command["origin"].get("name", ""))), command.get("total"), command.get("text")))
