"""A decision under way: the events so far, and the state that they lead to."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, Protocol

from ledger.domain.dice import Dice
from ledger.domain.json_values import Json
from ledger.domain.messages import Command, Event
from ledger.domain.refusals import Refusal, SoftRefusal
from ledger.domain.state import AnyCampaign, C, Campaign, S, W


class Rules(Protocol):
    """What a decision needs of its rule system: to evolve, and to decide a command that another one holds."""

    def evolve(self, state: AnyCampaign, event: Event) -> AnyCampaign: ...
    def read_command(self, fields: Json, *within: str) -> Command: ...
    def decide(
        self, state: AnyCampaign, command: Command, dice: Dice, *, number: int, kept: bool = False
    ) -> "AnyDecision": ...


@dataclass(slots=True)
class Decision(Generic[C, W, S]):
    """What a decider reads the state from and emits events to, for one call of the pure `System.decide`.

    Each event is applied as it is emitted, so the next rule sees its outcome: a hit, then the crisis that it starts.
    """

    state: Campaign[C, W, S]
    dice: Dice
    rules: Rules
    number: int  # of the entry that holds the command
    lenient: bool = False  # soft rules pass
    owner: str | None = None  # the player who owns a character created now
    rerolled: Sequence[Event] = ()  # for a reroll, what its test gave before it
    pace: Callable[[], None] | None = None  # called before each event, and may raise to break the decision off
    events: list[Event] = field(default_factory=list)

    def emit(self, event: Event) -> None:
        if self.pace:
            self.pace()
        event = event.completed(self.state)
        self.state = self.rules.evolve(self.state, event)
        self.events.append(event)

    def object_to(self, code: str, /, **facts: Any) -> None:
        """A soft rule is broken."""
        if not self.lenient:
            raise SoftRefusal(code, **facts)

    def living(self, character_id: str) -> C:
        character = self.state.character(character_id)
        if character.gone:
            raise Refusal("character_gone", id=character.id, status=character.status)
        return character

    def recipients(self, character_ids: Sequence[str] | None) -> list[C]:
        """Those named, each once, or else the party."""
        if character_ids is not None:
            found = [self.living(character_id) for character_id in dict.fromkeys(character_ids)]
        else:
            found = self.state.party()
        if not found:
            raise Refusal("nobody_to_award")
        return found


AnyDecision = Decision[Any, Any, Any]
