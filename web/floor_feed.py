"""Keeps the floor camera running beside the game, which goes on without it."""

import logging
import threading
from collections.abc import Callable

from referee.errors import InputError
from vision.source import Frame, Source, open_source

RETRY = 10.0


class FloorFeed:
    def __init__(self, camera: str, on_frame: Callable[[Frame], None]) -> None:
        self._camera, self._on_frame = camera, on_frame
        self._source: Source | None = None
        self._fault: str | None = None
        self._stopped = threading.Event()
        self._open()
        threading.Thread(target=self._run, name="floor", daemon=True).start()

    @property
    def trouble(self) -> str | None:
        cause = self._fault or (self._source.trouble if self._source else None)
        return f"Floor camera: {cause} The game goes on without it." if cause else None

    def _open(self) -> None:
        try:
            self._source, self._fault = open_source(self._camera), None
        except InputError as error:
            self._fault = str(error)

    def _run(self) -> None:
        while self._source is None:
            if self._stopped.wait(RETRY):
                return
            self._open()
        for frame in self._source.frames():
            try:
                self._on_frame(frame)
                self._fault = None
            except Exception:
                if self._fault is None:
                    logging.getLogger(__name__).exception("Vision failed on a frame of the floor")
                self._fault = "Something went wrong while looking at the floor."

    def close(self) -> None:
        self._stopped.set()
        if self._source:
            self._source.close()
