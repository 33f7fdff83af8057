"""Deciding a reveal."""

from ledger.core.corrections.voiding import existing_entry
from ledger.core.messages import Event
from ledger.core.record import Record
from ledger.core.refusals import Refusal
from ledger.core.shared.corrections import EntryRevealed, Reveal
from ledger.core.standing import Standing


def decide_reveal(record: Record, head: int, command: Reveal) -> list[Event]:
    entry = existing_entry(record, head, command.entry)
    amends_in_secret = entry.type == "amend" and entry.command["command"].get("secret")
    if not (entry.secret or amends_in_secret) or Standing(record.references(entry.number, head)).is_revealed(
        entry.number
    ):
        raise Refusal("not_secret", entry=entry.number)
    return [EntryRevealed(entry=entry.number)]
