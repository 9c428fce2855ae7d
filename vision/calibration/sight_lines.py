"""What the camera can see of each seat from where it stands. The lab's `camera_places` tries it."""

import numpy as np

from vision.images.geometry import Points
from vision.table.layout import Layout
from vision.table.viewpoint import Viewpoint

BODY_BACK, BODY_HALF_WIDTH, BODY_HEIGHT = 0.28, 0.2, 0.5
"""Metres from a player's hands, at the table's edge, to their trunk and head."""


class SightLines:
    """Points are in metres from the camera."""

    def __init__(self, layout: Layout, card_length: float) -> None:
        self._layout, self._viewpoint = layout, Viewpoint(layout, card_length)
        self._middle = self._viewpoint.point_at(layout.outline.mean(axis=0))
        right, down = (self._viewpoint.point_at(layout.outline.mean(axis=0) + it) for it in 10 * np.eye(2))
        self._up = _unit(np.cross(down - self._middle, right - self._middle))

    @property
    def elevation(self) -> float:
        """Degrees up from the middle of the table."""
        return float(np.degrees(np.arcsin(np.clip(-_unit(self._middle) @ self._up, -1, 1))))

    def _place(self, seat: str) -> tuple[Points, Points]:
        """On the edge, and the way away from the table there."""
        pixel, layout = self._layout.seats[seat], self._layout
        x, y = (layout.depth(pixel + step) - layout.depth(pixel - step) for step in 2 * np.eye(2))
        edge = self._viewpoint.point_at(pixel)
        out = _unit(np.cross(self._viewpoint.point_at(pixel + (y, -x)) - edge, self._up))
        return edge, out if out @ (edge - self._middle) > 0 else -out

    def has_back_to_camera(self, seat: str) -> bool:
        """So that the player's own body hides their hands."""
        edge, out = self._place(seat)
        back, up, aside = -edge @ out, -edge @ self._up, abs(edge @ np.cross(out, self._up))
        return bool(up * BODY_BACK < BODY_HEIGHT * back and aside * BODY_BACK < BODY_HALF_WIDTH * back)


def _unit(vector: Points) -> Points:
    return np.asarray(vector / (np.linalg.norm(vector) + 1e-9))
