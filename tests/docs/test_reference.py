"""The manual misses no command, route or setting."""

import re

from ledger.domain.messages import Command
from ledger.domain.registry import shared
from projections.systems import SYSTEMS
from tests.support.generated import check_generated
from tests.support.server import ROOT

INTRODUCTION = """# Commands

`make generate` writes this page from the code. `/docs` and `campaign-ledger commands SYSTEM TYPE` give each field's
type, limits and meaning. A field marked `?` is optional, and **GM** marks a command that only a game master may give.

Every command has `type`, and may have `comment`, `secret`, `played_at` (for a late entry from paper) and `override`
(the game master's reason for passing a soft rule). A new character's `id` is made from the name when absent: Łucja
Żmija becomes `lucja-zmija`. Without `dice` the server rolls; with them they are the table's own, and each is checked.
"""


def row(name, command):
    fields = {field: info for field, info in command.model_fields.items() if field not in Command.model_fields}
    listed = [field + "?" * (not info.is_required()) for field, info in fields.items()]
    shown = ", ".join(f"`{field}`" for field in sorted(listed, key=lambda field: field.endswith("?")))
    return f"| `{name}` | {'**GM** ' * command.gm_only}{' '.join(command.__doc__.split())} | {shown} |\n"


def test_the_command_reference_is_current():
    sections = {"Every system": shared.commands}
    for system in SYSTEMS.values():
        sections[system.name] = {
            name: each for name, each in system.rules.commands.items() if name not in shared.commands
        }
    page = INTRODUCTION
    for title, commands in sections.items():
        page += f"\n## {title}\n\n| Type | Does | Fields |\n|---|---|---|\n"
        page += "".join(row(name, commands[name]) for name in sorted(commands))
    check_generated(ROOT / "docs" / "commands.md", page)


def test_every_route_is_in_the_manual(openapi):
    manual = (ROOT / "docs" / "api.md").read_text()
    paths = openapi["paths"]
    routes = [
        f"{method.upper()} {path.removeprefix('/v1/campaigns/{campaign_id}')}"
        for path in paths
        for method in paths[path]
    ]
    assert [route for route in routes if f"`{route}`" not in manual] == ["GET "]  # the campaign itself is in the prose


def test_every_variable_is_in_the_manual():
    used = {name for file in (ROOT / "api").rglob("*.py") for name in re.findall(r"\bLEDGER_[A-Z_]+", file.read_text())}
    manual = "".join((ROOT / "docs" / page).read_text() for page in ("running.md", "command-line.md"))
    assert "LEDGER_DB" in used
    assert {name for name in used if f"`{name}`" not in manual} == set()
