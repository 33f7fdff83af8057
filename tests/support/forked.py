"""The program in a process that is forked from one which has already imported it. That saves most of its start."""

import multiprocessing
import os
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from tempfile import NamedTemporaryFile

from api.__main__ import main

FORKSERVER = multiprocessing.get_context("forkserver")
FORKSERVER.set_forkserver_preload(
    [__name__, "api.bootstrap", "api.cli.serve", "ledger.store.postgres", "lark", "uvloop"]
)


class Forked:
    """As much of `Popen` as the tests use."""

    def __init__(self, arguments: Sequence[str], cwd: Path, env: Mapping[str, str], out: str, err: str) -> None:
        self._process = FORKSERVER.Process(target=_run_into_files, args=(arguments, cwd, env, out, err))
        self._process.start()
        self.pid, self.terminate, self.kill = self._process.pid or 0, self._process.terminate, self._process.kill

    def poll(self) -> int | None:
        return self._process.exitcode

    def wait(self, timeout: float | None = None) -> int:
        self._process.join(timeout)
        if (status := self.poll()) is None:
            raise subprocess.TimeoutExpired("campaign-ledger", timeout or 0)
        return status


def run(arguments: Sequence[str], env: Mapping[str, str], timeout: float) -> subprocess.CompletedProcess[str]:
    """As `subprocess.run` with the output captured."""
    with NamedTemporaryFile("r") as out, NamedTemporaryFile("r") as err:
        process = Forked(arguments, Path.cwd(), env, out.name, err.name)
        try:
            return subprocess.CompletedProcess(arguments, process.wait(timeout), out.read(), err.read())
        finally:
            process.kill()


def become_the_program(arguments: Sequence[str], cwd: Path, env: Mapping[str, str]) -> None:
    sys.stdin = os.fdopen(0, closefd=False)  # multiprocessing's own has a descriptor that no worker would inherit
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(env)
    sys.argv[1:] = arguments
    main()


def _run_into_files(arguments: Sequence[str], cwd: Path, env: Mapping[str, str], *files: str) -> None:
    for descriptor, file in enumerate(files, 1):
        os.dup2(os.open(file, os.O_WRONLY | os.O_APPEND), descriptor)
    become_the_program(arguments, cwd, env)
