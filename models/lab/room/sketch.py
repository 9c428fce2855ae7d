"""A posed room as points and balls, from which any camera's sightings can be guessed."""

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np

from models.lab.room.filming import in_metres
from models.lab.room.space import at_height, moved, oblong
from models.lab.room.state import CARD_LENGTH, PlacedCard, Tableau
from models.lab.simulator.table_state import Thing
from vision.images.geometry import Metres, Points

CORNERS = at_height(oblong(0.063, CARD_LENGTH))
THINGS = {"phone": (0.07, 0.145), "napkin": (0.15, 0.15), "bowl": (0.05, 0.09)}
"""Metres. Of a bowl, it is a piece of the rim that passes for a card."""
HEAD, CHEST, THIGH, ARM, PALM = 0.1, 0.12, 0.06, 0.03, 0.038
"""The radii of the balls that stand in for a body."""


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
    shapes = [_card(number, it) for number, it in enumerate(moment.loose)]
    shapes += [_card("draw", it) for it in moment.draw[-1:]]
    shapes += [_card("discard", it) for it in moment.discard[-1:]]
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
