"""A rule system: its kinds of state, and how it decides and evolves."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, Generic

from pydantic import ValidationError

from ledger.domain.archive import CharacterArchive, Pages
from ledger.domain.decision import Decision
from ledger.domain.dice import Dice
from ledger.domain.json_values import Json
from ledger.domain.messages import Command, Event
from ledger.domain.refusals import Malformed, Misfit, Refusal, invalid, must_fit
from ledger.domain.registry import Registry, shared, unchanged
from ledger.domain.roster import Roster
from ledger.domain.shared.characters import Create, Created, keep_secret
from ledger.domain.state import C, Campaign, S, W


class System(Registry, Generic[C, W, S]):
    def __init__(self, id: str, character: type[C], world: type[W], settings: type[S]) -> None:
        super().__init__(shared)
        self.id = id
        self.character_type = character
        self.world_type = world
        self.settings_type = settings

    def blank(self, pages: Pages) -> Campaign[C, W, S]:
        """The state before entry 1."""
        return Campaign(
            Roster(self.character_type, CharacterArchive(pages, {}), {}), self.world_type(), self.settings_type()
        )

    def decide(
        self,
        state: Campaign[C, W, S],
        command: Command,
        dice: Dice,
        *,
        number: int,
        kept: bool = False,
        owner: str | None = None,
        rerolled: Sequence[Event] = (),
        pace: Callable[[], None] | None = None,
    ) -> Decision[C, W, S]:
        decision = Decision(state, dice, self, number, kept or command.override is not None, owner, rerolled, pace)
        self.deciders[command.type](decision, command)
        if command.secret and isinstance(command, Create):
            keep_secret(decision)
        return decision

    def evolve(self, state: Campaign[C, W, S], event: Event) -> Campaign[C, W, S]:
        if isinstance(event, Created):
            must_fit(state.roster.archive.get(event.character) is None)
        return self.evolvers[event.type](state, event)

    def fold(self, state: Campaign[C, W, S], events: Iterable[Event]) -> Campaign[C, W, S]:
        for event in events:
            state = self.evolve(state, event)
        return state

    def refold(self, state: Campaign[C, W, S], events: Iterable[Json]) -> Campaign[C, W, S]:
        """A fold of stored events, which have passed `fold` before. It does not search the archive for new ids."""
        for event in events:
            if self.evolvers.get(event["type"]) is not unchanged:
                change = self._read_event(event)
                state = self.evolvers[change.type](state, change)
        return state

    def read_changes(self, events: Iterable[Json]) -> list[Event]:
        """Just the events that change the state. Most are rolls, which do not, and so need not be parsed."""
        return [self._read_event(each) for each in events if self.evolvers.get(each["type"]) is not unchanged]

    def read_command(self, fields: Json, *within: str) -> Command:
        command_type = fields.get("type")
        if not isinstance(command_type, str):
            raise Malformed("command_without_type")
        if command_type not in self.commands:
            raise Refusal("not_in_this_system", type=command_type, system=self.id)
        try:
            command: Command = self.commands[command_type].__pydantic_validator__.validate_python(fields)
            return command
        except ValidationError as error:
            raise invalid(error.errors(), *within) from None

    def read_events(self, events: Iterable[Json]) -> list[Event]:
        """An unknown event is an error: passing over it would show a wrong sheet as if it were right."""
        return list(map(self._read_event, events))

    def _read_event(self, event: Json) -> Event:
        try:
            return self.event_readers[event["type"]](event)
        except (KeyError, TypeError, ValidationError) as error:
            raise Misfit("unreadable_event", cause=str(error).splitlines()[0]) from error


AnySystem = System[Any, Any, Any]
