"""Finds the table top in one picture: of many four-sided and oval outlines, the one that fits best.

Arms and heads hide much of the edge, so no outline is traced. Each is made from a few bits of edge.
"""

from collections.abc import Sequence
from itertools import combinations

import cv2
import numpy as np

from vision.calibration.rays import HEADINGS, Rays
from vision.images.geometry import Picture, Points
from vision.images.pixels import shrunk
from vision.networks.detector import Hand

SIDE = 480
"""Of the picture that is searched. Lengths here are in its pixels, and places are from the origin."""
PER_RAY, LINES, OVALS = 4, 24, 3000
NEAR, PARALLEL = 2.0, 0.95
"""A bit of edge lies on an outline within this distance and this cosine."""
SMALLEST = 0.07
"""Of the picture. Less is a napkin or a mat."""
SURE = 0.9
"""An outline with a lower score is more often wrong than right."""


def find_top(picture: Picture, inside: Points, hands: Sequence[Hand] = ()) -> Points | None:
    """Four corners or six points on the rim, clockwise from the top left, of the table around `inside`."""
    small = shrunk(picture, SIDE)
    scale, size = small.shape[1] / picture.shape[1], np.array(small.shape[1::-1])
    origin = (inside * scale).clip(0, size - 1)
    rays = Rays(small, origin)
    points, normals = rays.edges(PER_RAY)
    if len(points) < 20:
        return None
    corners, quads = _quads(points, normals, origin, size)
    outlines = np.concatenate([quads, _ovals(points, normals)])
    area = np.pi * (np.minimum(outlines, rays.ends) ** 2).mean(axis=1) / size.prod()
    fitting = (area > SMALLEST) & (outlines.max(axis=1) < 1.5 * SIDE)
    scores = np.zeros(len(outlines))
    scores[fitting] = rays.judge(outlines[fitting], _players(hands) * scale - (*origin, 0))
    if not fitting.any():
        return None
    best = scores.argmax()
    # A table that nearly fills the picture has few colours to part from its own, however right it is.
    if scores[best] < SURE - 0.4 * max(area[best] - 0.5, 0):
        return None
    top = corners[best] if best < len(quads) else _on_rim(outlines[best], rays.ends)
    return _from_top_left((top + origin + 0.5) / scale)


def _players(hands: Sequence[Hand]) -> Points:
    """For each hand, a disc around the arm and the body behind it."""
    discs = [(*(it.centre + 1.5 * it.size * it.to_chest), 2 * it.size) for it in hands]
    return np.reshape(discs, (-1, 3))


def _on_rim(outline: Points, ends: Points) -> Points:
    """Six points, spread over the part that is in the picture, where they can be dragged."""
    rim = outline[:, None] * HEADINGS
    lengths = np.linalg.norm(rim - np.roll(rim, 1, axis=0), axis=1)
    way = np.cumsum(lengths * np.where(outline < ends - 2, 1, 1e-3))
    return np.asarray(rim[np.searchsorted(way, (np.arange(6) + 0.5) / 6 * way[-1])])


def _from_top_left(points: Points) -> Points:
    sides = np.roll(points, -1, axis=0) - points
    return np.roll(points, -int((sides[:, 0] / np.linalg.norm(sides, axis=1)).argmax()), axis=0)


def _lines(points: Points, normals: Points) -> list[Points]:
    """The longest straight edges. A line is the `l` for which its points have `point @ l == 1`."""
    apart = points - points[:, None]
    # One bit's direction is rough, so the tolerance widens away from it.
    off = np.abs((apart * normals[:, None]).sum(axis=2)) - 0.03 * np.linalg.norm(apart, axis=2)
    along = (off < NEAR) & (np.abs(normals @ normals.T) > PARALLEL)
    # Rays thin out with distance, so a far bit stands for more of the edge.
    lengths, lines = np.linalg.norm(points, axis=1), []
    for _ in range(LINES):
        members = along[(along @ lengths).argmax()] & (lengths > 0)
        if members.sum() < 2:
            break
        dx, dy, x, y = cv2.fitLine(
            points[members].astype(np.float32), cv2.DIST_WELSCH, 1.5, 0.01, 0.01
        ).ravel()
        normal, offset = np.array([dy, -dx], float), x * dy - y * dx
        if abs(offset) > 12:
            lines.append(normal / offset)
        on_it = members & (np.abs(points @ normal - offset) < NEAR)
        lengths[on_it if on_it.any() else members] = 0
    return lines


