"""With `--record`: opens a recording while a game runs, and closes it at a pause or the end."""

from pathlib import Path

from referee.match.match import Match
from vision.sources.open_source import Frame
from web.storage.recordings import VIDEO, RecordingWriter
from web.storage.table_file import Table


class Recorder:
    def __init__(self, data: Path, wanted: bool) -> None:
        self.wanted, self._data = wanted, data
        self.writer: RecordingWriter | None = None

    @property
    def trouble(self) -> str | None:
        return writer.trouble if (writer := self.writer) else None

    def note(self, match: Match, t: float) -> None:
        """The match has new entries."""
        if self.writer and self.writer.match is match:
            self.writer.note(t)

    def follow(self, match: Match, table: Table, frame: Frame | None) -> None:
        running = match.now.phase in ("playing", "ending") and not match.now.paused
        if self.writer and not (running and self.writer.match is match and self.writer.table is table):
            self.writer.close()
            self.writer = None
        if self.wanted and running and frame and not self.writer:
            self.writer = RecordingWriter(self._data, table, match, frame.t)
            self.writer.film(VIDEO, frame)

    def film(self, name: str, frame: Frame | None) -> None:
        if frame and (writer := self.writer):
            writer.film(name, frame)

    def close(self) -> None:
        self.wanted = False
        if writer := self.writer:
            writer.close()
