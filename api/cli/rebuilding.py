"""`rebuild`."""

import orjson

from api.cli.connection import Connection
from api.cli.failures import Exit, Failure
from api.cli.options import connected
from api.cli.output import Output, progress


@connected()
def rebuild(ledger: Connection, out: Output) -> None:
    """Drop the snapshots and the index, and make them again from the entries. By default of every campaign."""
    for campaign in [ledger.campaign] if ledger.wanted_campaign else ledger.campaigns():
        step = {"done": 0, "total": campaign["head"]["number"]}
        path = f"/v1/campaigns/{campaign['id']}/rebuild"
        with progress(campaign["name"]) as report, ledger.stream("POST", path) as reply:
            for step in map(orjson.loads, reply.iter_lines()):
                report(step["done"], step["total"])
        if step["done"] != step["total"]:
            raise Failure(f"The rebuild of {campaign['name']} stopped at entry {step['done']}.", Exit.UNAVAILABLE)
        said = f"Rebuilt {campaign['name']}, up to entry {step['done']}."
        out.result({"campaign": campaign["id"], "entries": step["done"]}, said)
