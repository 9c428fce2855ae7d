"""Referees a video in a thread of its own, and keeps the game and the replays for its recap."""

import logging
import threading
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from referee.errors import InputError
from referee.match import guarding
from referee.match.match import Match
from referee.messages import joined, message
from vision.eyes import Eyes
from vision.networks.detector import Detector
from vision.sources.open_source import Recording
from web.replays.clips import Replays
from web.replays.frame_buffer import FrameBuffer
from web.replays.stills import order_replay
from web.review.beginning import Beginning
from web.review.run import review
from web.review.thumbnails import Thumbnails
from web.review.unseen import Unseen
from web.storage.table_file import Table

FLAWED = message("video.flawed", "This video is cut off or damaged, so moves may be missing.")


class Stopped(Exception):
    pass


class Viewing:
    def __init__(
        self,
        path: Path,
        beginning: Beginning,
        table: Table,
        detector: Detector,
        gives_way: Callable[[], bool],
    ) -> None:
        """It stands still for as long as it `gives_way`."""
        self.table = table
        self.start = self.reached = beginning.frame.t
        self.unseen, self.thumbnails = Unseen(), Thumbnails(path.with_name("thumbnails"))
        self.match: Match | None = None
        """Once the whole video has been seen."""
        self.trouble: str | None = None
        """With no `match`, it is why there will be none."""
        self.gives_way, self._stopped = gives_way, threading.Event()
        self._buffer = FrameBuffer()
        self.replays = Replays(path.with_name("replays"), self._buffer, lambda: None)
        self._thread = threading.Thread(
            target=self._run, args=(path, beginning, table, detector), name="viewing", daemon=True
        )
        self._thread.start()

    def _run(self, path: Path, beginning: Beginning, table: Table, detector: Detector) -> None:
        try:
            self._take_turn()
            with closing(Recording(path)) as video:
                match = self._watch(video, beginning, table, detector)
            self.match, self.trouble = match, joined(FLAWED if video.flaws else "", self.unseen.says) or None
        except Stopped:
            pass
        except InputError as error:
            self.trouble = str(error)
        except Exception:
            logging.getLogger(__name__).exception("The review of a video failed")
            self.trouble = message("video.fault", "Something went wrong while I watched the video.")

    def _watch(self, video: Recording, beginning: Beginning, table: Table, detector: Detector) -> Match:
        game: Match | None = None
        followed = 0

        def on_look(eyes: Eyes, match: Match) -> None:
            nonlocal game, followed
            assert eyes.frame
            self._buffer.add(eyes)
            for entry in match.entries[followed:]:
                order_replay(self.replays, match, entry)
            game, followed, self.reached = match, len(match.entries), eyes.frame.t
            self.unseen.update(eyes, match)
            self.thumbnails.add(eyes.frame)
            self._take_turn()

        for _ in review(beginning.onward(video), table, detector, on_look=on_look):
            pass
        assert game
        _end(game)
        return game

    def _take_turn(self) -> None:
        while self.gives_way() and not self._stopped.wait(0.2):
            pass
        if self._stopped.is_set():
            raise Stopped

    def close(self) -> None:
        self._stopped.set()
        self._thread.join(30)
        self.replays.close()


def _end(match: Match) -> None:
    """Nobody answers a video's alerts, or confirms its winner."""
    guarding.lapse_all(match)
    if match.now.phase == "ending":
        match.confirm()
    else:
        match.call_off()
