"""Finds and reads the card on top of a pile, in a picture of the pile's surroundings."""

from dataclasses import replace

import cv2
import numpy as np

from vision.cards.face_reader import Face, FaceReader
from vision.images.geometry import Picture, Points, quad_area, straighten
from vision.images.pixels import difference
from vision.networks.detector import Detector
from vision.networks.matcher import shapes
from vision.table.layout import distance
from vision.table.motion import relit

LOOKS = ((80, True), (56, True), (104, False), (40, True))
"""A card's length in pixels, and whether the pile is stretched as if seen from above.

The same look would fail the same way. On a white cloth only the smallest sees a white card whole, and the
others take its picture for the card. One is not stretched, as a table's corners may be marked askew.
"""
AS_IT_IS = np.eye(2)
SPREAD, AROUND = 0.95, 1.4
"""Card lengths from the pile's place: to the middle of a card on it, and to the edge of a look."""
SMALLEST, LARGEST = 0.35, 2.0
"""In card lengths squared. Less is a mug, or a drawing on a card; more is a book that covers the pile."""
SURE_UNREAD, SURE_STRANGER = 0.6, 0.75
"""Scores from which a thing with a doubtful face, or like none, is a card. A mug on the pile gets less."""
CHANGED, LEAST_CHANGE = 40, 0.1
"""Levels, and the card lengths squared that a new card changes by so much."""
FITS = 0.6
"""A likeness. With no outline, only a picture of the deck can say where the corners are."""
SAME_PRINT = 0.55
"""A correlation. In rendered games a card that stayed had more, even half covered, and a new one less."""


class TopCard:
    def __init__(
        self, detector: Detector, reader: FaceReader, place: Points, length: float, stretch: Points
    ) -> None:
        """`stretch` undoes the camera's slant, under which a card on a pile is often not made out."""
        self._detector, self._reader = detector, reader
        self._place, self._length, self._stretch = place, length, stretch

    def read(self, picture: Picture, look: int, before: Picture | None = None) -> Face | None:
        """`before` is the pile as it was when it was last read."""
        pixels, from_above = LOOKS[look % len(LOOKS)]
        stretch = self._stretch if from_above else AS_IT_IS
        length = self._length * float(np.sqrt(np.linalg.det(stretch)))
        shift = np.rint(AROUND * length - stretch @ self._place)
        size, warp = (round(2 * AROUND * length),) * 2, np.c_[stretch, shift]
        flat = cv2.warpAffine(picture, warp, size, flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
        top = self._by_its_outline(flat, length, pixels)
        unread = top is None or top.reading.face is None
        if unread and look == 1 and before is not None and (middle := self._changed_at(before, picture)):
            x, y = (warp @ (*middle, 1)).tolist()
            face = self._reader.read(flat, cv2.boxPoints(((x, y), (0.72 * length, length), 0)))
            top = face if face.reading.face and face.likeness > FITS else top
        if top is None:
            return None
        return replace(top, corners=((top.corners - shift) @ np.linalg.inv(stretch).T).astype(np.float32))

    def _by_its_outline(self, flat: Picture, length: float, pixels: int) -> Face | None:
        """The card on top is the one that shows all of its face."""
        cards = [
            it
            for it in self._detector.find(flat, pixels / length).cards
            if distance(it.centre, np.full(2, AROUND * length)) < SPREAD * length
            and SMALLEST < quad_area(it.corners) / length**2 < LARGEST
        ]
        faces: list[Face] = []
        for card in sorted(cards, key=lambda it: it.score + it.uncovered, reverse=True)[:3]:
            faces.append(self._reader.read(flat, card.corners, thorough=not faces))
            if faces[-1].reading.face and faces[-1].covered < 0.05:
                break
        least = SURE_UNREAD if any(face.reading.maybe for face in faces) else SURE_STRANGER
        if not any(face.reading.face for face in faces) and all(card.score < least for card in cards):
            return None
        return max(faces, key=lambda face: face.likeness - face.covered)

    def _changed_at(self, before: Picture, now: Picture) -> tuple[float, float] | None:
        """The middle of a new card. The detector can take one with a light and a dark half for two."""
        old, new = before.astype(np.float32), now.astype(np.float32)
        places = np.argwhere(difference(relit(old, new), new) > CHANGED)[:, ::-1]
        places = places[np.hypot(*(places - self._place).T) < SPREAD * self._length]
        if len(places) < LEAST_CHANGE * self._length**2:
            return None
        x, y = np.quantile(places, (0.05, 0.95), axis=0).mean(axis=0).tolist()
        return x, y


def same_print(before: Picture, now: Picture, corners: Points) -> bool:
    """Whether what lies within `corners` lay just so `before`, in any light."""
    old, new = (shapes(straighten(it, corners, (32, 44)), 9)[3:-3, 3:-3].ravel() for it in (before, now))
    return bool(old @ new > SAME_PRINT * np.linalg.norm(old) * np.linalg.norm(new))
