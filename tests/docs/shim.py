"""Stands for `campaign-ledger` in the examples' shell, and hands the call to `tests.docs.forking`.

Only a call on the default database is forked, since it imports the whole server in any case. Every other one gets the
installed program and a fresh interpreter, which shows that a verb imports all that it needs.
"""

import marshal
import os
import socket
import sys

if __name__ == "__main__":
    _, address, installed, *arguments = sys.argv
    if "LEDGER_URL" in os.environ or {"--url", "--db", "serve"}.intersection(arguments):
        os.execv(installed, [installed, *arguments])
    with socket.socket(socket.AF_UNIX) as connection:
        connection.connect(address)
        socket.send_fds(connection, [b"."], [0, 1, 2])
        connection.sendall(marshal.dumps((arguments, os.getcwd(), dict(os.environ))))  # noqa: PTH109
        connection.shutdown(socket.SHUT_WR)
        sys.exit(int(connection.recv(8)))
