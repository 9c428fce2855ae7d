"""Compares what is drawn on cards, whatever its colour: a red skip and a blue skip have one drawing."""

from enum import Enum

import cv2
import numpy as np

from vision.images.geometry import Picture, Points

SIZE = (90, 126)
SHIFT = 5
"""Pixels by which two cards may be cut differently."""
SAME_DRAWING = 0.85
"""A correlation. Lowering it gives two cards one name, and raising it costs a question."""


class Part(Enum):
    """Where a card says what it is, as left, top, right and bottom."""

    MIDDLE = (20, 30, 70, 96)
    INDEX = (2, 4, 15, 21)


def likenesses(cards: list[Picture], others: list[Picture], part: Part) -> Points:
    """Of each card to each other one, up to 1, either way up."""
    left, top, right, bottom = part.value
    window = np.s_[top : bottom + 2 * SHIFT, left : right + 2 * SHIFT]
    views = [[_ink(it)[window] for it in (card, card[::-1, ::-1])] for card in cards]
    signs = [_ink(card)[window][SHIFT:-SHIFT, SHIFT:-SHIFT] for card in others]
    found = [
        [max(cv2.matchTemplate(it, sign, cv2.TM_CCOEFF_NORMED).max() for it in turns) for sign in signs]
        for turns in views
    ]
    return np.array(found).reshape(len(cards), len(others))


def _ink(card: Picture) -> Picture:
    """Any strong colour is dark in one channel, so that is where ink shows against paper."""
    darkest = (
        cv2.resize(np.ascontiguousarray(card), SIZE, interpolation=cv2.INTER_AREA)
        .min(axis=2)
        .astype(np.float32)
    )
    detail = cv2.GaussianBlur(darkest, (0, 0), 1.0) - cv2.GaussianBlur(darkest, (0, 0), 5)
    return np.asarray(cv2.copyMakeBorder(detail, SHIFT, SHIFT, SHIFT, SHIFT, cv2.BORDER_REPLICATE))
