"""Vectors, turns and meshes. Metres, with z up from the table top."""

from dataclasses import dataclass

import cv2
import numpy as np

from vision.images.geometry import Metres, Picture, Points

RIGHT, AHEAD, UP = np.eye(3)


def unit(vector: Points) -> Points:
    return np.asarray(vector / (np.sqrt(vector @ vector) + 1e-9))


def cross(a: Points, b: Points) -> Points:
    """numpy's takes twenty times as long on one pair."""
    return np.array([a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]])


def turn(axis: Points, angle: float) -> Points:
    return np.asarray(cv2.Rodrigues(axis * float(angle))[0])


def swing(start: Points, end: Points) -> Points:
    """The least turn that takes one direction to another."""
    return turn(unit(cross(start, end)), np.arccos(np.clip(unit(start) @ unit(end), -1, 1)))


def frame(ahead: Points, up: Points) -> Points:
    """A turn whose y is `ahead`, and whose z is as near to `up` as can be."""
    right = unit(cross(ahead, up))
    return np.column_stack([right, unit(ahead), cross(right, unit(ahead))])


def placed(rotation: Points, origin: Points) -> Points:
    matrix = np.eye(4)
    matrix[:3, :3], matrix[:3, 3] = rotation, origin
    return matrix


def moved(points: Metres, matrix: Points) -> Metres:
    return Metres(points @ matrix[:3, :3].T + matrix[:3, 3])


def at_height(outline: Points, z: float = 0) -> Metres:
    """A flat outline, in metres, as places in the room."""
    return Metres(np.c_[outline, np.full(len(outline), z)])


def triangles(quads: Points) -> Points:
    return np.concatenate([quads[:, [0, 1, 2]], quads[:, [0, 2, 3]]]).astype(np.int32)


def normals(points: Points, faces: Points) -> Points:
    a, b, c = points[faces].swapaxes(0, 1)
    summed = np.zeros_like(points)
    np.add.at(summed, faces, np.cross(b - a, c - a)[:, None])
    return np.asarray(summed / (np.linalg.norm(summed, axis=1, keepdims=True) + 1e-12))


@dataclass(eq=False)
class Mesh:
    points: Metres
    faces: Points
    uv: Points
    texture: Picture
    gloss: float = 0.05
    tint: Points | float = 1.0
    bones: Points | float = 0.0
    weights: Points | tuple[int, ...] = (1, 0, 0, 0)
    side: Points | float = 1.0
    """Near -1 and 1 where it carries the first and the second of the two tags that it is drawn with."""


def prism(
    outline: Points, low: float, high: float, texture: Picture, span: float, gloss: float = 0.05
) -> Mesh:
    """A convex, anticlockwise `outline` with walls. The texture covers `span` metres of its top."""
    count, after = len(outline), np.roll(outline, -1, axis=0)
    top = at_height(outline, high)
    walls = np.stack(
        [
            np.c_[it, np.full(count, z)]
            for it, z in ((outline, low), (after, low), (after, high), (outline, high))
        ],
        1,
    )
    points = np.concatenate([top, walls.reshape(-1, 3)])
    fan = np.array([[0, index, index + 1] for index in range(1, count - 1)])
    faces = np.concatenate([fan, triangles(count + np.arange(4 * count).reshape(-1, 4))])
    return Mesh(Metres(points), faces, (points[:, :2] + points[:, 2:] - high) / span + 0.5, texture, gloss)


def oblong(width: float, depth: float, centre: tuple[float, float] = (0, 0)) -> Points:
    return np.asarray(np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) * (width / 2, depth / 2) + centre)


def disc(radius: float, sides: int = 16) -> Points:
    turns = np.arange(sides) * 2 * np.pi / sides
    return np.asarray(np.column_stack([np.cos(turns), np.sin(turns)]) * radius)
