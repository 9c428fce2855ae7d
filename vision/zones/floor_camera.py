"""A second camera, under the table, that sees cards land."""

from referee.observations import CardLanded
from vision.images.geometry import Picture, card_length, own_corners
from vision.images.pixels import halved
from vision.networks.detector import Detector
from vision.sources.frames import REDUCED
from vision.table.floor import Floor, Spotted
from vision.table.layout import Layout, Ruler
from vision.table.motion_scanner import Scanner
from vision.table.past import Past

EVERY = 0.19
"""Seconds between looks."""
CARDS_ACROSS = 30
"""The picture's width in card lengths, as a guess. The detector copes with half to four times that size."""
SURE = 0.45


class FloorCamera:
    def __init__(self, detector: Detector) -> None:
        self._detector, self._floor, self._past = detector.quick, Floor(), Past()
        self._scanner: Scanner | None = None
        self._looked_at = -EVERY

    def update(self, t: float, picture: Picture) -> list[CardLanded]:
        if 0 <= t - self._looked_at < EVERY:
            return []
        self._looked_at, length = t, picture.shape[1] / CARDS_ACROSS
        if not self._scanner:
            corners = own_corners(picture)
            floor = Layout(picture.shape[1::-1], corners, corners.mean(axis=0), corners.mean(axis=0), {})
            self._scanner = Scanner(self._detector, Ruler(floor, length))
        reduced = halved(picture, REDUCED)
        cards = [
            Spotted(it.centre, card_length(it.corners), box=it.box)
            for it in self._scanner.update(t, picture, reduced).cards
            if it.score >= SURE
        ]
        self._past.update(t, picture, reduced)
        new = self._floor.update(t, cards)
        return [CardLanded(t, card.since) for card in new if not self._past.was_there(card.box)]
