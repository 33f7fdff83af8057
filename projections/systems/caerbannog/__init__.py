"""How a Caerbannog campaign is shown."""

from ledger.systems.caerbannog import rules
from projections.presentation import Presentation, words_beside
from projections.systems.caerbannog.narration import is_notable, narrators
from projections.systems.caerbannog.party import party, social
from projections.systems.caerbannog.secrets import HiddenHealth
from projections.systems.caerbannog.sheet import CaerbannogSheet, sheet
from projections.systems.caerbannog.tables import tables

PRESENTATION = Presentation(
    rules=rules,
    name="Caerbannog",
    words=words_beside(__file__),
    sheet=sheet,
    sheet_models=[CaerbannogSheet],
    views={"party": party, "social": social},
    tables=tables,
    narrators=narrators,
    secrets=HiddenHealth(),
    is_notable=is_notable,
)
