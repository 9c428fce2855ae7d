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
SHORTLIST = 6
LEAST_LIKENESS = 0.62
"""Lowering it names more covered and blurred cards, and more cards that are not in the deck."""
CLEAR_LIKENESS = 0.8
COLOUR_WEIGHT = 0.3
MOST_DOUBT = 0.75
LEAST_LEAD = 0.22
"""Over the next name, as a share of how much those two pictures differ."""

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


def _unit(values: Points) -> Points:
    values = values.ravel()
    return np.asarray(values / (np.linalg.norm(values) + 1e-6))


def _ink(card: Picture) -> Picture:
    """Light and dark, with coloured ink counted as dark."""
    values = card.astype(np.float32)
    return np.asarray((values.min(axis=2) * 2 + values.mean(axis=2)) / 3)


def _shapes(ink: Picture, blur: float, surround: float) -> Picture:
    """The print at one level of detail, whatever the light."""
    detail = cv2.GaussianBlur(ink, (0, 0), blur) - cv2.blur(ink, (int(surround), int(surround)))
    contrast = np.sqrt(np.abs(cv2.blur(detail**2, (int(surround) + 4,) * 2)))
    return np.asarray(detail / (contrast + 0.5 * contrast.mean() + 1))


def _fine(card: Picture) -> Points:
    return _unit(_shapes(_ink(card[_INSIDE]), 0.8, 11))


def _rough(card: Picture) -> Picture:
    return _shapes(_ink(scaled(card, 0.5)), 0.8, 9)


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
    return np.asarray((sizes - (a * b).sum(axis=axes)) / (sizes + 0.3)).clip(0, 1) ** 2


class FaceReader:
    def __init__(self, looks: list[tuple[str, Picture]]) -> None:
        """`looks` are upright cards, each with its name."""
        small = [(name, cv2.resize(card, SIZE, interpolation=cv2.INTER_AREA)) for name, card in looks]
        both_ways = [(name, np.rot90(card, turn).copy()) for name, card in small for turn in (0, 2)]
        self._names = [name for name, _ in both_ways]
        self._inks = [_ink(card) for _, card in both_ways]
        self._rough = np.array([_unit(_rough(card)[1:-1, 1:-1]) for _, card in both_ways])
        self._fine = np.array([_fine(card) for _, card in both_ways])
        self._colours = np.array([_colours(card) for _, card in both_ways])

    def read(self, picture: Picture, corners: Points) -> Face:
        """`corners` may be rough: if they lead to nothing clear, other angles and sizes are tried."""
        corners = short_side_first(corners)
        if not cv2.isContourConvex(corners) or quad_area(corners) < 50:
            return Face(Reading(None), 0, corners)
        snapped = snap(picture, corners)
        face = self._match(picture, [snapped, corners, np.roll(snapped, 1, axis=0)])
        if face.reading.face is None or face.likeness < CLEAR_LIKENESS:
            face = max(face, self._match(picture, _other_poses(corners)), key=lambda face: face.likeness)
        return face if face.likeness >= LEAST_LIKENESS else replace(face, corners=snapped)

    def _match(self, picture: Picture, poses: list[Points]) -> Face:
        backs = [cv2.getPerspectiveTransform(_FRAME, pose.astype(np.float32)) for pose in poses]
        views = [straighten(picture, project(box_corners((0, 0, *_WIDE)), back), _WIDE) for back in backs]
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

        likeness = np.full(len(self._names), -1.0)
        found: dict[int, Points] = {}
        for _ in range(min(SHORTLIST, len(promise))):
            look = next(int(look) for look in np.argsort(-promise) if look not in found)
            view, warp = starts[look]
            warp = _align(self._inks[look], _ink(views[view]), warp)
            card = cv2.warpPerspective(views[view], warp, SIZE, flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)
            scores = self._fine @ _fine(card) - COLOUR_WEIGHT * _colour_gap(self._colours, _colours(card))
            if scores[look] > max(0.55, likeness.max()):
                # Cards of one deck often share a layout, so a good alignment also ranks the others.
                promise, starts = scores, [(view, warp)] * len(starts)
            likeness = np.maximum(likeness, scores)
            found[look] = project(project(box_corners((0, 0, *SIZE)) - 0.5, warp) + 0.5, backs[view])
        best = int(likeness.argmax())
        return Face(
            self._verdict(likeness, best), float(likeness[best]), found[max(found, key=likeness.item)]
        )

    def _verdict(self, likeness: Points, best: int) -> Reading:
        if likeness[best] < LEAST_LIKENESS - 0.12:
            return Reading(None)
        unlike = (
            1
            - self._fine @ self._fine[best]
            + COLOUR_WEIGHT * _colour_gap(self._colours, self._colours[best])
        )
        close = likeness[best] - likeness <= LEAST_LEAD * np.maximum(unlike, 0.02)
        names = tuple(dict.fromkeys(self._names[look] for look in np.argsort(-likeness) if close[look]))
        # A card from outside the deck is about as far from the best look as from the next name's.
        rivals = [
            score for name, score in zip(self._names, likeness, strict=True) if name != self._names[best]
        ]
        stands_out = 1 - likeness[best] < MOST_DOUBT * (1 - max(rivals, default=0))
        if len(names) == 1 and likeness[best] >= LEAST_LIKENESS and stands_out:
            return Reading(names[0])
        return Reading(None, names[:3])


def _other_poses(corners: Points) -> list[Points]:
    """Card-shaped rectangles around the same middle, at every 12 degrees and two sizes."""
    x, y = corners.mean(axis=0).tolist()
    lengths = np.sqrt(quad_area(corners) / 0.68) * np.array([0.93, 1.1])
    boxes = [((x, y), (0.68 * length, length), angle) for length in lengths for angle in range(0, 180, 12)]
    return [short_side_first(cv2.boxPoints(box)) for box in boxes]


def _align(template: Picture, view: Picture, warp: Points) -> Points:
    """The homography that lays `template` best over `view`, or `warp` if none is found nearby."""
    until = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 14, 1e-3)
    try:
        found = cv2.findTransformECC(template, view, warp.copy(), cv2.MOTION_HOMOGRAPHY, until, None, 3)[1]  # type: ignore[call-overload]
    except cv2.error:
        return warp
    drift = np.abs(project(box_corners((0, 0, *SIZE)), found) - _FRAME).max()
    return np.asarray(found) if drift < 1.5 * MARGIN else warp
