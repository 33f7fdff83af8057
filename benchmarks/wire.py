"""The least HTTP client that will do, since a real one costs more than the requests that are being compared."""

import re
import socket

import orjson

from ledger.core.canonical import Json


class Wire:
    def __init__(self, port: int, campaign_id: object, token: str = "") -> None:
        self._socket = socket.create_connection(("127.0.0.1", port))
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._path, self._token = f"/v1/campaigns/{campaign_id}", token

    def send(self, method: str, path: str, body: bytes = b"") -> None:
        self._socket.sendall(
            f"{method} {self._path}/{path} HTTP/1.1\r\nHost: bench\r\nAuthorization: Bearer {self._token}\r\n"
            f"Content-Type: application/json\r\nContent-Length: {len(body)}\r\n\r\n".encode()
            + body
        )

    def get(self, path: str) -> None:
        self.send("GET", path)
        self._expect(b"200")

    def give(self, command: Json) -> None:
        self.send("POST", "commands", orjson.dumps(command))
        self._expect(b"201")

    def receive(self) -> bytes:
        if received := self._socket.recv(65536):
            return received
        raise ConnectionError("The server closed the connection")

    def fileno(self) -> int:
        return self._socket.fileno()

    def close(self) -> None:
        self._socket.close()

    def _expect(self, status: bytes) -> None:
        reply = self.receive()
        while not (head := re.search(rb"content-length: (\d+).*?\r\n\r\n", reply, re.DOTALL)) or len(
            reply
        ) < head.end() + int(head[1]):
            reply += self.receive()
        if reply[9:12] != status:
            raise RuntimeError(reply.decode())
