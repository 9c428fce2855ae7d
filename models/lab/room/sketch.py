"""Guesses what a detector would see of a posed room, with no picture. That takes a twentieth of the time.

Each guesser has flaws of its own: it may lose cards in a moving hand, or take a phone for one.
"""

from collections.abc import Hashable
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from models.lab.room.filming import in_metres
from models.lab.room.renderer import Camera
from models.lab.room.space import at_height, moved, oblong
from models.lab.room.state import CARD_LENGTH, PlacedCard, Tableau
from models.lab.simulator.table_state import Thing
from vision.images.geometry import Box, Metres, Points, box_around, box_centre, clockwise, quad_area
from vision.networks.detector import Card, Fan, Hand, Sight, distinct
from vision.table.motion_scanner import LEAST_SCORE

CORNERS = at_height(oblong(0.063, CARD_LENGTH))
THINGS = {"phone": (0.07, 0.145), "napkin": (0.15, 0.15), "bowl": (0.05, 0.09)}
"""Metres. Of a bowl, it is a piece of the rim that passes for a card."""
HEAD, CHEST, THIGH, ARM, PALM = 0.1, 0.12, 0.06, 0.03, 0.038
"""The radii of the balls that stand in for a body."""
LINGERS = 0.7
"""The share of a look's error that the next look has too."""


@dataclass(frozen=True, eq=False)
class Shape:
    """Something that may be seen, as some points on it."""

    key: Hashable
    """The same from frame to frame."""
    kind: str
    points: Metres
    holder: Hashable = None


@dataclass(frozen=True, eq=False)
class Limb:
    key: Hashable
    outline: Metres
    joints: Metres
    """Grip, wrist, elbow and chest."""
    at_a_fan: bool
    """There an empty hand seems to hold a card."""


@dataclass(frozen=True, eq=False)
class Sketch:
    """One frame, for any camera."""

    limbs: list[Limb]
    shapes: list[Shape]
    balls: Points
    """Rows of x, y, z and radius."""
    owners: list[Hashable]
    """The hand that each ball is part of, if any."""


def _spread(corners: Points) -> Metres:
    """The corners, and points between them."""
    middle = corners.mean(axis=0)
    return Metres(np.concatenate([corners, (corners + np.roll(corners, 1, 0) + middle) / 3, middle[None]]))


def _card(key: Hashable, card: PlacedCard, holder: Hashable = None) -> Shape:
    return Shape(key, "card", _spread(moved(CORNERS, card.place)), holder)


def sketch(moment: Tableau, things: list[Thing]) -> Sketch:
    limbs, balls = [], []
    lying = [*enumerate(moment.loose), *zip(("draw",), moment.draw[-1:], strict=False)]
    shapes = [_card(key, it) for key, it in [*lying, *zip(("discard",), moment.discard[-1:], strict=False)]]
    for person in moment.people:
        posed, figure, length = person.pose(), person.figure, person.figure.hand_length
        own: list[tuple[Points, float, Hashable]] = [(posed.chest, CHEST, None)]
        for bone, radius, up in (
            ("head", HEAD, 0.06),
            ("spine_01", CHEST, 0),
            ("calf_l", THIGH, 0),
            ("calf_r", THIGH, 0),
        ):
            own.append(
                (moved(Metres(figure.at(bone)), posed.bones[figure.bone[bone]]) + (0, 0, up), radius, None)
            )
        for side, arm in posed.arms.items():
            key, open_ = (
                (person.name, side),
                1 - 0.4 * (person.free if side == person.side else person.holder).curl,
            )
            rim = np.array([[-0.2, 0, 0], [0.2, 0, 0], [-0.33, 0.5, -0.1], [0.33, 0.5, 0.1], [0, open_, 0]])
            outline = np.vstack([arm.wrist + rim @ arm.palm.T * length, arm.grip])
            at_a_fan = bool(np.linalg.norm(arm.grip - posed.arms[-side].grip) < 0.1)
            joints = np.array([arm.grip, arm.wrist, arm.elbow, posed.chest])
            outline, joints = (moved(Metres(it), person.seat) for it in (outline, joints))
            limbs.append(Limb(key, outline, joints, at_a_fan))
            own += [
                (arm.wrist + arm.palm[:, 1] * it * length, PALM * length / 0.18, key) for it in (0.25, 0.55)
            ]
            own += [(arm.wrist + (arm.elbow - arm.wrist) * it, ARM, key) for it in (0.1, 0.35, 0.6, 0.85)]
        balls += [((*moved(Metres(place), person.seat), radius), key) for place, radius, key in own]
        holder = (person.name, -person.side) if person.stand is None else None
        if len(fan := person.fan(posed)) > 1:
            first, last = (moved(CORNERS, it.place) for it in (fan[0], fan[-1]))
            corners = np.array([first[0], last[1], last[2], first[3]])
            shapes.append(Shape((person.name, "fan"), "fan", _spread(corners), holder))
        shapes += [_card((person.name, "last"), it, holder) for it in fan * (len(fan) == 1)]
        shapes += [
            _card((person.name, "held"), it, (person.name, person.side)) for it in person.in_hand(posed)[:1]
        ]
    for thing in things:
        if thing.kind in THINGS:
            centre = in_metres(thing.centre)
            near = [it.key for it in limbs if np.linalg.norm(it.joints[0] - centre) < 0.06]
            points = _spread(at_height(oblong(*THINGS[thing.kind])) + centre)
            shapes.append(Shape(thing, thing.kind, points, next(iter(near), None)))
    return Sketch(limbs, shapes, np.array([it for it, _ in balls]), [key for _, key in balls])


