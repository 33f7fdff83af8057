import json
import os
import subprocess

from projections.systems import SYSTEMS
from tests.support.client import Client, call
from tests.support.play import played
from tests.support.programs import missing
from tests.support.server import ADMIN_TOKEN, ROOT

GENERATOR = ROOT / ".venv/generator/bin"
READ_BACK = """
import json, os, sys
from ledger_client import AuthenticatedClient
from ledger_client.api.entries import list_entries
from ledger_client.api.views import list_characters

admin = AuthenticatedClient(os.environ["URL"], os.environ["ADMIN_TOKEN"])
for campaign in sys.argv[1:]:
    entries = list_entries.sync(campaign, client=admin, limit=1000).entries
    sheets = list_characters.sync(campaign, client=admin).characters
    events = [event.to_dict() for each in entries for event in each.events]
    print(json.dumps([events, [each.to_dict() for each in sheets]]))
"""


def test_a_client_generated_with_no_warning_plays_a_game_and_reads_every_system(server, from_the_manual, tmp_path):
    if not (GENERATOR / "openapi-python-client").exists():
        missing("The client generator is not installed. Get it with `make .venv/generates`.")
    variables = {"PATH": f"{GENERATOR}{os.pathsep}{os.defpath}", "URL": server.url, "ADMIN_TOKEN": ADMIN_TOKEN}

    def run(*command):
        ran = subprocess.run(command, env=variables, cwd=tmp_path, capture_output=True, text=True, timeout=300)
        assert ran.returncode == 0, ran.stdout + ran.stderr
        return ran.stdout

    run("sh", "-ec", from_the_manual("sh", "openapi-python-client"))
    campaign_id, outcome = run("python", "-c", from_the_manual("python", "ledger_client")).splitlines()
    assert outcome == "True 4 7 no_open_session"
    assert Client(server, {"id": campaign_id}, ADMIN_TOKEN).get("entries/5")["voided_by"] == 6

    exports = (played(system, seed=2, steps=80, corrections=0.05).export() for system in SYSTEMS)
    gms = [Client.founded(server, call(server, "POST", "/v1/campaigns/import", content=each)) for each in exports]
    for gm, line in zip(gms, run("python", "-c", READ_BACK, *(gm.id for gm in gms)).splitlines(), strict=True):
        events, sheets = json.loads(line)
        assert [each["type"] for each in events] == [event["type"] for each in gm.entries() for event in each["events"]]
        assert sheets == gm.get("characters")["characters"]
