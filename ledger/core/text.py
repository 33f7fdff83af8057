"""Text as people type it: folded for searching, and made into ids."""

import re
import unicodedata

from ledger.core import limits

# Unicode has no decomposition for a letter whose mark runs through it.
_STRUCK_LETTERS = str.maketrans({"ł": "l", "đ": "d", "ð": "d", "ħ": "h", "ø": "o", "æ": "ae", "œ": "oe", "þ": "th"})


def folded(text: str) -> str:
    """The text without letter case or diacritics: Łucja becomes lucja."""
    if text.isascii():
        return text.lower()
    decomposed = unicodedata.normalize("NFKD", text).casefold()
    return "".join(sign for sign in decomposed if not unicodedata.combining(sign)).translate(_STRUCK_LETTERS)


def slug(name: str) -> str:
    return "-".join(re.findall("[a-z0-9]+", folded(name)))[: limits.ID_LENGTH].rstrip("-")
