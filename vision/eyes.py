"""The whole of vision: frames in, observations out."""

import math
from dataclasses import replace
from enum import Enum, auto

import numpy as np

from referee.observations import CardDrawn, CardTaken, Observation, PileSeen, RowsSeen
from vision.cards.face_reader import FaceReader
from vision.hands.people import People
from vision.images.geometry import Box, Picture, box_around, box_corners, project
from vision.images.pixels import halved, is_dark
from vision.networks.cheat_spotter import CheatSpotter
from vision.networks.detector import Detector
from vision.networks.grip_reader import GripReader
from vision.sources.frames import Frame
from vision.table.card_size import CardSize
from vision.table.idle_skip import IdleSkip
from vision.table.lamp import Lamp
from vision.table.layout import Layout, Ruler
from vision.table.motion_scanner import Scanner
from vision.table.past import REDUCED, Past
from vision.table.stabiliser import Stabiliser
from vision.zones.plays import Plays
from vision.zones.rows import Rows

DARK_FOR, NO_HANDS_FOR, NO_HANDS_YET = 2.0, 30.0, 5.0
"""Seconds."""


class Blind(Enum):
    DARK = auto()
    NO_CARDS = auto()
    NO_HANDS = auto()


class Eyes:
    def __init__(
        self,
        detector: Detector,
        reader: FaceReader | None,
        layout: Layout,
        rows: bool = False,
        spotter: CheatSpotter | None = None,
        grips: GripReader | None = None,
    ) -> None:
        """With `rows`, cards that lie open before the players are read too. With no `reader`, no pile is."""
        self.layout, self._reads_rows, self._spotter, self._grips = layout, rows, spotter, grips
        self.stages: Stages | None = None
        """Nothing can be watched until a card or a hand has shown how large cards are."""
        self.frame: Frame | None = None
        """The latest, with poor light and any knock against the camera undone."""
        self._detector, self._reader, self._stabiliser = detector.quick, reader, Stabiliser()
        self._idle_skip, self._lamp, self._card_size = IdleSkip(), Lamp(), CardSize(self._detector, layout)
        self._lit_at = self._hands_due = math.inf

    @property
    def blind(self) -> Blind | None:
        """Why nothing can be refereed, if that has been so for a while."""
        t = self.frame.t if self.frame else 0
        if t - self._lit_at > DARK_FOR:
            return Blind.DARK
        if self.stages is None and self.layout.has_piles:
            return Blind.NO_CARDS
        return Blind.NO_HANDS if t > self._hands_due else None

    def as_filmed(self, box: Box) -> Box:
        """Where a box of `frame` lies in the picture that the camera gave."""
        return box_around(project(box_corners(box), np.linalg.inv(self._stabiliser.warp)))

    def update(self, frame: Frame) -> list[Observation]:
        size = frame.picture.shape[1], frame.picture.shape[0]
        if size != self.layout.size:
            self.layout, self.stages, self._stabiliser = self.layout.fitted(size), None, Stabiliser()
            self._card_size = CardSize(self._detector, self.layout)
        reduced = halved(frame.picture, REDUCED)
        if self.stages and self.frame and self._idle_skip.skips(frame.t, reduced):
            self.frame = replace(frame, picture=self.frame.picture)
            return []
        self._lit_at = min(self._lit_at, frame.t) if is_dark(reduced) else frame.t
        mended = self._stabiliser.update(frame.t, self._lamp.update(frame.picture, reduced), reduced)
        reduced = reduced if mended is frame.picture else halved(mended, REDUCED)
        self.frame = frame = replace(frame, picture=mended)
        if self.stages and self.stages.scanner.sight.hands:
            self._hands_due = frame.t + NO_HANDS_FOR
        elif self._hands_due == math.inf:
            self._hands_due = frame.t + NO_HANDS_YET
        self._card_size.update(frame.t, frame.picture)
        if not (length := self._card_size.length):
            return []
        if self.stages is None or self.stages.ruler.length != length:
            ruler = Ruler(self.layout, length)
            self.stages = Stages(
                self._detector, self._reader, ruler, self._reads_rows, self._spotter, self._grips
            )
        return self.stages.update(frame.t, frame.picture, reduced)


class Stages:
    """The stages, for one view of one table."""

    def __init__(
        self,
        detector: Detector,
        reader: FaceReader | None,
        ruler: Ruler,
        rows: bool,
        spotter: CheatSpotter | None = None,
        grips: GripReader | None = None,
    ) -> None:
        self.ruler, self.scanner, self._past = ruler, Scanner(detector, ruler, grips), Past()
        self.people = People(ruler, self._past, spotter)
        motion = self.scanner.motion
        self.plays = Plays(detector, reader, ruler, motion, self.people, rows) if reader else None
        self.rows = Rows(detector, reader, ruler, motion) if reader and rows else None

    def update(self, t: float, picture: Picture, reduced: Picture) -> list[Observation]:
        sight = self.scanner.update(t, picture, reduced)
        self._past.update(t, picture, reduced)
        by_hands = self.people.update(t, sight)
        if not self.plays:
            return [*by_hands]
        by_hands = [self.plays.in_context(it) if isinstance(it, CardDrawn) else it for it in by_hands]
        seen = [*self.plays.update(t, picture), *by_hands]
        visits = self.people.new_visits(t)
        if self.rows:
            moved = visits or any(isinstance(it, PileSeen | CardDrawn | CardTaken) for it in seen)
            # Each move is judged against the table as it lies then, but waits for no row that is being read.
            skips = moved and self.rows.is_reading
            if skips or self.rows.update(t, picture, sight, self.people.tracks, self.people.fans) or moved:
                return [RowsSeen(t, self.rows.rows, self.plays.stock_stirred[-1]), *visits, *seen]
        return [*visits, *seen]
