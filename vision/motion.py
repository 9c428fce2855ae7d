"""Finds the parts of the picture that changed, so that the detector works only there."""

import cv2
import numpy as np

from vision.geometry import Box, Picture, Points, box_area, box_around, shared_area
from vision.pictures import scaled

WIDTH = 240
CHANGE = 16
"""In levels of the channel that changed most. Raising it misses a hand over a table of its own colour."""


class Motion:
    def __init__(self) -> None:
        self._known: Picture | None = None
        """Each part of the picture as it was when it last counted as changed, so that slow change adds up."""
        self._changed: Picture = np.zeros((1, 1), np.uint8)
        self._scale = 1.0
        self.small: Picture = np.zeros((1, 1, 3), np.float32)
        """The latest picture, `WIDTH` pixels wide."""

    def update(self, picture: Picture) -> list[Box]:
        self._scale = WIDTH / picture.shape[1]
        small = self.small = cv2.blur(scaled(picture, self._scale), (3, 3)).astype(np.float32)
        if self._known is None or self._known.shape != small.shape:
            self._known, self._changed = small, np.ones(small.shape[:2], np.uint8)
            return [(0, 0, picture.shape[1], picture.shape[0])]
        self._known *= change_of_light(self._known, small)
        blue, green, red = cv2.split(cv2.absdiff(small, self._known))
        differs = (np.maximum(np.maximum(blue, green), red) > CHANGE).astype(np.uint8)
        self._changed = cv2.morphologyEx(differs, cv2.MORPH_OPEN, np.ones((2, 2), np.uint8))
        boxes = []
        for x, y, width, height, _ in cv2.connectedComponentsWithStats(self._changed)[2][1:]:
            part = np.s_[max(y - 2, 0) : y + height + 2, max(x - 2, 0) : x + width + 2]
            self._known[part] = small[part]
            boxes.append(
                (x / self._scale, y / self._scale, (x + width) / self._scale, (y + height) / self._scale)
            )
        return boxes

    def share(self, box: Box) -> float:
        """How much of `box` changed in the last update."""
        x0, y0, x1, y1 = (max(0, round(edge * self._scale)) for edge in box)
        part = self._changed[y0:y1, x0:x1]
        return float(part.mean()) if part.size else 0.0


def change_of_light(before: Picture, after: Picture) -> Points:
    """A lamp or the camera's exposure changes every pixel by about one factor for each colour."""
    return np.asarray(np.median((after[::6, ::6] + 1) / (before[::6, ::6] + 1), axis=(0, 1)))


def grown(box: Box, margin: float) -> Box:
    return box[0] - margin, box[1] - margin, box[2] + margin, box[3] + margin


def merged(boxes: list[Box], margin: float) -> list[Box]:
    """Joins boxes that overlap, or that cost less to look at as one when each is given `margin`."""
    done: list[Box] = []
    waiting = list(boxes)
    while waiting:
        box = waiting.pop()
        for other in done:
            both = box_around(np.array([box, other]).reshape(4, 2))
            apart = box_area(grown(box, margin)) + box_area(grown(other, margin))
            if shared_area(box, other) or box_area(grown(both, margin)) <= apart:
                done.remove(other)
                waiting.append(both)
                break
        else:
            done.append(box)
    return done
