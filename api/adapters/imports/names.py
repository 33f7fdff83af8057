"""Which character each name in a file stands for."""

from dataclasses import dataclass

from api.adapters.imports.reading import Reading, hashed
from api.adapters.imports.values import as_heard
from ledger.domain import limits
from ledger.domain.fields import RESERVED_IDS
from ledger.domain.json_values import Json
from ledger.domain.refusals import Refusal
from ledger.domain.state import AnyCampaign
from ledger.domain.text import normalised, slug

# Only there does a name alone make a whole character.
_CREATIONS = {"freeform": "freeform.create_character"}


@dataclass
class Match:
    """A name in the file, and the character that it stands for."""

    name: str
    character: str | None
    created: bool = False
    entries: int = 0


class Names:
    """The matcher of one file's names to a campaign's characters."""

    def __init__(self, reading: Reading, system: str, head: AnyCampaign) -> None:
        self.matches: dict[str, Match] = {}
        self._reading, self._creation = reading, _CREATIONS.get(system)
        self._ids, self._namesakes = set[str](), dict[str, list[str]]()
        for character in head.roster.one_by_one():
            self._ids.add(character.id)
            self._namesakes.setdefault(as_heard(character.name), []).append(character.id)
        self._mapped: dict[str, str | None] = {}
        for name, _, character_id in (pair.rpartition("=") for pair in reading.options.name):
            self._mapped[as_heard(name)] = character_id.strip() or None
        if unknown := set(filter(None, self._mapped.values())) - self._ids:
            raise Refusal("unknown_character", id=min(unknown))

    def commands_for(self, command: Json) -> list[Json]:
        """The command with its character, after the creation of that character if there must be one."""
        name = command["origin"].get("name")
        if not name:
            return [command]
        heard = as_heard(name)
        match = self.matches[heard] = self.matches.get(heard) or self._match(name, heard)
        match.entries += 1
        if command["type"] == "note":
            command = command | {"characters": [match.character]} if match.character else command
        elif match.character:
            command = command | {"character": match.character}
        else:
            label = f"{name}: {command['label']}" if "label" in command else name
            command = command | {"label": label[: limits.NAME_LENGTH]}
        return [self._create(match), command] if match.created and match.entries == 1 else [command]

    def _match(self, name: str, heard: str) -> Match:
        if heard in self._mapped:
            return Match(name, self._mapped[heard])
        namesakes = self._namesakes.get(heard, [])
        if len(namesakes) > 1:
            self._reading.remark("name_is_shared")
            return Match(name, None)
        # A name that is typed without its accents, or that has since been changed, still gives the character's id.
        own_id = slug(name) if all(sign.isascii() for sign in normalised(name) if sign.isalnum()) else ""
        if namesakes or own_id in self._ids:
            return Match(name, namesakes[0] if namesakes else own_id)
        if self._creation is None or heard not in self._reading.speakers:
            return Match(name, None)
        if not self._reading.named_openly[heard]:  # Players see every character's name.
            self._reading.remark("name_is_private")
            return Match(name, None)
        new_id = own_id if own_id and own_id not in RESERVED_IDS else f"character-{hashed(heard)[:8]}"
        if new_id in self._ids:
            return Match(name, new_id)
        self._ids.add(new_id)
        return Match(name, new_id, created=True)

    def _create(self, match: Match) -> Json:
        origin = {"format": self._reading.format, "key": f"(character) {match.character}"}
        secret = {"secret": True} if self._reading.all_secret else {}
        return {"type": self._creation, "id": match.character, "name": match.name, "origin": origin, **secret}
