"""A field's history is made of small changes, and must give what whole sheets do."""

import pytest

from ledger.history.effective import EffectiveHistory
from ledger.history.folding import walk
from projections.read_models.field_history import FieldHistory
from projections.systems import SYSTEMS
from projections.views.field_history import field_history
from tests.support.play import played
from tests.support.projected import FromNothing


@pytest.mark.parametrize("system", SYSTEMS)
def test_the_history_of_every_field_is_that_of_the_whole_sheets(system):
    table = played(system, seed=1, steps=400, corrections=0.03)
    rows, policy, head = FromNothing(table).rows(FieldHistory, None), table.policy(), table.state
    states = [state for (_, _, state), _ in walk(EffectiveHistory(table.uow, head.number), 0, head.number)]
    for character in head.roster.everyone()[:6]:
        sheets = [policy.sheet(state, each) if (each := state.roster.find(character.id)) else {} for state in states]
        own = [(each.place, each.row) for each in rows[::-1] if each.row.subject.partition(".")[0] == character.id]
        for field in sheets[-1].keys() - {"entry"}:
            values = [None, *(sheet.get(field) for sheet in sheets)]
            expected = [(n, *values[n - 1 : n + 1]) for n in range(head.number, 0, -1) if values[n - 1] != values[n]]
            assert list(field_history(policy, character.id, (field,), sheets[-1], own)) == expected, field
