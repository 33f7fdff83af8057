"""A real server process on a free loopback port. The benchmarks use it too, so it is typed."""

import os
import re
import ssl
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import httpx

from tests.support.forked import Forked

ADMIN_TOKEN = "admin-token-for-tests-0123456789abcdef"
ROOT = Path(__file__).parents[2]
PROGRAM = [sys.executable, "-m", "api"]
# For a client of plain HTTP, which would otherwise load every trusted certificate.
NO_CERTIFICATES = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


def environment(**variables: str) -> dict[str, str]:
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("LEDGER_")}
    return {
        **inherited,
        "PYTHONPATH": str(ROOT),
        "LEDGER_ADMIN_TOKEN": ADMIN_TOKEN,
        "LEDGER_RATE_LIMIT": "0",
        **variables,
    }


class Server:
    may_fork = False  # The tests allow it. A benchmark measures a process as users start it.

    def __init__(self, db: str, *flags: str, root: Path = ROOT, **variables: str) -> None:
        self.db, self.root, self._flags, self._variables = db, root, flags, {"PYTHONPATH": str(root), **variables}

    def __enter__(self) -> "Server":
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def start(self) -> None:
        self._log = tempfile.NamedTemporaryFile("a", prefix="ledger-log-")  # noqa: SIM115
        arguments, env = ["serve", "--db", self.db, "--port", "0", *self._flags], environment(**self._variables)
        self.process: Forked | subprocess.Popen[bytes] = (
            Forked(arguments, self.root, env, self._log.name, self._log.name)
            if self.may_fork and self.root == ROOT
            else subprocess.Popen([*PROGRAM, *arguments], cwd=self.root, env=env, stdout=self._log, stderr=self._log)
        )
        deadline = time.monotonic() + 90
        while not (address := re.search(r"http://[\d.]+:\d+", self.output)):
            if self.process.poll() is not None or time.monotonic() > deadline:
                self.process.kill()
                raise RuntimeError(f"The server did not start: {self.output}")
            time.sleep(0.02)
        self.url = address[0]
        self.http = httpx.Client(base_url=self.url, timeout=120, trust_env=False, verify=NO_CERTIFICATES)
        self.http.get("/healthz").raise_for_status()

    def stop(self) -> None:
        self.http.close()
        self.process.terminate()
        try:
            self.process.wait(30)
        finally:
            self.process.kill()

    def restart(self) -> None:
        self.stop()
        self.start()

    @property
    def output(self) -> str:
        return Path(self._log.name).read_text()
