"""Training scenes of real people, at the size that hands have in a game, and turned every way.

Their hands are model-labelled, by `label_people.py`. Some get a card between thumb and finger, and some
people are cut out and seated at a drawn table.
"""

import json
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from models.lab.datasets.backdrops import recoloured
from models.lab.datasets.hand_joints import INDEX, KNUCKLE, THUMB, WRIST, flesh, skeleton
from models.lab.sprites.camera_noise import film
from models.lab.sprites.canvas import Canvas, rectangle
from models.lab.sprites.invented_decks import Design
from models.lab.sprites.labels import CARD, HAND, SIDE, Drawn, Label, Scene, labels_in_sight
from models.lab.sprites.lamps import in_evening_light
from models.lab.sprites.paint import heading, log_uniform, pick
from vision.images.geometry import Box, Picture, Points, box_area, box_centre, box_corners, project, quad_area
from vision.images.pixels import read_picture, scaled

PEOPLE_SETS = ("people", "phones")
SMALLEST_HAND, MOST_ENLARGED = 13, 2.4
"""Pixels in the photo. A smaller hand is a blot, and is neither taught nor denied."""
AT_A_LURE, SEATED = 0.08, 0.3
"""Shares: of parts that show what the last detector took for a card or a hand, and of those with hands."""

Table = Callable[[Generator, float], tuple[Canvas, list[Drawn]]]
"""Lays a table for cards of that length in pixels."""


@dataclass(frozen=True)
class RealHand:
    outline: Points
    """Its joints, or else an oval in its box."""
    jointed: bool
    size: float
    elbow: Points | None
    chest: Points | None

    def warped(self, warp: Points) -> "RealHand":
        elbow, chest = (None if it is None else project(it, warp)[0] for it in (self.elbow, self.chest))
        scale = float(np.sqrt(abs(np.linalg.det(warp))))
        return RealHand(project(self.outline, warp), self.jointed, self.size * scale, elbow, chest)

    def mask(self, shape: tuple[int, ...]) -> Picture:
        if self.jointed:
            return skeleton(self.outline, 2 * flesh(self.outline), shape)
        return cv2.fillPoly(np.zeros(shape, np.uint8), [self.outline.round().astype(np.int32)], 1) > 0

    @property
    def label(self) -> Label:
        joints, middle = self.outline, self.outline.mean(axis=0)
        forearm = joints[WRIST] - joints[KNUCKLE] if self.jointed else None
        return Label(
            HAND,
            grip=(joints[THUMB[-1]] + joints[INDEX[-1]]) / 2 if self.jointed else None,
            forearm=forearm if self.elbow is None else self.elbow - middle,
            body=None if self.chest is None else self.chest - middle,
            with_card=False,
            with_fan=False,
        )


@dataclass(frozen=True)
class PeoplePhoto:
    picture: Picture
    people: Picture
    """How surely each pixel shows a person, up to 255."""
    hands: list[RealHand]
    unsure: list[Box]
    lures: list[Box]


def read_people(folder: Path) -> list[PeoplePhoto]:
    photos = []
    for path in sorted(folder.glob("taught/*.json")):
        taught, hands = json.loads(path.read_text()), []
        for it in taught["hands"]:
            if (size := float(np.sqrt(box_area(it["box"])))) < SMALLEST_HAND:
                taught["unsure"].append(it["box"])
                continue
            elbow, chest = (np.array(it[name]) if name in it else None for name in ("elbow", "chest"))
            hands.append(
                RealHand(np.array(it.get("joints", _oval(it["box"]))), "joints" in it, size, elbow, chest)
            )
        picture = read_picture(folder / "images" / f"{path.stem}.jpg")
        mask = read_picture(path.with_suffix(".png"))[..., 0].copy()
        photos.append(PeoplePhoto(picture, mask, hands, taught["unsure"], taught["lures"]))
    return photos


def _oval(box: Box) -> Points:
    half = np.subtract(box[2:], box[:2]) / 2
    return np.asarray(box_centre(box) + half * [heading(it) for it in np.linspace(0, 2 * np.pi, 13)[1:]])


