"""What an earlier version stored opens whole, shows what it showed, and can be played on and corrected."""

import json
import lzma
import re
import subprocess
from pathlib import Path

import pytest

from tests.support.client import Client, call, succeeded
from tests.support.server import Server
from tests.upgrades.record import KEYED, fill

every_format = pytest.mark.parametrize(
    "folder", sorted(Path(__file__).parent.glob("format-*")), ids=lambda each: each.name
)


def read(file):
    return lzma.decompress(file.read_bytes())


def still_shown(was, now):
    """`now` with only the fields that `was` has, since a view may gain more."""
    if isinstance(was, dict) and isinstance(now, dict):
        return {key: still_shown(was[key], now[key]) for key in was if key in now} if was else now
    if isinstance(was, list) and isinstance(now, list) and len(was) == len(now):
        return list(map(still_shown, was, now))
    return now


def as_corrected(views):
    """Format 1 showed a pool of progress points without those of members who had died, which was wrong."""
    for path, wrong, right in (("party?at=91", 3, 7), ("party?at=139", 12, 17)):
        if views.get(path, {}).get("progress", {}).get("total") == wrong:
            views[path]["progress"]["total"] = right
    return views


def sheets(gm):
    return [sheet | {"entry": None} for sheet in gm.get("characters", all=True)["characters"]]


def check(gm, views, export):
    assert gm.call("GET", "export").content.splitlines()[1 : export.count(b"\n")] == export.splitlines()[1:]
    assert {path: still_shown(view, gm.get(path)) for path, view in views.items()} == as_corrected(views)


def play_on(gm):
    gm.execute("roll", expression="2k6")
    before = sheets(gm)
    creations = (each for each in gm.entries(after=1) if each["command"]["type"].endswith("create_character"))
    oldest = next(each["number"] for each in creations if not each["voided_by"])
    void = {"type": "void", "entries": [oldest], "reason": "Old"}
    void["entries"] += gm.post(void, dry_run=True).json().get("conflicts", [])
    undo = succeeded(gm.post(void), 201)
    assert gm.get(f"entries/{oldest}")["voided_by"] == undo["number"]
    assert len(sheets(gm)) < len(before)
    gm.execute("void", entries=[undo["number"]], reason="It was right after all")
    assert sheets(gm) == before
    assert gm.get("verify")["ok"]


@every_format
def test_a_database_opens_with_its_tokens_and_keys(folder, db, kind, request):
    if kind == "sqlite":
        Path(db).write_bytes(read(folder / "ledger.db.xz"))
    else:
        # Lines that only newer releases of psql know, and that guard nothing in a dump of our own.
        dump = re.sub(rb"(?m)^\\(un)?restrict .*$", b"", read(folder / "postgresql.sql.xz"))
        psql = [request.getfixturevalue("postgres_programs") / "psql", "--quiet", "--set=ON_ERROR_STOP=1", db]
        subprocess.run(psql, input=dump, check=True, stdout=subprocess.DEVNULL)
    expected = json.loads(read(folder / "expected.json.xz"))
    with Server(db) as server:
        campaigns = [
            Client(server, succeeded(call(server, "GET", f"/v1/campaigns/{id}", token), 200), token)
            for id, token in expected["tokens"][kind].items()
        ]
        assert succeeded(campaigns[0].post(*KEYED), 201)["number"] == campaigns[0].campaign["head"]["number"]
        for gm, file in zip(campaigns, sorted(folder.glob("export-*")), strict=True):
            check(gm, expected["views"][gm.id], read(file))
            play_on(gm)


@every_format
def test_an_export_opens(folder, db):
    expected, exports = json.loads(read(folder / "expected.json.xz")), list(map(read, sorted(folder.glob("export-*"))))
    with Server(db) as server:
        for gm, export in zip(fill(server, exports), exports, strict=True):
            check(gm, expected["views"][gm.id], export)
            gm.execute("roll", expression="2k6")  # These are the database's very entries, whose test corrects them.
