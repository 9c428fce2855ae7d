import contextlib
import http.server
import json
import os
import socket
import subprocess
import sys
import threading
import time
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from urllib.parse import urlsplit

import cv2
import numpy as np

from models import DECKS
from referee.deck import read_deck
from referee.game import Setup
from tests.support.games import MOTHGUARD
from vision.images.pixels import jpeg
from vision.sources.open_source import LOOKS_A_SECOND
from web.storage.table_file import Table

PICTURE = np.full((720, 1280, 3), 90, np.uint8)
PATIENT = 90_000


def looks(frames):
    """Those that a source would hand on."""
    return (next(same) for _, same in groupby(frames, lambda frame: int(frame.t * LOOKS_A_SECOND + 0.05)))


def table_of(game):
    return Table(game.setup, "moths", read_deck(DECKS / "moths"), game.stage.layout)


def table_without_camera(game, players, **setup):
    return Table(Setup(game, tuple(players), **setup), game, read_deck(DECKS / game), None)


def see(station, observation):
    """Plays the camera's part."""
    with station.changing():
        station.umpire.observe(replace(observation, t=station.now, picture=jpeg(PICTURE)))


def tap(within, *names):
    for name in names:
        within.get_by_role("button", name=name, exact=True).last.tap()


def show_moves(page):
    page.locator("#tools [aria-pressed=false]").tap()


def seat(page, name):
    return page.get_by_role("article", name=name, exact=True)


def paired(server):
    """A program that has opened the pairing URL."""
    client = server.app.test_client()
    client.get(urlsplit(server.url).path)
    return client


def score(shared, *arguments):
    path = str(Path(sys.executable).parent) + os.pathsep + os.environ["PATH"]
    command = [sys.executable, shared / "score.py", *arguments]
    return json.loads(subprocess.check_output(command, env=os.environ | {"PATH": path}))


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        return taken.getsockname()[1]


@contextlib.contextmanager
def serving(*arguments):
    """Runs `demo` or `serve`, and gives its pairing URL and its process."""
    command = [MOTHGUARD, *map(str, arguments), "--host", "127.0.0.1", "--port", "0", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield next(line.strip() for line in process.stdout if line.startswith("http")), process
        finally:
            process.terminate()


def jpegs_of(video, seconds):
    capture, frames = cv2.VideoCapture(str(video)), []
    while (frame := capture.read()[1]) is not None and len(frames) < 30 * seconds:
        frames.append(cv2.imencode(".jpg", frame, [cv2.IMWRITE_JPEG_QUALITY, 85])[1].tobytes())
    return frames


@contextlib.contextmanager
def mjpeg_camera(frames, rate=30):
    """A network camera on loopback, which plays `frames` to each viewer and then hangs up."""

    class Camera(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
            self.end_headers()
            began = time.monotonic()
            with contextlib.suppress(OSError):
                for index, frame in enumerate(frames):
                    time.sleep(max(0, began + index / rate - time.monotonic()))
                    head = f"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: {len(frame)}\r\n\r\n"
                    self.wfile.write(head.encode() + frame + b"\r\n")

        def log_message(self, *_):
            pass

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Camera) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/video"
        finally:
            server.shutdown()
