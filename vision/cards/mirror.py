"""Whether a camera mirrors its picture, as the cards that it shows have told so far."""

from dataclasses import dataclass

import cv2
import numpy as np

from vision.images.geometry import Points

SETTLED, SUREST = 2.0, 3.0
TRIAL, MISS = 1.0, 0.25
"""What trying both ways adds to the trust, and what an unread card takes: one in four is tried both ways."""


@dataclass
class Mirror:
    mirrored: bool = False
    patient: bool = False
    """Every card is tried both ways, as in a photo, where time is no matter."""
    _trust: float = 0
    _told: bool = False
    """A card has been clearly better one way. Until then, those that are named may be the same both ways."""

    @property
    def in_doubt(self) -> bool:
        return self.patient or self._trust < SETTLED

    def tried(self, this_way_won: bool, other_way_won: bool) -> None:
        self.mirrored ^= other_way_won
        self._told |= this_way_won or other_way_won
        self._trust = TRIAL if other_way_won else self._trust + TRIAL

    def read(self, named: bool) -> None:
        self._trust = min(max(self._trust + (MISS if named and self._told else -MISS), 0), SUREST)


def reflected(corners: Points) -> Points:
    """The same corners, anticlockwise: a card that is straightened by them comes out mirrored."""
    return corners[[1, 0, 3, 2]]


def is_reflected(corners: Points) -> bool:
    return bool(cv2.contourArea(corners.astype(np.float32), oriented=True) < 0)
