"""Cuts an alert's replay from the frame buffer, with the hand's path drawn, within a disk budget."""

import contextlib
import io
import re
import shutil
import threading
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np

from vision.images.geometry import Box, Picture
from vision.images.pixels import jpeg
from vision.output.overlay import RED
from vision.output.video_writer import VideoWriter
from web.replays.frame_buffer import WIDTH, BufferedFrame, FrameBuffer, frame_around

BUDGET = 200_000_000
LEAVE_FREE = 100_000_000
"""Bytes of the disk that are left for the game's log."""
SIZE = 640, 480
TRAIL = 2.0


class PlayerView:
    """One player's part of the frame buffer."""

    def __init__(self, shots: list[BufferedFrame], player: str) -> None:
        self._player = player
        places = [hand.place for shot in shots for hand in shot.hands if hand.seat == player]
        height = shots[-1].picture.shape[0]
        self._box: Box = frame_around(
            np.array([shots[-1].seats[player], *places]), (WIDTH, height), 0.45 * WIDTH
        )

    def draw(self, shots: list[BufferedFrame]) -> Picture:
        """The last of `shots`, with the hand's path through those before it."""
        shot = shots[-1]
        past = [old for old in shots if shot.t - old.t < TRAIL]
        x0, y0, x1, y1 = map(round, self._box)
        picture, paths = (
            cv2.resize(shot.picture[y0:y1, x0:x1], SIZE, interpolation=cv2.INTER_CUBIC),
            defaultdict(list),
        )
        for hand in (hand for old in past for hand in old.hands if hand.seat == self._player):
            paths[hand.track].append((hand.place - (x0, y0)) * SIZE[0] / (x1 - x0))
        for path in (np.array(path, np.int32) for path in paths.values()):
            if np.ptp(path, axis=0).max() > 25:
                for colour, thickness in (((255, 255, 255), 7), (RED, 3)):
                    cv2.polylines(picture, [path], False, colour, thickness, cv2.LINE_AA)
                    cv2.circle(picture, path[-1].tolist(), thickness + 4, colour, -1, cv2.LINE_AA)
        return picture


def still(buffer: FrameBuffer, player: str, t: float) -> bytes | None:
    shots = buffer.between(t - TRAIL, t)
    if not shots or player not in shots[-1].seats:
        return None
    return jpeg(PlayerView(shots, player).draw(shots[:-1:3] + shots[-1:]))


class Replays:
    def __init__(self, folder: Path, buffer: FrameBuffer, on_done: Callable[[], None]) -> None:
        self._folder, self._buffer, self._on_done = folder, buffer, on_done
        self._making: dict[int, threading.Thread] = {}
        self._in_memory: dict[int, bytes] = {}
        """The last few for which the disk had no room."""
        self._lock = threading.Lock()

    def _path(self, alert: int) -> Path:
        return self._folder / f"alert{alert:+}.mp4"

    def alerts(self) -> list[int]:
        """Those that have a file."""
        names = (re.fullmatch(r"alert([+-]\d{1,8})", path.stem) for path in self._folder.glob("*.mp4"))
        return [int(name[1]) for name in names if name]

    def status(self, alert: int) -> str | None:
        if alert in self._making:
            return "making"
        return "ready" if alert in self._in_memory or self._path(alert).is_file() else None

    def read(self, alert: int) -> bytes | None:
        with contextlib.suppress(OSError):
            return self._in_memory.get(alert) or self._path(alert).read_bytes()
        return None

    def order(self, alert: int, player: str, start: float, end: float) -> None:
        """It is encoded as the frames come, so it is ready just after `end`."""
        shots = self._buffer.between(start, end)
        if shots and player in shots[-1].seats:
            maker = threading.Thread(
                target=self._make, args=(alert, shots, player, end), name="replay", daemon=True
            )
            self._making[alert] = maker
            maker.start()

    def _make(self, alert: int, shots: list[BufferedFrame], player: str, end: float) -> None:
        try:
            scene, video, played = PlayerView(shots, player), io.BytesIO(), []
            with contextlib.closing(VideoWriter(video, SIZE, quality=26)) as writer:
                for shot in self._buffer.follow(shots[0].t, end):
                    played.append(shot)
                    writer.write(shot.t - shots[0].t, scene.draw(played))
            self._keep(alert, video.getvalue())
        finally:
            del self._making[alert]
            self._on_done()

    def _keep(self, alert: int, video: bytes) -> None:
        with self._lock:
            self._in_memory = dict([*self._in_memory.items(), (alert, video)][-10:])
            with contextlib.suppress(OSError):
                self._folder.mkdir(exist_ok=True)
                self._trim(BUDGET - len(video))
                if shutil.disk_usage(self._folder).free > LEAVE_FREE:
                    draft = self._folder / "draft.mp4"
                    draft.write_bytes(video)
                    draft.replace(self._path(alert))
                    del self._in_memory[alert]

    def _trim(self, most: int) -> None:
        """The oldest go first."""
        files = sorted(
            (path.stat().st_mtime_ns, path.stat().st_size, path) for path in self._folder.glob("*.mp4")
        )
        total = sum(size for _, size, _ in files)
        for _, size, path in files:
            if total > most:
                path.unlink()
                total -= size

    def delete(self, alert: int) -> None:
        with self._lock, contextlib.suppress(OSError):
            self._in_memory.pop(alert, None)
            self._path(alert).unlink(missing_ok=True)

    def make_room(self) -> None:
        """Moves matter more than replays."""
        with self._lock, contextlib.suppress(OSError):
            self._trim(0)

    def close(self) -> None:
        for maker in list(self._making.values()):
            maker.join(3)
