"""Cards on a table under a slanted camera, with their true corners. For scoring and tests, not training."""

import cv2
import numpy as np
from numpy.random import Generator

from models.lab.sprites import furniture
from models.lab.sprites.canvas import Canvas, rectangle
from vision.images.geometry import Picture, Points, project


def slanted(rng: Generator, size: tuple[int, int], degrees: float) -> Points:
    """From the table's plane to the picture, for a camera that leans this far from straight down."""
    lean, middle = np.radians(degrees), np.array([[1, 0, size[0] / 2], [0, 1, size[1] / 2], [0, 0, 1]])
    roll = np.vstack([cv2.getRotationMatrix2D((0, 0), rng.uniform(-8, 8), 1), (0, 0, 1)])
    tip = np.array([[1, 0, 0], [0, np.cos(lean), 0], [0, -np.sin(lean) / (1.2 * size[0]), 1]])
    return np.asarray(middle @ roll @ tip @ np.linalg.inv(middle))


def lay_out(
    rng: Generator,
    sprites: list[Picture],
    length: float,
    columns: int,
    degrees: float = 0,
    sway: float = np.pi,
    table: Picture | None = None,
) -> tuple[Canvas, list[Points]]:
    """The cards apart in rows, each turned by up to `sway`."""
    pitch, rows = length * 1.4, -(-len(sprites) // columns)
    size = int(pitch * (columns + 0.6)), int(pitch * (rows + 0.6))
    canvas = Canvas(furniture.any_surface(rng, size) if table is None else cv2.resize(table, size))
    view, quads = slanted(rng, size, degrees), []
    for index, sprite in enumerate(sprites):
        centre = (np.array([index % columns, index // columns]) + 0.8 + rng.uniform(-0.05, 0.05, 2)) * pitch
        quads.append(project(rectangle(centre, length * 63 / 88, length, rng.uniform(-sway, sway)), view))
        canvas.lay(sprite, quads[-1], index + 1)
    return canvas, quads
