"""The table of commands and events. Schemas, routes and the reference in the docs all come from it."""

from collections.abc import Callable
from typing import Any, TypeVar, get_type_hints

from ledger.domain.messages import Command, Event, type_of
from ledger.domain.state import AnyCampaign

Handler = TypeVar("Handler", bound=Callable[..., Any])


class Registry:
    """Each decorator finds the command or event from the annotation of its function's second parameter."""

    def __init__(self, inherited: "Registry | None" = None) -> None:
        self.commands: dict[str, type[Command]] = dict(inherited.commands) if inherited else {}
        self.events: dict[str, type[Event]] = dict(inherited.events) if inherited else {}
        self.event_readers: dict[str, Callable[[Any], Event]] = dict(inherited.event_readers) if inherited else {}
        self.deciders: dict[str, Callable[[Any, Any], None]] = dict(inherited.deciders) if inherited else {}
        self.evolvers: dict[str, Callable[[Any, Any], AnyCampaign]] = dict(inherited.evolvers) if inherited else {}

    def decider(self, decide: Handler) -> Handler:
        """`decide(game, command)` emits events or raises a refusal. A system may replace a shared decider."""
        command = self.command(second_parameter(decide))
        self.deciders[type_of(command)] = decide
        return decide

    def evolver(self, evolve: Handler) -> Handler:
        """`evolve(state, event)` returns the next state."""
        self._add_event(second_parameter(evolve), evolve)
        return evolve

    def character_evolver(self, evolve: Handler) -> Handler:
        """`evolve(character, event)` returns what becomes of the event's `character`."""

        def evolve_state(state: AnyCampaign, event: Any) -> AnyCampaign:
            return state.with_character(evolve(state.character(event.character), event))

        self._add_event(second_parameter(evolve), evolve_state)
        return evolve

    def fact(self, event: Handler) -> Handler:
        """For an event that is worth recording and changes no state, such as a roll."""
        self._add_event(event, unchanged)
        return event

    def command(self, command: Handler) -> Handler:
        """For a command with no decider, since it is about entries and not about the state."""
        assert isinstance(command, type)
        assert issubclass(command, Command)
        self.commands[type_of(command)] = command
        return command

    def _add_event(self, event: Any, evolve: Callable[[Any, Any], AnyCampaign]) -> None:
        self.events[type_of(event)] = event
        self.event_readers[type_of(event)] = event.__pydantic_validator__.validate_python
        self.evolvers[type_of(event)] = evolve


def unchanged(state: AnyCampaign, event: Event) -> AnyCampaign:
    return state


def second_parameter(function: Callable[..., Any]) -> Any:
    return list(get_type_hints(function).values())[1]


shared = Registry()
