"""Reads a card's face: the likeliest pictures of the deck are aligned with it, and the matcher picks."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from referee.observations import Reading
from vision.cards.alignment import Aligner, Fit
from vision.cards.snap_corners import snap
from vision.images.geometry import Picture, Points, box_corners, quad_area, short_side_first, straighten
from vision.images.pixels import grey, is_grey
from vision.networks.matcher import SIZE, Matcher, Verdict, prepared

COMPARED = 14
"""How many of the best fits the matcher sees."""
LEAST_LIKENESS = 0.4
LEAST_ODDS = -1.0
"""Lowering it names more covered and blurred cards, and more cards that are not in the deck."""
LEAST_LEAD = 1.0
"""In log odds, over every other name."""
CLEAR_ODDS = 1.5


@dataclass(frozen=True, eq=False)
class Face:
    reading: Reading
    corners: Points
    likeness: float = 0
    """To the nearest picture of the deck, up to 1."""
    covered: float = 1
    """The share of it that something lies on."""
    look: int | None = None
    """Which picture of the deck it is: a red 5 is another card than a blue 5."""


@dataclass(frozen=True, eq=False)
class Candidate:
    name: str
    fit: Fit
    verdict: Verdict

    @property
    def odds(self) -> float:
        """The matcher knows few bad alignments, so a poor likeness counts against a name too."""
        return self.verdict.odds - 12 * max(0.0, 0.62 - self.fit.likeness)


class FaceReader:
    def __init__(self, looks: list[tuple[str, Picture]], matcher: Matcher) -> None:
        """`looks` are upright cards, each with its name."""
        twice = (2 * SIZE[0], 2 * SIZE[1])
        small = [cv2.resize(card, twice, interpolation=cv2.INTER_AREA) for _, card in looks]
        self._names = [name for name, _ in looks for _ in (0, 2)]
        self._aligner = Aligner([np.rot90(card, turn).copy() for card in small for turn in (0, 2)])
        self._looks = [
            prepared(cv2.resize(it, SIZE, interpolation=cv2.INTER_AREA)) for it in self._aligner.looks
        ]
        self._matcher, self._small = matcher, small
        self._colourless = all(is_grey(card) for card in small)

    @property
    def looks(self) -> list[tuple[str, Picture]]:
        """The deck's pictures as a `Face` numbers them and as its corners fit them."""
        return list(zip(self._names, self._aligner.looks, strict=True))[::2]

    @cached_property
    def _in_grey(self) -> "FaceReader":
        return FaceReader([*zip(self._names[::2], map(grey, self._small), strict=True)], self._matcher)

    def read(self, picture: Picture, corners: Points) -> Face:
        """`corners` may be rough: if they lead to nothing clear, other angles and sizes are tried."""
        corners = short_side_first(corners)
        if not cv2.isContourConvex(corners) or quad_area(corners) < 50:
            return Face(Reading(None), corners)
        if self._colourless != is_grey(picture):
            return (
                self.read(grey(picture), corners)
                if self._colourless
                else self._in_grey.read(picture, corners)
            )
        snapped = snap(picture, corners)
        found = self._candidates(
            picture, self._aligner.fit(picture, [snapped, corners, np.roll(snapped, 1, axis=0)])
        )
        if not found or found[0].odds < CLEAR_ODDS:
            found = _best_of_each(
                found + self._candidates(picture, self._aligner.fit(picture, _other_poses(corners)))
            )
        if not found or found[0].odds < LEAST_ODDS - 2:
            return Face(Reading(None), snapped)
        best = found[0]
        close = [it.name for it in found if it.odds > best.odds - LEAST_LEAD]
        sure = len(close) == 1 and best.odds >= LEAST_ODDS
        reading = Reading(best.name) if sure else Reading(None, tuple(close[:3]))
        return Face(
            reading,
            np.roll(best.fit.corners, 2 * (best.fit.look % 2), axis=0),
            best.fit.likeness,
            best.verdict.covered,
            best.fit.look // 2 if sure else None,
        )

    def verdict(self, picture: Picture, corners: Points, look: int, shown: Picture) -> Verdict:
        """Whether the card with these corners is that look, upright, where the mask `shown` has it."""
        card, mask = _in_picture(picture, corners)[0], cv2.resize(shown.astype(np.float32), SIZE)
        return self._matcher.compare([self._looks[2 * look] * mask], [card * mask])[0]

    def resemblances(self, card: Picture) -> list[Candidate]:
        """The names that a card which is already cut out could have."""
        return self._candidates(card, self._aligner.fit_cut_out(card))

    def _candidates(self, picture: Picture, fits: list[Fit]) -> list[Candidate]:
        """The names that the card could have, the likeliest first."""
        fits = [fit for fit in fits[:COMPARED] if fit.likeness >= LEAST_LIKENESS]
        if not fits:
            return []
        views = {fit.corners.tobytes(): fit.corners for fit in fits}
        seen = {key: _in_picture(picture, corners) for key, corners in views.items()}
        cards, shown = zip(*(seen[fit.corners.tobytes()] for fit in fits), strict=True)
        looks = [self._looks[fit.look] * mask for fit, mask in zip(fits, shown, strict=True)]
        verdicts = self._matcher.compare(looks, list(cards))
        return _best_of_each(
            [Candidate(self._names[fit.look], fit, it) for fit, it in zip(fits, verdicts, strict=True)]
        )


def _in_picture(picture: Picture, corners: Points) -> tuple[Points, Picture]:
    """The card for the matcher, blank where it is out of the picture, and the mask that blanked it."""
    height, width = picture.shape[:2]
    frame = np.ones((96, 96), np.float32)
    warp = cv2.getPerspectiveTransform(
        (corners * (96 / width, 96 / height)).astype(np.float32),
        box_corners((0, 0, *SIZE)),
    )
    shown = cv2.warpPerspective(frame, warp, SIZE, flags=cv2.INTER_NEAREST)
    if shown.mean() > 0.97:
        shown[:] = 1
    return prepared(straighten(picture, corners, SIZE)) * shown, shown


def _best_of_each(candidates: list[Candidate]) -> list[Candidate]:
    best: dict[str, Candidate] = {}
    for candidate in sorted(candidates, key=lambda it: -it.odds):
        best.setdefault(candidate.name, candidate)
    return list(best.values())


def _other_poses(corners: Points) -> list[Points]:
    """Card-shaped rectangles around the same middle, at every 12 degrees and two sizes."""
    x, y = corners.mean(axis=0).tolist()
    lengths = np.sqrt(quad_area(corners) / 0.68) * np.array([0.93, 1.1])
    boxes = [((x, y), (0.68 * length, length), angle) for length in lengths for angle in range(0, 180, 12)]
    return [short_side_first(cv2.boxPoints(box)) for box in boxes]
