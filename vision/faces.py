"""Reads a card's face: straighten it, align it with the likeliest pictures of the deck, and compare."""

from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from referee.observations import Reading
from vision.edges import snap
from vision.geometry import Picture, Points, box_corners, project, quad_area, short_side_first, straighten
from vision.pictures import scaled

SIZE = (48, 68)
MARGIN = 12
"""Straightened with the card, so that alignment has room to move."""
SHORTLIST = 7
LEAST_LIKENESS = 0.62
"""Lowering it names more covered and blurred cards, and more cards that are not in the deck."""
CLEAR_LIKENESS = 0.8
LEAST_SIDING = 0.5
"""How far a card must side with one look against each rival. Lowering it names more strangers."""
COLOUR_WEIGHT, COLOUR_VOTE = 0.2, 15

_FRAME = box_corners((MARGIN, MARGIN, MARGIN + SIZE[0], MARGIN + SIZE[1]))
_WIDE = (SIZE[0] + 2 * MARGIN, SIZE[1] + 2 * MARGIN)
_ROUGH_SHAPE = (SIZE[1] // 2 - 2, SIZE[0] // 2 - 2)
_INSIDE = np.s_[3:-3, 3:-3]
"""The rim shows the table as much as the card."""


@dataclass(frozen=True, eq=False)
class Face:
    reading: Reading
    likeness: float
    """To the nearest picture of the deck, up to 1."""
    corners: Points


@dataclass(frozen=True, eq=False)
class _Fit:
    """One look, laid over the card."""

    look: int
    likeness: float
    colour_gap: float
    placing: Points
    """The homography from the look's pixels to the picture's."""
    seen: Picture
    """The card's shapes, in the look's pixels."""

    @property
    def corners(self) -> Points:
        return project(box_corners((0, 0, *SIZE)) - 0.5, self.placing)


class FaceReader:
    def __init__(self, looks: list[tuple[str, Picture]]) -> None:
        """`looks` are upright cards, each with its name."""
        small = [(name, cv2.resize(card, SIZE, interpolation=cv2.INTER_AREA)) for name, card in looks]
        cards = _squared_up([np.rot90(card, turn).copy() for _, card in small for turn in (0, 2)])
        self._names = [name for name, _ in small for _ in (0, 2)]
        self._shapes = [_shapes(card) for card in cards]
        self._rough = np.array([_unit(_rough(card)[1:-1, 1:-1]) for card in cards])
        self._fine = np.array([_unit(shapes[_INSIDE]) for shapes in self._shapes])
        self._colours = np.array([_colours(card) for card in cards])

    def read(self, picture: Picture, corners: Points) -> Face:
        """`corners` may be rough: if they lead to nothing clear, other angles and sizes are tried."""
        corners = short_side_first(corners)
        if not cv2.isContourConvex(corners) or quad_area(corners) < 50:
            return Face(Reading(None), 0, corners)
        snapped = snap(picture, corners)
        face = self._judge(self._fit(picture, [snapped, corners, np.roll(snapped, 1, axis=0)]))
        if face.likeness < CLEAR_LIKENESS:
            face = max(
                face, self._judge(self._fit(picture, _other_poses(corners))), key=lambda it: it.likeness
            )
        return face if face.likeness >= LEAST_LIKENESS else replace(face, corners=snapped)

    def _fit(self, picture: Picture, poses: list[Points]) -> list[_Fit]:
        backs = [cv2.getPerspectiveTransform(_FRAME - 0.5, pose.astype(np.float32)) for pose in poses]
        views = [
            straighten(picture, project(box_corners((0, 0, *_WIDE)) - 0.5, back), _WIDE) for back in backs
        ]
        # Every look against every shift of every view, at half size, is one product of matrices.
        windows = np.array([sliding_window_view(_rough(view), _ROUGH_SHAPE)[1:-1, 1:-1] for view in views])
        places = windows.shape[:3]
        windows = windows.reshape(np.prod(places), -1)
        rough = (windows @ self._rough.T) / (np.linalg.norm(windows, axis=1, keepdims=True) + 1e-6)
        promise = rough.max(axis=0)
        starts = [
            (int(view), np.array([[1, 0, 2 * x], [0, 1, 2 * y], [0, 0, 1]], np.float32))
            for view, y, x in zip(*np.unravel_index(rough.argmax(axis=0), places), strict=True)
        ]

        fits: dict[int, _Fit] = {}
        best = 0.55
        for _ in range(min(SHORTLIST, len(promise))):
            look = next(int(look) for look in np.argsort(-promise) if look not in fits)
            view, warp = starts[look]
            warp = _align(self._shapes[look], _shapes(views[view]), warp)
            card = _cut(views[view], warp)
            seen, gaps = _shapes(card), _colour_gap(self._colours, _colours(card))
            scores = self._fine @ _unit(seen[_INSIDE]) - COLOUR_WEIGHT * gaps
            fits[look] = _Fit(look, float(scores[look]), float(gaps[look]), backs[view] @ warp, seen)
            if scores[look] > best:
                # Cards of one deck often share a layout, so a good alignment also ranks the others.
                best, promise, starts = scores[look], scores, [(view, warp)] * len(starts)
        return sorted(fits.values(), key=lambda fit: -fit.likeness)

    def _judge(self, fits: list[_Fit]) -> Face:
        close = [fit for fit in fits if fit.likeness > max(fits[0].likeness - 0.12, LEAST_LIKENESS - 0.12)]
        if not close:
            return Face(Reading(None), fits[0].likeness, fits[0].corners)
        names = {fit: self._names[fit.look] for fit in fits}
        siding = {
            fit: min((self._siding(fit, rival) for rival in close if names[rival] != names[fit]), default=1)
            for fit in close
        }
        close.sort(key=lambda fit: -siding[fit])
        best = close[0]
        if siding[best] >= LEAST_SIDING and best.likeness >= LEAST_LIKENESS:
            return Face(Reading(names[best]), best.likeness, best.corners)
        maybe = tuple(dict.fromkeys(names[fit] for fit in close if siding[fit] > -LEAST_SIDING))
        return Face(Reading(None, maybe[:3]), best.likeness, best.corners)

    def _siding(self, fit: _Fit, rival: _Fit) -> float:
        """From 1 to -1: how the card takes sides where one look is dark and the other light.

        Glare and shadow weaken a shape but do not invert it, so this is surer than likeness.
        """
        ours = self._shapes[fit.look][_INSIDE]
        theirs = cv2.warpPerspective(
            self._shapes[rival.look], np.linalg.inv(fit.placing) @ rival.placing, SIZE
        )
        votes = np.maximum(-ours * theirs[_INSIDE], 0) * np.sign(ours) * fit.seen[_INSIDE]
        # Colour has a small vote, which decides between looks of the same shapes.
        colour = COLOUR_VOTE * (rival.colour_gap - fit.colour_gap)
        return float((votes.sum() + colour) / (np.abs(votes).sum() + abs(colour) + 0.3))


def _squared_up(cards: list[Picture]) -> list[Picture]:
    """Each photo is cut a little differently: cards of one layout are aligned with the most typical."""
    patterns = np.array([_unit(_rough(card)) for card in cards])
    typical = _shapes(cards[int((patterns @ patterns.sum(axis=0)).argmax())])
    shift = np.array([[1, 0, MARGIN], [0, 1, MARGIN], [0, 0, 1]], np.float32)
    squared = []
    for card in cards:
        view = cv2.copyMakeBorder(card, MARGIN, MARGIN, MARGIN, MARGIN, cv2.BORDER_REPLICATE)
        aligned = _cut(view, _align(typical, _shapes(view), shift, most=5))
        squared.append(aligned if _unit(_shapes(aligned)[_INSIDE]) @ _unit(typical[_INSIDE]) > 0.6 else card)
    return squared


def _cut(view: Picture, warp: Points) -> Picture:
    return cv2.warpPerspective(view, warp, SIZE, flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)


def _unit(values: Points) -> Points:
    return np.asarray(values.ravel() / (np.linalg.norm(values) + 1e-6))


def _shapes(card: Picture, surround: int = 11) -> Picture:
    """Light and dark print, whatever the light. Coloured ink counts as dark."""
    blue, green, red = cv2.split(card.astype(np.float32))
    ink = np.minimum(np.minimum(blue, green), red) / 2 + (blue + green + red) / 6
    detail = cv2.GaussianBlur(ink, (0, 0), 0.8) - cv2.blur(ink, (surround, surround))
    contrast = np.sqrt(np.abs(cv2.blur(detail**2, (surround, surround))))
    return np.asarray(detail / (contrast + 0.3 * contrast.mean() + 1))


def _rough(card: Picture) -> Picture:
    return _shapes(scaled(card, 0.5), 9)


def _colours(card: Picture) -> Points:
    """A coarse map of the card's colours, with its own paper taken as white."""
    values = card[1:-1, 1:-1].astype(np.float32) + 8
    lightest = values.min(axis=2)
    values /= values[lightest >= np.quantile(lightest, 0.92)].mean(axis=0)
    coarse = cv2.resize(values, (4, 6), interpolation=cv2.INTER_AREA)
    return np.asarray(
        (coarse - coarse.mean(axis=2, keepdims=True)) / (coarse.max(axis=2, keepdims=True) + 0.15)
    )


def _colour_gap(a: Points, b: Points) -> Points:
    """0 for the same hues, about 1 for unrelated ones. Small shifts, as from a lamp, count little."""
    axes = (-3, -2, -1)
    sizes = np.sqrt((a**2).sum(axis=axes) * (b**2).sum(axis=axes))
    return np.asarray(np.clip((sizes - (a * b).sum(axis=axes)) / (sizes + 0.3), 0, 1) ** 2)


def _other_poses(corners: Points) -> list[Points]:
    """Card-shaped rectangles around the same middle, at every 12 degrees and two sizes."""
    x, y = corners.mean(axis=0).tolist()
    lengths = np.sqrt(quad_area(corners) / 0.68) * np.array([0.93, 1.1])
    boxes = [((x, y), (0.68 * length, length), angle) for length in lengths for angle in range(0, 180, 12)]
    return [short_side_first(cv2.boxPoints(box)) for box in boxes]


def _align(look: Picture, view: Picture, warp: Points, most: float = 1.5 * MARGIN) -> Points:
    """The homography that lays `look` best over `view`, or `warp` if a corner would move over `most`."""
    until = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 14, 1e-3)
    try:
        found = cv2.findTransformECC(look, view, warp.copy(), cv2.MOTION_HOMOGRAPHY, until)[1]
    except cv2.error:
        return warp
    drift = np.abs(project(box_corners((0, 0, *SIZE)), found) - _FRAME).max()
    return np.asarray(found) if drift < most else warp
