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
