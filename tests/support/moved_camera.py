"""What a camera does to its picture when nobody looks after it."""

import cv2
import numpy as np


def turned(picture, degrees=0.0, zoom=1.0, right=0.0, down=0.0):
    """The warp about the picture's middle."""
    height, width = picture.shape[:2]
    warp = cv2.getRotationMatrix2D(((width - 1) / 2, (height - 1) / 2), degrees, zoom)
    return np.vstack([warp + np.array([[0, 0, right], [0, 0, down]]), (0, 0, 1)])


def panned(picture, degrees):
    """A camera that swings on its mount changes the perspective too."""
    height, width = picture.shape[:2]
    lens = np.array([[0.8 * width, 0, width / 2], [0, 0.8 * width, height / 2], [0, 0, 1]])
    return lens @ cv2.Rodrigues(np.radians([degrees / 2, degrees, 0]))[0] @ np.linalg.inv(lens)


def warped(picture, warp):
    return cv2.warpPerspective(picture, warp, picture.shape[1::-1])


def under_leaves(picture, t):
    """Hard shadows over half of it, which all sway together."""
    height, width = picture.shape[:2]
    blobs = cv2.resize(
        np.random.default_rng(1).random((24, 32)), (width, height), interpolation=cv2.INTER_CUBIC
    )
    shade = np.roll(blobs > 0.5, round(0.03 * width * np.sin(1.5 * t)), axis=1)
    return np.where(shade[..., None], picture // 2, picture)


def placeholder(picture):
    card = np.full_like(picture, (90, 40, 30))
    return cv2.putText(card, "NO SIGNAL", (card.shape[1] // 4, card.shape[0] // 2), 0, 3, (255, 255, 255), 6)
