"""Snaps a card's rough corners to its edges in the full-size picture."""

import cv2
import numpy as np

from vision.images.geometry import Picture, Points, box_corners, project, short_side_first, straighten

WIDTH, HEIGHT, REACH = 88, 124, 16
"""The card is straightened to this size, and each end of an edge may move by `REACH` pixels there."""
BLACK = 0.35
"""The share of a card's lightest print under which ink is black."""
BORDER = 5
"""Pixels: the width of a black border on a table that is as dark."""
STEADY, RAGGED = 0.4, 0.12
"""Shares of an edge: along which it must show, and along which the black of a ragged border reaches in."""

Edge = tuple[int, int]
"""How far inward the two ends of a side lie."""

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
    flat = straighten(picture, around, size)
    # The darkest channel tells white paper from a bright colour.
    edges = [_paper_edge(strip) for strip in _strips(flat.min(axis=2))]
    ends = []
    for side, (first, last) in enumerate(_with_black_border(flat.max(axis=2), edges)):
        start, end = inner[side], inner[(side + 1) % 4]
        along = (end - start) / np.linalg.norm(end - start)
        inward = np.array([-along[1], along[0]])
        ends.append(([*(start + inward * first), 1], [*(end + inward * last), 1]))
    lines = np.cross(*np.swapaxes(ends, 0, 1))
    meets = np.cross(np.roll(lines, 1, axis=0), lines)
    return project(meets[:, :2] / meets[:, 2:], back)


def _strips(levels: Picture) -> list[Picture]:
    """Along each side, with rows that run inward and a column for each of `_SHARES`."""
    soft = cv2.GaussianBlur(levels.astype(np.float32), (0, 0), 0.8)
    strips = (np.rot90(soft, side)[: 2 * REACH, REACH:-REACH] for side in range(4))
    return [strip[:, (_SHARES * strip.shape[1]).astype(int)] for strip in strips]


def _paper_edge(strip: Picture) -> Edge:
    rise = np.diff(strip, axis=0)
    # On a white table the card's edge is faint and its printed frame strong, so steadiness counts most.
    # Paper is mostly lighter than the table, and the frame inside it gives the opposite slope.
    steady, strong = _of_each_line(np.tanh(rise / 2)), _of_each_line(np.sqrt(np.maximum(rise, -0.25 * rise)))
    return _best_line(np.maximum(steady, -0.35 * steady) + 0.1 * strong)


def _with_black_border(levels: Picture, edges: list[Edge]) -> list[Edge]:
    """The `edges` of the light paper may be the inside of a black border, in which the numbers stand."""
    strips, black = _strips(levels), BLACK * np.quantile(levels[REACH:-REACH:2, REACH:-REACH:2], 0.95)
    sides = list(zip(strips, edges, strict=True))
    if sum(np.median(_along(strip, edge, -2)) < black for strip, edge in sides) < 3:
        return edges
    falls = [np.tanh(-np.diff(strip, axis=0) / 2) * (np.roll(strip, -2, 0)[:-1] < black) for strip in strips]
    outer = [_best_line(_of_each_line(fall)) for fall in falls]
    shown = [_along(fall, edge, 0).mean() > STEADY for fall, edge in zip(falls, outer, strict=True)]
    around = [
        clear and sum(out) < sum(edge) - 3 for clear, out, edge in zip(shown, outer, edges, strict=True)
    ]
    if all(shown) and sum(around) >= 3:
        return outer
    if np.mean([_along(strip, edge, 3) < black for strip, edge in sides]) < RAGGED:
        return edges
    return [
        out if clear else (first - BORDER, last - BORDER)
        for clear, out, (first, last) in zip(around, outer, edges, strict=True)
    ]


def _of_each_line(values: Picture) -> Points:
    return np.asarray(values[_CROSSED, np.arange(len(_SHARES))].mean(axis=2))


def _best_line(fit: Points) -> Edge:
    best = (fit - 0.35 * (_FIRST**2 + _LAST**2) / REACH**2).argmax()
    return int(_FIRST.flat[best]), int(_LAST.flat[best])


def _along(strip: Picture, edge: Edge, inward: int) -> Points:
    rows = _CROSSED[edge[0] + REACH - 1, edge[1] + REACH - 1] + inward
    return np.asarray(strip[rows.clip(0, len(strip) - 1), np.arange(len(_SHARES))])
