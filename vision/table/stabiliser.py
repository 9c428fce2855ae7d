"""Undoes a knock against the camera, so that the table stays where it was set up."""

import cv2
import numpy as np

from vision.images.geometry import Picture, Points, own_corners, project
from vision.images.pixels import scaled

WIDTH = 320
SHIFT = 0.7
"""In pixels at that width. Less is jitter, which is left alone."""
REFRESH = 1.0
UNMOVED, SWAYED = 4, 40
"""The change at the middle landmark, below which the camera stood still, or moved by a pixel at most."""


class Stabiliser:
    def __init__(self) -> None:
        self._back: Points | None = None
        """From the camera's small picture to the view that was set up; None until the first knock."""
        self._anchor: tuple[float, Picture, Points | None, Points] | None = None
        """A recent small picture: its time, itself, its landmarks, and its own way back."""
        self.warp: Points = np.eye(3)
        """From the camera's pixels to those of the view that was set up."""

    def update(self, t: float, picture: Picture, reduced: Picture | None = None) -> Picture:
        """`reduced` is a smaller copy of `picture`, if there is one already."""
        scale, reduced = WIDTH / picture.shape[1], picture if reduced is None else reduced
        grey = scaled(cv2.cvtColor(reduced, cv2.COLOR_BGR2GRAY), WIDTH / reduced.shape[1]).astype(np.float32)
        # Contrast against the surroundings is the same under any lamp.
        small = cv2.convertScaleAbs(grey / (cv2.blur(grey, (41, 41)) + 8), alpha=128)
        knocked = False
        if self._anchor and self._anchor[1].shape == small.shape:
            _, before, landmarks, its_back = self._anchor
            if (step := _common_motion(before, landmarks, small)) is not None:
                back, frame = its_back @ step, own_corners(small)
                now = frame if self._back is None else project(frame, self._back)
                if knocked := bool(np.abs(project(frame, back) - now).mean() > SHIFT):
                    self._back, self._anchor = back, (t, before, landmarks, its_back)
        if not knocked and (self._anchor is None or not 0 <= t - self._anchor[0] < REFRESH):
            landmarks = cv2.goodFeaturesToTrack(small, 120, 0.02, 12)
            self._anchor = t, small, landmarks, np.eye(3) if self._back is None else self._back
        if self._back is None:
            return picture
        self.warp = warp = np.diag([1 / scale, 1 / scale, 1]) @ self._back @ np.diag([scale, scale, 1])
        return cv2.warpAffine(picture, warp[:2], picture.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)


def _common_motion(before: Picture, landmarks: Points | None, after: Picture) -> Points | None:
    """The way from `after` back to `before`, if most landmarks all over the picture agree on one."""
    if landmarks is None or len(landmarks) < 12:
        return None
    # Following the landmarks is costly, and needless where most of them look as they did.
    x, y = np.rint(landmarks[:, 0]).astype(int).T
    change = np.median(cv2.dilate(cv2.absdiff(before, after), np.ones((3, 3), np.uint8))[y, x])
    if change < UNMOVED:
        return np.eye(3)
    step = _followed(before, landmarks, after, 0) if change < SWAYED else None
    return _followed(before, landmarks, after, 4) if step is None else step


def _followed(before: Picture, landmarks: Points, after: Picture, halvings: int) -> Points | None:
    """Each halving costs as much again, and finds landmarks that have gone twice as far."""
    moved, found, _ = cv2.calcOpticalFlowPyrLK(
        before, after, landmarks, landmarks.copy(), winSize=(13, 13), maxLevel=halvings
    )
    kept = found.ravel() > 0
    if kept.sum() < 12:
        return None
    step, agree = cv2.estimateAffinePartial2D(moved[kept], landmarks[kept], ransacReprojThreshold=0.6)
    if step is None or agree.sum() < 0.4 * len(landmarks):
        return None
    spread = np.ptp(landmarks[kept][agree.ravel() > 0].reshape(-1, 2), axis=0)
    return np.vstack([step, (0, 0, 1)]) if np.all(spread > 0.4 * np.array(after.shape[::-1])) else None
