"""The one video that is open in the page, from its upload to its recap. Nothing of it outlasts that."""

import atexit
import secrets
import shutil
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Literal

from referee.errors import InputError
from referee.match.match import Match
from referee.messages import message
from vision.networks.detector import Detector
from web.replays.clips import Replays
from web.review.beginning import Beginning
from web.review.upload import Upload, check_size
from web.review.viewing import Viewing
from web.storage.table_file import Table

Stage = Literal["none", "uploading", "ready", "watching", "done"]
GONE = message("video.gone", "That video is no longer open. Pick it again.")
ANOTHER = message("video.another", "Another video is open. Close that one first.")


class OpenedVideo:
    def __init__(self, data: Path, gives_way: Callable[[], bool]) -> None:
        self._data, self._folder, self._gives_way = data, data / "opened-video", gives_way
        self._lock = threading.RLock()
        self.id = ""
        """Tells the parts of this video from those of one that it has replaced."""
        self.upload: Upload | None = None
        self.beginning: Beginning | None = None
        self.viewing: Viewing | None = None
        self.close()  # what a crash has left

    @property
    def stage(self) -> Stage:
        if (viewing := self.viewing) and (viewing.match or not viewing.trouble):
            return "done" if viewing.match else "watching"
        return "ready" if self.beginning else "uploading" if self.upload else "none"

    def open(self, size: int) -> None:
        with self._lock:
            if self.stage in ("watching", "done"):
                raise InputError(ANOTHER)
            self.close()
            check_size(size, self._data)
            self.id, self.upload = secrets.token_hex(8), Upload(self._folder / "video", size)
            atexit.register(self.close)

    def add(self, which: str, at: int, part: bytes) -> None:
        with self._lock:
            if which != self.id or (upload := self.upload) is None:
                raise InputError(GONE)
            try:
                upload.add(at, part)
                if upload.received == upload.size and not self.beginning:
                    self.beginning = Beginning(upload.path)
            except InputError:
                self.close()
                raise

    def ready(self) -> Beginning:
        if (beginning := self.beginning) is None:
            raise InputError(GONE)
        return beginning

    def begin_at(self, t: float) -> None:
        with self._lock:
            self.stop()
            self.ready().move_to(t)

    def watch(self, table: Table, detector: Detector) -> None:
        with self._lock:
            self.stop()
            beginning = self.ready()
            assert self.upload
            self.viewing = Viewing(self.upload.path, beginning, table, detector, self._gives_way)

    def finished(self) -> Viewing:
        if (viewing := self.viewing) is None or viewing.match is None:
            raise InputError(GONE)
        return viewing

    def watched(self) -> tuple[Match, Replays]:
        viewing = self.finished()
        assert viewing.match
        return viewing.match, viewing.replays

    def stop(self) -> None:
        """Back to the video's set-up."""
        with self._lock:
            viewing, self.viewing = self.viewing, None
            if viewing:
                viewing.close()
            for made in ("replays", "thumbnails"):
                shutil.rmtree(self._folder / made, ignore_errors=True)

    def close(self) -> None:
        with self._lock:
            atexit.unregister(self.close)
            self.stop()
            if self.beginning:
                self.beginning.close()
            self.id, self.upload, self.beginning = "", None, None
            shutil.rmtree(self._folder, ignore_errors=True)