def _quads(points: Points, normals: Points, origin: Points, size: Points) -> tuple[Points, Points]:
    """Corners and outlines. Where the table runs out of the picture, the picture's edge is its side."""
    frame = [*np.diag(1 / (size - 0.5 - origin)), *np.diag(-1 / (origin + 0.5))]
    lines = np.array(sorted(_lines(points, normals) + frame, key=lambda line: np.arctan2(line[1], line[0])))
    sides = lines[np.array(list(combinations(range(len(lines)), 4)))]
    turns = np.arctan2(sides[..., 1], sides[..., 0])
    bends = (np.roll(turns, -1, axis=1) - turns) % (2 * np.pi)
    sides = sides[(np.abs(bends - np.pi / 2) < np.radians(58)).all(axis=1)]
    pairs = np.stack([sides, np.roll(sides, -1, axis=1)], axis=2)
    corners = np.linalg.solve(pairs, np.ones((2, 1)))[..., 0]
    lengths = np.linalg.norm(corners - np.roll(corners, 1, axis=1), axis=2)
    convex = (corners @ sides.transpose(0, 2, 1) < 1.001).all(axis=(1, 2))
    keep = convex & (lengths > 0.35 * np.roll(lengths, 2, axis=1)).all(axis=1)
    return corners[keep], 1 / (sides[keep] @ HEADINGS.T).max(axis=1)


def _ovals(points: Points, normals: Points) -> Points:
    """Outlines. An oval is the `c` for which its points have `(xx, xy, yy, x, y) @ c == 1`."""
    x, y = points.T / SIDE
    terms = np.column_stack([x * x, x * y, y * y, x, y])
    zero, one = np.zeros_like(x), np.ones_like(x)
    by_x, by_y = np.column_stack([2 * x, y, zero, one, zero]), np.column_stack([zero, x, 2 * y, zero, one])
    along = by_x * normals[:, 1:] - by_y * normals[:, :1]

    def solved(squares: Points, sums: Points) -> Points:
        ovals = np.linalg.solve(squares + 1e-9 * np.eye(5), sums[..., None])[..., 0]
        a, b, c = ovals.T[:3]
        # Closed, and at most about four times as long as it is wide.
        return np.asarray(ovals[(a > 0) & (4 * a * c - b * b > 0.2 * (a + c) ** 2)])

    def members(ovals: Points) -> Points:
        dx, dy = ovals @ by_x.T, ovals @ by_y.T
        slope = np.hypot(dx, dy)
        near = np.abs(ovals @ terms.T - 1) * SIDE < NEAR * slope
        return np.asarray(near & (np.abs(dx * normals[:, 0] + dy * normals[:, 1]) > PARALLEL * slope))

    # Three bits of edge, with their directions, fix an oval.
    picks = np.random.default_rng(0).integers(len(points), size=(OVALS, 3))
    rows = np.concatenate([terms[picks], 0.05 * along[picks]], axis=1)
    ovals = solved(rows.transpose(0, 2, 1) @ rows, terms[picks].sum(axis=1))
    squares = (terms[:, :, None] * terms[:, None]).reshape(-1, 25)
    for most in (300, 200, 100):
        near = members(ovals)
        near = near[np.argsort(-near.sum(axis=1))[:most]].astype(float)
        ovals = solved((near @ squares).reshape(-1, 5, 5), near @ terms)

    forms = (ovals[:, [0, 1, 1, 2]] * (1, 0.5, 0.5, 1)).reshape(-1, 2, 2)
    bend, lean = np.einsum("ri,nij,rj->nr", HEADINGS, forms, HEADINGS), ovals[:, 3:] @ HEADINGS.T
    return np.asarray(2 * SIDE / (lean + np.sqrt(lean**2 + 4 * bend)))
