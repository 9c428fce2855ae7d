"""The whole product at a camera's pace, with a tablet that follows the state and the live picture."""

import gc
import http.client
import json
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from urllib.parse import urlsplit

import cv2
import numpy as np

from referee.match.match import Match
from vision.networks.detector import Detector
from vision.sources.frames import ahead, in_time
from vision.sources.open_source import Frame, Recording
from web.commands.bench.meters import Figures, first, measured, megabytes, percentile_95
from web.commands.bench.offline import Clip
from web.http.server import Server
from web.live.station import Station
from web.storage.table_file import read_table

LONG = 10
"""Times through the clip."""
PICTURE_PAUSE = 0.28
"""Seconds, as in the page's `playLive`."""


class _Camera:
    """Decodes every frame of the clip at its own pace, and hands on only the newest."""

    trouble = granted = None

    def __init__(self, clip: Clip, still: bool) -> None:
        self.given = self.taken = 0
        self.ended = threading.Event()
        self._clip, self._still = clip, still
        self._newest: Frame | None = None
        self._changed = threading.Condition()

    def _film(self) -> None:
        pictures: list[Frame] = []
        for frame in first(self._clip.seconds, Recording(self._clip.video, paced=True).frames()):
            if self._still:
                # The same view each time, under a sensor's noise.
                pictures = pictures or [_noisy(frame, seed) for seed in range(3)]
                frame = replace(frame, picture=pictures[self.given % 3].picture)
            with self._changed:
                self._newest, self.given = frame, self.given + 1
                self._changed.notify()
        self.ended.set()

    def frames(self) -> Iterator[Frame]:
        threading.Thread(target=self._film, daemon=True).start()
        while not self.ended.is_set():
            with self._changed:
                self._changed.wait_for(lambda: self._newest, 0.3)
                frame, self._newest = self._newest, None
            if frame:
                self.taken += 1
                yield in_time(frame)

    def close(self) -> None:
        self.ended.set()


def _noisy(frame: Frame, seed: int) -> Frame:
    noise = np.random.default_rng(seed).integers(0, 6, frame.picture.shape, np.uint8)
    return replace(frame, picture=cv2.add(frame.picture, noise))


@contextmanager
def _tablet(url: str, arrived: dict[tuple[str, int], float]) -> Iterator[None]:
    """Makes the page's requests, and notes when each move and alert first came. Its work counts as ours."""
    address, stopped = urlsplit(url), threading.Event()
    with closing(http.client.HTTPConnection(address.netloc)) as pairing:
        pairing.request("GET", address.path)
        cookie = {"Cookie": str(pairing.getresponse().getheader("Set-Cookie")).split(";")[0]}

    def follow(pictures: bool) -> None:
        revision = -1
        with (
            closing(http.client.HTTPConnection(address.netloc)) as connection,
            suppress(OSError, http.client.HTTPException),
        ):
            while not stopped.wait(PICTURE_PAUSE * pictures):
                connection.request(
                    "GET", "/api/live.jpg" if pictures else f"/api/state?after={revision}", headers=cookie
                )
                answer = connection.getresponse().read()
                if not pictures:
                    state = json.loads(answer)
                    revision = state["revision"]
                    for kind in ("moves", "alerts"):
                        for it in state[kind]:
                            arrived.setdefault((kind, it["id"]), time.monotonic())

    for pictures in (False, True):
        threading.Thread(target=follow, args=(pictures,), daemon=True).start()
    yield
    stopped.set()


def live(clip: Clip, still: bool = False) -> Figures:
    figures: Figures = {}
    camera, decided, arrived = _Camera(clip, still), dict[int, float](), dict[tuple[str, int], float]()

    def note_deciding_frame(match: Match) -> None:
        for entry in match.entries:
            decided.setdefault(
                entry.id, station.camera_thread.frame.came if station.camera_thread.frame else 0
            )

    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as data,
        closing(Server("127.0.0.1", 0)) as server,
        closing(Station(Path(data), Detector(clip.weights, clip.device), note_deciding_frame)) as station,
    ):
        station.lay_table(read_table(clip.table), dealt=True)
        server.start(station)
        with _tablet(server.url, arrived), measured(figures):
            station.watch(camera)
            camera.ended.wait()
    for kind in ("moves", "alerts"):
        figures[kind] = percentile_95(
            [at - decided[it] for (its_kind, it), at in arrived.items() if its_kind == kind]
        )
    return figures | {"looks_kept": camera.taken / max(camera.given, 1)}


def long_game(clip: Clip) -> Figures:
    """One game through the clip again and again, unpaced. Memory is read at the end of each round."""
    sizes = []
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as data,
        closing(Station(Path(data), Detector(clip.weights, clip.device))) as station,
    ):
        station.lay_table(read_table(clip.table), dealt=True)
        for turn in range(LONG):
            for frame in ahead(first(clip.seconds, Recording(clip.video).frames())):
                station.see(replace(frame, t=frame.t + turn * clip.seconds))
            gc.collect()  # each round leaves a decoder half-way, which a real camera does not
            sizes.append(megabytes())
            if station.phase != "playing":
                station.lay_table(read_table(clip.table), dealt=True, new_game=True)
    return {"mb_after_each_round": sizes}
