"""Watches the discard pile, and reads its top card once it has come to rest."""

from dataclasses import dataclass

from referee.observations import Reading
from vision.detector import Card, Detector
from vision.faces import Face, FaceReader
from vision.geometry import Box, Picture, Points, box_around, quad_overlap
from vision.layout import distance
from vision.motion import Motion, grown
from vision.tracks import Track

CARD_PIXELS = (80, 56, 104)
"""A card's length in the first look and in those after it: the same look would fail the same way."""
SPREAD = 0.95
"""How far from its place, in card lengths, the middle of a card on the pile may lie."""
PATIENCE = 1.5
"""Seconds after which a hand that rests on the pile, or a card that cannot be read, is taken as it is."""


@dataclass(frozen=True)
class Change:
    top: Reading | None
    same_face: bool
    since: float
    """When the pile came to rest, which may be a while before it could be read."""


class PileWatcher:
    def __init__(self, detector: Detector, reader: FaceReader, place: Points, card_length: float) -> None:
        self.top: Face | None = None
        self._detector, self._reader, self._place, self._length = detector, reader, place, card_length
        self._first = True
        self._stirred: float | None = 0.0
        """When the pile last moved, or None once it has been read since."""
        self._next_look, self._looks = 0.0, 0

    def _zone(self, radius: float) -> Box:
        return grown(box_around(self._place[None]), radius * self._length)

    def update(self, t: float, picture: Picture, motion: Motion, tracks: list[Track]) -> Change | None:
        if not self._first and motion.share(self._zone(0.6)) > 0.02:
            self._stirred, self._next_look, self._looks = t, t, 0
            return None
        if self._stirred is None or t < self._next_look:
            return None
        waited = t - self._stirred >= PATIENCE
        covered = any(
            t - hand.last_seen < 0.25 and hand.gap_to(self._place) < 0.4 * self._length for hand in tracks
        )
        if covered and not waited:
            return None
        top = self._read(picture)
        if (top is None or top.reading.face is None) and (covered or not waited):
            # Unseen is not gone: look again.
            self._next_look = t + (1.0 if waited else 0.5 if self._looks >= len(CARD_PIXELS) else 0)
            return None
        before, first, since = self.top, self._first, self._stirred
        self.top, self._first, self._stirred = top, False, None
        if top is None or before is None:
            return Change(top.reading if top else None, False, since) if first or top is not before else None
        same_face = top.reading.face == before.reading.face
        in_place = quad_overlap(top.corners, before.corners) > 0.88
        if in_place and top.look == before.look:
            return None
        return Change(top.reading, same_face, since)

    def _read(self, picture: Picture) -> Face | None:
        """The card on top is the one that shows all of its face."""

        def promise(card: Card) -> float:
            return card.score + card.uncovered

        pixels = CARD_PIXELS[self._looks % len(CARD_PIXELS)]
        self._looks += 1
        sight = self._detector.find(picture, pixels / self._length, self._zone(1.4))
        cards = [
            card
            for card in sight.cards
            if distance(card.corners.mean(0), self._place) < SPREAD * self._length
        ]
        faces = []
        for card in sorted(cards, key=promise, reverse=True)[:3]:
            faces.append(self._reader.read(picture, card.corners))
            if faces[-1].reading.face and faces[-1].covered < 0.05:
                break
        if not any(face.reading.face for face in faces) and all(card.score < 0.4 for card in cards):
            return None
        return max(faces, key=lambda face: face.likeness - face.covered)
