"""Guesses what a detector would see of a posed room, with no picture. That takes a twentieth of the time.

Each guesser has flaws of its own: it may lose cards in a moving hand, or take a phone for one.
"""

from collections.abc import Hashable

import cv2
import numpy as np
from numpy.random import Generator

from models.lab.room.renderer import Camera
from models.lab.room.sketch import THINGS, Limb, Shape, Sketch
from models.lab.room.state import CARD_LENGTH
from vision.images.geometry import Box, Metres, Points, box_around, box_centre, clockwise, quad_area
from vision.networks.detector import Card, Fan, Hand, Sight, distinct
from vision.table.motion import grown
from vision.table.motion_scanner import LEAST_SCORE

LINGERS = 0.7
"""The share of a look's error that the next look has too."""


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

    def _error(self, key: Hashable, habit: float, moved_by: float) -> float:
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
        box = np.array(grown(box_around(pixels), slack))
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
