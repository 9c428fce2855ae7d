"""Boxes and quadrilaterals. A box is (x0, y0, x1, y1); a quad is a (4, 2) array, clockwise on screen."""

import math
from typing import Any, NewType

import cv2
import numpy as np
from numpy.typing import NDArray

Picture = NDArray[Any]
"""Rows x columns x BGR (or BGRA), 8 bits."""
Points = NDArray[Any]
"""Pixels, where they are places."""
Metres = NewType("Metres", NDArray[Any])
"""Places in the room. Only a camera turns pixels into these, and back."""
Box = tuple[float, float, float, float]

_TURNS = (np.arange(4) + np.arange(4)[:, None]) % 4


def box_around(points: Points) -> Box:
    across, down = points.T.tolist()
    return float(min(across)), float(min(down)), float(max(across)), float(max(down))


def box_corners(box: Box) -> Points:
    x0, y0, x1, y1 = box
    return np.array([[x0, y0], [x1, y0], [x1, y1], [x0, y1]], np.float32)


def own_corners(picture: Picture) -> Points:
    return box_corners((0, 0, picture.shape[1], picture.shape[0]))


def box_centre(box: Box) -> Points:
    return np.array([(box[0] + box[2]) / 2, (box[1] + box[3]) / 2])


def box_gap(box: Box, point: Points) -> float:
    (x0, y0, x1, y1), (x, y) = box, point.tolist()
    return math.hypot(max(x0 - x, 0, x - x1), max(y0 - y, 0, y - y1))


def box_area(box: Box) -> float:
    across, down = box[2] - box[0], box[3] - box[1]
    return across * down if across > 0 and down > 0 else 0.0


def shared_area(a: Box, b: Box) -> float:
    if a[2] <= b[0] or b[2] <= a[0] or a[3] <= b[1] or b[3] <= a[1]:
        return 0.0
    return box_area((max(a[0], b[0]), max(a[1], b[1]), min(a[2], b[2]), min(a[3], b[3])))


def box_overlap(a: Box, b: Box) -> float:
    """Intersection over union."""
    both = shared_area(a, b)
    return both / (box_area(a) + box_area(b) - both or 1)


def quad_area(quad: Points) -> float:
    return float(cv2.contourArea(quad.astype(np.float32)))


def shared_quad_area(a: Points, b: Points) -> float:
    a, b = (cv2.convexHull(quad.astype(np.float32)) for quad in (a, b))
    return cv2.intersectConvexConvex(a, b)[0] if min(len(a), len(b)) > 2 else 0.0


def quad_overlap(a: Points, b: Points) -> float:
    """Intersection over union of the two convex hulls."""
    a, b = (cv2.convexHull(quad.astype(np.float32)) for quad in (a, b))
    both = shared_quad_area(a, b)
    return both / (quad_area(a) + quad_area(b) - both or 1)


def card_length(quad: Points) -> float:
    """The long side of a card of this area."""
    return float(np.sqrt(quad_area(quad) * 88 / 63))


def cards_in(box: Box) -> list[Points]:
    """The corners of the two cards, one turned each way, that fill `box` as well as a card can."""
    across, down, shape = box[2] - box[0], box[3] - box[1], 63 / 88
    leans = np.clip((down - across) / (down + across) * (1 + shape) / (1 - shape), -1, 1)
    turn = np.pi / 4 - np.arctan(leans)
    length = (across + down) / (1 + shape) / (np.cos(turn) + np.sin(turn))
    middle, sides = box_centre(box).tolist(), (shape * length, length)
    return [cv2.boxPoints((middle, sides, way * np.degrees(turn))) for way in (1, -1)]


def clockwise(quad: Points) -> Points:
    offsets = quad - quad.mean(axis=0)
    return quad[np.argsort(np.arctan2(offsets[:, 1], offsets[:, 0]))].astype(np.float32)


def short_side_first(quad: Points) -> Points:
    """The same corners, starting so that the card stands upright (or upside down)."""
    quad = clockwise(quad)
    sides = np.linalg.norm(np.roll(quad, -1, axis=0) - quad, axis=1)
    return quad if sides[0] + sides[2] <= sides[1] + sides[3] else np.roll(quad, 1, axis=0)


def turned_like(quads: Points, like: Points) -> Points:
    """A quad or several, each starting with the corner that brings it nearest to `like`."""
    turns = quads.reshape(-1, 4, 2)[:, _TURNS]
    nearest = np.abs(turns - like).sum(axis=(2, 3)).argmin(axis=1)
    return np.asarray(turns[np.arange(len(turns)), nearest].reshape(quads.shape))


def project(points: Points, homography: Points) -> Points:
    flat = np.asarray(points, np.float32).reshape(-1, 1, 2)
    return cv2.perspectiveTransform(flat, homography).reshape(np.shape(points))


def straighten(picture: Picture, quad: Points, size: tuple[int, int]) -> Picture:
    """The inside of `quad` as an upright picture of `size` (width, height)."""
    # Warping does not average, so a large card is warped large and then shrunk.
    extra = int(np.clip(np.ceil(np.sqrt(quad_area(quad) / (size[0] * size[1]))), 1, 6))
    width, height = size[0] * extra, size[1] * extra
    warp = cv2.getPerspectiveTransform(
        quad.astype(np.float32) - 0.5, box_corners((0, 0, width, height)) - 0.5
    )
    large = cv2.warpPerspective(picture, warp, (width, height), borderMode=cv2.BORDER_REPLICATE)
    return cv2.resize(large, size, interpolation=cv2.INTER_AREA)
