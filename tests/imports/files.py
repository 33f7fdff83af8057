"""Small files in the formats that are text, and a way to read one with no campaign."""

import io
import json
import sqlite3
import weakref

import pytest

from api.adapters.imports.options import ImportOptions
from api.adapters.imports.readers import read_file
from api.adapters.imports.reading import Reading
from ledger.domain.refusals import Refusal
from ledger.store.spool import Spool
from projections.i18n.narration import explanation
from projections.i18n.translator import LANGUAGES, Translator
from projections.systems import SYSTEMS

SHEET = """\
Character,Type of Roll,D20?,Total Roll,Natural Roll,Crit?,Notes
Żaneta,Stealth,Yes,24,20,Yes,"Cicho, jak wąż"
Bożydar,Insight,Yes,null,null,No,
Żaneta,Damage,No,6,,No,
Żaneta,Damage,No,6,,No,
"""

LOG = """\
[5/17/2026, 8:01:05 PM] Bożydar
14
1d20 + 2 = 12 + 2 = 14
---------------------------
[5/17/2026, 8:02:10 PM] Żaneta
9
<h4>Climbing</h4><span class="tag">Trained</span>
2d6 + 1 = 8 + 1 = 9
---------------------------
[5/17/2026, 8:03:00 PM] Bożydar
Mind the rope.
"""

EVENING = 1_779_048_000_000  # 2026-05-17, 20:00 UTC


def die(sides, *faces, kind="Die"):
    return {"class": kind, "number": len(faces), "faces": sides, "results": [{"result": face} for face in faces]}


def roll(formula, total, *terms, **fields):
    return {"class": "Roll", "formula": formula, "total": total, "terms": list(terms), "dice": [], **fields}


def message(key, minute=0, alias="Żaneta", **fields):
    return {"_id": key, "timestamp": EVENING + 60_000 * minute, "speaker": {"alias": alias}, "content": "", **fields}


def chat(*messages):
    return "".join(json.dumps(each, ensure_ascii=False) + "\n" for each in messages)


CHAT = chat(
    message("b", 2, rolls=[json.dumps(roll("2d20kl + 1", 4, die(20, 17, 3)))], content="4", flavor="<b>Skradanie</b>"),
    message("a", 1, "Bożydar", content="<p>Ready &amp; waiting</p>"),
    message("c", 3, "Assassin", rolls=[json.dumps(roll("1d6", 5, die(6, 5)))], whisper=["gm"]),
)


def translators():
    return [Translator(SYSTEMS["freeform"].words, language) for language in LANGUAGES]


def read(file_format, content, **options):
    """Whatever it reports is also told in both languages, so a missing phrase fails a test."""
    spool = Spool(file := sqlite3.connect(":memory:", check_same_thread=False))
    weakref.finalize(spool, file.close)
    reading = Reading(ImportOptions(format=file_format, **options), spool)
    read_file(io.BytesIO(content.encode() if isinstance(content, str) else content), reading)
    keys = [*(f"skipped.{code}" for code in reading.skips), *(f"remark.{code}" for code in reading.remarks)]
    assert all(translator.say(key, encoding="", sheets=["E1"]) for translator in translators() for key in keys)
    return reading


def commands(reading):
    return [{k: v for k, v in found.command.items() if k != "origin"} for found in reading.in_order()]


def keys_and_names(reading):
    return [(found.command["origin"]["key"], found.command["origin"].get("name")) for found in reading.in_order()]


def refusal_of(file_format, content, **options):
    with pytest.raises(Refusal) as refused:
        read(file_format, content, **options)
    assert all(explanation(translator, refused.value) for translator in translators())
    return refused.value.code, refused.value.facts.get("line")
