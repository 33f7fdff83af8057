"""A verb that is sent to a server leaves the server's own code unloaded, and the server a verb's."""

import subprocess
import sys
from pathlib import Path
from typing import get_args

from api.application import entries, spreadsheets
from api.application.tokens import TokenRole
from api.cli import log, other_tools, tokens, webhooks
from api.http.routes import spreadsheets as downloads
from ledger.store.webhooks import Kind
from projections.systems import SYSTEMS
from tests.support.cast import ANTONIO
from tests.support.server import environment

PROGRAM = """
import sys
from api.cli import main
for verb in sys.argv[1:]:
    try:
        main(verb.split())
    except SystemExit as stopped:
        assert stopped.code == 0, verb
    assert not {"ledger.domain.messages", "pydantic_settings", "starlette", "psycopg"} & sys.modules.keys(), verb
"""


def test_the_everyday_verbs_load_no_models_and_no_database_driver(gm, tmp_path):
    gm.given(ANTONIO).execute("start_session")
    verbs = ["give test character=antonio skill=melee difficulty=4", "sheet Antonio", "log", "campaigns", "recap"]
    verbs += ["export ford.jsonl", "verify", "tokens list", "webhooks list"]
    env = environment(LEDGER_URL=gm.server.url, LEDGER_TOKEN=gm.token, no_proxy="127.0.0.1")
    ran = subprocess.run([sys.executable, "-c", PROGRAM, *verbs], env=env, cwd=tmp_path, capture_output=True, text=True)
    assert (ran.returncode, ran.stderr, gm.head()) == (0, "", 4)


def test_what_the_verbs_know_without_importing_it_is_true():
    assert (tokens.TokenRole, webhooks.Kind, log.LARGEST_PAGE) == (TokenRole, Kind, entries.LARGEST_PAGE)
    assert other_tools.Separator == spreadsheets.Separator
    served = {Path(route.path).stem for route in downloads.router.routes if route.path.endswith(".csv")}
    assert set(get_args(other_tools.Table)) == served
    for system in SYSTEMS.values():
        for name, model in system.rules.commands.items():
            assert model.model_json_schema()["properties"]["type"]["const"] == name


def test_a_server_starts_without_the_libraries_that_only_some_of_its_jobs_need():
    program = "import sys, api.cli.serve, api.bootstrap; api.bootstrap.create_app(); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", program], env=environment(), capture_output=True, text=True).stdout
    assert {"fastapi", "httpx", "rich", "lark", "selectolax", "python_calamine"} & set(loaded.split()) == {"fastapi"}
