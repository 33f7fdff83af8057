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
            texts = reader.rows(EntryTexts, [EVERY_TEXT], first - 1, last, containing=words)
            found = {each.place for each in texts if each.place in found}
        return sorted(found, reverse=descending)

    return (number for window in windows(after, until, descending) for number in within(*window))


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
