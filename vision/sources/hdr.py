"""Brings a phone's HDR or wide-gamut picture to the ordinary colours that the models were trained on."""

from functools import cache

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.images.geometry import Picture

PQ, HLG = 16, 18
"""Transfer curves, by their numbers in ITU-T H.273."""
TO_BT709 = {
    9: [[1.6605, -0.5876, -0.0728], [-0.1246, 1.1329, -0.0083], [-0.0182, -0.1006, 1.1187]],
    12: [[1.2249, -0.2249, 0.0], [-0.0421, 1.0421, 0.0], [-0.0196, -0.0786, 1.0982]],
}
"""For linear RGB with the primaries of BT.2020 and of Display P3, numbered likewise."""
WHITE = 8192
"""The light of white paper in 16 bits, which leaves room for highlights."""
KNEE = 0.8
"""HDR light above this share of white is squeezed rather than clipped."""


def ordinary(picture: Picture, transfer: int, primaries: int) -> Picture:
    if transfer not in (PQ, HLG) and primaries not in TO_BT709:
        return picture
    to_light, to_signal = _curves(transfer)
    light = cv2.LUT(picture, to_light)
    if primaries in TO_BT709:
        cv2.transform(light, np.flip(TO_BT709[primaries]).copy(), light)
    return cv2.LUT(light, to_signal)


@cache
def _curves(transfer: int) -> tuple[NDArray[np.uint16], NDArray[np.uint8]]:
    """White is where ITU-R BT.2408 puts it: at 203 nits in PQ, and at 75% of the signal in HLG."""
    signal, shown = np.linspace(0, 1, 256), np.arange(2**16) / WHITE
    if transfer == PQ:
        root = signal ** (1 / 78.84375)
        nits = 10000 * (np.maximum(root - 0.8359375, 0) / (18.8515625 - 18.6875 * root)) ** 6.277395
        light, gamma = nits / 203, 2.4
    elif transfer == HLG:
        bright = (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12
        # This is the scene's light, not a screen's, and an ordinary camera takes about its square root.
        light, gamma = np.where(signal <= 0.5, signal**2 / 3, bright) / 0.265, 2.0
    else:
        light, gamma = signal**2.4, 2.4
    if transfer in (PQ, HLG):
        over = np.maximum(shown - KNEE, 0)
        shown = shown - over + (1 - KNEE) * over / (over + 1 - KNEE)
    return (
        np.minimum(light * WHITE, 2**16 - 1).round().astype(np.uint16),
        (255 * np.minimum(shown, 1) ** (1 / gamma)).round().astype(np.uint8),
    )
