"""Lays the likeliest pictures of a deck exactly over a card whose corners are known only roughly."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from vision.images.geometry import Picture, Points, box_corners, own_corners, project, straighten
from vision.images.pixels import scaled
from vision.networks.matcher import against_paper, shapes

SIZE = (48, 68)
MARGIN = 12
"""Straightened with the card, so that alignment has room to move."""
SHORTLIST = 7
CERTAIN, OUT_OF_REACH = 0.85, 0.12
"""In likeness: once a look fits this well, the card is no look that fits so much worse."""
COLOUR_WEIGHT = 0.2
SAME_PRINT, OTHER_COLOUR = 0.92, 0.04
"""The least correlation of the shapes, and gap between the hues, of two colours of one number."""

_CARD = box_corners((0, 0, *SIZE)) - 0.5
_FRAME = _CARD + MARGIN
_WIDE = (SIZE[0] + 2 * MARGIN, SIZE[1] + 2 * MARGIN)
_ROUGH_SHAPE = (SIZE[1] // 2 - 2, SIZE[0] // 2 - 2)
_INSIDE = np.s_[3:-3, 3:-3]
"""The rim shows the table as much as the card."""


@dataclass(frozen=True, eq=False)
class Fit:
    """One look, laid over the card."""

    look: int
    likeness: float
    """The correlation of their shapes, less a little for other colours."""
    corners: Points
    """Where the look's corners fall in the picture, from its top left."""


class Aligner:
    def __init__(self, cards: list[Picture]) -> None:
        """`cards` are of `SIZE`."""
        self._shapes = [_shapes(card) for card in cards]
        self._rough = np.array([_unit(_rough(card)[1:-1, 1:-1]) for card in cards])
        self._fine = np.array([_unit(it[_INSIDE]) for it in self._shapes])
        self._colours = np.array([_colours(card) for card in cards])

    def kinship(self, first: int, second: int) -> float:
        """The correlation of two looks' shapes, less the gap between their colours."""
        gap = _colour_gap(self._colours[first], self._colours[second])
        return float(self._fine[first] @ self._fine[second] - gap)

    def alike_in_shape(self, look: int) -> list[tuple[int, float]]:
        """Every look with the correlation of its shapes to this one's, the highest first."""
        return sorted(enumerate((self._fine @ self._fine[look]).tolist()), key=lambda it: -it[1])

    def differ_only_in_colour(self, first: int, second: int) -> bool:
        apart = np.abs(self._colours[first] - self._colours[second]).mean()
        return bool(apart > OTHER_COLOUR and self._fine[first] @ self._fine[second] > SAME_PRINT)

    def fit_cut_out(self, card: Picture) -> list[Fit]:
        """For a card that fills its picture. Photos that are cut differently lie further apart."""
        return self.fit(card, [own_corners(card)], reach=np.inf)

    def fit(self, picture: Picture, poses: list[Points], reach: float = OUT_OF_REACH) -> list[Fit]:
        """A fit for every look that it may be, the best first. Most share the best one's corners."""
        backs = [cv2.getPerspectiveTransform(_FRAME, pose.astype(np.float32)) for pose in poses]
        views = [
            straighten(picture, project(box_corners((0, 0, *_WIDE)) - 0.5, back), _WIDE) for back in backs
        ]
        # Every look against every shift of every view, at half size, is one product of matrices.
        windows = np.array([sliding_window_view(_rough(view), _ROUGH_SHAPE)[1:-1, 1:-1] for view in views])
        places = windows.shape[:3]
        windows = windows.reshape(np.prod(places), -1)
        rough = (windows @ self._rough.T) / (np.sqrt(np.einsum("ij,ij->i", windows, windows))[:, None] + 1e-6)
        promise = rough.max(axis=0)
        starts = [
            (int(view), np.array([[1, 0, 2 * x], [0, 1, 2 * y], [0, 0, 1]], np.float32))
            for view, y, x in zip(*np.unravel_index(rough.argmax(axis=0), places), strict=True)
        ]

        fits: dict[int, Fit] = {}
        best, shared, shapes_of = 0.55, None, cache(lambda view: _shapes(views[view]))
        for _ in range(min(SHORTLIST, len(promise))):
            look = next(int(look) for look in np.argsort(-promise) if look not in fits)
            if best > CERTAIN and promise[look] < best - reach:
                break
            view, warp = starts[look]
            warp = _align(self._shapes[look], shapes_of(view), warp)
            card = _cut(views[view], warp)
            gaps = _colour_gap(self._colours, _colours(card))
            scores = self._fine @ _unit(_shapes(card)[_INSIDE]) - COLOUR_WEIGHT * gaps
            fits[look] = Fit(look, float(scores[look]), project(_CARD, backs[view] @ warp))
            if scores[look] > best:
                # Cards of one deck often share a layout, so a good alignment also ranks the others.
                best, promise, starts = scores[look], scores, [(view, warp)] * len(starts)
                shared = fits[look].corners
        for look, score in enumerate(promise.tolist()):
            # A look that was tried first may have had a poor start.
            if shared is not None and (look not in fits or fits[look].likeness < score):
                fits[look] = Fit(look, score, shared)
        least = best - reach if best > CERTAIN else -np.inf
        return sorted((fit for fit in fits.values() if fit.likeness >= least), key=lambda fit: -fit.likeness)


