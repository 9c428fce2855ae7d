"""Guesses where a view has gone after a jump of any size. The landmarks then say which guess is right."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from vision.images.geometry import Picture, Points, project

MOST, ENOUGH = 400, 6
"""Keypoints in a picture, and those that have to agree on a guess."""
ENLARGED = 1.5
"""ORB leaves a rim of the picture out, and looks only at smaller copies of it."""
QUARTER = np.array([[0, -1, 0], [1, 0, 0], [0, 0, 1]])


@dataclass(frozen=True, eq=False)
class Keypoints:
    place: Points
    looks: Points
    """ORB's 32 bytes for each."""


def keypoints(small: Picture, back: Points) -> Keypoints:
    """`back` leads from the picture to the view in which their places are given."""
    grey = cv2.resize(cv2.cvtColor(small, cv2.COLOR_BGR2GRAY), None, fx=ENLARGED, fy=ENLARGED)
    orb = cv2.ORB.create(MOST, nlevels=6, edgeThreshold=19, fastThreshold=10)
    points, looks = orb.detectAndCompute(cv2.equalizeHist(grey), None)
    if not points:
        return Keypoints(np.zeros((0, 2), np.float32), np.zeros((0, 32), np.uint8))
    return Keypoints(project((np.array([it.pt for it in points]) + 0.5) / ENLARGED - 0.5, back), looks)


def guesses(known: Iterable[Keypoints], size: tuple[int, int], small: Picture) -> Iterator[Points]:
    """Warps from the view of `size` to the picture."""
    width, height = small.shape[1::-1]
    mirror = np.array([[-1, 0, width - 1], [0, 1, 0], [0, 0, 1.0]])
    for flip, picture in ((np.eye(3), small), (mirror, cv2.flip(small, 1))):
        now = keypoints(picture, np.eye(3))
        yield from (flip @ warp for before in known if (warp := _matched(before, now)) is not None)
        for quarters in range(4):
            across, down = size[:: -1 if quarters % 2 else 1]
            # A picture that is turned in its frame gets bars, or loses its ends.
            for zoom in {width / across, height / down}:
                turn = np.diag([zoom, zoom, 1]) @ np.linalg.matrix_power(QUARTER, quarters)
                yield flip @ _from_middle((width, height)) @ turn @ np.linalg.inv(_from_middle(size))


def _from_middle(size: tuple[int, int]) -> Points:
    return np.array([[1, 0, (size[0] - 1) / 2], [0, 1, (size[1] - 1) / 2], [0, 0, 1]])


def _matched(before: Keypoints, now: Keypoints) -> Points | None:
    if min(len(before.place), len(now.place)) < ENOUGH:
        return None
    pairs = cv2.BFMatcher(cv2.NORM_HAMMING, crossCheck=True).match(before.looks, now.looks)
    if len(pairs) < ENOUGH:
        return None
    old, new = before.place[[it.queryIdx for it in pairs]], now.place[[it.trainIdx for it in pairs]]
    warp, agree = cv2.estimateAffinePartial2D(old, new, ransacReprojThreshold=3)
    if warp is None or agree.sum() < ENOUGH or not 1 / 16 < np.linalg.det(warp[:, :2]) < 16:
        return None
    return np.vstack([warp, (0, 0, 1)])
