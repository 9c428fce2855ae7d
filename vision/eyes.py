"""The whole of vision: frames in, observations out."""

from dataclasses import replace

import numpy as np

from referee.observations import Observation, PileSeen
from vision.detector import Detector, Sight
from vision.drawing import close_up
from vision.faces import FaceReader
from vision.geometry import Picture, box_around, card_length, quad_area
from vision.layout import Layout, distance
from vision.motion import grown
from vision.pile import PileWatcher
from vision.reaches import Reaches
from vision.scanner import Scanner
from vision.source import Frame
from vision.tracks import Tracker
from vision.trips import Trips


class Eyes:
    def __init__(self, detector: Detector, reader: FaceReader, layout: Layout) -> None:
        self.sight = Sight()
        self._detector, self._reader, self._layout = detector, reader, layout
        self._watch: _Watch | None = None
        self._measure_at = 0.0

    @property
    def ready(self) -> bool:
        """Nothing can be watched until a card on a pile has shown how large cards are."""
        return self._watch is not None

    def update(self, frame: Frame) -> list[Observation]:
        size = frame.picture.shape[1], frame.picture.shape[0]
        if size != self._layout.size:
            self._layout, self._watch = self._layout.fitted(size), None
        if self._watch is None:
            if frame.t < self._measure_at:
                return []
            self._measure_at = frame.t + 1
            if not (length := self._card_length(frame.picture)):
                return []
            self._watch = _Watch(self._detector, self._reader, self._layout, length)
        seen = self._watch.update(frame.t, frame.picture)
        self.sight = self._watch.scanner.sight
        return seen

    def _card_length(self, picture: Picture) -> float | None:
        piles = np.array([self._layout.discard, self._layout.draw])
        guess = np.sqrt(quad_area(self._layout.table)) / 8
        for length in (guess, guess * 2):
            sight = self._detector.find(picture, 64 / length, grown(box_around(piles), 1.5 * length))
            lengths = [
                card_length(card.corners)
                for card in sight.cards
                if card.score > 0.55
                and min(distance(card.corners.mean(axis=0), pile) for pile in piles) < length
            ]
            if lengths:
                return float(np.median(lengths))
        return None


class _Watch:
    """The stages, for one view of one table."""

    def __init__(self, detector: Detector, reader: FaceReader, layout: Layout, length: float) -> None:
        self._layout, self._length = layout, length
        self.scanner = Scanner(detector, length)
        self._tracker = Tracker(layout, length)
        self._reaches = Reaches(layout, length)
        self._pile = PileWatcher(detector, reader, layout.discard, length)
        self._trips = Trips(layout, length)

    def update(self, t: float, picture: Picture) -> list[Observation]:
        sight = self.scanner.update(picture)
        tracks = self._tracker.update(t, sight)
        draws = self._reaches.update(t, tracks)
        seen: list[Observation] = []
        if change := self._pile.update(t, picture, self.scanner.motion, tracks):
            reach = self._reaches.claim_discard(change.since)
            seat, brought = (reach.seat, reach.brought) if reach else (None, False)
            shot = close_up(picture, self._layout.discard, self._length)
            seen.append(PileSeen(t, change.top, seat, brought, change.same_face, picture=shot))
        seen += [
            replace(draw, picture=close_up(picture, self._layout.draw, self._length * 1.5)) for draw in draws
        ]
        for trip in self._trips.update(t, picture, sight, tracks):
            seen.append(
                replace(trip.seen, picture=close_up(trip.picture, trip.place, self._length, ringed=True))
            )
        return seen