def squaring(looks: Iterable[Picture]) -> Points:
    """Each photo is cut a little differently: the corners, from 0 to 1, that lay each on the most typical."""
    cards = [cv2.resize(look, SIZE, interpolation=cv2.INTER_AREA) for look in looks]
    patterns = np.array([_unit(_rough(card)) for card in cards])
    typical = _shapes(cards[int((patterns @ patterns.sum(axis=0)).argmax())])
    shift = np.array([[1, 0, MARGIN], [0, 1, MARGIN], [0, 0, 1]], np.float32)
    corners = []
    for card in cards:
        view = cv2.copyMakeBorder(card, MARGIN, MARGIN, MARGIN, MARGIN, cv2.BORDER_REPLICATE)
        warp = _align(typical, _shapes(view), shift, most=5)
        alike = _unit(_shapes(_cut(view, warp))[_INSIDE]) @ _unit(typical[_INSIDE]) > 0.6
        corners.append((project(_CARD, warp if alike else shift) + 0.5 - MARGIN) / SIZE)
    return np.array(corners)


def _cut(view: Picture, warp: Points) -> Picture:
    return cv2.warpPerspective(view, warp, SIZE, flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)


def _unit(values: Points) -> Points:
    return np.asarray(values.ravel() / (np.linalg.norm(values) + 1e-6))


def _shapes(card: Picture) -> Picture:
    return shapes(card, 11)


def _rough(card: Picture) -> Picture:
    return shapes(scaled(card, 0.5), 9)


def _colours(card: Picture) -> Points:
    """A coarse map of the card's colours."""
    coarse = cv2.resize(against_paper(card)[1:-1, 1:-1], (4, 6), interpolation=cv2.INTER_AREA)
    return np.asarray(
        (coarse - coarse.mean(axis=2, keepdims=True)) / (coarse.max(axis=2, keepdims=True) + 0.15)
    )


def _colour_gap(a: Points, b: Points) -> Points:
    """0 for the same hues, about 1 for unrelated ones. Small shifts, as from a lamp, count little."""
    axes = (-3, -2, -1)
    sizes = np.sqrt((a**2).sum(axis=axes) * (b**2).sum(axis=axes))
    return np.asarray(np.clip((sizes - (a * b).sum(axis=axes)) / (sizes + 0.3), 0, 1) ** 2)


def _align(look: Picture, view: Picture, warp: Points, most: float = 1.5 * MARGIN) -> Points:
    """The homography that lays `look` best over `view`, or `warp` if a corner would move over `most`."""
    until = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 14, 1e-3)
    try:
        found = cv2.findTransformECC(look, view, warp.copy(), cv2.MOTION_HOMOGRAPHY, until)[1]
    except cv2.error:
        return warp
    return np.asarray(found) if np.abs(project(_CARD, found) - _FRAME).max() < most else warp
