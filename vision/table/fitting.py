"""Finds the warp that puts the most landmarks in their place, from one that is a few pixels off."""

from dataclasses import dataclass

import numpy as np

from vision.images.geometry import Points
from vision.table.landmarks import SIDE, Found, Glance, Landmarks

IN_PLACE = 0.6
"""Pixels from its place within which a landmark counts."""
TRIES = 96
STIFFNESS = np.diag([1e-5] * 4 + [1e-3] * 4)
"""Holds back what the landmarks leave open, and a change of perspective more than a shift, turn or zoom."""
MUST_SHOW = 0.4
"""Of the landmarks' weight. A sliver of the view fits anywhere."""
_DRAWS = np.random.default_rng(0).random((TRIES, 4))
_TO_UNITS = np.array([[2 / SIDE, 0, -1], [0, 2 / SIDE, -0.6], [0, 0, 1]])


@dataclass(frozen=True, eq=False)
class Fit:
    warp: Points
    """From the landmarks' view to the picture."""
    found: Found
    share: float
    """Of the weight of the landmarks that could show, what is in its place."""

    @property
    def in_place(self) -> Points:
        return np.asarray(np.abs(self.found.offset) < IN_PLACE)


def fit_at(marks: Landmarks, glance: Glance, warp: Points) -> Fit:
    found, weight = marks.find(glance, warp), marks.weight
    wanted = max(weight @ found.shows, MUST_SHOW * weight @ ((marks.layer == 0) | (not glance.is_grey)), 1e-9)
    return Fit(warp, found, float(weight @ (np.abs(found.offset) < IN_PLACE) / wanted))


def improved(marks: Landmarks, fit: Fit) -> Points:
    """RANSAC for the shift, turn and zoom, and then least squares for those and the perspective."""
    near = np.isfinite(fit.found.offset)
    if near.sum() < len(STIFFNESS):
        return fit.warp
    offset, weight = fit.found.offset[near], marks.weight[near] / marks.weight[near].sum()
    (x, y), (a, b) = (marks.place[near] * _TO_UNITS[0, 0] + _TO_UNITS[:2, 2]).T, marks.across[near].T
    outward = a * x + b * y
    effects = np.column_stack(
        [a, b, outward, b * x - a * y, a * x - b * y, a * y + b * x, -outward * x, -outward * y]
    )
    drawn = np.searchsorted(weight.cumsum()[:-1], _DRAWS)
    rows = effects[drawn, :4]
    turned = rows.swapaxes(1, 2)
    tries = np.linalg.solve(turned @ rows + 1e-3 * np.eye(4), turned @ offset[drawn, None])[..., 0]
    tries[0] = 0
    misses = offset - tries @ effects[:, :4].T
    miss = misses[(_closeness(misses) @ weight).argmax()]
    for _ in range(3):
        weighted = effects.T * weight * _closeness(miss / 1.5)
        change = np.linalg.solve(weighted @ effects + STIFFNESS, weighted @ offset)
        miss = offset - effects @ change
    right, down, zoom, turn, stretch, shear, pan, tilt = change * _TO_UNITS[0, 0]
    step = [
        [1 + zoom + stretch, shear - turn, right],
        [shear + turn, 1 + zoom - stretch, down],
        [pan, tilt, 1],
    ]
    return np.asarray(fit.warp @ np.linalg.inv(_TO_UNITS) @ step @ _TO_UNITS)


def settled(marks: Landmarks, glance: Glance, fit: Fit, rounds: int = 4) -> Fit:
    """Improves it for as long as that helps."""
    for _ in range(rounds):
        before, fit = fit, fit_at(marks, glance, improved(marks, fit))
        if fit.share < before.share + 0.03:
            break
    return fit


def _closeness(miss: Points) -> Points:
    return np.asarray(np.maximum(1 - np.square(miss / IN_PLACE), 0))
