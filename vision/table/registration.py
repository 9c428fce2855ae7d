"""Holds every picture against the view in which the table was set up, so that no creep can add up."""

import math
from dataclasses import dataclass, replace

import cv2
import numpy as np

from vision.images.geometry import Picture, Points, project
from vision.table.fitting import Fit, fit_at, improved, settled
from vision.table.keypoints import Keypoints, guesses, keypoints
from vision.table.landmarks import OF_BRIGHTNESS, ON_THE_RIM, SIDE, Glance, Landmarks, pick
from vision.table.layout import Layout

FEWEST = 40
"""Landmarks. A picture with fewer is too bare to tell where the camera points."""
LOST_BELOW = 0.25
"""The share of landmarks in place. Raising it loses the view when people stand up, or the light changes."""
JUMPED_BELOW, CLEARLY_BETTER = 0.75, 1.15
"""Of the last share, below which the whole picture is searched; and by what a find must beat the old fit."""
SWAY, STEP = 0.5, 0.2
"""Pixels of a glance by which the table may be off: in the camera's own picture, and in a warped one."""
UNMOVED = 0.7
"""Of the landmarks that are found. With this many exactly in their place, no better fit is looked for."""
OUTVOTES = 2.0
"""How many landmarks a move has to put in their place, for each that it takes from there."""
STAYED, STAYED_OF_ALL = 0.3, 0.12
"""Of the landmarks that are still in their place, and of all: so many left behind refute a move."""
ALL_OVER = 0.14
"""Of the picture's short side: the spread of landmarks that stand for the camera, and not for a pile."""
TRUST_MEMORY, RENEW_EVERY, SEARCH_EVERY = 3.0, 10.0, 0.45
"""Seconds."""
FIRST_TRUST, NEW_TRUST, LEAST_TRUST = 0.6, 0.3, 0.1


@dataclass(frozen=True, eq=False)
class View:
    """What the camera saw when the table was set up. No picture can be made from it."""

    size: tuple[int, int]
    outline: Points
    marks: Landmarks
    keypoints: Keypoints
    warp: Points
    """To the picture in which it was last found."""

    def is_spanned_by(self, which: Points) -> bool:
        return self.marks.spread(which) > ALL_OVER * min(self.size)


