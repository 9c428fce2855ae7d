"""Snaps a card's rough corners to its edges in the full-size picture."""

import cv2
import numpy as np

from vision.geometry import Picture, Points, box_corners, project, short_side_first, straighten

WIDTH, HEIGHT, REACH = 88, 124, 16
"""The card is straightened to this size, and each end of an edge may move by `REACH` pixels there."""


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
    rise = np.diff(strip, axis=0)
    # Paper is mostly lighter than the table, and the printed frame inside it gives the opposite slope.
    strength = np.sqrt(np.maximum(rise, -0.25 * rise))
    rows = np.arange(len(rise))
    shares = np.linspace(0.08, 0.92, 28)
    first, last = np.meshgrid(rows, rows, indexing="ij")
    crossed = np.rint(first[..., None] * (1 - shares) + last[..., None] * shares).astype(int)
    fit = strength[crossed, (shares * strip.shape[1]).astype(int)].mean(axis=2)
    first, last = first + 1 - REACH, last + 1 - REACH
    best = ((fit + 0.5) * (1 - 0.12 * (first**2 + last**2) / REACH**2)).argmax()
    return float(first.flat[best]), float(last.flat[best])
