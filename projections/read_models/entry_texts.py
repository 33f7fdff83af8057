"""Entry texts: what a search of the log looks through, in both languages and without case or diacritics."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

from ledger.domain.state import AnyCampaign
from ledger.domain.text import normalised
from ledger.history.effective import Item
from projections.i18n.narration import name_in, summary_as_given
from projections.i18n.text_memo import NameOf, TextMemo
from projections.i18n.translator import LANGUAGES, Translator
from projections.projection import Projection

EVERY_TEXT = ""  # A search is for any part of a word, so no key could narrow it.
_TEXTS = TextMemo()


class Text(NamedTuple):
    key: str
    text: str


class EntryTexts(Projection[Text]):
    name, version, shows, row = "entry_texts", 2, "as known", Text
    spans, sampled_keys = (1_024,), (EVERY_TEXT,)

    def apply(self, item: Item, before: AnyCampaign, after: AnyCampaign) -> list[Text]:
        name_of = partial(name_in, after)
        if item.entry.corrects:  # Its summary tells more than its item holds.
            return [Text(EVERY_TEXT, self._text(item, name_of))]
        return [Text(EVERY_TEXT, _TEXTS.get(item.fingerprint(), name_of, partial(self._text, item)))]

    @staticmethod
    def sample(rows: Sequence[tuple[Any, ...]]) -> list[tuple[Any, ...]]:
        """One row with each of the span's words once, so that a search can pass over a span that lacks its own."""
        words = set(" ".join({row[-1] for row in rows}).split())
        return [(*rows[-1][:-1], " ".join(sorted(words)))]

    def _text(self, item: Item, name_of: NameOf) -> str:
        translators = (Translator(self.presentation.words, language, name_of) for language in LANGUAGES)
        texts = [summary_as_given(self.presentation, each, item) for each in translators]
        names = map(name_of, item.characters())
        return normalised("\n".join(dict.fromkeys((*texts, *_strings_in(item.commands()), *names))))


def _strings_in(value: Any) -> Iterator[str]:
    for each in value if isinstance(value, list) else (each for key, each in value.items() if key != "type"):
        if isinstance(each, str):
            yield each
        elif isinstance(each, list | dict):
            yield from _strings_in(each)


PROJECTION = EntryTexts
