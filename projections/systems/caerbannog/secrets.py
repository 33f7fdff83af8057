"""The optional rule in which only the game master sees health."""

from typing import Any

from ledger.core.canonical import Json
from ledger.core.messages import Command, Event
from ledger.core.paths import split_path
from ledger.core.shared.cast import CharacterAdjusted
from ledger.systems.caerbannog import creation, crises, damage, healing, rest, treatment
from ledger.systems.caerbannog.afflictions import LASTING_HARM
from ledger.systems.caerbannog.state import State
from projections.presentation import Secrets

_HARM = tuple(LASTING_HARM.values())
# Hidden even when they change nothing, since that would tell of a full pool.
_HEALTH_COMMANDS = (damage.Damage, healing.Heal, treatment.Treat, crises.CrisisTest, rest.Breather)
_HEALTH_EVENTS = (
    creation.CharacterCreated,
    damage.DamageTaken,
    damage.CrisisBegan,
    healing.Healed,
    crises.CrisisTested,
    treatment.FirstAidGiven,
)


class HiddenHealth(Secrets):
    def hides_command(self, head: State, command: Command) -> bool:
        if not head.settings.hidden_health:
            return False
        about_health = isinstance(command, _HEALTH_COMMANDS) or _names_health(command)
        return isinstance(command, rest.Rest) or (about_health and _about_the_party(head, command))

    def hides_event(self, head: State, event: Event) -> bool:
        if not head.settings.hidden_health:
            return False
        if isinstance(event, CharacterAdjusted):
            path = split_path(event.field)
            return path[0] in ("health", "crisis") or path[-1] in _HARM
        return (isinstance(event, _HEALTH_EVENTS) or _names_health(event)) and _about_the_party(head, event)

    def mask_sheet(self, head: State, sheet: Json) -> Json:
        if not head.settings.hidden_health:
            return sheet
        masks = {
            "health": None,
            "crisis": None,
            "conditions": {held: each for held, each in (sheet.get("conditions") or {}).items() if held not in _HARM},
            "reminders": [each for each in sheet.get("reminders") or () if each["condition"] not in _HARM],
            "tests_due": [due for due in sheet.get("tests_due") or () if due not in _HARM],
        }
        return {field: masks.get(field, value) for field, value in sheet.items()}


def _names_health(message: Command | Event) -> bool:
    return getattr(message, "condition", None) in _HARM or getattr(message, "resource", None) == "determination"


def _about_the_party(head: State, message: Any) -> bool:
    character = head.roster.find(message.character)
    return character is None or character.kind == "player"
