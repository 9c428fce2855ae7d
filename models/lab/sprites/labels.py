"""What the detector is taught about one picture."""

from dataclasses import dataclass, field, replace

import cv2
import numpy as np

from vision.images.geometry import Box, Picture, Points, project

SIDE = 256
CARD, HAND, FAN = 0, 1, 2
LEAST_IN_SIGHT = {CARD: 0.2, HAND: 0.15, FAN: 0.08}
"""A thing that shows less of itself gets no label."""
FINGERTIP = 70
"""Pixels of a hand that reaches into the picture. The real photos label so little, so scenes do too."""


@dataclass(frozen=True)
class Label:
    """What is None is not known, and is not taught."""

    kind: int
    box: Box = (0, 0, 0, 0)
    """Around the visible part."""
    corners: Points = field(default_factory=lambda: np.zeros((4, 3)))
    """x, y and 0 for unlabelled, 1 for covered or 2 for in sight."""
    grip: Points | None = None
    """Where a hand's thumb and finger meet."""
    forearm: Points | None = None
    """From a hand toward its elbow, at any length."""
    body: Points | None = None
    """From a hand toward its owner's chest, likewise."""
    with_card: bool | None = None
    """A hand holds one card, or a card is in a hand."""
    with_fan: bool | None = None
    below: bool | None = None
    """Lower than the table top."""


@dataclass(frozen=True)
class Drawn:
    """A thing before it is known how much of it stays in sight."""

    label: Label
    area: float
    corners: Points | None = None

    def warped(self, warp: Points) -> "Drawn":
        """By an affine map, as a 3x3 matrix."""
        it, turn = self.label, warp[:2, :2]
        label = replace(
            it,
            grip=None if it.grip is None else turn @ it.grip + warp[:2, 2],
            forearm=None if it.forearm is None else turn @ it.forearm,
            body=None if it.body is None else turn @ it.body,
        )
        corners, stretch = None if self.corners is None else project(self.corners, warp), np.linalg.det(turn)
        if corners is not None and stretch < 0:
            corners = corners[::-1]
        return Drawn(label, self.area * abs(stretch), corners)


@dataclass
class Scene:
    picture: Picture
    labels: list[Label]
    unlabelled: int | None
    """`HAND`, or `CARD` for cards and fans."""
    unsure: Picture | None = None
    """A mask of where there may be a hand that has no label."""


def labels_in_sight(owner: Picture, drawn: list[Drawn], fingertips: bool = True) -> list[Label]:
    """`owner` has, for each pixel, one more than the index of the thing that shows there."""
    labels, (down, across) = [], owner.shape
    for tag in np.flatnonzero(np.bincount(owner.ravel())[1:]) + 1:
        thing, shown = drawn[tag - 1], (owner == tag).view(np.uint8)
        kind = thing.label.kind
        if kind == CARD:
            # A sliver that peeps out on the far side of another card should not stretch the box.
            shown = cv2.morphologyEx(shown, cv2.MORPH_OPEN, np.ones((3, 3), np.uint8))
        x, y, width, height = cv2.boundingRect(shown)
        least = LEAST_IN_SIGHT[kind] * thing.area
        if kind == HAND and fingertips and min(x, y, across - x - width, down - y - height) <= 0:
            least = min(least, FINGERTIP)
        if cv2.countNonZero(shown) < least or min(width, height) < 6:
            continue
        label = replace(thing.label, box=(x, y, x + width, y + height))
        if thing.corners is not None:
            inset = (thing.corners * 0.8 + thing.corners.mean(axis=0) * 0.2).astype(int)
            seen = [0 <= x < across and 0 <= y < down and shown[y, x] > 0 for x, y in inset]
            label = replace(label, corners=np.c_[thing.corners, 1 + np.array(seen)])
        labels.append(label)
    return labels
