"""Finding entries by their terms and their words."""

from collections.abc import Collection, Iterator, Sequence

from ledger.store.read_models import BLOCK
from projections.read_models.entry_terms import EntryTerms
from projections.read_models.entry_texts import EVERY_TEXT, EntryTexts
from projections.reader import Reader

_WIDEST_WINDOW = 16 * BLOCK


def find(
    reader: Reader, terms: Sequence[Sequence[str]], words: Sequence[str], after: int, until: int, *, descending: bool
) -> Iterator[int]:
    """The numbers of the entries that have one term of each group, and all of the words in their text."""
    # Now, and not as they are read: an answer that has started cannot wait for them.
    reader.catch_up(*[EntryTerms] * bool(terms), *[EntryTexts] * bool(words))

    def within(start: int, end: int) -> list[int]:
        found: Collection[int] = range(start + 1, end + 1)
        for any_of in terms:
            found = found and {
                each.place for each in reader.rows(EntryTerms, any_of, start, end) if each.place in found
            }
        if found and words:
            first, last = (min(found), max(found)) if terms else (start + 1, end)
            found = {each for each in _with_words(reader, words, first - 1, last) if each in found}
        return sorted(found, reverse=descending)

    return (number for window in windows(after, until, descending) for number in within(*window))


def _with_words(reader: Reader, words: Sequence[str], after: int, until: int) -> list[int]:
    """It reads no texts before the first span that may have all of the words, or after the last."""
    [span] = EntryTexts.spans
    _, samples = reader.samples(EntryTexts, span, [EVERY_TEXT], after, until)
    lacking = {each.place // span for each in samples if not all(word in each.row.text for word in words)}
    spans = [each for each in range((after + 1) // span, until // span + 1) if each not in lacking]
    if not spans:
        return []
    after, until = max(after, spans[0] * span - 1), min(until, (spans[-1] + 1) * span - 1)
    return [each.place for each in reader.rows(EntryTexts, [EVERY_TEXT], after, until, containing=words)]


def windows(after: int, until: int, descending: bool) -> Iterator[tuple[int, int]]:
    """They end where blocks do, and widen, so that a common term costs one small read and a rare one few large ones."""
    width = BLOCK
    while after < until:
        if descending:
            start = max(after, (until // BLOCK + 1) * BLOCK - width - 1)
            yield start, until
            until = start
        else:
            end = min(until, (after + 1) // BLOCK * BLOCK + width - 1)
            yield after, end
            after = end
        width = min(2 * width, _WIDEST_WINDOW)
