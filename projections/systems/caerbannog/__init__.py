"""How a Caerbannog campaign is shown."""

from ledger.systems.caerbannog import rules
from projections.presentation import PartyBasis, Presentation, words_beside
from projections.systems.caerbannog.breakdown import breakdown
from projections.systems.caerbannog.forms import HINTS
from projections.systems.caerbannog.hands import hands
from projections.systems.caerbannog.items import items, with_catalogue_terms
from projections.systems.caerbannog.measures import MEASURES
from projections.systems.caerbannog.narration import is_notable, narrators
from projections.systems.caerbannog.odds import chances
from projections.systems.caerbannog.party_progress import party
from projections.systems.caerbannog.scene import scene
from projections.systems.caerbannog.secrets import CaerbannogSecrets
from projections.systems.caerbannog.sheet import CaerbannogSheet, OpponentSheet, parts, sheet
from projections.systems.caerbannog.sheet_copy import start_copy
from projections.systems.caerbannog.social_caps import social
from projections.systems.caerbannog.tables import tables

PRESENTATION = Presentation(
    rules=rules,
    name="Caerbannog",
    words=with_catalogue_terms(words_beside(__file__)),
    sheet=sheet,
    hints=HINTS,
    breakdown=breakdown,
    start_copy=start_copy,
    sheet_models=[CaerbannogSheet, OpponentSheet],
    views={"party": party, "social": social, "scene": scene},
    tables=tables,
    items=items,
    chances=chances,
    sheet_parts=parts,
    hands=hands,
    party_reads=PartyBasis(sheet=("progress",), world=("progress", "rests"), in_step=("xp_if_rested", "next_step")),
    measures=MEASURES,
    narrators=narrators,
    secrets=CaerbannogSecrets(),
    is_notable=is_notable,
)
