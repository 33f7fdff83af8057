"""Runs the program for `shim.py`, in a forked process that has the shim's streams, folder and environment."""

import marshal
import os
import shlex
import socket
import sys
import threading
from contextlib import contextmanager
from pathlib import Path
from socketserver import BaseRequestHandler, ThreadingUnixStreamServer
from tempfile import TemporaryDirectory

from tests.support.forked import FORKSERVER, become_the_program


@contextmanager
def shimmed(installed):
    """Yields a folder for the PATH, with a program of the same name as the installed one."""
    with TemporaryDirectory() as folder, ThreadingUnixStreamServer(f"{folder}/socket", _Call) as server:
        shim = [sys.executable, "-IS", Path(__file__).with_name("shim.py"), server.server_address, installed]
        (program := Path(folder, installed.name)).write_text(f'#!/bin/sh\nexec {shlex.join(map(str, shim))} "$@"\n')
        program.chmod(0o755)
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield folder
        finally:
            server.shutdown()


class _Call(BaseRequestHandler):
    def handle(self):
        process = FORKSERVER.Process(target=_run, args=(self.request,))
        process.start()
        process.join()
        self.request.sendall(b"%d" % process.exitcode)


def _run(connection):
    _, streams, *_ = socket.recv_fds(connection, 1, 3)
    for descriptor, stream in enumerate(streams):
        os.dup2(stream, descriptor)
    sys.stdout = os.fdopen(1, "w", closefd=False)  # the inherited one would take a pipe for a file, and seek in it
    become_the_program(*marshal.load(connection.makefile("rb")))
