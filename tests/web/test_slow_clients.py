"""No client, however slow or greedy, holds up another. All of them talk to our own server on loopback."""

import http.client
import json
import select
import socket
import ssl
import threading
import tracemalloc
from contextlib import ExitStack, closing
from urllib.parse import urlsplit

import pytest

from tests.support.flat_games import demo_table
from tests.support.live_sources import until
from web.http import connections, listener
from web.http.server import Server

CROWD = listener.THREADS + 8
PATIENCE = 30
JSON, JPEG = "Content-Type: application/json", "Content-Type: image/jpeg"


class Clients:
    def __init__(self, server, stack):
        self.server, self.stack, self.port = server, stack, urlsplit(server.url).port
        self.cookie = f"Cookie: mothguard-{self.port}={server.pairing.secret}.tablet"

    def connect(self, says=b"", port=None):
        address = "127.0.0.1", port or self.port
        connection = self.stack.enter_context(socket.create_connection(address, PATIENCE))
        connection.sendall(says)
        return connection

    def begin(self, line, *headers, body=b""):
        return self.connect(
            "\r\n".join([f"{line} HTTP/1.1", "Host: 127.0.0.1", *headers, "", ""]).encode() + body
        )

    def tap(self, path="pause", key="another"):
        headers = self.cookie, JSON, "Content-Length: 2", f"Idempotency-Key: {key}"
        return self.begin(f"POST /api/{path}", *headers, body=b"{}")

    def others_are_served(self):
        assert answer(self.tap())[1]["paused"]
        assert answer(self.begin("GET /api/state", self.cookie))[1]["paused"]


def answer(connection):
    with closing(http.client.HTTPResponse(connection)) as response:
        response.begin()
        return response.status, json.loads(response.read() or "{}")


def still_waiting(sockets):
    """So the server did not get to the others by waiting these out."""
    return not select.select(sockets, [], [], 0)[0]


@pytest.fixture
def clients(station, server, monkeypatch):
    monkeypatch.setattr(listener, "STALLED", 10 * PATIENCE)
    station.lay_table(demo_table())
    with ExitStack() as stack:
        made = Clients(server, stack)
        body = b'{"starter": "3"}'
        started = made.begin("POST /api/start", made.cookie, JSON, f"Content-Length: {len(body)}", body=body)
        assert answer(started)[0] == 200
        yield made


@pytest.mark.parametrize(
    "stall",
    [
        lambda it, _: it.connect(),
        lambda it, _: it.connect(b"GET /api/state HTTP/1.1\r\nHo"),
        lambda it, n: it.begin(
            "POST /api/undo", it.cookie, JSON, "Content-Length: 2", f"Idempotency-Key: {n}"
        ),
        lambda it, _: it.begin("POST /api/undo", it.cookie, JSON, "Transfer-Encoding: chunked"),
        lambda it, _: it.begin("POST /api/frames", it.cookie, JPEG, "Content-Length: 200000", body=b"half"),
    ],
    ids=["idle", "half a header", "a tap without its body", "a tap without its chunks", "half a frame"],
)
def test_a_tap_is_answered_while_a_crowd_stalls(clients, stall):
    crowd = [stall(clients, n) for n in range(CROWD)]
    clients.others_are_served()
    assert still_waiting(crowd)


def test_a_slow_command_holds_up_only_its_own_repeat(clients, server):
    begun, may_end = [], threading.Event()
    server.app.view_functions["pairing.stop"] = lambda: begun.append(1) or {"ended": may_end.wait(PATIENCE)}
    twice = [clients.tap("quit", "slow"), clients.tap("quit", "slow")]
    until(lambda: begun)
    clients.others_are_served()
    assert still_waiting(twice)
    may_end.set()
    assert ([answer(it) for it in twice], begun) == ([(200, {"ended": True})] * 2, [1])


def test_clients_that_never_read_their_answer_hold_no_thread(clients, server):
    asked = []
    server.app.view_functions["awake"] = lambda: asked.append(1) or iter([bytes(8192)] * 700)
    for _ in range(CROWD):
        clients.begin("GET /awake.mp4", clients.cookie)
    until(lambda: len(asked) == CROWD)
    clients.others_are_served()


