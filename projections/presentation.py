"""What a rule system adds to the projections. All that is not here works for every system alike."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from ledger.domain.characters import BaseCharacter
from ledger.domain.json_values import Json
from ledger.domain.memo import Memo
from ledger.domain.messages import Event, Input, type_of
from ledger.domain.registry import Handler, second_parameter
from ledger.domain.state import AnyCampaign
from ledger.domain.system import AnySystem
from projections.i18n.translator import SHARED_PHRASES, Translator, Words
from projections.measures import Measures
from projections.views.base import Catalogue, Names, Sheet, View
from projections.views.breakdown import Breakdown
from projections.views.forms import Hints
from projections.views.hands import Hands
from projections.views.odds import Chances, OddsQuery
from projections.views.sheet_copy import SheetCopy, by_name_alone
from projections.visibility.secrets import Secrets

_SHEETS = Memo[tuple[int, int], tuple[BaseCharacter, Input, Json]](most=64)


class Narrators(dict[str, Callable[[Translator, Any], str]]):
    """For events whose sentence takes more than filling in their phrase. An empty sentence leaves the event out."""

    def add(self, narrate: Handler) -> Handler:
        self[type_of(second_parameter(narrate))] = narrate
        return narrate


# By a character's attribute, all the fields of the sheet that follow from it.
SheetParts = Mapping[str, Callable[[Any], dict[str, Any]]]


class PartyBasis(NamedTuple):
    """The fields that the party's view follows from, besides its members and the settings."""

    sheet: tuple[str, ...] = ()
    world: tuple[str, ...] = ()
    in_step: tuple[str, ...] = ()  # the view's fields whose parts change together, so that a series holds each whole


@dataclass(frozen=True)
class Presentation:
    rules: AnySystem
    name: str
    words: Words
    sheet: Callable[[Any, Any], Sheet]  # it may read the character and the settings, and nothing else of the state
    sheet_models: Sequence[type[Sheet]]
    views: Mapping[str, Callable[[Any], View]]  # of `party`, `social` and `scene`, those that the system has
    start_copy: Callable[[SheetCopy], None] = by_name_alone  # all of a copied sheet that `adjust` cannot set
    tables: Callable[[], Json] = dict
    items: Callable[[], Json] = dict
    chances: Callable[[Any, Any, OddsQuery], Chances] | None = None  # of each result of a character's test
    sheet_parts: Callable[[Any], SheetParts] = lambda character: {}  # what play changes most, to be compared alone
    hands: Callable[[Any, Any], Hands | None] = lambda state, character: None  # the dice of a character's tests
    party_reads: PartyBasis = field(default_factory=PartyBasis)
    measures: Measures = field(default_factory=Measures)
    narrators: Narrators = field(default_factory=Narrators)
    secrets: Secrets = field(default_factory=Secrets)
    hints: Hints = field(default_factory=dict)  # for its forms
    breakdown: Breakdown = lambda translator, character, path: ()
    is_notable: Callable[[Event], bool] = lambda event: False  # a roll that a recap should tell of

    def catalogue(self) -> Catalogue:
        terms = self.words.terms
        return Catalogue(
            id=self.rules.id,
            name=self.name,
            terms={group: {term: Names(**names) for term, names in terms[group].items()} for group in terms},
            tables=self.tables(),
            items=self.items(),
            commands=sorted(self.rules.commands),
            events=sorted(self.rules.events),
            measures={name: measure.takes for name, measure in self.measures.named.items()},
            settings=self.rules.settings_type.model_json_schema(),
        )

    def sheet_as_json(self, state: AnyCampaign, character: BaseCharacter) -> Json:
        """Most entries leave most characters the very same objects, so their sheets are cached by identity."""
        settings = state.settings  # The memo holds both, so that their ids pass to no other object.
        *_, sheet = _SHEETS.get(
            (id(character), id(settings)), lambda: (character, settings, self.sheet(state, character).as_json())
        )
        return sheet | {"entry": state.number}

    def copy_of(self, state: AnyCampaign, character_id: str, reason: str) -> list[Json]:
        """The commands that make this sheet in another campaign."""
        sheet = SheetCopy(self.rules, self.sheet, state, character_id, reason)
        self.start_copy(sheet)
        sheet.adjust_the_rest()
        return sheet.commands


def words_beside(module_file: str) -> Words:
    """The shared phrases, and those in the `phrases` folder of a system's package."""
    return Words(SHARED_PHRASES, Path(module_file).with_name("phrases"))
