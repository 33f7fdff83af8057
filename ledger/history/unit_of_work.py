"""The unit of work: entries that are decided and chained, but not yet stored."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import datetime
from functools import partial
from random import Random
from typing import Final

from ledger.chain.canonical import as_stored, canonical_array
from ledger.chain.entry import FORMAT, Actor, Entry, is_imported
from ledger.domain.dice import Dice, FreshDice, Roll
from ledger.domain.json_values import Json
from ledger.domain.messages import Command, Event
from ledger.domain.refusals import must_fit
from ledger.domain.shared.campaign import CampaignCreated, CampaignForked, read_settings
from ledger.domain.shared.corrections import Amend, Conceal, Insert, Reroll, Reveal, Void
from ledger.domain.state import AnyCampaign
from ledger.domain.times import stamp
from ledger.history.corrections.disclosing import decide_conceal, decide_reveal
from ledger.history.corrections.recorded import meta_of, owner_for
from ledger.history.corrections.rerolling import decide_reroll
from ledger.history.corrections.voiding import Corrected, decide_amend, decide_insert, decide_void
from ledger.history.folding import SNAPSHOT_EVERY, placed_after, state_after
from ledger.history.references import CorrectionIndex, Reference
from ledger.history.stream import EventStream, Snapshot


class BufferedStream:
    """A stored stream up to `base`, with entries and snapshots on top that exist only in memory."""

    def __init__(self, stored: EventStream, base: AnyCampaign) -> None:
        self.system, self.base, self._stored = stored.system, base, stored
        self.pending: Final[list[Entry]] = []
        self.snapshots: list[Snapshot] = []
        self._last_stored = base.number
        # Not a method: a cycle would keep every finished unit of work in memory until a full collection.
        pending = self._pending = partial(_between, self.pending, base.number)
        self._index = CorrectionIndex(lambda *bounds: (each for each in pending(*bounds) if each.refers_back))

    def entries(self, after: int, until: int) -> Iterator[Entry]:
        yield from self._stored.entries(after, min(until, self._last_stored))
        yield from self._pending(after, until)

    def references(self, after: int, until: int) -> Sequence[Reference]:
        stored = self._stored.references(after, min(until, self._last_stored))
        return [*stored, *self._index.references(max(after, self._last_stored), until)]

    def references_to(self, number: int, until: int) -> Sequence[Reference]:
        if until <= self._last_stored:
            return self._stored.references_to(number, until)
        return [*self._stored.references_to(number, self._last_stored), *self._index.references_to(number, until)]

    def snapshot(self, at_most: int, as_of: str | None = None) -> AnyCampaign:
        held = (each for each in (Snapshot(self.base), *self.snapshots) if each.as_of == as_of)
        best = max((each.state for each in held if each.state.number <= at_most), key=_number_of, default=None)
        if best and (best.number >= self._last_stored or at_most - best.number < SNAPSHOT_EVERY):
            return best
        stored = self._stored.snapshot(min(at_most, self._last_stored), as_of)
        return max(best or stored, stored, key=_number_of)

    def save_snapshots(self, snapshots: Sequence[Snapshot]) -> None:
        self.snapshots += snapshots


class UnitOfWork(BufferedStream):
    """Executes commands on top of a stream. A batch, a dry run, the demo and a test are all one of these.

    It is itself a stream, so a command in a batch can correct an earlier one of the same batch. The clock and the
    random source, for dice and salts, are passed in.
    """

    def __init__(
        self,
        stored: EventStream,
        head: AnyCampaign,
        now: Callable[[], datetime],
        random: Random,
        pace: Callable[[], None] | None = None,
    ) -> None:
        super().__init__(stored, head)
        self.state, self._now, self._random, self._pace = head, now, random, pace

    def found(self, actor: Actor, campaign_id: str, sent: Json) -> Entry:
        settings = read_settings(self.system.settings_type, sent.get("settings", {})).as_json()
        created = CampaignCreated(id=campaign_id, name=sent["name"], system=self.system.id, settings=settings)
        return self.add(self._chained(actor, {"type": "create_campaign", **sent}, [created], {"dice": []}))

    def fork(self, actor: Actor, campaign_id: str, sent: Json) -> Entry:
        forked = CampaignForked(id=campaign_id, name=sent["name"], parent=self.state.id)
        return self.add(self._chained(actor, {"type": "fork", **sent}, [forked], {"dice": []}))

    def execute(self, actor: Actor, sent: Json, batch: int | None = None) -> Entry:
        # Decided from its stored form, whose keys are sorted, so that deciding it again gives events in this order.
        sent, dice = as_stored(sent), FreshDice(self._random)
        events, corrected = self.decide(actor, self.system.read_command(sent), dice)
        meta = meta_of(dice) | ({"batch": batch} if batch else {})
        return self.add(self._chained(actor, sent, events, meta), corrected)

    def decide(
        self, actor: Actor, command: Command, dice: Dice, inner: Sequence[Roll] = ()
    ) -> tuple[Iterable[Event], Corrected | None]:
        """What the command would give as the next entry. `inner` are dice for the one that a correction holds."""
        head = self.state.number
        match command:
            case Void():
                corrected = decide_void(self, head, command)
            case Amend():
                corrected = decide_amend(self, head, command, self._random, inner)
            case Insert():
                corrected = decide_insert(self, head, command, self._random, inner)
            case Conceal():
                return decide_conceal(self, head, command), None
            case Reroll():
                return decide_reroll(self, head, command, dice), None
            case Reveal():
                return decide_reveal(self, head, command), None
            case _:
                owner, pace = owner_for(actor), self._pace
                return self.system.decide(
                    self.state, command, dice, number=head + 1, owner=owner, pace=pace
                ).events, None
        return corrected.events(), corrected

    def add(self, entry: Entry, corrected: Corrected | None = None) -> Entry:
        """Takes the next entry. Even a new one is folded from its stored form, as every later reader will fold it."""
        must_fit(entry.session in (None, self.state.position.session_of(entry.type)))
        must_fit(entry.is_played or entry.corrects or not self.system.read_changes(entry.events))  # such as a reveal
        self.pending.append(entry)
        if corrected:
            self.state = placed_after(entry, corrected.state)
            self.save_snapshots([*(Snapshot(each, entry.hash) for each in corrected.on_the_way), Snapshot(self.state)])
        else:
            self.state = state_after(self, self.state, entry)
        return entry

    def _chained(self, actor: Actor, command: Json, events: Iterable[Event], meta: Json) -> Entry:
        position = self.state.position
        body = {
            "format": FORMAT,
            "number": position.number + 1,
            "recorded_at": max(stamp(self._now()), position.recorded_at),
            "session": None if is_imported(command) else position.session_of(command["type"]),
            "actor": actor._asdict(),
            "secret": command.get("secret", False),
            "salt": self._random.randbytes(16).hex(),
            "command": command,
            "meta": meta,
        }
        return Entry.chained(position.hash, body, canonical_array(event.as_json() for event in events))


def _number_of(state: AnyCampaign) -> int:
    return state.number


def _between(pending: list[Entry], last_stored: int, after: int, until: int) -> list[Entry]:
    return pending[max(0, after - last_stored) : max(0, until - last_stored)]
