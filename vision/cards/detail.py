"""Tells look-alike cards apart at full size, by only those places in which their prints differ."""

from collections.abc import Iterator
from functools import reduce

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from vision.images.geometry import Picture, Points, card_length

SIZES = (80, 112), (112, 156), (160, 224)
"""At which cards are compared: the first that keeps what the camera gives."""
SMEAR = 7
"""Pixels across which the camera may have smeared a point of the print."""
DECIDING = 0.35
"""The share of the largest gap between two prints from which a place counts."""
DOUBT = 0.25
"""How much a lead shrinks where the card is unlike even the better of the two."""
FAINT = 0.02
"""A gap between two prints that is as likely the camera's doing."""


def size_for(corners: Points) -> tuple[int, int]:
    length = card_length(corners)
    return next((size for size in SIZES if size[1] >= 0.9 * length), SIZES[-1])


def ink(card: Picture) -> Picture:
    """Coloured ink counts as dark."""
    blue, green, red = cv2.split(card.astype(np.float32))
    return np.asarray(cv2.min(cv2.min(blue, green), red) / 2 + (blue + green + red) / 6)


def relief(ink: Picture) -> Picture:
    """Light and dark print, whatever the light. The surround is wide, to keep a hatching's tint."""
    surround = (ink.shape[1] // 5 | 1,) * 2
    detail = cv2.GaussianBlur(ink, (3, 3), 0.5) - cv2.blur(ink, surround)
    contrast = np.sqrt(np.abs(cv2.blur(detail**2, surround)))
    return np.asarray(detail / (contrast + 0.6 * contrast.mean() + 1))


def _gaps(a: Picture, b: Picture) -> Picture:
    """How far two reliefs differ around each place. No card is flat, so each place may shift a little."""
    width = a.shape[1]
    window = (width // 7 | 1,) * 2
    least = reduce(cv2.min, (cv2.blur((a - it) ** 2, window) for it in _shifts(b, 1 + (width > 120))))
    return _inside(least)


def _inside(card: Picture) -> Picture:
    """The rim shows the table as much as the card."""
    rim = card.shape[1] // 26
    return card[rim:-rim, rim:-rim]


def _shifts(picture: Picture, reach: int) -> Iterator[Picture]:
    height, width = picture.shape
    padded = cv2.copyMakeBorder(picture, reach, reach, reach, reach, cv2.BORDER_REPLICATE)
    return (padded[y : y + height, x : x + width] for y, x in np.ndindex(2 * reach + 1, 2 * reach + 1))


def _laid_over(moving: Picture, fixed: Picture) -> Picture:
    """One relief, bent to lie on the other."""
    until = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 5, 1e-3)
    rim = fixed.shape[1] // 20
    start = np.array([[1, 0, rim], [0, 1, rim]], np.float32)
    try:
        warp = cv2.findTransformECC(fixed[rim:-rim, rim:-rim], moving, start, cv2.MOTION_AFFINE, until)[1]
    except cv2.error:
        return moving
    warp[:, 2] -= warp[:, :2] @ (rim, rim)
    flags = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(moving, warp, fixed.shape[::-1], flags=flags, borderMode=cv2.BORDER_REPLICATE)


def _smear(seen: Picture, looks: list[Picture]) -> Picture:
    """The blur that makes the deck's print like the card's, be it from the lens or from a move."""
    step, middle = seen.shape[1] // 40, np.s_[SMEAR // 2 : -(SMEAR // 2), SMEAR // 2 : -(SMEAR // 2)]
    # Only the print that all looks share can tell: the rest would favour one of them.
    weights = 1 / (1 + 20 * cv2.blur(np.var(looks, axis=0), (3, 3))[middle][::step, ::step].reshape(-1, 1))
    around = sliding_window_view(np.mean(looks, axis=0), (SMEAR, SMEAR))[::step, ::step]
    around = around.reshape(-1, SMEAR**2) * weights
    wanted = seen[middle][::step, ::step].reshape(-1, 1) * weights
    gram = around.T @ around
    smear = np.linalg.solve(gram + 0.1 * gram.diagonal().mean() * np.eye(SMEAR**2), around.T @ wanted).clip(0)
    return np.asarray(smear.reshape(SMEAR, SMEAR) / (smear.sum() + 1e-6), np.float32)


def clash(first: Picture, second: Picture) -> float:
    """How far two cards' prints run against each other, where they do so most. Glare only fades a print."""
    b = relief(ink(second))
    a, b = (cv2.GaussianBlur(it, (0, 0), 0.8) for it in (_laid_over(relief(ink(first)), b), b))
    window, rim = (a.shape[1] // 9 | 1,) * 2, a.shape[1] // 12

    def covariance(a: Picture, b: Picture) -> Picture:
        return np.asarray(cv2.blur(a * b, window) - cv2.blur(a, window) * cv2.blur(b, window))

    own = covariance(a, a)
    clashes = [np.sqrt(np.abs(own * covariance(it, it))) - covariance(a, it) for it in _shifts(b, 1)]
    return float(np.min(clashes, axis=0)[rim:-rim, rim:-rim].max())


class CloseLook:
    def __init__(self, by_print: Picture, by_edges: Picture | None, looks: list[Picture]) -> None:
        """Of one card, cut out in two ways. `looks` are inks that lie roughly over it.

        A blurred print can pull the first out of shape, and a table as white as the card the second.
        """
        sharp = [relief(look) for look in looks]
        # Bent to fit one of the looks, the card would favour that one.
        views = [_laid_over(relief(ink(by_print)), cv2.blur(np.mean(sharp, axis=0), (3, 3)))]
        views += [] if by_edges is None else [relief(ink(by_edges))]
        telling = _inside(cv2.blur(np.var(sharp, axis=0), (9, 9)))

        def compared(seen: Picture) -> tuple[list[Picture], list[Picture]]:
            smear = _smear(seen, sharp)
            smeared = [relief(cv2.filter2D(look, -1, smear)) for look in looks]
            return smeared, [_gaps(seen, look) for look in smeared]

        self._looks, self._misfits = min(
            map(compared, views), key=lambda it: min(np.sum(misfit * telling) for misfit in it[1])
        )

    def duel(self, first: int, second: int) -> tuple[float, float]:
        """The first look's lead, from -1 to 1, and how clearly the two prints differ, from 0 to 1."""
        apart = _gaps(self._looks[first], self._looks[second])
        most = float(apart.max())
        deciding = apart >= DECIDING * most
        apart, ours, theirs = apart[deciding], self._misfits[first][deciding], self._misfits[second][deciding]
        # Where the card is like neither, a finger or the lamp is in the way.
        weight = apart / (apart + 2 * np.minimum(ours, theirs) + 1e-6)
        room = apart + DOUBT * np.minimum(ours, theirs)
        lead = np.sum(weight * (theirs - ours)) / (np.sum(weight * room) + 1e-6)
        return float(np.clip(lead, -1, 1)), most / (most + FAINT)

    def strangeness(self, shown: Picture) -> float:
        """How unlike the first look the card is where the looks differ, if the nearest other look is 1.

        `shown` is a coarse mask of what nothing lies on.
        """
        misfit, gaps = self._misfits[0], np.array([_gaps(self._looks[0], it) for it in self._looks[1:]])
        telling = gaps.mean(axis=0)
        deciding = telling >= DECIDING * telling.max()
        clear = cv2.resize(shown.astype(np.uint8), misfit.shape[::-1], interpolation=cv2.INTER_NEAREST)
        judged = deciding & (cv2.erode(clear, np.ones((SMEAR, SMEAR), np.uint8)) > 0)
        if not judged.any():
            return 0
        # What the camera does to the print that all looks share is not the card's doing.
        usual = 0 if deciding.all() else np.median(misfit[~deciding])
        return float(
            max(misfit[judged].mean() - usual, 0) / (gaps[:, judged].mean(axis=1).min() + 1.5 * FAINT)
        )
