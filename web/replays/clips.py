"""Makes an alert's replay from the frame buffer, masked and clear, and keeps both within a disk budget."""

import contextlib
import io
import re
import shutil
import threading
from collections.abc import Callable
from pathlib import Path

from vision.output.video_writer import VideoWriter
from web.replays.frame_buffer import SOON, FrameBuffer
from web.replays.scene import SIZE, Scene, Shows
from web.storage.atomic import rename

BUDGET = 200_000_000
LEAVE_FREE = 100_000_000
"""Bytes of the disk that are left for the game's log."""
IN_MEMORY = 10
QUALITY = 25
KEY_FRAME_STAYS = 0.8
"""Seconds."""


class Replays:
    def __init__(self, folder: Path, buffer: FrameBuffer, on_done: Callable[[], None]) -> None:
        self._folder, self._buffer, self._on_done = folder, buffer, on_done
        self._making: dict[int, threading.Thread] = {}
        self._in_memory: dict[int, bytes] = {}
        """The last few for which the disk had no room."""
        self._lock = threading.Lock()

    def _path(self, alert: int, clear: bool = False) -> Path:
        return self._folder / f"{'clear' if clear else 'alert'}{alert:+}.mp4"

    def alerts(self) -> list[int]:
        """Those that have a file."""
        names = (
            re.fullmatch(r"(?:alert|clear)([+-]\d{1,8})", path.stem) for path in self._folder.glob("*.mp4")
        )
        return [int(name[1]) for name in names if name]

    @property
    def busy(self) -> int:
        return len(self._making)

    def status(self, alert: int) -> str | None:
        if alert in self._making:
            return "making"
        return "ready" if alert in self._in_memory or self._path(alert).is_file() else None

    def read(self, alert: int, clear: bool = False) -> bytes | None:
        """Older versions kept no `clear` one, nor is there room for it on a full disk."""
        for path in [self._path(alert, clear=True)] * clear + [self._path(alert)]:
            with contextlib.suppress(OSError):
                return path.read_bytes()
        return self._in_memory.get(alert)

    def order(self, alert: int, player: str, start: float, end: float, shows: Shows = Shows.MOVE) -> None:
        """It is encoded as the frames come, so it is ready just after `end`."""
        if scene := Scene.of(self._buffer.between(start, end), player, start, end, shows):
            keeps_clear = shows != Shows.MOVE
            maker = threading.Thread(
                target=self._make, args=(alert, scene, keeps_clear), name="replay", daemon=True
            )
            self._making[alert] = maker
            maker.start()

    def pin(self, start: float, end: float) -> None:
        """For a replay that may be ordered later."""
        self._buffer.pin(start, end)

    def _make(self, alert: int, scene: Scene, keeps_clear: bool) -> None:
        try:
            videos = [io.BytesIO() for _ in range(1 + keeps_clear)]
            with contextlib.ExitStack() as stack:
                writers = [
                    stack.enter_context(contextlib.closing(VideoWriter(it, SIZE, QUALITY))) for it in videos
                ]
                zero = None
                for shot in self._buffer.follow(scene.start, scene.end):
                    zero = shot.t if zero is None else zero
                    pictures = scene.draw(shot, self._buffer.between(shot.t - SOON, shot.t + SOON))
                    for writer, picture in zip(writers, pictures, strict=False):
                        writer.write(shot.t - zero, picture)
                        if shot is scene.key:
                            writer.write(shot.t - zero + KEY_FRAME_STAYS, picture)
                    zero -= KEY_FRAME_STAYS * (shot is scene.key)
            if zero is not None:
                self._keep(alert, [it.getvalue() for it in videos])
        finally:
            del self._making[alert]
            self._on_done()

    def _keep(self, alert: int, videos: list[bytes]) -> None:
        """The masked one comes first."""
        with self._lock:
            self._in_memory = dict([*self._in_memory.items(), (alert, videos[0])][-IN_MEMORY:])
            with contextlib.suppress(OSError):
                self._folder.mkdir(exist_ok=True)
                self._trim(BUDGET - sum(map(len, videos)))
                if shutil.disk_usage(self._folder).free > LEAVE_FREE:
                    # The clear one is the older, and so the first to make way.
                    for clear, video in reversed(list(enumerate(videos))):
                        draft = self._folder / "draft.mp4"
                        draft.write_bytes(video)
                        rename(draft, self._path(alert, bool(clear)))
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
            for clear in (True, False):
                self._path(alert, clear).unlink(missing_ok=True)

    def make_room(self) -> None:
        """Moves matter more than replays."""
        with self._lock, contextlib.suppress(OSError):
            self._trim(0)

    def close(self) -> None:
        for maker in list(self._making.values()):
            maker.join(3)
