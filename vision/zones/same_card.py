"""Tells a new card from the same card moved, where both have one name."""

import cv2
import numpy as np

from vision.images.geometry import Picture, Points, quad_area, straighten
from vision.networks.matcher import against_paper, shapes

OTHER_INK = 0.22
"""How far apart the mean colours of two cards' print are, with their paper as 1, if they are two cards."""
SHOWS, RIM = 0.12, 0.05
"""The least share of the old card that has to lie beside the new one, and card lengths of shadow between."""
SLIDES = 0.05
"""Card lengths by which a card gives way when another is laid on it."""
STAYED, LEFT = 0.75, 0.5
"""Correlations of that part with what it was."""
OTHER_PRINT = 0.6
"""A correlation of two whole cards. Drawn twins had over 0.68, and other cards under 0.45."""


def is_another(before: Picture, old: Points, now: Picture, new: Points) -> bool | None:
    """`old` and `new` are the top card's corners in the two pictures. None if they do not tell."""
    if np.abs(_ink(before, old) - _ink(now, new)).max() > OTHER_INK:
        return True
    length = float(np.sqrt(quad_area(old) / 0.68))
    beside = np.zeros(before.shape[:2], np.uint8)
    cv2.fillConvexPoly(beside, np.rint(old).astype(np.int32), (1,))
    cv2.fillConvexPoly(beside, np.rint(new).astype(np.int32), (0,))
    cv2.polylines(beside, [np.rint(new).astype(np.int32)], True, (0,), max(round(2 * RIM * length), 1))
    if beside.sum() < SHOWS * quad_area(old):
        return None
    x, y, across, down = cv2.boundingRect(beside)
    part, slide = np.s_[y : y + down, x : x + across], max(round(SLIDES * length), 1)
    was, lies = (shapes(it, round(length / 6) | 1) for it in (before, now))
    around = cv2.copyMakeBorder(lies, slide, slide, slide, slide, cv2.BORDER_REPLICATE)
    around = around[y : y + down + 2 * slide, x : x + across + 2 * slide]
    mask = beside[part].astype(np.float32)
    fit = np.nan_to_num(cv2.matchTemplate(around, was[part], cv2.TM_CCORR_NORMED, mask=mask)).max()
    return True if fit > STAYED else False if fit < LEFT else None


def has_other_print(before: Picture, old: Points, now: Picture, new: Points) -> bool:
    """Whichever way up it lies. This tells a second card from a second, different reading of the first."""
    was, lies = (shapes(straighten(*it, (32, 44)), 9) for it in ((before, old), (now, new)))
    ways = (np.ascontiguousarray(it[5:-5, 5:-5]) for it in (was, was[::-1, ::-1]))
    return bool(max(cv2.matchTemplate(lies, it, cv2.TM_CCORR_NORMED).max() for it in ways) < OTHER_PRINT)


def _ink(picture: Picture, corners: Points) -> Points:
    """The colour of the darker print, whichever way up the card lies and however much print it has."""
    card = against_paper(straighten(picture, corners, (32, 44)))[3:-3, 3:-3].reshape(-1, 3)
    lightness = card.min(axis=1)
    ink = np.median(card[lightness < (np.quantile(lightness, 0.03) + 1) / 2 + 1e-3], axis=0)
    return np.asarray(ink - ink.mean())