def test_an_unfinished_handshake_stalls_no_phone(clients, server, station):
    url = urlsplit(server.pairing.phone_url("127.0.0.1", "table"))
    crowd = [clients.connect(b"\x16\x03\x01"[: n % 4], url.port) for n in range(CROWD)]
    context = ssl.create_default_context(cafile=station.data / "phone-camera.pem")
    with closing(http.client.HTTPSConnection(url.netloc, timeout=PATIENCE, context=context)) as phone:
        phone.request("GET", url.path)
        assert "Secure" in phone.getresponse().getheader("Set-Cookie")
    assert still_waiting(crowd)


@pytest.mark.parametrize(("paired", "status"), [(False, 403), (True, 413)])
def test_a_huge_body_is_refused_at_once_and_takes_no_memory(clients, paired, status):
    piece, pieces = bytes(10**6), 400
    headers = [JPEG, f"Content-Length: {pieces * len(piece)}", *[clients.cookie] * paired]
    tracemalloc.start()
    try:
        greedy = clients.begin("POST /api/frames", *headers)
        assert answer(greedy)[0] == status
        for sent in range(pieces):
            greedy.sendall(piece)
            if sent == pieces // 2:
                clients.others_are_served()
        assert tracemalloc.get_traced_memory()[1] < 5 * 10**6
    finally:
        tracemalloc.stop()


def test_a_tap_that_never_finishes_does_nothing_and_its_repeat_counts(clients, monkeypatch):
    monkeypatch.setattr(listener, "STALLED", 0.1)
    headers = clients.cookie, JSON, "Content-Length: 2", "Idempotency-Key: another"
    assert answer(clients.begin("POST /api/pause", *headers))[0] == 408
    assert not answer(clients.begin("GET /api/state", clients.cookie))[1]["paused"]
    monkeypatch.setattr(listener, "STALLED", PATIENCE)
    clients.others_are_served()


def test_a_command_may_come_in_chunks(clients):
    headers, body = (clients.cookie, JSON, "Transfer-Encoding: chunked"), b"1\r\n[\r\n1\r\n]\r\n0\r\n\r\n"
    assert "JSON object" in answer(clients.begin("POST /api/moves", *headers, body=body))[1]["error"]


def test_idle_connections_do_not_pile_up(clients, monkeypatch):
    monkeypatch.setattr(connections, "MOST_CONNECTIONS", 10)
    crowd = [clients.connect() for _ in range(30)]
    clients.others_are_served()
    until(lambda: sum(still_waiting([it]) for it in crowd) <= 10)
    assert still_waiting(crowd[-5:])


def test_unfinished_handshakes_do_not_pile_up_and_a_request_outlasts_them(clients, server, monkeypatch):
    monkeypatch.setattr(connections, "MOST_CONNECTIONS", 10)
    port = urlsplit(server.pairing.phone_url("127.0.0.1", "table")).port
    handshakes = [clients.connect(b"\x16\x03", port) for _ in range(30)]
    until(lambda: sum(still_waiting([it]) for it in handshakes) <= 10)
    begun, may_end = [], threading.Event()
    server.app.view_functions["pairing.stop"] = lambda: begun.append(1) or {"ended": may_end.wait(PATIENCE)}
    slow = clients.tap("quit")
    until(lambda: begun)
    crowd = [clients.connect() for _ in range(30)]
    until(lambda: sum(still_waiting([it]) for it in crowd) <= 10)
    may_end.set()
    assert answer(slow) == (200, {"ended": True})


def test_closing_ends_every_thread_though_clients_stall(station):
    before = set(threading.enumerate())
    with ExitStack() as stack:
        with closing(Server("127.0.0.1", 0)) as server:
            server.start(station)
            clients = Clients(server, stack)
            clients.begin("POST /api/frames", clients.cookie, JPEG, "Content-Length: 200000")
            clients.begin(f"GET /api/state?after={station.revision}", clients.cookie)
            assert answer(clients.begin("GET /api/state", clients.cookie))[0] == 200
        until(lambda: set(threading.enumerate()) <= before)
