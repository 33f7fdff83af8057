"""Importing another tool's file: only what is new, as one batch, all or none."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from tempfile import TemporaryFile
from typing import IO

from api.adapters.imports.former_keys import FormerKeys
from api.adapters.imports.names import Names
from api.adapters.imports.options import SHEETS, ImportOptions
from api.adapters.imports.reading import Found, Reading
from api.adapters.imports.report import Finding, Glimpse, ImportReport, NameInFile
from api.adapters.imports.values import as_heard
from api.application.append import append_with_retry
from api.application.context import RequestContext, use_case
from api.application.executor import Inline, run_to_end
from ledger.chain.entry import Entry
from ledger.domain.batching import batched
from ledger.domain.json_values import Json
from ledger.domain.refusals import Refusal
from ledger.domain.state import AnyCampaign
from ledger.history.effective import EffectiveHistory
from ledger.store.spool import temporary_spool
from projections.i18n.translator import Translator
from projections.read_models.origins import Origins

_PREVIEWED = 20
_STORED_AT_ONCE = 500


@use_case
def import_file(context: RequestContext, options: ImportOptions, file: IO[bytes]) -> ImportReport:
    """The file, its commands and their entries each wait on disk, and the lock is held only to copy the entries in."""
    from api.adapters.imports.readers import read_file  # Its libraries are large, and most servers never need them.

    context.require_gm()
    context.stream.require_open()
    with temporary_spool() as commands, TemporaryFile() as entries:
        reading = Reading(options, commands)
        read_file(file, reading)
        head = context.head  # The append starts from this too. On a cached one it might decide the whole file twice.
        plan = partial(_Plan, context, reading, entries)
        planned = plan(head) if options.dry_run else run_to_end(append_with_retry(context, plan, Inline()))
        return planned.report()


class _Plan:
    """What a file adds to the campaign at one head, decided and chained."""

    def __init__(self, context: RequestContext, reading: Reading, spool: IO[bytes], head: AnyCampaign) -> None:
        self._context, self._reading, self._spool = context, reading, spool
        self.uow, self.batch = context.service.uow(context.stream, head), head.number + 1
        self.added, self._secret = Counter[str](), 0
        self._names = Names(reading, context.stream.system.id, head)
        self._skips = defaultdict[str, list[int]](list)
        self._first: list[tuple[tuple[str | None, int], Entry]] = []
        spool.seek(0)
        spool.truncate()
        held = _imported_before(context, head, reading.keys())
        known = {entry.command["origin"]["key"]: _gist(entry.command) for entry in held}
        former = FormerKeys(key for key in known if not reading.has(key))
        for found in reading.in_order():
            gist = known.get(found.command["origin"]["key"])
            if gist is None and not former.claim(found.former_keys):
                self._decide(found)
            else:
                # Only a sheet's ids are not unique. A message that differs is the same one, edited or read better.
                is_another = reading.format in SHEETS and gist not in (None, _gist(found.command))
                self._skips["id_taken" if is_another else "already_imported"].append(found.line)

    def store(self) -> None:
        if not self.added:
            return
        self._spool.seek(0)
        with self._context.service.store.transaction(self._context.stream.id):
            for lines in batched(self._spool, _STORED_AT_ONCE):
                self._context.stream.append([Entry.read(line.rstrip()) for line in lines])

    def report(self) -> ImportReport:
        reading, policy = self._reading, self._context.policy(self.uow.state)
        skips = self._findings(policy.translator, "skipped", {**reading.skips, **self._skips})
        return ImportReport(
            format=reading.format,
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
            remarks=self._findings(policy.translator, "remark", reading.remarks),
            preview=[
                Glimpse(
                    line=line,
                    sheet=sheet,
                    summary=policy.summary(each),
                    secret=each.secret,
                    played_at=each.command.get("played_at"),
                )
                for (sheet, line), each in self._first
            ],
        )

    def _findings(self, translator: Translator, kind: str, lines: Mapping[str, Iterable[int]]) -> list[Finding]:
        findings = []
        for code in lines:
            places, sheets = [self._reading.place(line) for line in sorted(lines[code])], defaultdict(list)
            for sheet, row in places:
                if sheet is not None:
                    sheets[sheet].append(row)
            detail = translator.say(f"{kind}.{code}", encoding=self._reading.encoding, sheets=[*sheets])
            findings.append(Finding(code=code, detail=detail, lines=[line for _, line in places], sheets=sheets))
        return findings

    def _decide(self, found: Found) -> None:
        for command in self._names.commands_for(found.command):
            try:
                entry = self.uow.execute(self._context.caller.viewer.actor, command, self.batch)
            except Refusal as refusal:
                sheet, line = self._reading.place(found.line)
                raise type(refusal)("record_refused", line=line, sheet=sheet, cause=refusal) from None
            self._spool.write(entry.stored + b"\n")
        self.uow.pending.clear()  # Only a correction looks back at them, and an import holds none.
        self.added[entry.type] += 1
        self._secret += entry.secret
        if len(self._first) < _PREVIEWED:
            self._first.append((self._reading.place(found.line), entry))


def _imported_before(context: RequestContext, head: AnyCampaign, keys: Collection[str]) -> Iterator[Entry]:
    """The entries in force that have any of these keys. It waits for no projection, since it may hold the lock."""
    reader = replace(context.reader(), head=head, at=head.number, catches_up=False)
    found = reader.rows(Origins, keys)
    history = EffectiveHistory(context.stream, head.number)
    return context.stream.entries_numbered([each.entry for each in found if history.in_force(each.entry)])


def _gist(command: Json) -> int:
    """Enough to tell the same record from another sheet's that has the same id."""
    return hash((as_heard(str(command["origin"].get("name", ""))), command.get("total"), command.get("text")))
