"""Keeps the open connections of one port below a limit, by hanging up on the idlest.

uvicorn has no setting for this: its limit turns the newcomer away, and it waits for ever for a request that
is never finished. So this is done a level below it, where a TLS handshake that stalls is counted too.
"""

import socket
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

MOST_CONNECTIONS = 100
"""macOS lets a program have 256 files open, and there are two ports."""

Peer = tuple[str, int]


@dataclass
class Connection:
    socket: socket.socket
    heard: float
    requests: int = 0
    """That are being answered."""

    def hang_up(self) -> None:
        """The server then finds it ended, and closes it."""
        with suppress(OSError):
            self.socket.shutdown(socket.SHUT_RDWR)


class CountingSocket(socket.socket):
    def __init__(self, listening: socket.socket) -> None:
        super().__init__(fileno=listening.detach())
        self._open: dict[Peer, Connection] = {}
        self._lock = threading.Lock()

    def accept(self) -> tuple[socket.socket, Peer]:
        accepted, peer = super().accept()
        with self._lock:
            self._open = {peer: it for peer, it in self._open.items() if it.socket.fileno() >= 0}
            if len(self._open) >= MOST_CONNECTIONS:
                idlest, _ = min(self._open.items(), key=lambda it: (it[1].requests, it[1].heard))
                self._open.pop(idlest).hang_up()
            self._open[peer[:2]] = Connection(accepted, time.monotonic())
        return accepted, peer

    @contextmanager
    def answering(self, peer: Peer) -> Iterator[None]:
        connection = self._open.get(peer) or Connection(self, 0)
        connection.requests, connection.heard = connection.requests + 1, time.monotonic()
        try:
            yield
        finally:
            connection.requests, connection.heard = connection.requests - 1, time.monotonic()

    def hang_up_on_all(self) -> None:
        with self._lock:
            for connection in self._open.values():
                connection.hang_up()
