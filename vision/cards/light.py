"""Undoes a dim or coloured lamp, and notices a camera that has turned grey for the night."""

import cv2
import numpy as np

from vision.images.geometry import Picture, Points, straighten

MOST_COLOUR = 5
"""Levels by which the colours of a grey picture may stray from its one tint."""
DIM = 110
"""Levels. With less than this in any colour of its whitest print, a card is brightened."""
WHITE, MOST_GAIN = 210, 8


def is_colourless(picture: Picture) -> bool:
    """A night camera's picture can have a tint and coloured noise, but all things in it are of one hue."""
    step = max(1, max(picture.shape[:2]) // 96)
    pixels = cv2.blur(picture[::step, ::step], (3, 3))[::2, ::2].reshape(-1, 3).astype(np.float32)
    tint = pixels.mean(axis=0) + 1
    if tint.max() > 1.35 * tint.min():
        return False
    strays = pixels - np.outer(pixels @ tint, tint) / (tint @ tint)
    return bool(np.mean(np.abs(strays).max(axis=1) > MOST_COLOUR) < 0.004)


def in_white_light(picture: Picture, corners: Points) -> Picture:
    """The picture with the lightest print of that card made white, if it is far from that."""
    card = straighten(picture, corners, (40, 56)).reshape(-1, 3)
    lightest = np.sort(card, axis=0)[-len(card) // 50].astype(np.float32)
    if lightest.min() >= DIM:
        return picture
    return cv2.transform(picture, np.diag(np.minimum(WHITE / (lightest + 1), MOST_GAIN)))
