"""One port. A single thread does all the waiting for the network, so a slow client holds up nobody else."""

import asyncio
import errno
import socket
import threading
from collections.abc import Callable, Iterable
from contextlib import closing
from pathlib import Path
from typing import Any

import uvicorn
from a2wsgi import WSGIMiddleware

from referee.errors import InputError
from web.http.connections import CountingSocket

THREADS = 32
"""For each kind of request. A tablet holds one while it waits for news."""
LARGEST_COMMAND = 20_000
STALLED = 10.0
"""Seconds in the middle of a body after which its sender counts as gone."""
LAST_ANSWERS = 0.4
"""Seconds before hanging up at the end, which is time enough to answer Quit."""
CLOSE = [(b"connection", b"close")]

App = Callable[[Any, Any], Iterable[bytes]]


class Lanes:
    """Hands requests to the app's threads. Taps have their own, which they get once they have fully come."""

    def __init__(self, app: App) -> None:
        self._app = app
        self._reads, self._taps, self._uploads = (WSGIMiddleware(self._answer, THREADS) for _ in range(3))

    def _answer(self, environ: Any, start_response: Any) -> list[bytes]:
        """In one piece, so that no thread waits for a slow reader."""
        if "CONTENT_LENGTH" not in environ:
            environ["wsgi.input_terminated"] = True
        pieces = self._app(environ, start_response)
        try:
            return [b"".join(pieces)]
        finally:
            getattr(pieces, "close", tuple)()

    def close(self) -> None:
        for lane in (self._reads, self._taps, self._uploads):
            lane.executor.shutdown(wait=False)

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        waiting: list[Any] = []

        async def more() -> Any:
            try:
                return waiting.pop() if waiting else await asyncio.wait_for(receive(), STALLED)
            except TimeoutError:
                return {"type": "http.disconnect"}

        # A large body stays unread until the app wants it, so one that is refused takes no memory.
        if int(dict(scope["headers"]).get(b"content-length", 0)) > LARGEST_COMMAND:
            return await self._uploads(scope, more, send)
        body, unfinished = b"", True
        while unfinished and len(body) <= LARGEST_COMMAND:
            if (part := await more())["type"] == "http.disconnect":
                await send({"type": "http.response.start", "status": 408, "headers": CLOSE})
                return await send({"type": "http.response.body"})  # type: ignore[no-any-return]
            body, unfinished = body + part["body"], part["more_body"]
        waiting.append({"type": "http.request", "body": body, "more_body": unfinished})
        lane = self._uploads if unfinished else self._taps if scope["method"] == "POST" else self._reads
        return await lane(scope, more, send)


class Listener:
    def __init__(self, host: str, port: int) -> None:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        try:
            listening = socket.create_server((host, port), family=family, dualstack_ipv6=host == "::")
        except (OSError, TypeError, ValueError) as error:
            if getattr(error, "errno", None) == errno.EADDRINUSE:
                raise InputError(
                    f"Port {port} is busy. Close the other Mothguard, or pick another --port."
                ) from None
            raise InputError(
                f"Cannot listen on {host}, port {port}. Check --host, or pick another --port."
            ) from None
        self._socket = CountingSocket(listening)
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.port: int = self._socket.getsockname()[1]
        self._serving: tuple[uvicorn.Server, threading.Thread] | None = None

    def serve(self, app: App, certificate: Path | None = None) -> None:
        lanes = Lanes(app)

        async def answer(scope: Any, receive: Any, send: Any) -> None:
            with self._socket.answering(scope["client"]):
                await lanes(scope, receive, send)

        config = uvicorn.Config(
            answer,
            http="h11",
            # Windows' usual loop stops listening when a client hangs up before it is accepted.
            loop="asyncio:SelectorEventLoop",
            ws="none",
            lifespan="off",
            workers=1,
            ssl_certfile=certificate,
            proxy_headers=False,
            h11_max_incomplete_event_size=32_000,
            # It complains of closed tabs, and can quote the pairing URL.
            log_config=None,
            log_level="critical",
            access_log=False,
        )
        server = uvicorn.Server(config)

        def run() -> None:
            with closing(lanes):
                server.run([self._socket])

        thread = threading.Thread(target=run, name="server", daemon=True)
        thread.start()
        self._serving = server, thread

    def close(self) -> None:
        if self._serving:
            server, thread = self._serving
            server.should_exit = True
            thread.join(LAST_ANSWERS)
            self._socket.hang_up_on_all()
            thread.join(1)
        else:
            self._socket.close()
