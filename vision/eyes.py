"""The whole of vision: frames in, observations out."""

import math
from dataclasses import replace

import cv2
import numpy as np

from referee.observations import CardDrawn, CardTaken, Observation, PileSeen, RowsSeen
from vision.cards.face_reader import Face, FaceReader
from vision.hands.people import People
from vision.images.geometry import Box, Picture, Points, box_around, box_corners, project
from vision.images.pixels import halved, is_dark
from vision.networks.cheat_spotter import CheatSpotter
from vision.networks.detector import Detector
from vision.networks.grip_reader import GripReader
from vision.sources.frames import REDUCED, Frame
from vision.table.card_size import CardSize
from vision.table.focus import BLURRED, SOFT, Focus
from vision.table.idle_skip import IdleSkip
from vision.table.lamp import Lamp
from vision.table.layout import Layout, Ruler
from vision.table.motion_scanner import Scanner
from vision.table.outages import Blind, Outages
from vision.table.past import Past
from vision.table.registration import Registration
from vision.table.stalls import Stalls
from vision.zones.plays import Plays
from vision.zones.rows import Rows

DARK_FOR, LOST_FOR, NO_HANDS_FOR, NO_HANDS_YET = 2.0, 1.0, 30.0, 5.0
"""Seconds."""
ROOM = 0.5
"""Card lengths past a seat. With less, a hand that leaves the picture seems to go under the table."""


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
        """The latest time, with the latest good picture: in the view of the set-up, and in good light."""
        self.registration, self.outages = Registration(layout), Outages()
        self._detector, self._reader, self._filmed = detector.quick, reader, layout.size
        self._idle_skip, self._lamp, self._card_size = IdleSkip(), Lamp(), CardSize(self._detector, layout)
        self._stalls, self._focus = Stalls(), Focus()
        self._lit_at = self._hands_due = math.inf

    @property
    def blind(self) -> Blind | None:
        """Why nothing can be refereed, if that has been so for a while."""
        t = self.frame.t if self.frame else 0
        if t - self._lit_at > DARK_FOR:
            return Blind.DARK
        if (outage := self.outages.now) and t - outage.since > LOST_FOR:
            return outage.cause
        if self.stages is None and self.layout.has_piles:
            return Blind.NO_CARDS
        return Blind.NO_HANDS if t > self._hands_due else None

    @property
    def top_card(self) -> Face | None:
        """Of the discard pile."""
        return self.stages.plays.pile.top if self.stages and self.stages.plays else None

    def as_filmed(self, box: Box) -> Box:
        """Where a box of `frame` lies in the picture that the camera gave."""
        return box_around(project(box_corners(box), self.registration.warp(self.layout.size, self._filmed)))

    def update(self, frame: Frame) -> list[Observation]:
        """A flick lasts two or three looks, so a quick hand gets twice as many, if the camera has them."""
        midway = frame.midway() if self.stages and self.stages.people.has_a_quick_hand else None
        return (self._look(Frame(frame.t - midway.ago, midway.picture)) if midway else []) + self._look(frame)

    def _look(self, frame: Frame) -> list[Observation]:
        t, reduced = frame.t, frame.reduced
        self._fit_to(frame.picture)
        self._stalls.update(frame, reduced, with_hands=bool(self.stages and self.stages.scanner.sight.hands))
        if self.stages and self._stalls.since is not None:
            self.outages.lose(t, Blind.FROZEN, self._stalls.since)
        if self.stages and self.frame and not self.outages.now and self._idle_skip.skips(t, reduced):
            self.frame = replace(frame, picture=self.frame.picture)
            self.outages.see(t)
            return []
        self._lit_at = min(self._lit_at, t) if is_dark(reduced) else t
        if cause := self._flaw(frame, reduced):
            self.outages.lose(t, cause)
            self.frame = replace(frame, picture=self.frame.picture if self.frame else self._black())
            return []
        mended = self.registration.undone(self._lamp.update(frame.picture, reduced), self.layout.size)
        reduced = reduced if mended is frame.picture else halved(mended, REDUCED)
        self.frame, unobserved = replace(frame, picture=mended), self.outages.see(t)
        if self.stages and self.stages.scanner.sight.hands:
            self._hands_due = t + NO_HANDS_FOR
        elif self._hands_due == math.inf:
            self._hands_due = t + NO_HANDS_YET
        self._card_size.update(t, mended)
        if not (length := self._card_size.length):
            return []
        if self.stages is None or self.stages.ruler.length != length:
            ruler = Ruler(self.layout, length)
            self.stages = Stages(
                self._detector, self._reader, ruler, self._reads_rows, self._spotter, self._grips
            )
        seen = self.stages.update(t, mended, reduced)
        return [*unobserved, *(it for it in seen if not self.outages.spoil(it))]

    def finish(self) -> list[Observation]:
        """What was still held back when the video ended."""
        seen = self.stages.people.finish() if self.stages and not self.outages.now else []
        return [it for it in seen if not self.outages.spoil(it)]

    def _fit_to(self, picture: Picture) -> None:
        """A picture of another shape is one that was turned, once there is a view to hold it against."""
        self._filmed = size = picture.shape[1], picture.shape[0]
        if size != self.layout.size and (self.layout.has_shape(size) or not self.registration.view):
            self.layout, self.stages, self.frame = self.layout.fitted(size), None, None
            self._card_size = CardSize(self._detector, self.layout)

    def _flaw(self, frame: Frame, reduced: Picture) -> Blind | None:
        """Why nothing may be concluded from this picture."""
        if self._stalls.is_frozen:
            return Blind.FROZEN
        registration = self.registration
        # What comes before the first card may be a title, or a hand on the lens.
        if not registration.update(frame.t, reduced, may_begin=self.stages is None):
            return Blind.DARK if is_dark(reduced) else Blind.NO_TABLE
        if self.stages is None or (view := registration.view) is None:
            return None
        layout, length = self.layout, self.stages.ruler.length
        if registration.has_moved:
            if min(self._room_at(layout.discard), self._room_at(layout.draw)) < 0:
                return Blind.NO_TABLE
            for seat, place in layout.seats.items():
                had = layout.to_border(box_around(place[None]))
                if self._room_at(place) < min(had - ROOM * length, ROOM * length):
                    self.outages.cut_off_at[seat] = frame.t
        warp, card = registration.warp(view.size, self._filmed), length * max(view.size) / max(layout.size)
        if (blur := self._focus.blur(frame.t, frame.picture, view.marks, warp, card)) > SOFT:
            self.outages.soft_at = frame.t
        return Blind.BLURRED if blur > BLURRED else None

    def _room_at(self, place: Points) -> float:
        """How far it is within what the camera films now."""
        back = np.linalg.inv(self.registration.warp(self.layout.size, self._filmed))
        return cv2.pointPolygonTest(project(box_corners((0, 0, *self._filmed)), back), place.tolist(), True)

    def _black(self) -> Picture:
        return np.zeros((*self.layout.size[::-1], 3), np.uint8)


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
        by_hands, visits = self.people.update(t, sight), self.people.new_visits(t)
        if not self.plays:
            return [*visits, *by_hands]
        by_hands = [self.plays.in_context(it) if isinstance(it, CardDrawn) else it for it in by_hands]
        seen = [*self.plays.update(t, picture), *by_hands]
        if self.rows:
            moved = visits or any(isinstance(it, PileSeen | CardDrawn | CardTaken) for it in seen)
            # Each move is judged against the table as it lies then, but waits for no row that is being read.
            skips = moved and self.rows.is_reading
            if skips or self.rows.update(t, picture, sight, self.people.tracks, self.people.fans) or moved:
                return [RowsSeen(t, self.rows.rows, self.plays.stock_stirred[-1]), *visits, *seen]
        return [*visits, *seen]
