import socket
import threading
from contextlib import suppress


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
                alone = threading.Event()  # an entry's statement is on its way, as a transaction of its own
                for arguments in ((*ends, "before the commit", alone), (*ends[::-1], "before its reply", alone)):
                    threading.Thread(target=self._carry, args=arguments, daemon=True).start()

    def _carry(self, source, target, moment, alone):
        with suppress(OSError), source:
            while data := source.recv(65536):
                if moment == "before the commit":
                    alone.set() if b'"salt"' in data else alone.clear()
                if (b"COMMIT" in data or alone.is_set()) and self.cut == moment:
                    self.cut = None
                    break
                target.sendall(data)
            target.shutdown(socket.SHUT_RDWR)
            source.shutdown(socket.SHUT_RDWR)
