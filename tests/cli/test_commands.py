"""`give` and `commands`."""

import json
from pathlib import Path

import pytest

from api.cli.fields import described, read_fields
from projections.systems import SYSTEMS
from tests.support.cast import ANTONIO

NOTE = {"type": "note", "text": "Żmija"}


def as_arguments(fields, within=""):
    for name, value in fields.items():
        name = within + name.replace(".", "\\.")
        if isinstance(value, dict) and value:
            yield from as_arguments(value, f"{name}.")
        else:
            yield f"{name}={value if isinstance(value, str) else json.dumps(value)}"


@pytest.mark.parametrize("system", SYSTEMS)
def test_every_commands_example_can_be_typed_as_fields(system):
    for model in SYSTEMS[system].rules.commands.values():
        assert read_fields(as_arguments(model.example), model.model_json_schema()) == model.example


def test_each_field_is_read_as_its_own_type(gm, remote):
    remote("give", "create-character", *as_arguments({key: each for key, each in ANTONIO.items() if key != "type"}))
    given = remote.json(
        "give", "test", "character=antonio", "skill=melee", "dice=5, 2", "bonus=+1", "comment=12", "secret=Yes"
    )
    assert given["command"] == {
        "type": "caerbannog.test",
        "character": "antonio",
        "skill": "melee",
        "dice": [5, 2],
        "bonus": 1,
        "comment": "12",
        "secret": True,
    }
    remote("give", "amend", "entry=3", "reason=1", "command.type=roll", "command.expression=2d6", "command.dice=1,2")
    assert gm.get("entries/4")["command"]["command"] == {"type": "roll", "expression": "2d6", "dice": [1, 2]}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_of_commands_is_read_as_editors_save_it(gm, remote, encoding):
    Path("commands.json").write_text(json.dumps([NOTE, NOTE], ensure_ascii=False, indent=2), encoding, newline="\r\n")
    remote("give", "--file", "commands.json")
    assert [each["command"] for each in gm.entries(after=1)] == [NOTE, NOTE]


def test_a_dry_run_a_key_and_an_expected_head_each_keep_an_entry_out(gm, remote):
    gm.given(ANTONIO)
    hit = ("give", "damage", "character=antonio", "kind=physical", "amount=3")
    assert "antonio health.endurance.current 10 7" in remote(*hit, "--dry-run").rows
    assert remote.json(*hit, "--key", "once") == remote.json(*hit, "--key", "once")
    assert remote.fails(1, *hit, "--expect-head", 2) == "The latest entry is 3, not 2.\n"
    assert gm.head() == 3


def test_each_mistake_gets_its_exit_code_and_one_line_and_stores_nothing(gm, remote):
    Path("half.json").write_text(json.dumps([NOTE, {"type": "end_session"}]))
    Path("cut.json").write_text('[\n{"type": ')
    for code, arguments, said in [
        (1, ["end_session"], "session"),
        (1, ["--file", "half.json"], "Command 2: "),
        (2, ["--file", "cut.json"], "At line 2"),
        (2, ["--file", "none.json"], "none.json: No such file"),
        (2, ["--file", "."], "Is a directory"),
        (2, [], "either"),
        (2, ["nte"], "Did you mean note?"),
        (2, ["note", "Hello"], "not name=value"),
        (2, ["note", "text=a", "text.b=c"], "given twice"),
        (2, ["note", "txt=a"], "txt"),
        (2, ["note", "text=\udcff"], "UTF-8"),
        (2, ["note", "text=a", "--key", "ż"], "ASCII"),
        (2, ["advance_time", "minutes=ten"], "minutes"),
        (2, ["adjust", "value=" + "[" * 1020 + "]" * 1020], "nest"),
    ]:
        [line] = remote.fails(code, "give", *arguments).splitlines()
        assert said in line
    reader = remote.through(gm.invite("overlay", "reader")).run("give", json.dumps(NOTE), "--json")
    assert (reader.code, reader.values[0]["code"]) == (3, "readers_only_read")
    assert gm.head() == 1


@pytest.mark.parametrize("system", SYSTEMS)
def test_the_help_for_commands_comes_from_the_registry(cli, system):
    assert cli.json("commands", system).keys() == SYSTEMS[system].rules.commands.keys()
    for name, model in SYSTEMS[system].rules.commands.items():
        schema = model.model_json_schema()
        assert {row[0].partition(".")[0] for row in described(schema, schema)} == schema["properties"].keys(), name
    assert "amount yes integer" in cli("commands", system, "award_xp").rows
