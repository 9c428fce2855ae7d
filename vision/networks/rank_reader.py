"""Reads a card of a deck from the shop with nothing taught: which deck, which rank, and where it lies."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from referee.deck import BACK
from referee.errors import InputError
from vision.images.cpu import open_session
from vision.images.geometry import Picture, Points, box_corners, project, straighten

SIZE = (80, 112)
"""Of a view, in pixels: the card, and a tenth of it more on each side."""
FRAME = box_corners((SIZE[0] / 12, SIZE[1] / 12, SIZE[0] * 11 / 12, SIZE[1] * 11 / 12))
"""Where the card is thought to lie in a view."""
STEP = 8.0
"""The pixels of a view in which the network says how far a corner is off."""
PAINT = (128, 128, 128)
"""Over the cards that are known to lie on the one that is read, and beyond the picture."""
RANKS = {
    "uno": (*map(str, range(10)), "draw two", "reverse", "skip", "wild", "wild draw four"),
    "52": (*map(str, range(2, 11)), "jack", "queen", "king", "ace", "joker"),
}
"""By the names that are printed on the cards."""
Label = tuple[str, str]
"""A deck and a rank."""
A_BACK, STRANGER, NO_CARD = ("", BACK), ("", "stranger"), ("", "no card")
"""A card on its side in the frame is no card."""
LABELS = [*((deck, rank) for deck, ranks in RANKS.items() for rank in ranks), A_BACK, STRANGER, NO_CARD]
_PIXELS = np.dstack(np.meshgrid(*map(range, SIZE))) + 0.5
_FLIPS = ((1, 1, [0, 1, 2, 3]), (-1, -1, [2, 3, 0, 1]), (-1, 1, [1, 0, 3, 2]), (1, -1, [3, 2, 1, 0]))
"""Across and down, and which corner each one becomes. The network reads a card in a mirror as well."""


@dataclass(frozen=True, eq=False)
class Glance:
    chances: Points
    """For each of `LABELS`."""
    corners: Points
    """Where the network would put them."""
    covered: float
    """The share of the card that something lies on."""

    def chance(self, label: Label) -> float:
        return float(self.chances[LABELS.index(label)])

    def share(self, deck: str) -> float:
        """The chance that it is a face of that deck."""
        return sum(self.chance((deck, rank)) for rank in RANKS[deck])


class RankReader:
    def __init__(self, weights: Path) -> None:
        if not weights.is_file():
            raise InputError(f"There is no rank reader at {weights}. Install Mothguard again.")
        self._session = open_session(weights, 1, small=True)

    def glance(
        self, picture: Picture, poses: Sequence[Points], over: Sequence[Points] = (), ways: int = 1
    ) -> list[Glance]:
        """At each pose, with the cards `over` it painted out. Up to four `ways` of turning the view vote."""
        backs = [cv2.getPerspectiveTransform(FRAME, pose.astype(np.float32)) for pose in poses]
        views = np.array([prepared(_view(picture, back, over)) for back in backs])
        flips = _FLIPS[:ways]
        batch = np.concatenate([views[..., ::down, ::across] for across, down, _ in flips])
        chances, shifts, covered = (
            it.reshape(ways, len(poses), -1) for it in self._session.run(None, {"views": batch})
        )
        shift = np.mean(
            [
                it.reshape(-1, 4, 2)[:, order] * (across, down)
                for it, (across, down, order) in zip(shifts, flips, strict=True)
            ],
            axis=0,
        )
        return [
            Glance(chances[:, at].mean(axis=0), project(FRAME + STEP * shift[at], back), float(cover))
            for at, (back, cover) in enumerate(zip(backs, covered.mean(axis=(0, 2)), strict=True))
        ]


def _view(picture: Picture, back: Points, over: Sequence[Points]) -> Picture:
    around, (height, width) = project(box_corners((0, 0, *SIZE)), back), picture.shape[:2]
    view = straighten(picture, around, SIZE)
    for card in over:
        outline = project(card, np.linalg.pinv(back)).clip(-999, 999)
        cv2.fillConvexPoly(view, np.rint(outline - 0.5).astype(np.int32), PAINT)
    if np.any((around < 0) | (around > (width, height))):
        places = project(_PIXELS, back)
        view[np.any((places < 0) | (places > (width, height)), axis=2)] = PAINT
    return view


def prepared(view: Picture) -> Points:
    """A view as the network takes it, whatever the light. Paint becomes nought."""
    shown = cv2.bitwise_not(cv2.inRange(view, np.array(PAINT), np.array(PAINT)))
    mean, spread = cv2.meanStdDev(view, mask=shown)
    levels = view.transpose(2, 0, 1) - np.float32(mean.mean())
    return np.asarray(levels * (shown * np.float32(1 / 255 / (spread.mean() + 6))), np.float32)
