"""Real photos as the ground of a training scene: cropped, turned, and with other skin and other colours."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from models.lab.datasets.real_photos import Photo
from models.lab.sprites import hands, paint
from models.lab.sprites.labels import HAND
from models.lab.sprites.paint import log_uniform, pick
from vision.images.geometry import Picture, Points, box_area, box_around, box_corners, project
from vision.images.pixels import scaled


@dataclass
class Backdrop:
    picture: Picture
    outlines: list[Points]
    """Of each labelled thing, the largest first."""
    corners: Points | None
    wrists: list[Points]


def place(rng: Generator, photo: Photo, side: int) -> Backdrop:
    scale, warp = _framing(rng, photo, side)
    fill = paint.any_colour(rng) if rng.random() < 0.5 else (114, 114, 114)
    picture = cv2.warpAffine(scaled(photo.picture, scale), warp[:2], (side, side), borderValue=fill)
    corners = None if photo.corners is None else project(photo.corners * scale, warp)
    if corners is not None:
        outlines = [corners]
    elif photo.outlines:
        outlines = [project(outline * scale, warp) for outline in photo.outlines]
    else:
        outlines = []
        for x0, y0, x1, y1 in sorted(photo.boxes, key=box_area, reverse=True):
            middles = [[x0, (y0 + y1) / 2], [(x0 + x1) / 2, y0], [x1, (y0 + y1) / 2], [(x0 + x1) / 2, y1]]
            outlines.append(box_corners(box_around(project(np.array(middles) * scale, warp))))
    if photo.kind == HAND and outlines:
        picture = recoloured(rng, picture, outlines, exact=bool(photo.outlines))
    return Backdrop(picture, outlines, corners, [project(it * scale, warp) for it in photo.wrists])


def _framing(rng: Generator, photo: Photo, side: int) -> tuple[float, Points]:
    """How much to resize the photo, and the map from the resized photo to the scene."""
    height, width = photo.picture.shape[:2]
    at_table = photo.source == "hands-at-tables"
    least, most = (270, 700) if at_table else (150, 430) if photo.kind == HAND else (150, 640)
    scale = log_uniform(rng, least, most) / max(height, width)
    focus = np.array([width, height]) * rng.uniform(0.1, 0.9, 2)
    if photo.boxes:
        # The smallest is often no more than fingertips, which are the hardest to learn.
        x0, y0, x1, y1 = min(photo.boxes, key=box_area) if rng.random() < 0.3 else pick(rng, photo.boxes)
        if at_table and (size := np.sqrt((x1 - x0) * (y1 - y0))) < 0.08 * width and rng.random() < 0.5:
            scale = log_uniform(rng, 24, 64) / size  # as in a photo's look from near
        scale = min(scale, 215 / max(x1 - x0, y1 - y0))
        if rng.random() < 0.85:
            focus = np.array([x0 + x1, y0 + y1]) / 2 + rng.uniform(-75, 75, 2) / scale
    half = np.minimum(side / 2 / scale, (width / 2, height / 2))
    focus = np.clip(focus, half, (width, height) - half)
    # A free turn would loosen a box, so only photos with outlines get one.
    exact = bool(photo.outlines) or photo.corners is not None
    sway = pick(rng, [3, 12, 35]) if exact else 4
    quarters = 0 if at_table and rng.random() < 0.55 else int(rng.integers(4))
    stretch = log_uniform(rng, 0.9, 1.11)
    turn = cv2.getRotationMatrix2D((0, 0), 90 * quarters + rng.uniform(-sway, sway), 1)[:, :2]
    turn = turn * (pick(rng, [-1, 1]) * stretch, 1 / stretch)
    return scale, np.vstack([np.c_[turn, side / 2 - turn @ focus * scale], (0, 0, 1)])


def recoloured(rng: Generator, picture: Picture, outlines: list[Points], exact: bool) -> Picture:
    """The photos have few people and few rooms, so colour alone would tell their hands from the rest."""
    mask = np.zeros(picture.shape[:2], np.uint8)
    for outline in outlines:
        core = outline if exact else outline * 0.35 + outline.mean(axis=0) * 0.65
        cv2.fillPoly(mask, [core.round().astype(np.int32)], 1)
    if cv2.countNonZero(mask) < 20:
        return picture
    skin = np.median(picture[mask > 0], axis=0) + 4
    weight = cv2.blur(mask.astype(np.float32), (3, 3)) if exact else _skin_like(picture, skin)
    people = world = picture
    if rng.random() < 0.4:
        tone = np.array(hands.skin_tone(rng, rng.uniform(0, 1) ** 0.6))
        # Dim photos stay dim: only a hand in good light takes the tone as it is.
        people = cv2.transform(picture, np.diag(tone / skin * min(1.0, (skin.max() / 170) ** 0.6)))
        skin = tone
    choice = rng.random()
    if choice < 0.3:
        world = cv2.transform(picture, np.eye(3)[rng.permutation(3)] * rng.uniform(0.6, 1.4))
    elif choice < 0.6 and exact:
        # Sleeves become bare arms, and the table as brown as a hand.
        grey = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY).astype(np.float32) + 15
        around = cv2.mean(grey, cv2.dilate(mask, np.ones((15, 15), np.uint8)) - mask)[0] + 1
        tinted = paint.shade(
            paint.flat((picture.shape[1], picture.shape[0]), paint.colour(skin)), (grey / around) ** 0.55
        )
        world = cv2.addWeighted(tinted, 0.8, picture, 0.2, 0)
    return cv2.blendLinear(people, world, weight, 1 - weight)


def _skin_like(picture: Picture, skin: Points) -> Picture:
    values = cv2.blur(picture, (3, 3)).astype(np.float32) + 4
    gap = values / values.sum(axis=2, keepdims=True) - (skin / skin.sum()).astype(np.float32)
    alike: Picture = np.clip(1.8 - np.sqrt((gap**2).sum(axis=2)) / 0.04, 0, 1)
    return cv2.blur(alike, (3, 3))
