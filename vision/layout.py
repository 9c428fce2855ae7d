"""Where the table, its piles and its seats are, in the picture's pixels."""

from dataclasses import dataclass

import cv2
import numpy as np

from referee.errors import InputError
from vision.geometry import Points


@dataclass(frozen=True, eq=False)
class Layout:
    size: tuple[int, int]
    table: Points
    """The corners of the table top."""
    discard: Points
    draw: Points
    seats: dict[str, Points]
    """The point on the table's edge where each player sits."""

    def fitted(self, size: tuple[int, int]) -> "Layout":
        """The same table in a picture of another size."""
        if abs(size[0] / size[1] * self.size[1] / self.size[0] - 1) > 0.02:
            raise InputError(
                f"The picture is {size[0]}x{size[1]}, but the table was set up on "
                f"{self.size[0]}x{self.size[1]}, which is another shape. Set the table up again."
            )
        scale = size[0] / self.size[0]
        seats = {name: point * scale for name, point in self.seats.items()}
        return Layout(size, self.table * scale, self.discard * scale, self.draw * scale, seats)

    def depth(self, point: Points) -> float:
        """How far `point` is in from the table's edge; negative beyond it."""
        return cv2.pointPolygonTest(self.table.astype(np.float32), (float(point[0]), float(point[1])), True)

    def seat_at(self, point: Points) -> tuple[str, float]:
        """The nearest seat, and how clearly it is the nearest, from 0 to 1."""
        (near, name), (next_near, _), *_ = sorted(
            (distance(point, at), name) for name, at in self.seats.items()
        )
        return name, 1 - near / max(next_near, 1)


def distance(a: Points, b: Points) -> float:
    return float(np.hypot(a[0] - b[0], a[1] - b[1]))