def _chance(odds: float) -> float:
    return float(1 + np.tanh(odds / 2)) / 2


class GuessedDetector:
    """Its numbers make its sightings spread as those of filmed drills do."""

    def __init__(self, rng: Generator, camera: Camera, table: Points) -> None:
        self._rng, self._camera, self._table = rng, camera, table.astype(np.float32)
        self._errors: dict[Hashable, float] = {}
        self._habits: dict[Hashable, float] = {}
        self._places: dict[Hashable, Points] = {}
        self._keen, self._blurs, self._unsteady = rng.uniform((-1.5, 0, 0.7), (1, 0.5, 1.5))

    def look(self, frame: Sketch) -> Sight:
        sight, holds = Sight(), dict[Hashable, tuple[float, str]]()
        every = [it.points for it in frame.shapes] + [it.outline for it in frame.limbs]
        points, cuts = np.concatenate(every), np.cumsum([len(it) for it in every])[:-1]
        owners = [None] * len(frame.shapes) + [it.key for it in frame.limbs]
        own = np.array([[key is not None and key == it for it in frame.owners] for key in owners])
        pixels = self._camera.project(Metres(points))
        shown = self._in_sight(points, frame.balls, np.repeat(own, [len(it) for it in every], 0))
        shown &= np.all((pixels > 0) & (pixels < self._camera.size), axis=1)
        views = list(zip(np.split(pixels, cuts), np.split(shown, cuts), strict=True))
        for shape, view in zip(frame.shapes, views, strict=False):
            if (clear := self._shape(sight, shape, *view)) is not None:
                holds[shape.holder] = max(holds.get(shape.holder, (-9, "")), (clear, shape.kind))
        for limb, view in zip(frame.limbs, views[len(frame.shapes) :], strict=True):
            self._hand(sight, limb, *view, *holds.get(limb.key, (-9, "")))
        return distinct(sight)

    def _in_sight(self, points: Points, balls: Points, own: Points) -> Points:
        ways = self._camera.eye - points
        ways /= np.linalg.norm(ways, axis=1, keepdims=True)
        apart = balls[:, :3] - points[:, None]
        along = np.einsum("pbi,pi->pb", apart, ways)
        shown = ~(((apart**2).sum(2) - along**2 < balls[:, 3] ** 2) & (along > 0) & ~own).any(1)
        for at in np.flatnonzero(points[:, 2] < -0.015):
            through = points[at] - ways[at] * (points[at, 2] + 0.015) / ways[at, 2]
            shown[at] &= cv2.pointPolygonTest(self._table, through[:2].tolist(), False) < 0
        return np.asarray(shown)

    def _error(self, key: Hashable, habit: float, moved_by: float = 1) -> float:
        """Partly a `habit` with this thing. What keeps still looks the same, and so keeps its error."""
        rng, stays = self._rng, LINGERS if moved_by > 0.02 else 0.97
        self._errors[key] = stays * self._errors.get(key, rng.normal()) + (1 - stays**2) ** 0.5 * rng.normal()
        return float(habit * self._habits.setdefault(key, rng.normal()) + self._unsteady * self._errors[key])

    def _gauge(self, key: Hashable, points: Points) -> tuple[float, float]:
        """A card's length in pixels there, and how many of those it has moved since the last look."""
        middle = points.mean(axis=0)
        before, self._places[key] = self._places.get(key, middle), middle
        length = self._camera.focal * CARD_LENGTH / np.linalg.norm(middle - self._camera.eye)
        return float(length), float(np.linalg.norm(middle - before) / CARD_LENGTH)

    def _box(self, pixels: Points, slack: float, moved_by: float) -> Box:
        box = np.array(box_around(pixels)) + slack * np.array([-1, -1, 1, 1])
        return tuple((box + self._rng.normal(0, slack * min(0.1 + 2 * moved_by, 0.45), 4)).tolist())

    def _shape(self, sight: Sight, shape: Shape, pixels: Points, shown: Points) -> float | None:
        """Gives how clearly it shows, in log odds."""
        length, moved_by = self._gauge(shape.key, shape.points)
        if not shown.any():
            return None
        quad = clockwise(pixels[:4].astype(np.float32))
        area = min(quad_area(quad) / (0.7 * length**2), 1) * shown.mean()
        odds = self._keen + 2.5 + 1.7 * np.log(area + 0.06) - self._blurs * min(3 * moved_by, 3)
        if shape.kind in THINGS:
            odds += 2.5 * (shape.holder is not None) - 6.5 + self._error(shape.key, 2, moved_by)
        else:
            odds += 1.4 * self._error(shape.key, 1.1 if shape.kind == "fan" else 0.4, moved_by)
        score = 0.9 * _chance(odds)
        if score < LEAST_SCORE:
            return float(odds)
        box = self._box(np.vstack([pixels[shown], (pixels[shown] + pixels[-1]) / 2]), 0.06 * length, moved_by)
        # On its edge, a fan and a card pass for each other.
        mistaken = (
            shape.holder is not None and self._error((shape.key, "kind"), 0.7, moved_by) > 1.2 + 2.5 * area
        )
        if (shape.kind == "fan") != mistaken:
            sight.fans.append(Fan(box, score))
        else:
            held = _chance((2.5 if shape.holder else -3.5) + 1.5 * self._rng.normal())
            sight.cards.append(Card(box, quad, score, float(shown[:4].mean()), held, np.full(3, 128.0)))
        return float(odds)

    def _hand(self, sight: Sight, limb: Limb, pixels: Points, shown: Points, clear: float, kind: str) -> None:
        length, moved_by = self._gauge(limb.key, limb.outline)

        def error(name: str, habit: float) -> float:
            return self._error((limb.key, name), habit, moved_by)

        height = float(limb.joints[:2, 2].mean())
        odds = 7 * shown.mean() - 3 + 14 * min(height, 0) - self._blurs * moved_by + 1.3 * error("score", 0.4)
        if not shown.any() or (score := 0.85 * _chance(odds)) < LEAST_SCORE:
            return
        box = self._box(pixels[shown], 0.05 * length, moved_by)
        grip, wrist, elbow, chest = self._camera.project(limb.joints)
        ways = np.array([elbow, chest]) - (grip + wrist) / 2
        ways /= np.linalg.norm(ways, axis=1, keepdims=True) + 0.08 * length
        size = np.sqrt(abs((box[2] - box[0]) * (box[3] - box[1]))) + 1
        arm = np.vstack([(grip - box_centre(box)) / size, ways]) + self._rng.normal(0, 0.05, (3, 2))
        single = float(np.clip(clear + 1.2, -3, 3)) if kind != "fan" else -3.3
        if limb.at_a_fan and kind != "fan":
            single = max(single, -0.8)
        with_fan = _chance((min(clear + 3, 4) if kind == "fan" else -5) + 1.3 * error("fan", 0.5))
        with_card, close_up = (
            _chance(single + error(it, 0.6) + error("grip", 0.5)) for it in ("far", "near")
        )
        is_off = cv2.pointPolygonTest(self._table, limb.joints[0, :2].tolist(), False) < 0
        low = float(np.clip(-45 * (height + 0.03), -2.6 if is_off else -5, 0.8))
        below = _chance(low + 1.6 * error("below", 0.6))
        sight.hands.append(Hand(box, score, arm, with_card, with_fan, below, close_up))
