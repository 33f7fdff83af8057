"""The roster: a campaign's characters. Whether one is loaded or archived makes no difference to any answer."""

from collections.abc import Iterator
from operator import itemgetter
from typing import Generic, NamedTuple, TypeVar

import orjson

from ledger.domain.archive import CharacterArchive
from ledger.domain.characters import BaseCharacter

C = TypeVar("C", bound=BaseCharacter)

_WORTH_ARCHIVING = 16


class Roster(NamedTuple, Generic[C]):
    character_type: type[C]
    archive: CharacterArchive
    loaded: dict[str, C]  # all who are in play, and perhaps some who have left it; it shadows the archive
    created: int = 0

    def find(self, character_id: str) -> C | None:
        if character := self.loaded.get(character_id):
            return character
        archived = self.archive.get(character_id)
        return self.character_type.model_validate_json(archived) if archived else None

    def kind_of(self, character_id: str) -> str | None:
        """As `find` would tell, without validating one who is archived."""
        if character := self.loaded.get(character_id):
            return character.kind
        if archived := self.archive.get(character_id):
            return str(orjson.loads(archived).get("kind") or self.character_type.model_fields["kind"].default)
        return None

    def in_play(self) -> list[C]:
        return sorted((each for each in self.loaded.values() if each.in_play), key=lambda each: each.ordinal)

    def everyone(self) -> list[C]:
        return list(self.one_by_one())

    def one_by_one(self) -> Iterator[C]:
        """Everyone, in order of creation. The archived wait as text, which takes less memory than their models."""
        archived = (text for id, text in self.archive.everyone() if id not in self.loaded)
        waiting: list[tuple[int, C | str]] = [(orjson.loads(each).get("ordinal", 0), each) for each in archived]
        waiting += ((each.ordinal, each) for each in self.loaded.values())
        for _, each in sorted(waiting, key=itemgetter(0)):
            yield self.character_type.model_validate_json(each) if isinstance(each, str) else each

    def with_character(self, character: C) -> "Roster[C]":
        loaded = self.loaded | {character.id: character}
        return tuple.__new__(Roster, (self.character_type, self.archive, loaded, self.created))

    def with_new(self, character: C) -> "Roster[C]":
        loaded = {**self.loaded, character.id: character.but(ordinal=self.created)}
        return Roster(self.character_type, self.archive, loaded, self.created + 1)

    def tidied(self) -> "Roster[C]":
        """With those who have left play moved to the archive, once there are enough of them."""
        leaving = [each for each in self.loaded.values() if not each.in_play]
        if len(leaving) < _WORTH_ARCHIVING:
            return self
        archived = {each.id: each.model_dump_json(exclude_defaults=True) for each in leaving}
        loaded = {each.id: each for each in self.in_play()}
        return self._replace(archive=self.archive.with_characters(archived), loaded=loaded)

    def changes_since(self, earlier: "Roster[C]") -> dict[str, tuple[C | None, C | None]]:
        """At least those who differ, as they were and as they are, found without going through the whole archive."""
        if earlier is self:
            return {}
        was, now = earlier.loaded, self.loaded
        candidates = {id for id, each in now.items() if was.get(id) is not each} | (was.keys() - now.keys())
        if self.archive.root != earlier.archive.root:
            candidates.update(id for id, _ in self._unshared(earlier) ^ earlier._unshared(self))
        elif len(now) > len(was) and all(id in now and now[id].ordinal >= earlier.created for id in candidates):
            return {id: (was.get(id), now[id]) for id in candidates}  # All in the archive are older than these.
        return {id: (earlier.find(id), self.find(id)) for id in candidates}

    def has_changed_sides_since(self, earlier: "Roster[C]") -> bool:
        """Whether anyone who was there is now of another kind. The many who have come since are not looked at."""
        rewritten = earlier._unshared(self) - self._unshared(earlier)
        candidates = {*earlier.loaded, *self.loaded, *(id for id, _ in rewritten)}
        return any((was := earlier.find(id)) and (now := self.find(id)) and was.kind != now.kind for id in candidates)

    def _unshared(self, other: "Roster[C]") -> set[tuple[str, str]]:
        return set(self.archive.not_shared_with(other.archive))
