"""Short pieces of edge by which a view is known again. Distances are pixels of a picture `SIDE` long.

Edges serve where corners do not: a bare table has four corners, and a shadow or an arm spoils each.
"""

from dataclasses import dataclass, fields, replace
from functools import cached_property

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from vision.images.bars import inside_bars
from vision.images.geometry import Picture, Points, project
from vision.images.pixels import scaled

SIDE, CELL = 320, 12
"""Each square of a `CELL` gives one landmark in brightness, and one in colour."""
BLACK = 8
"""Levels that are added before the logarithm, which would blow up the noise in the dark."""
LOGARITHMS = np.log(np.arange(256, dtype=np.float32) + BLACK)
LAYERS = np.array([[0, 1, 0], [-1, 0, 1], [1, -2, 1]], np.float32)
"""From the logarithms of blue, grey and red to brightness and two hues. A shadow changes only the first."""
FAINTEST = 0.025
"""The slope of an edge in a layer, by the pixel. Lowering it takes noise for landmarks."""
HALF, REACH = 3, 4
"""How far a profile runs to either side of its edge, and how far from its place it is looked for."""
ALIKE, MOST_GAIN = 0.88, 2.5
"""The correlation of two profiles of one edge, and the factor between their contrasts."""
OF_BRIGHTNESS, ON_THE_RIM, RIM = 0.5, 4.0, 5.0
"""The worth of an edge that may be a shadow's, and of one within `RIM` of the table's outline."""


class Glance:
    """One picture, as landmarks are looked for in it."""

    def __init__(self, picture: Picture) -> None:
        self.small = scaled(picture, SIDE / max(picture.shape[:2]))
        self.size = self.small.shape[1], self.small.shape[0]
        # Grey as a camera's night mode has it, so that those edges stay when the colours go.
        self.levels = cv2.GaussianBlur(self.small, (5, 5), 0.8)
        self.levels[..., 1] = cv2.cvtColor(self.levels, cv2.COLOR_BGR2GRAY)
        hues = cv2.meanStdDev(_in_layers(self.levels[::8, ::8].copy()))[1][1:]
        self.is_grey = bool(hues.max() < FAINTEST)

    def profiles(self, places: Points, across: Points, layer: Points, half: int) -> Points:
        """For each place, its layer at every step of `across`, from -`half` to `half`."""
        return _in_layers(sampled(self.levels, places, across, half))[np.arange(len(layer)), :, layer]


def _in_layers(levels: Picture) -> Picture:
    return cv2.transform(cv2.LUT(levels, LOGARITHMS), LAYERS)


def sampled(picture: Picture, places: Points, steps: Points, half: int) -> Points:
    along = np.arange(-half, half + 1, dtype=np.float32)
    x, y = (places[:, None, axis] + steps[:, None, axis] * along for axis in (0, 1))
    return cv2.remap(picture, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)


@dataclass(frozen=True, eq=False)
class Found:
    """One value for each landmark."""

    shows: Points
    """Whether this picture could show it."""
    offset: Points
    """How far across its edge it lies from its place. Infinite if it is nowhere near."""


