"""The 21 joints of a hand, as MediaPipe numbers them."""

from collections.abc import Sequence

import cv2
import numpy as np

from vision.images.geometry import Box, Picture, Points, box_around

WRIST, KNUCKLE = 0, 9
FINGERS = THUMB, INDEX, *_ = [[WRIST, *range(first, first + 4)] for first in (1, 5, 9, 13, 17)]
PALM = [0, 1, 5, 9, 13, 17]


def flesh(joints: Points) -> float:
    """How far a hand's outline lies from its joints."""
    return 0.085 * float(np.linalg.norm(np.ptp(joints, axis=0)))


def hand_box(joints: Points) -> Box:
    return box_around(np.vstack([joints - flesh(joints), joints + flesh(joints)]))


def skeleton(
    joints: Points, thickness: float, shape: tuple[int, ...], fingers: Sequence[list[int]] = FINGERS
) -> Picture:
    """A mask of the palm and those fingers."""
    mask, points = np.zeros(shape, np.uint8), joints.round().astype(np.int32)
    cv2.polylines(mask, [points[finger] for finger in fingers], False, 1, max(1, round(thickness)))
    cv2.fillPoly(mask, [cv2.convexHull(points[PALM])], 1)
    return mask > 0