class RealPeople:
    def __init__(
        self, photos: list[PeoplePhoto], designs: list[Design], table: Table, given_a_card: float = 0.22
    ) -> None:
        self._designs, self._table, self._given_a_card = designs, table, given_a_card
        # A hand that shows its fingers teaches more than one far off.
        self._hands = [(it, hand) for it in photos for hand in it.hands for _ in range(1 + (hand.size > 30))]
        self._lures = [(it, box) for it in photos for box in it.lures]

    def scene(self, rng: Generator) -> Scene:
        """Hands are few and small, so most scenes are four small parts."""
        side = SIDE if rng.random() < 0.35 else SIDE // 2
        picture, unsure, labels = np.zeros((SIDE, SIDE, 3), np.uint8), np.zeros((SIDE, SIDE), bool), []
        for x in range(0, SIDE, side):
            for y in range(0, SIDE, side):
                at = np.s_[y : y + side, x : x + side]
                size = log_uniform(rng, 36, 130) if side == SIDE else log_uniform(rng, 26, 68)
                canvas, drawn, unsure[at] = self._part(rng, side, size)
                picture[at], owner = canvas.picture, np.zeros((SIDE, SIDE), np.uint8)
                owner[at], shift = canvas.owner, np.array([[1, 0, x], [0, 1, y], [0, 0, 1]])
                labels += labels_in_sight(owner, [it.warped(shift) for it in drawn])
        # A photo has been through one camera already.
        picture = film(rng, in_evening_light(rng, picture)) if rng.random() < 0.6 else picture
        return Scene(picture, labels, None, unsure)

    def _part(self, rng: Generator, side: int, size: float) -> tuple[Canvas, list[Drawn], Picture]:
        at_a_lure = bool(self._lures) and rng.random() < AT_A_LURE
        if at_a_lure:
            photo, box = pick(rng, self._lures)
            middle, own_size = box_centre(box), np.sqrt(box_area(box))
        else:
            photo, hand = pick(rng, self._hands)
            middle, own_size = hand.outline.mean(axis=0), hand.size
        scale = min(size / own_size, MOST_ENLARGED)
        turn = cv2.getRotationMatrix2D((0, 0), rng.uniform(0, 360), scale)[:, :2] * (pick(rng, [-1, 1]), 1)
        turn = turn * np.array([[stretch := log_uniform(rng, 0.87, 1.15)], [1 / stretch]])
        warp = np.vstack([np.c_[turn, side * rng.uniform(0.2, 0.8, 2) - turn @ middle], (0, 0, 1)])
        canvas, hands = (
            Canvas(_warped(photo.picture, warp, side, 114)),
            [it.warped(warp) for it in photo.hands],
        )
        unsure = np.zeros((side, side), np.uint8)
        for box in photo.unsure:
            cv2.fillConvexPoly(unsure, project(box_corners(box), warp).round().astype(np.int32), (1,))
        inside = _warped(np.ones(photo.people.shape, np.uint8), warp, side) > 0
        masks = [it.mask((side, side)) & inside for it in hands]
        outlines = [
            cv2.convexHull(it.outline)[:, 0] for it, mask in zip(hands, masks, strict=True) if mask.any()
        ]
        if outlines and rng.random() < 0.4:
            canvas.picture = recoloured(rng, canvas.picture, outlines, exact=False)
        drawn: list[Drawn] = []
        if not at_a_lure and rng.random() < SEATED:
            people = np.max(
                [_warped(photo.people, warp, side), *(it * np.uint8(255) for it in masks)], axis=0
            )
            canvas, drawn = self._seated(rng, canvas.picture, people, own_size * scale)
        for hand, mask in zip(hands, masks, strict=True):
            if mask.any():
                drawn.append(Drawn(hand.label, 0.6 * hand.size**2))
                canvas.owner[mask], unsure[mask] = len(drawn), 0
                if hand.jointed and rng.random() < self._given_a_card:
                    give_card(rng, canvas, drawn, hand, pick(rng, self._designs))
        return canvas, drawn, unsure > 0

    def _seated(
        self, rng: Generator, photo: Picture, people: Picture, hand: float
    ) -> tuple[Canvas, list[Drawn]]:
        table, drawn = self._table(rng, hand * rng.uniform(0.6, 1))
        side, alpha = len(photo), cv2.blur(np.clip(people / np.float32(100) - 0.6, 0, 1), (3, 3))
        canvas = Canvas(cv2.blendLinear(photo, table.picture[:side, :side].copy(), alpha, 1 - alpha))
        canvas.owner = table.owner[:side, :side] * (alpha < 0.5)
        return canvas, drawn


def give_card(rng: Generator, canvas: Canvas, drawn: list[Drawn], hand: RealHand, design: Design) -> None:
    """Lays a card between the thumb and the fingers of `hand`, which is the last of `drawn`."""
    joints, tag, before = hand.outline, len(drawn), canvas.picture.copy()
    thumb, finger = joints[THUMB[-1]], joints[INDEX[-1]]
    if np.linalg.norm(thumb - finger) > 0.6 * hand.size:
        return  # an open hand holds nothing
    grip, length = (thumb + finger) / 2, hand.size * rng.uniform(0.7, 1.15)
    across, down = grip - joints[[WRIST, KNUCKLE]].mean(axis=0)
    away, lean = np.arctan2(across, -down) + rng.normal(0, 0.45), rng.uniform(0, np.pi)
    middle = grip + heading(away) * length * rng.uniform(0.25, 0.55)
    quad = rectangle(middle, length * design.aspect, length, away + rng.normal(0, 0.7))
    quad -= 0.85 * rng.random() ** 1.5 * ((quad - middle) @ heading(lean))[:, None] * heading(lean)
    sprite = pick(rng, design.faces) if rng.random() < 0.55 else design.back
    light = float(np.clip(cv2.mean(before, (canvas.owner == tag).view(np.uint8))[2] / 170, 0.35, 1))
    on_top = canvas.owner == tag
    if rng.random() < 0.6:  # or the card is under the whole hand
        on_top &= skeleton(joints, 1.7 * flesh(joints), on_top.shape, [pick(rng, [THUMB, THUMB, INDEX])])
    drawn[-1] = replace(drawn[-1], label=replace(drawn[-1].label, with_card=True))
    drawn.append(Drawn(Label(CARD, with_card=True), quad_area(quad), quad))
    canvas.lay(cv2.transform(sprite, np.diag([light] * 3 + [1])), quad, tag + 1, rng.uniform(0, 0.3))
    canvas.owner[on_top], weight = tag, cv2.blur(on_top.astype(np.float32), (3, 3))
    canvas.picture = cv2.blendLinear(before, canvas.picture, weight, 1 - weight)


def _warped(picture: Picture, warp: Points, side: int, beyond: int = 0) -> Picture:
    """Shrunk first, as a warp alone would leave a large photo jagged."""
    shrink = min(1.0, 1.3 * float(np.sqrt(abs(np.linalg.det(warp)))))
    small = scaled(picture, shrink) if shrink < 1 else picture
    return cv2.warpAffine(small, (warp / (shrink, shrink, 1))[:2], (side, side), borderValue=(beyond,) * 3)