class Registration:
    def __init__(self, start: Layout | View) -> None:
        """From a view that was kept; or from the first picture, in which the table lies as a layout says."""
        self.view: View | None = None
        self._layout: Layout | None = None
        if isinstance(start, View):
            self.view = replace(start, marks=replace(start.marks, trust=start.marks.trust.copy()))
            self._outline = start.outline
        else:
            self._layout, self._outline = start, project(start.outline, _to_glance(start.size))
        self._share = 0.0
        """Of the landmarks that were in place in the last picture; 0 if the view was not found in it."""
        self._held: Points = self.view.warp if self.view else np.eye(3)
        """The warp in use, which follows the fit only in steps: each is a change of the whole picture."""
        self._t = self._renewed = self._searched = -math.inf
        self._lately: tuple[Picture, Points] | None = None
        """A recent picture, with its warp. People sit in it as they do now."""

    @property
    def is_lost(self) -> bool:
        return self.view is not None and not self._share

    @property
    def has_moved(self) -> bool:
        return not np.array_equal(self._held, np.eye(3))

    @property
    def kept(self) -> View | None:
        """To go on from."""
        return self.view and replace(self.view, warp=self._held)

    @property
    def is_turned(self) -> bool:
        """Or mirrored, since the start: so far that a seat lies where another did."""
        turn = (self._held @ np.linalg.inv(self.view.warp) if self.view else self._held)[:2, :2]
        return bool((np.diag(turn) / np.linalg.norm(turn, axis=0)).min() < math.cos(math.radians(30)))

    def warp(self, view: tuple[int, int], picture: tuple[int, int]) -> Points:
        """From the view at one size to the camera's picture at its size."""
        return np.asarray(np.linalg.inv(_to_glance(picture)) @ self._held @ _to_glance(view))

    def undone(self, picture: Picture, size: tuple[int, int]) -> Picture:
        """The picture in the view of the set-up, which has that `size`."""
        filmed = picture.shape[1], picture.shape[0]
        if not self.has_moved and filmed == size:
            return picture
        warp, outline = self.warp(size, filmed), project(self._outline, np.linalg.inv(_to_glance(size)))
        shifts = project(outline, warp) - outline
        shift = np.rint(shifts.mean(axis=0))
        # Most creeps and knocks are a plain shift, which costs a tenth of a warp and blurs nothing.
        if filmed == size and np.abs(shifts - shift).max() < SWAY * max(size) / SIDE:
            return _shifted(picture, *map(int, shift))
        how = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return cv2.warpPerspective(picture, warp, size, flags=how, borderMode=cv2.BORDER_REPLICATE)

    def update(self, t: float, reduced: Picture, may_begin: bool = False) -> bool:
        """Whether the table is where `warp` says, as far as can be told.

        With `may_begin`, a picture that does not fit replaces a view that was only the first picture's.
        """
        glance = Glance(reduced)
        fits_layout = self._layout is not None and self._layout.has_shape(glance.size)
        if (view := self.view) is None:
            if fits_layout and not 0 <= t - self._renewed < SEARCH_EVERY:
                self._begin(t, glance)
        elif fit := self._found(t, view, glance):
            if self._apart(fit.warp, np.eye(3)) < (STEP if self.has_moved else SWAY):
                self._held = np.eye(3)
            elif self._apart(fit.warp, self._held) > STEP:
                self._held = fit.warp
            self._share = max(fit.share, LOST_BELOW)
            self._learn(t, view, glance, fit)
        elif may_begin and fits_layout:
            self._begin(t, glance)
        else:
            self._share = 0
        return not self.is_lost

    def _begin(self, t: float, glance: Glance) -> None:
        self._held, self._renewed, self._share, self._lately = np.eye(3), t, 1, None
        marks = pick(glance, self._held, self._outline, FIRST_TRUST)
        view = View(glance.size, self._outline, marks, keypoints(glance.small, self._held), self._held)
        self.view = view if len(marks) >= FEWEST and view.is_spanned_by(marks.trust > 0) else None

    def _found(self, t: float, view: View, glance: Glance) -> Fit | None:
        stayed = fit_at(view.marks, glance, self._held)
        if not view.is_spanned_by(view.marks.trust > LEAST_TRUST):
            return stayed  # a close-up of hands and cards, in which nothing is fixed
        fit = self._followed(view, glance, stayed)
        if self.is_lost or fit.share < max(JUMPED_BELOW * self._share, LOST_BELOW):
            if self.is_lost and 0 <= t - self._searched < SEARCH_EVERY and fit.share < LOST_BELOW:
                return None
            fit, self._searched = self._searched_for(view, glance, fit), t
        if fit is not stayed and not self.is_lost and self._refutes(view, stayed, fit):
            return stayed
        return fit if fit.share >= LOST_BELOW else None

    def _followed(self, view: View, glance: Glance, stayed: Fit) -> Fit:
        marks, off = view.marks, np.abs(stayed.found.offset)
        if marks.weight @ (off < STEP) > UNMOVED * marks.weight @ np.isfinite(off):
            return stayed
        if self._apart(warp := improved(marks, stayed), self._held) < (STEP if self.has_moved else SWAY):
            return stayed
        moved = settled(marks, glance, fit_at(marks, glance, warp), 2)
        gained, lost = _exactly(moved) & ~_exactly(stayed), _exactly(stayed) & ~_exactly(moved)
        is_better = marks.weight @ gained > OUTVOTES * marks.weight @ lost
        return moved if is_better and view.is_spanned_by(gained) else stayed

    def _refutes(self, view: View, stayed: Fit, moved: Fit) -> bool:
        """A camera that moves leaves nothing behind. Shadows that sway together do, however many they are."""
        weight, behind = view.marks.weight, _exactly(stayed) & ~_exactly(moved)
        enough = max(STAYED * weight @ _exactly(stayed), STAYED_OF_ALL * weight @ stayed.found.shows)
        return bool(weight @ behind > enough) and view.is_spanned_by(behind)

    def _searched_for(self, view: View, glance: Glance, near: Fit) -> Fit:
        known = [view.keypoints]
        if self._lately:
            known.append(keypoints(self._lately[0], np.linalg.inv(self._lately[1])))
        fits = [fit_at(view.marks, glance, it) for it in guesses(known, view.size, glance.small)]
        fits.sort(key=lambda it: -view.marks.weight @ np.isfinite(it.found.offset))
        best = max((settled(view.marks, glance, it) for it in fits[:4]), key=lambda it: it.share)
        is_better = best.share > CLEARLY_BETTER * near.share and view.is_spanned_by(best.in_place)
        return best if is_better else near

    def _learn(self, t: float, view: View, glance: Glance, fit: Fit) -> None:
        marks, rate, self._t = view.marks, min(max(t - self._t, 0), 0.2) / TRUST_MEMORY, t
        marks.trust[:] += rate * fit.found.shows * (fit.in_place - marks.trust)
        self._lately = glance.small, fit.warp
        if self._renewed == -math.inf:
            self._renewed = t
        if not 0 <= t - self._renewed < RENEW_EVERY:
            # The table's own edge is kept however long an arm lies on it.
            kept = marks[(marks.trust > LEAST_TRUST) | (marks.worth >= ON_THE_RIM * OF_BRIGHTNESS)]
            new = pick(glance, improved(marks, fit), self._outline, NEW_TRUST)
            wanted = ((new.place > 0) & (new.place < view.size)).all(axis=1) & ~np.isin(new.cells, kept.cells)
            self.view, self._renewed = replace(view, marks=kept + new[wanted]), t

    def _apart(self, one: Points, other: Points) -> float:
        gaps = project(self._outline, one) - project(self._outline, other)
        return float(np.linalg.norm(gaps, axis=1).mean())


def _exactly(fit: Fit) -> Points:
    """Closer than a sway, so that the smallest move that is followed tells two fits apart."""
    return np.asarray(np.abs(fit.found.offset) < 0.6 * SWAY)


def _to_glance(size: tuple[int, int]) -> Points:
    """From the pixels of a picture of that size."""
    scale = SIDE / max(size)
    return np.array([[scale, 0, (scale - 1) / 2], [0, scale, (scale - 1) / 2], [0, 0, 1]])


def _shifted(picture: Picture, left: int, up: int) -> Picture:
    height, width = picture.shape[:2]
    kept = picture[max(up, 0) : height + min(up, 0), max(left, 0) : width + min(left, 0)]
    borders = max(-up, 0), max(up, 0), max(-left, 0), max(left, 0)
    return cv2.copyMakeBorder(kept, *borders, cv2.BORDER_REPLICATE)
