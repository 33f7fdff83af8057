import pytest

from tests.caerbannog.cast import adjusted
from tests.planefate.cast import KESH
from tests.support.play.every_throw import enumerated, worked_out
from tests.support.table import Table


@pytest.mark.parametrize("penalty", ["levels", "dice"])
@pytest.mark.parametrize(
    ("sheet", "tested", "bonus", "malus"),
    [
        ([], {"skill": "chant"}, 0, 0),
        ([], {"attribute": "dark"}, 5, 1),
        ([adjusted("penalty", 1, "kesh")], {"skill": "lore"}, 0, 1),
        ([adjusted("origin", "inner_planar", "kesh")], {"skill": "juggling"}, 1, 0),
    ],
)
def test_the_odds_are_those_of_every_throw(penalty, sheet, tested, bonus, malus):
    table = Table("planefate", penalty=penalty).given(KESH, *sheet)
    [name] = tested.values()
    expected = enumerated(table, {"character": "kesh", **tested, "bonus_dice": bonus, "penalty_dice": malus}, "total")
    assert worked_out(table, "kesh", skill=name, advantages=bonus, disadvantages=malus) == expected
