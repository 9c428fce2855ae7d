"""When a card that is nearest to one of the deck is still not that card.

The numbers were chosen on rendered look-alike decks, and on real photos for tuning.
"""

import math

import cv2
import numpy as np

from vision.images.geometry import Picture
from vision.networks.matcher import against_paper

KIN = 0.6
"""From this correlation of their shapes on, two cards of a deck are look-alikes."""
BEYOND_DOUBT = 6.0
"""Log odds from the matcher that spare a close look."""
OTHER_HUE, PALE = 17.0, 0.12
"""Degrees, which is less than from red to orange; and the saturation under which a print has no hue."""


def odds_needed(strangeness: float, likeness: float) -> float:
    """From the matcher, for a card to keep its name. Raising them trades wrong names for unknown ones.

    A poor `likeness` of the whole card means a poor picture, which excuses some strangeness.
    """
    return 2.3 + 1.6 * math.log(strangeness + 0.03) - 0.76 * math.log(1.01 - likeness)


def has_another_hue(card: Picture, reference: Picture) -> bool:
    """Where the reference is coloured, and against each one's own paper."""
    seen, known = (_tints(it) for it in (card, reference))
    weights = (known**2).sum(axis=1) + 1e-9
    seen, known = (np.average(it, axis=0, weights=weights) for it in (seen, known))
    lengths = np.linalg.norm(seen) * np.linalg.norm(known)
    return bool(np.linalg.norm(known) > PALE and seen @ known < math.cos(math.radians(OTHER_HUE)) * lengths)


def _tints(card: Picture) -> Picture:
    coarse = cv2.resize(against_paper(card)[3:-3, 3:-3], (12, 18), interpolation=cv2.INTER_AREA).reshape(
        -1, 3
    )
    return np.asarray(
        (coarse - coarse.mean(axis=1, keepdims=True)) / (coarse.max(axis=1, keepdims=True) + 0.15)
    )
