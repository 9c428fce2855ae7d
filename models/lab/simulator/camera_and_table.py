"""A table, its seats and a camera, in centimetres: x to the right, y toward the camera, z up from the top."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from models.lab.sprites.canvas import rectangle
from models.lab.sprites.paint import heading
from vision.images.geometry import Points, box_corners
from vision.table.layout import Layout

FLOOR = -73.0
DISCARD, DRAW = np.array([7.0, 0, 0]), np.array([-7.0, 0, 0])


@dataclass(frozen=True)
class Lens:
    size: tuple[int, int]
    tilt: float
    """Radians from straight down."""
    distance: float
    zoom: float
    """Pixels to a centimetre in the middle of the table."""
    shift: float = 0
    """Pixels by which the middle of the table is above that of the picture."""

    def _tipped(self, points: Points, angle: float) -> Points:
        cos, sin = np.cos(angle), np.sin(angle)
        return np.asarray(points @ np.array([[1, 0, 0], [0, cos, sin], [0, -sin, cos]]))

    def scale(self, points: Points) -> Points:
        """Pixels to a centimetre at each point."""
        return np.asarray(
            self.zoom * self.distance / (self.distance - self._tipped(points, self.tilt)[..., 2])
        )

    def project(self, points: Points) -> Points:
        flat = self._tipped(points, self.tilt)[..., :2] * self.scale(points)[..., None]
        return np.asarray(flat + np.array(self.size) / 2 - (0, self.shift))

    def quad(self, centre: Points, width: float, length: float, angle: float, bulk: float = 0) -> Points:
        """A level rectangle in the picture. What has `bulk`, up to 1, is less foreshortened."""
        level = np.column_stack([rectangle(np.zeros(2), width, length, angle), np.zeros(4)])
        return self.project(centre + self._tipped(level, -self.tilt * bulk))


@dataclass(frozen=True)
class Seat:
    place: tuple[float, float]
    facing: float


@dataclass(frozen=True)
class Stage:
    lens: Lens
    top: tuple[float, float]
    """The table's width and depth."""
    is_round: bool
    seats: dict[str, Seat]

    @cached_property
    def layout(self) -> Layout:
        half = np.array(self.top) / 2
        rim = [heading(turn) * half for turn in np.linspace(0, 2 * np.pi, 6, endpoint=False)]
        outline = rim if self.is_round else box_corners((-half[0], -half[1], half[0], half[1]))
        return Layout(
            self.lens.size,
            np.array([self.lens.project(np.array([*point, 0])) for point in outline]),
            self.lens.project(DISCARD),
            self.lens.project(DRAW),
            {name: self.lens.project(np.array([*seat.place, 0])) for name, seat in self.seats.items()},
        )


def seats_around(top: tuple[float, float], is_round: bool, count: int, camera_side_free: bool) -> list[Seat]:
    """Clockwise. A camera that is not overhead stands where nobody sits."""
    if is_round:
        turns = (
            np.linspace(-1.9, 1.9, count) if camera_side_free else np.arange(count) * 2 * np.pi / count + 0.3
        )
        return [Seat(tuple(heading(turn) * top[0] / 2), turn + np.pi) for turn in turns]
    x, y = top[0] / 2, top[1] / 2
    far, near = (count - 2, 0) if camera_side_free else ((count - 1) // 2, (count - 2) // 2)

    def along(seats: int) -> Points:
        return (np.arange(seats) - (seats - 1) / 2) * top[0] / max(seats, 1) * 0.85

    return [
        *(Seat((at, -y), np.pi) for at in along(far)),
        Seat((x, 0), -np.pi / 2),
        *(Seat((-at, y), 0) for at in along(near)),
        Seat((-x, 0), np.pi / 2),
    ]
