"""A memo of texts that speak of characters. Campaigns share it, and an id may have another name in each."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass

from ledger.domain.memo import Memo

NameOf = Callable[[str], str]

_LONGEST = 512


@dataclass(slots=True)
class _Text:
    text: str
    ids: tuple[str, ...]  # all that it was worded with
    names: tuple[str, ...]

    def __len__(self) -> int:
        return len(self.text)


class TextMemo:
    """A text is used again only if each name that went into it is still the same."""

    def __init__(self) -> None:
        self._texts = Memo[Hashable, _Text](_LONGEST)

    def get(self, key: Hashable, name_of: NameOf, word: Callable[[NameOf], str]) -> str:
        known = self._texts.get(key, lambda: _worded(name_of, word))
        return known.text if tuple(map(name_of, known.ids)) == known.names else word(name_of)


def _worded(name_of: NameOf, word: Callable[[NameOf], str]) -> _Text:
    asked: dict[str, str] = {}
    text = word(lambda character_id: asked.setdefault(character_id, name_of(character_id)))
    return _Text(text, tuple(asked), tuple(asked.values()))
