"""PostgreSQL goes away, also at the worst moment."""

import socket
import threading
import time
from contextlib import suppress

import pytest

from tests.support.cast import ANTONIO
from tests.support.client import Client, problem, succeeded
from tests.support.postgres import Postgres
from tests.support.server import Server
from tests.support.table import command

SPEND = command("spend", character="antonio", resource="contacts", amount=1)


class Relay:
    """Stands between the server and PostgreSQL, and can cut one connection at a commit."""

    def __init__(self, port):
        self.cut = None
        self._listener, self._target = socket.create_server(("127.0.0.1", 0)), port
        self.port = self._listener.getsockname()[1]
        threading.Thread(target=self._accept, daemon=True).start()

    def close(self):
        self._listener.close()

    def _accept(self):
        with suppress(OSError):
            while True:
                ends = self._listener.accept()[0], socket.create_connection(("127.0.0.1", self._target))
                for arguments in ((*ends, "before the commit"), (*ends[::-1], "before its reply")):
                    threading.Thread(target=self._carry, args=arguments, daemon=True).start()

    def _carry(self, source, target, moment):
        with suppress(OSError), source:
            while data := source.recv(65536):
                if b"COMMIT" in data and self.cut == moment:
                    self.cut = None
                    break
                target.sendall(data)
            target.shutdown(socket.SHUT_RDWR)
            source.shutdown(socket.SHUT_RDWR)


@pytest.mark.parametrize("moment", ["before the commit", "before its reply"])
def test_a_command_whose_connection_is_cut_is_applied_exactly_once(postgres, moment):
    relay = Relay(postgres.port)
    with Server(postgres.new_database().replace(f":{postgres.port}/", f":{relay.port}/")) as server:
        gm = Client.of_new_campaign(server).given(ANTONIO)
        relay.cut = moment
        assert succeeded(gm.post(SPEND), 201)["number"] == 3
        assert (relay.cut, gm.head(), gm.get("social")["characters"]["antonio"]["contacts"]["current"]) == (None, 3, 4)
    relay.close()


def test_the_server_answers_503_while_the_database_is_down_and_recovers_by_itself(postgres_programs):
    with Postgres(postgres_programs) as postgres, Server(postgres.new_database()) as server:
        gm = Client.of_new_campaign(server).given(ANTONIO)
        postgres.stop()
        postgres.start()
        assert succeeded(gm.post(SPEND), 201)["number"] == 3
        postgres.stop()
        problem(gm.post(SPEND), 503, "database_unavailable")
        assert server.http.get("/healthz").status_code == 503
        postgres.start()
        for _ in range(20):
            if server.http.get("/healthz").is_success:
                break
            time.sleep(0.1)
        assert succeeded(gm.post(SPEND), 201)["number"] == 4
