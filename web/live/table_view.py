"""The camera's view of one table: its eyes, and the pictures that go with what they see."""

import zlib

from referee.errors import InputError
from referee.observations import Observation
from vision.decks.known_reader import KnownReader
from vision.decks.learning_reader import LearningReader
from vision.sources.open_source import Frame
from vision.table.outages import Blind
from vision.zones.laid_cards import count_laid_cards
from web.blind_seats import BlindSeats
from web.pipeline import Pipeline
from web.replays.frame_buffer import FrameBuffer
from web.replays.stills import pictured
from web.storage.table_file import Table
from web.teaching.deck_watch import DeckWatch
from web.teaching.learner import Learner


class TableView:
    def __init__(self, table: Table, pipeline: Pipeline, buffer: FrameBuffer) -> None:
        self.table, self.pipeline, self._buffer = table, pipeline, buffer
        self.eyes = pipeline.eyes(table.setup.game, table.layout) if table.layout else None
        self.blind_seats = BlindSeats(table.setup.players)
        reader, eyes = pipeline.reader, self.eyes
        self._learns = reader if isinstance(reader, LearningReader | KnownReader) else None
        self.learner = Learner(pipeline.deck, self._learns, eyes) if eyes and self._learns else None
        self.deck_watch = DeckWatch(table.deck, eyes) if eyes and reader else None
        self._pictures = zlib.crc32(ascii((pipeline.deck.folder, pipeline.deck.pictures)).encode())

    @property
    def edition(self) -> str:
        """Changes with the deck's pictures, which a browser keeps."""
        # What a known deck gathers after its pictures were forgotten is new, though it is as many.
        newest = (
            zlib.crc32(self._learns.known[-1][1][::16, ::16].tobytes())
            if self._learns and self._learns.known
            else 0
        )
        return f"{self._pictures:x}.{newest:x}"

    def card_picture(self, name: str) -> bytes | None:
        return reader.picture(name) if (reader := self.pipeline.reader) else None

    def count_laid_cards(self, player: str) -> int | None:
        """None while the camera cannot tell."""
        stages, frame = (self.eyes.stages, self.eyes.frame) if self.eyes else (None, None)
        if stages is None or frame is None:
            return None
        return count_laid_cards(self.pipeline.detector.quick, stages.ruler, frame.picture, player)

    def look(self, frame: Frame, keep: bool) -> list[Observation]:
        """Without `keep`, no replay can reach back to this frame."""
        if (eyes := self.eyes) is None:
            self._buffer.add_unknown(frame)
            return []
        try:
            with self._buffer.looking():
                observations = eyes.update(frame)
        except InputError:
            # The picture no longer fits the table, which has to be set up again on it.
            self._buffer.add_unknown(frame)
            raise
        if eyes.outages.now and eyes.outages.now.cause is Blind.NO_TABLE:
            self._buffer.add_unknown(frame)  # so that the camera can be put back, or the table drawn again
            return []
        self._buffer.add(eyes, keep)
        if self.deck_watch:
            self.deck_watch.update(observations)
        return [pictured(seen, self._buffer, eyes.stages.ruler) for seen in observations if eyes.stages]
