"""Tells bare table from what lies on it, by the colours that cover most of the table top."""

import cv2
import numpy as np

from vision.images.geometry import Box, Picture, Points
from vision.table.layout import Layout

LEVELS = 20
MOST = 0.68
"""The share of the table top that is taken to be bare."""


class BareTable:
    def __init__(self, layout: Layout, small: Picture) -> None:
        """`small` is a small copy of the frame."""
        self._scale = small.shape[1] / layout.size[0]
        # Steps of the root are alike for a dark cloth and a light one.
        steps = (np.sqrt(small / 256) * LEVELS).astype(int)
        self._colours = (steps[..., 0] * LEVELS + steps[..., 1]) * LEVELS + steps[..., 2]
        self._top = self._inside(layout.outline)
        counts = np.bincount(self._colours[self._top], minlength=LEVELS**3)
        ranked = np.sort(counts)[::-1]
        self._usual = counts >= ranked[np.searchsorted(ranked.cumsum(), MOST * ranked.sum())]

    def things(self, among: Picture) -> list[Box]:
        """Around each patch on the table, within the mask `among`, that is not bare."""
        mask = (among & self._top & ~self._usual[self._colours]).astype(np.uint8)
        mask = cv2.morphologyEx(mask, cv2.MORPH_OPEN, np.ones((3, 3), np.uint8))
        patches = cv2.connectedComponentsWithStats(mask)[2][1:, :4] / self._scale
        return [(x, y, x + width, y + height) for x, y, width, height in patches.tolist()]

    def _inside(self, outline: Points) -> Picture:
        mask = np.zeros(self._colours.shape, np.uint8)
        cv2.fillConvexPoly(mask, np.rint(outline * self._scale - 0.5).astype(np.int32), (1,))
        return mask > 0

    def is_bare(self, outline: Points, but: list[Points]) -> bool:
        """Whether the table shows inside `outline`, apart from the outlines in `but`."""
        mask = self._inside(outline)
        for other in but:
            mask &= ~self._inside(other)
        colours = self._colours[mask]
        return bool(colours.size > 8 and self._usual[colours].mean() > 0.55)
