"""Remembers how rows looked when they were read, as most looks at one only follow an arm that has passed."""

from collections import deque
from dataclasses import dataclass

import cv2
import numpy as np

from vision.cards.strip_reader import Laid
from vision.images.geometry import Picture, Points, box_around, box_corners, straighten
from vision.images.pixels import difference_past_a_sway
from vision.table.motion import grown

CARD_PIXELS, ROOM = 24, 1.0
"""A card's length in a kept picture, and the card lengths around the row that it shows."""
AROUND = 0.12
"""Card lengths around each card, in which a new one would show."""
DIFFERS, UNCHANGED = 0.17, 0.02
"""Shares: of the picture's brightness, by which a place differs; of one card, that may differ."""
KEPT = 24


@dataclass(frozen=True, eq=False)
class _Read:
    cards: list[Laid]
    frame: Points
    scale: float
    picture: Picture

    def view(self, picture: Picture) -> Picture:
        return cv2.blur(straighten(picture, self.frame, self.picture.shape[1::-1]), (2, 2))

    def holds(self, picture: Picture, places: list[Points]) -> bool:
        quads = [(it - self.frame[0]) * self.scale for it in places]
        if not all(np.all((it > 0) & (it < self.picture.shape[1::-1])) for it in quads):
            return False
        watched: Picture = np.zeros(self.picture.shape[:2], np.uint8)
        for quad in quads:
            cv2.fillConvexPoly(watched, np.rint(quad).astype(np.int32), (1,))
        watched = cv2.dilate(watched, np.ones((2 * round(AROUND * CARD_PIXELS) + 1,) * 2, np.uint8))
        gaps = difference_past_a_sway(self.view(picture), self.picture)[watched > 0]
        return bool(np.sum(gaps > DIFFERS * self.picture.mean()) < UNCHANGED * CARD_PIXELS**2)


class RowMemory:
    def __init__(self) -> None:
        self._reads: deque[_Read] = deque(maxlen=KEPT)

    def keep(self, picture: Picture, cards: list[Laid], length: float) -> None:
        box = grown(box_around(np.concatenate([it.corners for it in cards])), ROOM * length)
        scale = CARD_PIXELS / length
        size = round((box[2] - box[0]) * scale), round((box[3] - box[1]) * scale)
        frame = box_corners(box)
        self._reads.append(_Read(cards, frame, scale, cv2.blur(straighten(picture, frame, size), (2, 2))))

    def recall(self, picture: Picture, places: list[Points], old: list[Laid]) -> list[Laid] | None:
        """The `old` cards, if they were read together and all `places` look as they did then."""
        same = (it for it in reversed(self._reads) if set(it.cards) == set(old))
        read = next(same, None)
        return read.cards if read and read.holds(picture, places) else None
