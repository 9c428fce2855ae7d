"""Snaps a card's rough corners to its edges in the full-size picture."""

import cv2
import numpy as np

from vision.images.geometry import Picture, Points, box_corners, project, short_side_first, straighten

WIDTH, HEIGHT, REACH = 88, 124, 16
"""The card is straightened to this size, and each end of an edge may move by `REACH` pixels there."""

_SHARES = np.linspace(0.08, 0.92, 28)
_FIRST, _LAST = np.indices((2 * REACH - 1,) * 2) + 1 - REACH
_CROSSED = np.rint(_FIRST[..., None] * (1 - _SHARES) + _LAST[..., None] * _SHARES).astype(int) + REACH - 1
"""For each line through a strip, the row that it crosses at each of `_SHARES`."""


def snap(picture: Picture, corners: Points) -> Points:
    corners = short_side_first(corners)
    if not cv2.isContourConvex(corners):
        return corners
    size = WIDTH + 2 * REACH, HEIGHT + 2 * REACH
    inner = box_corners((REACH, REACH, REACH + WIDTH, REACH + HEIGHT))
    back = cv2.getPerspectiveTransform(inner, corners)
    around = project(box_corners((0, 0, *size)), back)
    # The darkest channel tells white paper from a bright colour.
    flat = cv2.GaussianBlur(straighten(picture, around, size).min(axis=2).astype(np.float32), (0, 0), 0.8)
    lines = []
    for side in range(4):
        start, end = inner[side], inner[(side + 1) % 4]
        along = (end - start) / np.linalg.norm(end - start)
        inward = np.array([-along[1], along[0]])
        first, last = _edge(np.rot90(flat, side)[: 2 * REACH, REACH:-REACH])
        lines.append(np.cross([*(start + inward * first), 1], [*(end + inward * last), 1]))
    meets = np.array([np.cross(lines[side - 1], lines[side]) for side in range(4)])
    return project(meets[:, :2] / meets[:, 2:], back)


def _edge(strip: Picture) -> tuple[float, float]:
    """How far inward the two ends of the best straight edge lie, in a strip whose rows run inward."""
    rise = np.diff(strip, axis=0)[:, (_SHARES * strip.shape[1]).astype(int)]
    # On a white table the card's edge is faint and its printed frame strong, so steadiness counts most.
    # Paper is mostly lighter than the table, and the frame inside it gives the opposite slope.
    steady, strong = (
        values[_CROSSED, np.arange(len(_SHARES))].mean(axis=2)
        for values in (np.tanh(rise / 2), np.sqrt(np.maximum(rise, -0.25 * rise)))
    )
    fit = np.maximum(steady, -0.35 * steady) + 0.1 * strong
    best = (fit - 0.35 * (_FIRST**2 + _LAST**2) / REACH**2).argmax()
    return float(_FIRST.flat[best]), float(_LAST.flat[best])
