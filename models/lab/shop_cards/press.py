"""Prints signs on an invented card."""

import cv2
import numpy as np

from models.lab.sprites.paint import Colour
from vision.images.geometry import Picture, Points

WIDTH, HEIGHT = SIZE = 150, 210
MIDDLE = WIDTH / 2, HEIGHT / 2
Place = tuple[float, float]


def placed(mask: Picture, centre: Place, size: Place, turn: float = 0, slant: float = 0) -> Picture:
    """The mask on a blank card, `turn` degrees anticlockwise."""
    width, height = (max(round(it), 2) for it in size)
    mask = cv2.resize(np.ascontiguousarray(mask), (width, height), interpolation=cv2.INTER_AREA)
    spin = cv2.getRotationMatrix2D((0, 0), turn, 1)[:, :2] @ [[1, -slant], [0, 1]]
    return cv2.warpAffine(mask, np.column_stack([spin, centre - spin @ (width / 2, height / 2)]), SIZE)


def sized(mask: Picture, height: float, stretch: float, widest: float) -> Place:
    return min(height * stretch * mask.shape[1] / mask.shape[0], widest), height


def both_ways(mask: Picture) -> Picture:
    return np.maximum(mask, mask[::-1, ::-1])


def fattened(mask: Picture, pixels: float) -> Picture:
    return cv2.dilate(mask, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (1 + round(pixels),) * 2))


def ink(card: Picture, mask: Picture, colour: Colour) -> None:
    x, y, across, down = cv2.boundingRect(mask)
    part = np.s_[y : y + down, x : x + across]
    alpha = mask[part][..., None] * np.float32(1 / 255)
    card[part] = card[part] + alpha * (np.array(colour, np.float32) - card[part])


def filled(outline: Points) -> Picture:
    blank = np.zeros((HEIGHT, WIDTH), np.uint8)
    return cv2.fillPoly(blank, [np.rint(outline * 8).astype(np.int32)], (255,), cv2.LINE_AA, 3)
