"""Lays sprites over one another, and remembers what is left in sight of each."""

import cv2
import numpy as np

from models.lab.sprites.paint import heading
from vision.images.geometry import Picture, Points, box_corners, quad_area


def rectangle(centre: Points, width: float, height: float, angle: float) -> Points:
    """The corners, from the top left, of a rectangle turned clockwise by `angle`."""
    up, right = heading(angle) * height / 2, heading(angle + np.pi / 2) * width / 2
    return np.array([centre + up - right, centre + up + right, centre - up + right, centre - up - right])


def bar(start: Points, end: Points, width: float) -> Points:
    x, y = start - end
    return rectangle((start + end) / 2, width, float(np.hypot(x, y)), float(np.arctan2(x, -y)))


class Canvas:
    def __init__(self, picture: Picture) -> None:
        self.picture = picture
        self.owner = np.zeros(picture.shape[:2], np.uint8)
        """For each pixel, the tag of the sprite on top."""

    def lay(self, sprite: Picture, quad: Points, tag: int = 0, shadow: float = 0.3, lift: float = 1) -> None:
        """Draws `sprite` into `quad`, `lift` pixels above what it shades."""
        margin = int(lift * 3) + 2
        x0, y0 = np.maximum(quad.min(axis=0).astype(int) - margin, 0)
        x1, y1 = np.minimum(quad.max(axis=0).astype(int) + margin, self.picture.shape[1::-1])
        if x1 - x0 < 2 or y1 - y0 < 2:
            return
        shrink = 1.3 * np.sqrt(quad_area(quad) / (sprite.shape[0] * sprite.shape[1]))
        if shrink < 0.8:
            size = max(2, int(sprite.shape[1] * shrink)), max(2, int(sprite.shape[0] * shrink))
            sprite = cv2.resize(sprite, size, interpolation=cv2.INTER_AREA)
        height, width = sprite.shape[:2]
        # A clear rim with the edge's own colours keeps the outline smooth and free of a dark fringe.
        sprite = cv2.copyMakeBorder(sprite, 1, 1, 1, 1, cv2.BORDER_REPLICATE)
        sprite[[0, -1], :, 3] = sprite[:, [0, -1], 3] = 0
        warp = cv2.getPerspectiveTransform(
            box_corners((0.5, 0.5, width + 0.5, height + 0.5)), (quad - (x0, y0) - 0.5).astype(np.float32)
        )
        warped = cv2.warpPerspective(sprite, warp, (x1 - x0, y1 - y0))
        alpha = warped[..., 3].astype(np.float32) / 255
        spread = int(lift * 2) + 2
        lit = 1 - shadow * cv2.blur(alpha, (spread, spread), anchor=(spread * 2 // 3, spread * 2 // 3))
        under = self.picture[y0:y1, x0:x1]
        if shadow:
            under = cv2.multiply(under, cv2.merge([lit] * 3), dtype=cv2.CV_8U)
        colours = cv2.cvtColor(warped, cv2.COLOR_BGRA2BGR)
        self.picture[y0:y1, x0:x1] = cv2.blendLinear(colours, under, alpha, 1 - alpha)
        self.owner[y0:y1, x0:x1][alpha > 0.5] = tag
