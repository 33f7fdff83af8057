"""The simulation finds nothing wrong with the product, and does find each bug that is planted in it."""

import subprocess
import sys
from collections import Counter

import pytest

from api.application import access, append
from ledger.domain.state import Position
from ledger.history import folding
from ledger.store import read_models
from ledger.store.keys import Keys
from ledger.store.stream import StoredStream
from projections import checkpoints
from tests.soak.length import SEED, TIMES
from tests.soak.simulation import simulate
from tests.support.server import ROOT, environment

SEEDS = 2 * TIMES - 1


def forgetful_position(position, entry, after=Position.after):
    return after(position, entry)._replace(recorded_at="")


# What is replaced, with what, and how the simulation must complain.
BUGS = {
    "keys are not stored": (Keys, "adding", lambda *_: None, "doubled|refused command is stored"),
    "a commit that failed is taken to have landed": (append, "_has_landed", lambda *_: True, "lost|chain|changed"),
    "a worker trusts the head that it has cached": (
        StoredStream,
        "_is_last",
        lambda *_: True,
        "missed a write|is gone",
    ),
    "a snapshot from before a correction is used": (
        folding,
        "_nearest_snapshot",
        lambda history, at_most: history.stream.snapshot(at_most),
        "(view|read model) is wrong|a sound record cannot be read",
    ),
    "read models are not checked": (read_models, "_checksum", lambda rows: 0, "is wrong"),
    "a correction takes no rows back": (
        checkpoints,
        "first_changed",
        lambda _, earlier, later: later + 1,
        "a view is wrong",
    ),
    "the clock is believed": (Position, "after", forgetful_position, "time runs backwards"),
    "access is not checked": (access, "check_access", lambda *_, **__: None, "a reader wrote"),
}


def test_many_clients_roles_and_faults_lose_nothing_and_a_seed_gives_the_same_in_another_process(record_property):
    counts, heads = zip(*map(simulate, range(SEED, SEED + SEEDS)), strict=True)
    total = sum(map(Counter, counts), Counter())
    assert total["answered"] > total["refused"] > 0
    assert min(total[each] for each in ("killed in a catch-up", "gone back in time")) > 0
    again = [sys.executable, "-m", "tests.soak.simulation", str(SEED)]
    printed = subprocess.run(again, cwd=ROOT, env=environment(PYTHONHASHSEED="1"), capture_output=True, text=True)
    assert printed.stdout.splitlines()[1:] == heads[0], printed.stderr
    record_property("seeds", SEEDS)
    for name, count in sorted(total.items()):
        record_property(name, count)


@pytest.mark.parametrize("bug", BUGS)
def test_a_planted_bug_is_found_and_the_failure_names_its_seed(bug, monkeypatch):
    *planted, complaint = BUGS[bug]
    monkeypatch.setattr(*planted)
    with pytest.raises(AssertionError, match=f"(?s)({complaint}).*python -m tests.soak.simulation"):
        list(map(simulate, range(10)))
