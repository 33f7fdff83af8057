"""Entry terms: what the log can be filtered by, such as a type, a character or a tag."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from ledger.chain.entry import held_in
from ledger.domain.memo import Memo
from ledger.domain.shared.notes import NoteAdded, tag_key
from ledger.domain.state import AnyCampaign
from ledger.history.effective import Item
from projections.projection import Projection


class Term(NamedTuple):
    term: str


INTERVENTION = "intervention"
_INTERVENTIONS = frozenset(("adjust", "void", "amend", "insert", "conceal", "assign", "change_settings"))
_TERMS = Memo[bytes, list[Term]]()
_term = lru_cache(maxsize=256)(Term)  # Thousands of items share a few.


def type_term(message_type: str) -> str:
    return f"type:{message_type}"


def character_term(character_id: str) -> str:
    return f"character:{character_id}"


def actor_term(name: str) -> str:
    return f"actor:{name}"


def tag_term(tag: str) -> str:
    return f"tag:{tag_key(tag)}"


class EntryTerms(Projection[Term]):
    name, version, shows, row = "entry_terms", 2, "as known", Term

    def apply(self, item: Item, before: AnyCampaign, after: AnyCampaign) -> Sequence[Term]:
        return [*_TERMS.get(item.fingerprint(), lambda: _terms_of(item)), _term(actor_term(item.entry.actor["name"]))]


def _terms_of(item: Item) -> list[Term]:
    terms = [type_term(message["type"]) for message in (*item.commands(), *item.events)]
    terms += map(character_term, item.characters())
    terms += (tag_term(tag) for each in item.parsed_events() if isinstance(each, NoteAdded) for tag in each.tags or ())
    given = item.command
    if given["type"] in _INTERVENTIONS or given.get("override") or held_in(given).get("override"):
        terms.append(INTERVENTION)
    return list(map(_term, dict.fromkeys(terms)))


PROJECTION = EntryTerms
