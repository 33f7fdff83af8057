"""Text as people type it: normalised for searching, and made into ids."""

import re
import unicodedata
from collections.abc import Collection
from functools import lru_cache

from ledger.domain import limits

# Unicode has no decomposition for a letter whose mark runs through it.
_STRUCK_LETTERS = str.maketrans({"ł": "l", "đ": "d", "ð": "d", "ħ": "h", "ø": "o", "æ": "ae", "œ": "oe", "þ": "th"})
_BEYOND_ASCII = re.compile(r"[^\x00-\x7f]+")


def normalised(text: str) -> str:
    """The text without letter case or diacritics: Łucja becomes lucja."""
    return _BEYOND_ASCII.sub(lambda run: _plain(run[0]), text).lower()


@lru_cache(maxsize=1024)
def _plain(signs: str) -> str:
    decomposed = unicodedata.normalize("NFKD", signs).casefold()
    return "".join(sign for sign in decomposed if not unicodedata.combining(sign)).translate(_STRUCK_LETTERS)


def slug(name: str) -> str:
    return "-".join(re.findall("[a-z0-9]+", normalised(name)))[: limits.ID_LENGTH].rstrip("-")


def held_as(name: str, held: Collection[str]) -> str:
    """How a name that users chose is spelt among those held, or the name itself if it is not just one of them.

    Letter case, spacing and the encoding of accents may differ. The accents may not: łaska is not laska.
    """
    if name in held:
        return name
    wanted = _as_heard(name)
    alike = [each for each in held if _as_heard(each) == wanted]
    return alike[0] if len(alike) == 1 else name


@lru_cache(maxsize=512)  # Each new name is compared with all that are held.
def _as_heard(name: str) -> str:
    return " ".join(unicodedata.normalize("NFD", name).casefold().split())
