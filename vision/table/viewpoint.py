"""Where the camera stands, near enough, from the table's outline and the size of a card."""

import math
from functools import cached_property

import numpy as np

from vision.images.geometry import Metres, Points
from vision.table.layout import Layout

CARD_METRES = 0.088
CHEST_BACK, CHEST_UP, LAP_HEIGHT, LAP_HALF_WIDTH = 0.25, 0.08, -0.12, 0.19
"""Metres from a seat's place on the table's edge."""
HAND_HEIGHT = 0.04
MOST_STRETCH = 2.5


class Viewpoint:
    """Points are in metres from the camera, with z along its axis. Heights are from the table top."""

    def __init__(self, layout: Layout, card_length: float) -> None:
        self._layout = layout
        focal, (x, y) = layout.focal_length, np.array(layout.size) / 2
        self._lens = np.array([[focal, 0, x], [0, focal, y], [0, 0, 1]])
        self._rays = np.linalg.inv(self._lens)
        normal, to_piles = self._lens.T @ layout.horizon, self._rays @ (*layout.discard, 1)
        self._up = normal / np.linalg.norm(normal) * -np.sign(normal @ to_piles)
        # A card that lies any way round is foreshortened by about the root of the slant.
        distance = focal * CARD_METRES / card_length * np.sqrt(abs(self._up[2]))
        self._top = float(self._up @ to_piles * distance)

    def point_at(self, pixel: Points, height: float = 0) -> Metres:
        ray = self._rays @ (*pixel, 1)
        return Metres(ray * min(self._top + height, -0.05) / min(self._up @ ray, -0.05))

    def pixel_of(self, point: Metres) -> Points:
        seen = self._lens @ point
        return np.asarray(seen[:2] / max(seen[2], 0.05))

    def under(self, pixel: Points, height: float) -> Points:
        """The pixel of the table's plane straight below something that is seen at `pixel`, at `height`."""
        return self.pixel_of(Metres(self.point_at(pixel, height) - self._up * height))

    def stretch_at(self, pixel: Points) -> Points:
        """The matrix that makes the table around `pixel` look as from above. It shrinks nothing."""
        steps = np.array([self.point_at(pixel + it) - self.point_at(pixel) for it in np.eye(2)])
        ways, metres, _ = np.linalg.svd(steps, full_matrices=False)
        return np.asarray(ways * np.minimum(metres / metres[1], MOST_STRETCH) @ ways.T)

    def on_lap(self, pixel: Points, seat: str) -> bool:
        """Or on the floor between those knees."""
        edge, out = self._seats[seat]
        way = self.point_at(pixel, LAP_HEIGHT) - edge - self._up * LAP_HEIGHT
        return bool(abs(way @ out) < CHEST_BACK and np.linalg.norm(way - out * (way @ out)) < LAP_HALF_WIDTH)

    def seen_from(self, seat: str, pixel: Points) -> tuple[float, float]:
        """Metres to the side of a seat's place on the edge and ahead of it, at the height of a hand."""
        side, ahead, near = (self._to_seats[seat] @ (*pixel.tolist(), 1)).tolist()
        return side / max(near, 0.05), ahead / max(near, 0.05)

    def from_seats(self, pixels: Points) -> dict[str, list[float]]:
        """For each seat, the metres from it to each of these pixels, likewise."""
        seen = self._to_all_seats[..., :2] @ pixels.reshape(-1, 2).T + self._to_all_seats[..., 2:]
        metres = np.hypot(seen[:, 0], seen[:, 1]) / np.maximum(seen[:, 2], 0.05)
        return dict(zip(self._to_seats, metres.tolist(), strict=True))

    def slant_from(self, seat: str) -> tuple[float, float]:
        """How far the camera is to the side of a seat and ahead of it, as shares of its distance."""
        edge, out = self._seats[seat]
        way = -edge / math.hypot(*edge)
        return float(way @ self._sides[seat]), -float(way @ out)

    @cached_property
    def _sides(self) -> dict[str, Points]:
        return {name: np.cross(self._up, out) for name, (_, out) in self._seats.items()}

    @cached_property
    def _to_seats(self) -> dict[str, Points]:
        near, matrices = -self._up @ self._rays, {}
        for name, (edge, out) in self._seats.items():
            axes = np.array([self._sides[name], -out])
            across = -(self._top + HAND_HEIGHT) * axes @ self._rays - np.outer(axes @ edge, near)
            matrices[name] = np.vstack([across, near])
        return matrices

    @cached_property
    def _to_all_seats(self) -> Points:
        return np.array(list(self._to_seats.values()))

    @cached_property
    def _seats(self) -> dict[str, tuple[Points, Points]]:
        """Each seat's place on the edge, and the way away from the table there."""
        middle = self.point_at(self._layout.outline.mean(axis=0))
        edges = {name: self.point_at(seat) for name, seat in self._layout.seats.items()}
        return {
            name: (it, (it - middle) / (np.linalg.norm(it - middle) + 1e-6)) for name, it in edges.items()
        }

    @cached_property
    def chests(self) -> dict[str, Points]:
        """The pixel of each player's chest, where their arms lead."""
        return {
            name: self.pixel_of(Metres(edge + out * CHEST_BACK + self._up * CHEST_UP))
            for name, (edge, out) in self._seats.items()
        }
