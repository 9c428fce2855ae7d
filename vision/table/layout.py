"""Where the table, its piles and its seats are, in the picture's pixels."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from referee.errors import InputError
from referee.messages import message
from vision.images.geometry import Box, Points

FOCAL_LENGTH = 0.8
"""Of a usual webcam, in picture widths. It stands in where the table does not tell."""


@dataclass(frozen=True, eq=False)
class Layout:
    size: tuple[int, int]
    table: Points
    """The four corners of the table top, or five or more points on the rim of a round one."""
    discard: Points
    draw: Points
    seats: dict[str, Points]
    """The point on the table's edge where each player sits."""
    has_piles: bool = True
    """False where only the players are watched. `discard` and `draw` are then the table's middle."""

    def has_shape(self, size: tuple[int, int]) -> bool:
        return abs(size[0] / size[1] * self.size[1] / self.size[0] - 1) <= 0.02

    def fitted(self, size: tuple[int, int]) -> "Layout":
        """The same table in a picture of another size."""
        if not self.has_shape(size):
            raise InputError(
                message(
                    "camera.other-shape",
                    "The picture is {x}, but the table was set up on {y}, which is another shape. "
                    "Set the table up again.",
                    x=f"{size[0]}x{size[1]}",
                    y=f"{self.size[0]}x{self.size[1]}",
                )
            )
        scale = size[0] / self.size[0]
        return replace(
            self,
            size=size,
            table=self.table * scale,
            discard=self.discard * scale,
            draw=self.draw * scale,
            seats={name: point * scale for name, point in self.seats.items()},
        )

    @property
    def is_round(self) -> bool:
        return len(self.table) > 4

    @cached_property
    def outline(self) -> Points:
        if not self.is_round:
            return self.table.astype(np.float32)
        centre, axes, angle = cv2.fitEllipseDirect(self.table.astype(np.float32))
        turns, angle = np.linspace(0, 2 * np.pi, 48, endpoint=False), np.radians(angle)
        across = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
        rim = np.column_stack([np.cos(turns), np.sin(turns)]) * axes / 2 @ across + centre
        return np.asarray(rim, np.float32)

    @cached_property
    def horizon(self) -> Points:
        """The line, as (a, b, c), on which the table's plane would end."""
        if self.is_round:
            width, height = np.ptp(self.outline, axis=0)
            tilt = np.arccos(min(height / width + 0.01, 1))
            return np.array([0, np.tan(tilt), FOCAL_LENGTH * self.size[0] - np.tan(tilt) * self.size[1] / 2])
        return np.asarray(np.cross(*self._vanishing_points))

    @property
    def _vanishing_points(self) -> Points:
        corners = np.column_stack([self.table, np.ones(4)]).astype(float)
        sides = np.cross(corners, np.roll(corners, -1, axis=0))
        return np.cross(sides[:2], sides[2:])

    @cached_property
    def focal_length(self) -> float:
        """In pixels. The corners of a table that is seen askew tell it, since they are square."""
        usual = FOCAL_LENGTH * max(self.size)
        if self.is_round:
            return usual
        first, second = self._vanishing_points
        middle, scale = np.array(self.size) / 2, first[2] * second[2]
        square = -(first[:2] - middle * first[2]) @ (second[:2] - middle * second[2]) / scale if scale else 0
        # The widest webcams see about 100 degrees.
        return float(np.sqrt(square)) if 0.25 < square / usual**2 < 5 else usual

    @cached_property
    def _nearness(self) -> list[float]:
        return list((self.horizon / (self.horizon @ (*self.discard, 1))).tolist())

    def scale_at(self, point: Points) -> float:
        """How large a card on the table looks at `point`, beside one on the discard pile."""
        (a, b, c), (x, y) = self._nearness, point.tolist()
        near = a * x + b * y + c
        # Lying cards shrink with the power 1.5, and hands with 1.
        return math.pow(0.65 if near < 0.65 else 1.5 if near > 1.5 else near, 1.25)

    def depth(self, point: Points) -> float:
        """How far `point` is in from the table's edge; negative beyond it."""
        return cv2.pointPolygonTest(self.outline, (float(point[0]), float(point[1])), True)

    def to_border(self, box: Box) -> float:
        """Pixels from `box` to the nearest edge of the picture."""
        return min(box[0], box[1], self.size[0] - box[2], self.size[1] - box[3])

    @cached_property
    def _scaled_seats(self) -> list[tuple[str, list[float], float]]:
        return [(name, at.tolist(), self.scale_at(at)) for name, at in self.seats.items()]

    def seat_at(self, point: Points) -> tuple[str, float]:
        """The nearest seat, and how clearly it is the nearest, from 0 to 1."""
        place = point.tolist()
        (near, name), (next_near, _), *_ = sorted(
            (math.dist(place, at) / scale, name) for name, at, scale in self._scaled_seats
        )
        return name, 1 - near / max(next_near, 1)


@dataclass(frozen=True, eq=False)
class Ruler:
    """Measures in card lengths, which shrink with the distance from the camera."""

    layout: Layout
    length: float
    """Of a card on the piles, in pixels."""

    def length_at(self, point: Points) -> float:
        return self.length * self.layout.scale_at(point)

    def between(self, a: Points, b: Points) -> float:
        return distance(a, b) / self.length_at(a)

    def depth(self, point: Points) -> float:
        return self.layout.depth(point) / self.length_at(point)

    def seats_near(self, place: Points) -> tuple[str, ...]:
        """Those to whom something at `place` may belong, the nearest first."""
        gaps = sorted((self.between(seat, place), name) for name, seat in self.layout.seats.items())
        return tuple(name for gap, name in gaps if gap < gaps[0][0] + 2.5)

    def to_piles(self, point: Points) -> float:
        if not self.layout.has_piles:
            return math.inf
        return min(distance(point, self.layout.discard), distance(point, self.layout.draw)) / self.length


def distance(a: Points, b: Points) -> float:
    return math.dist(a.tolist(), b.tolist())
