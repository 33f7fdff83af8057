"""Game sessions: their bounds, their titles, and stepping through one."""

from collections.abc import Iterator

from pydantic import Field

from ledger.core.canonical import Json
from ledger.core.entry import Entry
from ledger.core.folding import walk
from ledger.core.messages import Model
from ledger.core.standing import InForce
from projections.changes import changes_between
from projections.visibility import Gate


class Session(Model):
    number: int
    title: str | None
    first_entry: int
    last_entry: int = Field(description="For a game session that is open, the latest entry so far.")
    open: bool
    started_at: str
    ended_at: str | None


def session(gate: Gate, start: Entry, end: Entry | None, at: int) -> Session:
    """As it was known at entry `at`. A voided start keeps its title, as it keeps its number."""
    amenders = (gate.record.entries(each - 1, each) for each in gate.standing.revisers(start.number) if each <= at)
    amends = [entry for found in amenders for entry in found if entry.type == "amend"]
    in_force = InForce(gate.record.references(amends[0].number - 1, at)) if amends else InForce()
    amend = next((entry for entry in amends if entry.number == in_force.amended_by(start.number)), None)
    command = in_force.version(start).command if amend and not gate.hides(amend) else start.command
    return Session(
        number=start.session or 0,
        title=None if gate.hides(start) else command.get("title"),
        first_entry=start.number,
        last_entry=end.number if end else at,
        open=end is None,
        started_at=start.recorded_at,
        ended_at=end.recorded_at if end else None,
    )


def replay(gate: Gate, played: Session, after: int) -> Iterator[Json]:
    """Each entry with what it changed, as the table knew it then."""
    for entry, before, state in walk(gate.record, max(after, played.first_entry - 1), played.last_entry):
        if entry.session == played.number:
            yield {"entry": gate.entry(entry), "changes": changes_between(gate, before, state)}
