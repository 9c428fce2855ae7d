"""Finds and reads the card on top of a pile, in a picture of the pile's surroundings."""

from collections.abc import Callable
from dataclasses import replace

import cv2
import numpy as np

from vision.cards.face_reader import Face, FaceReader
from vision.images.geometry import Picture, Points, quad_area, straighten
from vision.images.pixels import difference_past_a_sway
from vision.networks.detector import Card, Detector
from vision.networks.matcher import shapes
from vision.table.layout import distance
from vision.table.motion import relit

LOOKS = ((80, True), (56, True), (104, False), (40, True))
"""A card's length in pixels, and whether the pile is stretched as if seen from above.

The same look would fail the same way. On a white cloth only the smallest sees a white card whole, and the
others take its picture for the card. One is not stretched, as a table's corners may be marked askew.
"""
AS_IT_IS = np.eye(2)
SPREAD, WIDE, AROUND = 0.95, 1.3, 1.8
"""Card lengths from the pile's place: to a card on it, to one beside it, and to the edge of a look."""
WIDTH = 0.72
"""Of a card, in card lengths."""
WITHIN_THE_RIM, LARGEST_PRINT = 0.8, 0.5
"""Shares of a pile's outline: in which older cards' corners do not show, and which one drawing covers."""
NEWNESS = 0.3
"""In likeness. On a loose pile several cards show whole, and the top one is that which was not there."""
SMALLEST, LARGEST = 0.35, 2.0
"""In card lengths squared. Less is a mug, or a drawing on a card; more is a book that covers the pile."""
SURE_UNREAD, SURE_STRANGER = 0.6, 0.75
"""Scores from which a thing with a doubtful face, or like none, is a card. A mug on the pile gets less."""
CHANGED, LEAST_CHANGE = 40, 0.03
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
        self._shape: Points | None = None
        """The corners of the last card that fitted well, from its middle."""

    def read(
        self, picture: Picture, look: int, before: Picture | None = None, spread: float = SPREAD
    ) -> Face | None:
        """`before` is the pile as it was when it was last read."""
        pixels, from_above = LOOKS[look % len(LOOKS)]
        stretch = self._stretch if from_above else AS_IT_IS
        length = self._length * float(np.sqrt(np.linalg.det(stretch)))
        shift = np.rint(AROUND * length - stretch @ self._place)
        size, warp = (round(2 * AROUND * length),) * 2, np.c_[stretch, shift]
        flat = cv2.warpAffine(picture, warp, size, flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)

        def in_picture(corners: Points) -> Points:
            return np.asarray((corners - shift) @ np.linalg.inv(stretch).T, np.float32)

        def is_new(corners: Points) -> bool:
            return before is None or not same_print(before, picture, in_picture(corners))

        cards = [
            it
            for it in self._detector.find(flat, pixels / length).cards
            if distance(it.centre, np.full(2, AROUND * length)) < spread * length
            and SMALLEST < quad_area(it.corners) / length**2 < LARGEST
        ]
        top = self._by_its_outline(flat, cards, is_new)
        if cards and self._shape is not None and (top is None or top.likeness < FITS):
            top = self._by_its_print(flat, cards[0], self._shape @ stretch.T, top)
        is_named = top is not None and top.reading.face is not None
        is_found = top is not None and is_named and is_new(top.corners)
        if not is_found and before is not None and (middle := self.changed_at(before, picture, spread)):
            x, y = (warp @ (*middle, 1)).tolist()
            face = self._reader.read(flat, cv2.boxPoints(((x, y), (WIDTH * length, length), 0)))
            if face.reading.face and face.likeness > FITS and (not is_named or is_new(face.corners)):
                top = face
        if top and top.reading.face and top.likeness > FITS:
            self._shape = in_picture(top.corners) - in_picture(top.corners).mean(axis=0)
        return top and replace(top, corners=in_picture(top.corners))

    def _by_its_outline(
        self, flat: Picture, cards: list[Card], is_new: Callable[[Points], bool]
    ) -> Face | None:
        """The card on top is the one that shows all of its face."""
        faces: list[Face] = []
        for card in sorted(cards, key=lambda it: it.score + it.uncovered + is_new(it.corners), reverse=True)[
            :3
        ]:
            faces.append(self._reader.read(flat, card.corners, thorough=not faces))
            if faces[-1].reading.face and faces[-1].covered < 0.05:
                break
        least = SURE_UNREAD if any(face.reading.maybe for face in faces) else SURE_STRANGER
        if not any(face.reading.face for face in faces) and all(card.score < least for card in cards):
            return None
        return max(faces, key=lambda face: face.likeness - face.covered + NEWNESS * is_new(face.corners))

    def _by_its_print(self, flat: Picture, card: Card, shape: Points, top: Face | None) -> Face | None:
        """An outline that takes in the cards below leads to a poor fit. `shape` is that of a single card."""
        outline, middle = card.corners - card.centre, _middle_of_print(flat, card.corners)
        for pose in (outline * np.sqrt(quad_area(shape) / quad_area(outline)), shape):
            face = self._reader.read(flat, (pose + middle).astype(np.float32))
            if face.likeness > (top.likeness if top else 0 if face.reading.face else FITS):
                top = face
            if top and top.likeness > FITS:
                break
        return top

    def changed_at(self, before: Picture, now: Picture, spread: float) -> tuple[float, float] | None:
        """The middle of a new card. The detector can take one with a light and a dark half for two."""
        places = np.argwhere(changes(before, now))[:, ::-1]
        places = places[np.hypot(*(places - self._place).T) < (spread + 0.3) * self._length]
        if len(places) < LEAST_CHANGE * self._length**2:
            return None
        x, y = np.quantile(places, (0.05, 0.95), axis=0).mean(axis=0).tolist()
        return x, y


def _middle_of_print(picture: Picture, outline: Points) -> Points:
    """White cards on white have no edges, so a whole pile is outlined as one. The print is the top card's."""
    middle, inside = outline.mean(axis=0), np.zeros(picture.shape[:2], np.uint8)
    cv2.fillConvexPoly(inside, np.rint(middle + WITHIN_THE_RIM * (outline - middle)).astype(np.int32), (1,))
    paper = np.median(picture[inside > 0], axis=0)
    inked = (np.abs(picture - paper).max(axis=2) > CHANGED).astype(np.uint8)
    _, patches, sizes, _ = cv2.connectedComponentsWithStats(inked)
    # The table around the pile is one large patch.
    is_print = (sizes[:, cv2.CC_STAT_AREA] < LARGEST_PRINT * quad_area(outline))[patches]
    places = np.argwhere(inked & inside & is_print)
    return np.asarray(places.mean(axis=0)[::-1] if len(places) else middle)


def changes(before: Picture, now: Picture) -> Picture:
    """A mask, in any light."""
    old, new = before.astype(np.float32), now.astype(np.float32)
    return difference_past_a_sway(new, relit(old, new)) > CHANGED


def same_print(before: Picture, now: Picture, corners: Points) -> bool:
    """Whether what lies within `corners` lay just so `before`, in any light."""
    old, new = (shapes(straighten(it, corners, (32, 44)), 9)[3:-3, 3:-3].ravel() for it in (before, now))
    return bool(old @ new > SAME_PRINT * np.linalg.norm(old) * np.linalg.norm(new))
