"""Looks at each hand by itself, to tell whether it holds a card. It does that better than the detector."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from referee.errors import InputError
from vision.images.cpu import open_session
from vision.images.geometry import Picture, Points
from vision.networks.detector import Hand

SIDE, SPAN = 64, 2.2
"""Of a close-up: in its own pixels, and in card lengths."""
HAND_SIZES, EVEN_ODDS = 2.1, 0.3
"""For a photo, as chosen on the training photos: that span, and the answer that is as often a fan as none."""
BEYOND = (114, 114, 114)
"""The grey past a picture's edge."""


class GripReader:
    def __init__(self, weights: Path) -> None:
        if not weights.is_file():
            raise InputError(f"There is no grip reader at {weights}. Install Mothguard again.")
        self._session = open_session(weights, 1, small=True)

    def read(self, picture: Picture, hand: Hand, length: float) -> Hand:
        """The hand with its `close_up`. `length` is a card's, where the hand is."""
        part = close_up(picture, (hand.grip + hand.centre) / 2, SPAN * length)
        return replace(hand, close_up=float(self._chances(part)[0]))

    def with_fan(self, photo: Picture, hand: Hand) -> float:
        """How likely it holds a fan, where nothing says how large a card is."""
        part = close_up(photo, (hand.grip + hand.centre) / 2, HAND_SIZES * hand.size)
        return min(float(self._chances(part, part[:, ::-1])[1]) / (2 * EVEN_ODDS), 1)

    def _chances(self, *parts: Picture) -> Points:
        """Of one card, of several, and of being below the table top."""
        odds = np.mean([self._session.run(None, {"hands": prepared([it])})[0][0] for it in parts], axis=0)
        return np.asarray((1 + np.tanh(odds / 2)) / 2)


def close_up(picture: Picture, middle: Points, across: float, side: int = SIDE) -> Picture:
    # Taken larger and then averaged, or the edge of a card would fall between two pixels.
    large = side * max(1, round(across / side))
    step = across / large
    back = np.c_[step * np.eye(2), middle - (across - step) / 2]
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    part = cv2.warpAffine(picture, back, (large, large), flags=flags, borderValue=BEYOND)
    return cv2.resize(part, (side, side), interpolation=cv2.INTER_AREA)


def prepared(parts: Sequence[Picture]) -> Points:
    return np.array(parts, np.float32).transpose(0, 3, 1, 2) / 64 - 2
