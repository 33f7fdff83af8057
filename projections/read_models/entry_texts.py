"""Entry texts: what a search of the log looks through, in both languages and without case or diacritics."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from ledger.domain.memo import Memo
from ledger.domain.state import AnyCampaign
from ledger.domain.text import normalised
from ledger.history.effective import Item
from projections.i18n.narration import sentences_of, summary, translator_for
from projections.i18n.translator import LANGUAGES
from projections.projection import Projection

EVERY_TEXT = ""  # A search is for any part of a word, so no key could narrow it.
_TEXTS = Memo[tuple[bytes, tuple[str, ...]], str](longest=512)


class Text(NamedTuple):
    key: str
    text: str


class EntryTexts(Projection[Text]):
    name, version, shows, row = "entry_texts", 2, "as known", Text
    spans, sampled_keys = (1_024,), (EVERY_TEXT,)

    def apply(self, item: Item, before: AnyCampaign, after: AnyCampaign) -> list[Text]:
        names = tuple([each.name if (each := after.roster.find(id)) else id for id in item.characters()])
        if item.entry.corrects:  # Its summary tells more than its item holds.
            return [Text(EVERY_TEXT, self._text(item, after, names))]
        return [Text(EVERY_TEXT, _TEXTS.get((item.fingerprint(), names), lambda: self._text(item, after, names)))]

    @staticmethod
    def sample(rows: Sequence[tuple[Any, ...]]) -> list[tuple[Any, ...]]:
        """One row with each of the span's words once, so that a search can pass over a span that lacks its own."""
        words = {word for text in {row[-1] for row in rows} for word in text.split()}
        return [(*rows[-1][:-1], " ".join(sorted(words)))]

    def _text(self, item: Item, state: AnyCampaign, names: tuple[str, ...]) -> str:
        translators = (translator_for(self.presentation, language, state) for language in LANGUAGES)
        events = [] if item.entry.corrects else item.parsed_events()
        told = ((each, sentences_of(self.presentation, each, events)) for each in translators)
        texts = [summary(self.presentation, translator, item.entry, sentences) for translator, sentences in told]
        return normalised("\n".join(dict.fromkeys((*texts, *_strings_in(item.commands()), *names))))


def _strings_in(value: Any) -> Iterator[str]:
    for each in value if isinstance(value, list) else (each for key, each in value.items() if key != "type"):
        if isinstance(each, str):
            yield each
        elif isinstance(each, list | dict):
            yield from _strings_in(each)


PROJECTION = EntryTexts
