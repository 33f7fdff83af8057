"""The character archive: where characters go when they leave play, so that a long campaign's snapshots stay small.

It is a hash trie whose pages are named by their digests, like git's trees. A state holds only the root's name, so any
past or supposed state has its own archive at no cost, and a lost or damaged page is always noticed.
"""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from hashlib import sha256
from typing import NamedTuple, Protocol

import orjson

from ledger.domain.json_values import Json, compact

_CHARACTERS_ON_A_PAGE = 16


class ArchiveDamaged(Exception):
    """A page is missing or altered. Folding the entries again makes a new archive."""


class Pages(Protocol):
    def get(self, name: str, /) -> bytes | None: ...


class CharacterArchive(NamedTuple):
    """A page holds either `characters`, or `branches` by the next hex digit of an id's hash.

    Each character is a JSON text, so that opening a page parses none of them.
    """

    saved: Pages
    unsaved: dict[str, bytes]  # folding writes nothing: these are stored, and then cleared, with a snapshot
    root: str | None = None

    def get(self, character_id: str) -> str | None:
        if self.root is None:
            return None
        page = self._page(self.root)
        for digit in _digits(character_id):
            if "branches" not in page:
                break
            page = self._page(page["branches"].get(digit))
        found: str | None = page["characters"].get(character_id)
        return found

    def with_characters(self, characters: Mapping[str, str]) -> "CharacterArchive":
        unsaved = self.unsaved.copy()
        return CharacterArchive(self.saved, unsaved, self._write(self.root, characters, 0, unsaved))

    def everyone(self) -> Iterator[tuple[str, str]]:
        return self._beneath(self.root, self, None)

    def not_shared_with(self, other: "CharacterArchive") -> Iterator[tuple[str, str]]:
        """At least those who are not the same in the other archive. Equal pages are not opened."""
        return self._beneath(self.root, other, other.root)

    def _beneath(self, name: str | None, other: "CharacterArchive", except_in: str | None) -> Iterator[tuple[str, str]]:
        if name == except_in:
            return
        page, others = self._page(name), other._page(except_in).get("branches", {})
        yield from page.get("characters", {}).items()
        for digit, branch in page.get("branches", {}).items():
            yield from self._beneath(branch, other, others.get(digit))

    def _write(self, name: str | None, characters: Mapping[str, str], depth: int, unsaved: dict[str, bytes]) -> str:
        page = self._page(name)
        unsaved.pop(name or "", None)
        characters = {**page.get("characters", {}), **characters}
        if "branches" in page or len(characters) > _CHARACTERS_ON_A_PAGE:
            groups: dict[str, dict[str, str]] = {}
            for character_id, character in characters.items():
                groups.setdefault(_digits(character_id)[depth], {})[character_id] = character
            branches = dict(page.get("branches", {}))
            for digit, group in groups.items():
                branches[digit] = self._write(branches.get(digit), group, depth + 1, unsaved)
            content = orjson.dumps({"branches": branches})
        else:
            content = orjson.dumps({"characters": characters})
        unsaved[name := _name_of(content)] = compact(content)
        return name

    def _page(self, name: str | None) -> Json:
        if name is None:
            return {"characters": {}}
        content = self.unsaved.get(name) or self.saved.get(name)
        return _read(name, content)


@lru_cache(maxsize=64)
def _read(name: str, content: bytes | None) -> Json:
    if content is None or _name_of(content) != name:
        raise ArchiveDamaged(name)
    page: Json = orjson.loads(content)
    return page


def _digits(character_id: str) -> str:
    return sha256(character_id.encode()).hexdigest()


def _name_of(content: bytes) -> str:
    return sha256(content).hexdigest()[:32]
