"""Finds the parts of the picture that changed, so that the detector works only there."""

import cv2
import numpy as np

from vision.images.geometry import Box, Picture, box_area, shared_area
from vision.images.pixels import difference, scaled

WIDTH = 240
CHANGE = 16
"""In levels of the channel that changed most. Raising it misses a hand over a table of its own colour."""


class Motion:
    def __init__(self) -> None:
        self._known: Picture | None = None
        """Each part of the picture as it was when it last counted as changed, so that slow change adds up."""
        self.changed: Picture = np.zeros((1, 1), np.uint8)
        self.scale = 1.0
        self.small: Picture = np.zeros((1, 1, 3), np.float32)
        """The latest picture, `WIDTH` pixels wide."""

    def update(self, picture: Picture, reduced: Picture | None = None) -> None:
        """`reduced` is a smaller copy of `picture`, if there is one already."""
        self.scale, reduced = WIDTH / picture.shape[1], picture if reduced is None else reduced
        small = self.small = cv2.blur(scaled(reduced, WIDTH / reduced.shape[1]), (3, 3)).astype(np.float32)
        if self._known is None or self._known.shape != small.shape:
            self._known, self.changed = small.copy(), np.ones(small.shape[:2], np.uint8)
            return
        self._known = relit(self._known, small)
        differs = (difference(small, self._known) > CHANGE).astype(np.uint8)
        self.changed = cv2.morphologyEx(differs, cv2.MORPH_OPEN, np.ones((2, 2), np.uint8))
        cv2.copyTo(small, cv2.dilate(self.changed, np.ones((7, 7), np.uint8)), self._known)

    def changes(self, within: Picture) -> list[Box]:
        """Around each patch that changed in the last update. `within` is a mask of `small`."""
        mask = cv2.bitwise_and(self.changed, within)
        patches = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
        boxes = np.divide([cv2.boundingRect(it) for it in reversed(patches)], self.scale).tolist()
        return [(x, y, x + across, y + down) for x, y, across, down in boxes]

    def share(self, box: Box) -> float:
        """How much of `box` changed in the last update."""
        part = self.changed[self.part(box)]
        return np.count_nonzero(part) / part.size if part.size else 0.0

    def part(self, box: Box) -> tuple[slice, slice]:
        """Where `box` is in `small`."""
        x0, y0, x1, y1 = [round(edge * self.scale) if edge > 0 else 0 for edge in box]
        return slice(y0, y1), slice(x0, x1)


def relit(before: Picture, after: Picture) -> Picture:
    """`before` in the light of `after`. A lamp changes every pixel by about one factor for each colour."""
    ratios = ((after[::6, ::6] + 1) / (before[::6, ::6] + 1)).reshape(-1, 3).T
    middle = ratios.shape[1] // 2
    return cv2.transform(before, np.diag(np.partition(ratios, middle)[:, middle]))


def grown(box: Box, margin: float) -> Box:
    return box[0] - margin, box[1] - margin, box[2] + margin, box[3] + margin


def merged(boxes: list[Box], margin: float) -> list[Box]:
    """Joins boxes that overlap, or that cost less to look at as one when each is given `margin`."""
    done: list[Box] = []
    waiting = list(boxes)
    while waiting:
        box = waiting.pop()
        alone = box_area(grown(box, margin))
        for other in done:
            both = min(box[0], other[0]), min(box[1], other[1]), max(box[2], other[2]), max(box[3], other[3])
            apart = alone + box_area(grown(other, margin))
            if shared_area(box, other) or box_area(grown(both, margin)) <= apart:
                done.remove(other)
                waiting.append(both)
                break
        else:
            done.append(box)
    return done
