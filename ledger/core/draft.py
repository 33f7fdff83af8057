"""Entries that are decided and sealed, but not yet stored. A batch, a dry run and a test all work on one."""

from collections.abc import Callable, Iterator
from datetime import datetime
from random import Random

from ledger.core.canonical import Json, as_stored
from ledger.core.corrections.plays import meta_of, owner_for
from ledger.core.corrections.rerolling import decide_reroll
from ledger.core.corrections.revealing import decide_reveal
from ledger.core.corrections.voiding import decide_amend, decide_void
from ledger.core.dice import FreshDice
from ledger.core.entry import FORMAT, Actor, Entry, is_imported
from ledger.core.folding import placed_after, state_after
from ledger.core.messages import Event
from ledger.core.record import AnySystem, Record
from ledger.core.refusals import must_fit
from ledger.core.shared.campaign import CampaignCreated, CampaignForked, read_settings
from ledger.core.shared.corrections import Amend, Reroll, Reveal, Void
from ledger.core.state import AnyCampaign
from ledger.core.times import stamp


class Draft:
    """It is itself a record, so a command in a batch can correct an earlier one of the same batch.

    The clock and the random source, for dice and salts, are passed in.
    """

    def __init__(self, stored: Record, head: AnyCampaign, now: Callable[[], datetime], random: Random) -> None:
        self.base = self.state = head
        self.pending: list[Entry] = []
        self.checkpoints: dict[int, AnyCampaign] = {}
        self._stored, self._now, self._random = stored, now, random

    def found(self, actor: Actor, campaign_id: str, sent: Json) -> Entry:
        settings = read_settings(self.system.settings_type, sent.get("settings", {})).as_json()
        created = CampaignCreated(id=campaign_id, name=sent["name"], system=self.system.id, settings=settings)
        return self.take_over(self._sealed(actor, {"type": "create_campaign", **sent}, [created], {"dice": []}))

    def fork(self, actor: Actor, campaign_id: str, sent: Json) -> Entry:
        forked = CampaignForked(id=campaign_id, name=sent["name"], parent=self.state.id)
        return self.take_over(self._sealed(actor, {"type": "fork", **sent}, [forked], {"dice": []}))

    def give(self, actor: Actor, sent: Json, batch: int | None = None) -> Entry:
        # Decided from its stored form, whose keys are sorted, so that deciding it again gives events in this order.
        sent, dice, folded = as_stored(sent), FreshDice(self._random), None
        command, head = self.system.read_command(sent), self.state.number
        match command:
            case Void():
                events, folded = decide_void(self, head, command)
            case Amend():
                events, folded = decide_amend(self, head, command, self._random)
            case Reroll():
                events = decide_reroll(self, head, command, dice)
            case Reveal():
                events = decide_reveal(self, head, command)
            case _:
                events = self.system.decide(self.state, command, dice, owner=owner_for(actor)).events
        return self.take_over(
            self._sealed(actor, sent, events, meta_of(dice) | ({"batch": batch} if batch else {})), folded
        )

    def take_over(self, entry: Entry, folded: AnyCampaign | None = None) -> Entry:
        """Adds a sealed entry. Even a new one is folded from its sealed form, as every later reader will fold it."""
        must_fit(entry.session in (None, self.state.position.session_of(entry.type)))
        self.pending.append(entry)
        if folded:
            self.state = placed_after(entry, folded)
            self.remember(self.state)
        else:
            self.state = state_after(self, self.state, entry)
        return entry

    def _sealed(self, actor: Actor, command: Json, events: list[Event], meta: Json) -> Entry:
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
            "events": [event.as_json() for event in events],
            "meta": meta,
        }
        return Entry.sealed(position.hash, body)

    @property
    def system(self) -> AnySystem:
        return self._stored.system

    def entries(self, after: int, until: int) -> Iterator[Entry]:
        if after < min(until, self.base.number):
            yield from self._stored.entries(after, min(until, self.base.number))
        yield from self._pending(after, until)

    def references(self, after: int, until: int) -> Iterator[Entry]:
        if after < min(until, self.base.number):
            yield from self._stored.references(after, min(until, self.base.number))
        yield from (entry for entry in self._pending(after, until) if entry.refers_back)

    def checkpoint(self, at_most: int) -> AnyCampaign:
        if at_most < self.base.number:
            return self._stored.checkpoint(at_most)
        return self.checkpoints.get(max((each for each in self.checkpoints if each <= at_most), default=0), self.base)

    def remember(self, state: AnyCampaign) -> None:
        if state.number > self.base.number:
            self.checkpoints[state.number] = state
        else:
            self._stored.remember(state)

    def _pending(self, after: int, until: int) -> list[Entry]:
        return self.pending[max(0, after - self.base.number) : max(0, until - self.base.number)]
