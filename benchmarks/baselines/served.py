"""The cut-down campaign behind FastAPI, as the library's examples would serve it. It checks no token."""

import socket
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from uuid import UUID

import uvicorn
from fastapi import FastAPI
from pydantic import BaseModel

from benchmarks.baselines.aggregate import Plain, Tuned
from tests.support.server import ROOT


class Command(BaseModel, extra="allow"):
    type: str


def app_for(application: Plain) -> FastAPI:
    app = FastAPI()

    @app.get("/v1/campaigns/{campaign_id}/characters/{character_id}")
    def sheet(campaign_id: UUID, character_id: str) -> dict[str, Any]:
        return application.campaign(campaign_id).characters[character_id]

    @app.post("/v1/campaigns/{campaign_id}/commands", status_code=201)
    def give(campaign_id: UUID, command: Command) -> dict[str, int]:
        campaign = application.campaign(campaign_id)
        campaign.give(command.model_dump())
        application.save(campaign)
        return {"number": campaign.version}

    return app


@contextmanager
def served(application: type[Plain], location: str) -> Iterator[int]:
    """Yields its port."""
    command = [sys.executable, "-m", __name__, application.__name__, location]
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE) as process:
        try:
            assert process.stdout
            yield int(process.stdout.readline())
        finally:
            process.terminate()


if __name__ == "__main__":
    listener = socket.create_server(("127.0.0.1", 0))
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    print(listener.getsockname()[1], flush=True)
    chosen = {"Plain": Plain, "Tuned": Tuned}[sys.argv[1]](sys.argv[2])
    uvicorn.Server(uvicorn.Config(app_for(chosen), log_level="warning")).run([listener])