@dataclass(frozen=True, eq=False)
class Landmarks:
    """A row for each."""

    place: Points
    across: Points
    """The unit step over the edge."""
    layer: Points
    profile: Points
    """Less its mean, so that it is the same under any lamp."""
    worth: Points
    trust: Points
    """The share of the last seconds in which it was in its place. Hands, cards and shadows lose it."""

    def __len__(self) -> int:
        return len(self.place)

    def __getitem__(self, which: Points) -> "Landmarks":
        return Landmarks(*(getattr(self, it.name)[which] for it in fields(self)))

    def __add__(self, other: "Landmarks") -> "Landmarks":
        return Landmarks(
            *(np.concatenate([getattr(self, it.name), getattr(other, it.name)]) for it in fields(self))
        )

    @property
    def weight(self) -> Points:
        return np.asarray(self.worth * self.trust**2)

    @property
    def cells(self) -> Points:
        """A number that only landmarks of one square and one kind share."""
        return np.asarray((self.place // CELL) @ (2, 2 * SIDE) + (self.layer > 0))

    def spread(self, which: Points) -> float:
        """How far those lie from their middle, in the direction in which that is least."""
        if np.count_nonzero(weight := self.weight * which) < 3:
            return 0
        off = self.place - weight @ self.place / weight.sum()
        return float(np.sqrt(max(np.linalg.eigvalsh(off.T * weight @ off / weight.sum())[0], 0)))

    def moved(self, warp: Points) -> tuple[Points, Points]:
        """Where `warp` takes `place` and `across`."""
        place, beside = project(np.stack([self.place, self.place + self.across]), warp)
        return place, beside - place

    @cached_property
    def _pattern(self) -> tuple[Points, Points, Points]:
        """Each profile's contrast; itself at a contrast of one; and what turns a difference into a shift."""
        contrast = np.linalg.norm(self.profile, axis=1, keepdims=True)
        slope = np.gradient(self.profile / contrast, axis=1)
        slope -= slope.mean(axis=1, keepdims=True)
        return contrast, self.profile / contrast, slope / np.square(slope).sum(axis=1, keepdims=True)

    def find(self, glance: Glance, warp: Points) -> Found:
        """`warp` leads from the landmarks' view to the picture."""
        (place, across), (contrast, shape, to_shift) = self.moved(warp), self._pattern
        shows = ((place >= HALF) & (place < np.subtract(glance.size, HALF))).all(axis=1)
        shows &= (self.layer == 0) | (not glance.is_grey)
        line = glance.profiles(place, across, self.layer, HALF + REACH)
        line -= line[:, HALF + REACH, None]
        windows = sliding_window_view(line, 2 * HALF + 1, axis=1)
        sums = line @ _WINDOWS
        spread = np.sqrt(np.maximum(np.square(line) @ _WINDOWS - sums**2 / (2 * HALF + 1), 1e-8))
        alike = np.einsum("nsk,nk->ns", windows, shape) / spread
        alike *= (spread < MOST_GAIN * contrast) & (contrast < MOST_GAIN * spread)
        rows, best = np.arange(len(self)), (alike - _FURTHER).argmax(axis=1)
        rest = ((shape - windows[rows, best] / spread[rows, best, None]) * to_shift).sum(axis=1)
        return Found(shows, np.where(shows & (alike[rows, best] > ALIKE), best - REACH + rest, np.inf))


_SHIFTS = np.arange(-REACH, REACH + 1)
_WINDOWS = (np.abs(np.arange(-HALF - REACH, HALF + REACH + 1)[:, None] - _SHIFTS) <= HALF).astype(np.float32)
_FURTHER = (0.01 * np.abs(_SHIFTS)).astype(np.float32)
"""Of two stripes that fit as well, the nearer is taken."""


def pick(glance: Glance, warp: Points, outline: Points, trust: float) -> Landmarks:
    """The clearest edges of the picture, in the view from which `warp` leads to it."""
    layers = _in_layers(glance.levels)
    right, down = (cv2.Sobel(layers, -1, dx, 1 - dx, scale=1 / 8) for dx in (1, 0))
    slope = np.hypot(right, down)
    # The edge of a black bar stays where it is when the camera moves.
    lit = np.zeros(glance.small.shape[:2], np.uint8)
    lit[inside_bars(glance.small)] = 1
    inside = cv2.erode(lit, np.ones((2 * HALF + 1,) * 2, np.uint8), borderValue=(0,))
    slope *= inside[..., None]
    brightness, hues = _steepest(slope[..., :1]), _steepest(slope[..., 1:]) + np.array([0, 0, 1])
    y, x, layer = at = np.concatenate([brightness, hues]).T
    y, x, layer = at = at[:, slope[y, x, layer] > FAINTEST]
    there = np.column_stack([x, y]).astype(np.float32)
    step = np.column_stack([right[*at], down[*at]]) / slope[*at][:, None]
    ones = np.ones(len(there), np.float32)
    seen = Landmarks(there, step, layer, np.zeros((len(there), 2 * HALF + 1), np.float32), ones, trust * ones)
    if not len(seen):
        return seen
    place, across = seen.moved(np.linalg.inv(warp))
    marks = replace(seen, place=place, across=across / np.linalg.norm(across, axis=1, keepdims=True))
    profile = glance.profiles(*marks.moved(warp), layer, HALF)
    before, behind = (
        np.array([cv2.pointPolygonTest(outline, it, True) for it in (place + side * marks.across).tolist()])
        for side in (-0.5, 0.5)
    )
    on_the_rim = (np.abs(before) < RIM) & (np.abs(before - behind) > 0.9)
    worth = np.where(layer == 0, OF_BRIGHTNESS, 1) * np.where(on_the_rim, ON_THE_RIM, 1)
    marks = replace(marks, profile=profile - profile.mean(axis=1, keepdims=True), worth=ones * worth)
    return marks[np.ptp(profile, axis=1) > FAINTEST]


def _steepest(slope: Picture) -> Points:
    """The row, the column and the layer of the highest value in each cell."""
    rows, columns, depth = slope.shape[0] // CELL, slope.shape[1] // CELL, slope.shape[2]
    cells = slope[: rows * CELL, : columns * CELL].reshape(rows, CELL, columns, CELL, depth).swapaxes(1, 2)
    best = cells.reshape(rows, columns, CELL * CELL * depth).argmax(axis=2)
    y, x, layer = np.unravel_index(best, (CELL, CELL, depth))
    row, column = np.indices((rows, columns)) * CELL
    return np.stack([row + y, column + x, layer], axis=-1).reshape(-1, 3)
