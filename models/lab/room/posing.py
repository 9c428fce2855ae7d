"""Seats a figure and brings each hand to its place, with a leaning spine and two-bone arms.

Places are measured from the seat: x to the player's right, y ahead from the table's edge, z up from its top.
"""

from dataclasses import astuple, dataclass

import numpy as np

from models.lab.room.figure import FINGERS, SIDES, Figure
from models.lab.room.space import AHEAD, RIGHT, UP, cross, frame, swing, turn, unit
from vision.images.geometry import Metres, Points

SWIVELS = np.linspace(0.25, 1.7, 16)
"""Radians by which an elbow may swing out from straight down."""


@dataclass(frozen=True)
class Gesture:
    """Of one hand. x and the turns are mirrored for the left, so that outward is positive for both."""

    x: float
    y: float
    z: float
    """Where thumb and finger meet."""
    pitch: float = -0.1
    inward: float = 0.0
    roll: float = 0.15
    """0 is palm down, and a quarter turn is thumb up."""
    curl: float = 0.2
    """0 is flat, and 1 a fist."""
    pinch: float = 0.0
    spread: float = 0.3

    def toward(self, other: "Gesture", share: float) -> "Gesture":
        return Gesture(*(a + (b - a) * share for a, b in zip(astuple(self), astuple(other), strict=True)))


@dataclass(frozen=True)
class Posture:
    back: float
    """From the table's edge to the hips."""
    slouch: float
    sway: float
    knees: float
    nod: float
    glance: float


@dataclass(frozen=True, eq=False)
class Arm:
    grip: Metres
    wrist: Metres
    elbow: Metres
    palm: Points
    """The hand's own axes."""


@dataclass(frozen=True, eq=False)
class Pose:
    bones: Points
    """A 4x4 matrix a bone, from the standing figure to the seat's axes."""
    arms: dict[int, Arm]
    chest: Metres


def pose(figure: Figure, posture: Posture, gestures: dict[int, Gesture]) -> Pose:
    return _Skeleton(figure, posture, gestures).pose


class _Skeleton:
    def __init__(self, figure: Figure, posture: Posture, gestures: dict[int, Gesture]) -> None:
        self.figure = figure
        self.bones = np.tile(np.eye(4), (len(figure.bone), 1, 1))
        self._trunk(posture, gestures)
        for side, end in SIDES.items():
            self._point(f"thigh_{end}", np.array([side * posture.knees, 1, -0.06]))
            self._point(f"calf_{end}", np.array([0, posture.knees - 0.1, -1]))
            for name in ("foot", "ball"):
                self._set(f"{name}_{end}", np.eye(3))
        arms = {side: self._arm(side, gesture) for side, gesture in gestures.items()}
        self.pose = Pose(self.bones, arms, Metres(self._head_of("spine_03")))

    def _head_of(self, name: str) -> Points:
        index = self.figure.bone[name]
        parent = self.bones[self.figure.parents[index]]
        return np.asarray(parent[:3, :3] @ self.figure.heads[index] + parent[:3, 3])

    def _set(self, name: str, rotation: Points) -> None:
        matrix, origin = self.bones[self.figure.bone[name]], self._head_of(name)
        matrix[:3, :3], matrix[:3, 3] = rotation, origin - rotation @ self.figure.at(name)

    def _point(self, name: str, way: Points) -> Points:
        index = self.figure.bone[name]
        parent = self.bones[self.figure.parents[index], :3, :3]
        rotation = swing(parent @ (self.figure.tails[index] - self.figure.heads[index]), way) @ parent
        self._set(name, rotation)
        return np.asarray(rotation)

    def _trunk(self, posture: Posture, gestures: dict[int, Gesture]) -> None:
        at = self.figure.at
        torso = at("upperarm_r")[2] - at("pelvis")[2]
        hips = np.array([0, -posture.back, max(-0.21, 0.19 - torso)])  # a child sits on a cushion
        reach = np.linalg.norm(at("hand_r") - at("upperarm_r")) + 0.75 * self.figure.hand_length
        lean, twist = np.array([posture.sway, posture.slouch, 0]), 0.0
        for side, it in gestures.items():
            way = np.array([side * it.x, it.y, it.z]) - hips - at(f"upperarm_{SIDES[side]}") + at("pelvis")
            short = (
                np.logaddexp(
                    0, (np.linalg.norm(way) - 0.92 * reach - posture.slouch * torso * unit(way)[1]) * 30
                )
                / 30
            )
            lean += unit(way * (1, 1, 0)) * min(short / torso, 0.6)
            twist += side * min(1.3 * short, 0.4) * unit(way)[1]
            hips += unit(way * (1, 1, 0)) * max(short - 0.6 * torso, 0)
        self.bones[0, :3, 3] = hips - at("pelvis")
        for name, share in (("spine_01", 0.75), ("spine_02", 1.0), ("spine_03", 1.2)):
            chest = turn(cross(UP, lean), share) @ turn(UP, twist * share)
            self._set(name, chest)
        for name, share in (("neck_01", 0.5), ("head", 1.0)):
            self._set(
                name, turn(UP, posture.glance * share) @ turn(RIGHT, -posture.nod * share - lean[1] / 2)
            )
        for end in SIDES.values():
            self._set(f"clavicle_{end}", chest)

    def _arm(self, side: int, it: Gesture) -> Arm:
        figure, end = self.figure, SIDES[side]
        shoulder, grip = self._head_of(f"upperarm_{end}"), np.array([side * it.x, it.y, it.z])
        upper, lower = np.linalg.norm(
            np.diff([figure.at(f"{n}_{end}") for n in ("upperarm", "lowerarm", "hand")], axis=0), axis=1
        )
        closed = max(it.curl, 0.55 * it.pinch)
        to_grip = (
            np.array([-0.14 * side, 0.85 - 0.3 * closed, -0.06 - 0.3 * min(closed, 0.7)]) * figure.hand_length
        )
        forearm = unit(grip - shoulder - (side * 0.1, 0, -0.25))
        for _ in range(3):
            across = unit(cross(forearm + 0.3 * AHEAD, UP))
            # Over the table a hand is about level, whatever its forearm does.
            level = np.clip(1 + 8 * it.z, 0, 1) * np.clip(1.3 - 4 * it.z, 0, 1)
            ahead = unit(forearm * (1, 1, 1 - 0.85 * level))
            palm = frame(ahead, cross(across, ahead))
            palm = palm @ turn(UP, side * it.inward) @ turn(RIGHT, it.pitch) @ turn(AHEAD, side * it.roll)
            wrist, elbow = _bend(shoulder, grip - palm @ to_grip, upper, lower, side)
            forearm = unit(forearm + 2 * unit(wrist - elbow))
        self._point(f"upperarm_{end}", elbow - shoulder)
        hand, untwisted = palm @ figure.palms[side].T, self._point(f"lowerarm_{end}", wrist - elbow)
        along = figure.at(f"hand_{end}") - figure.at(f"lowerarm_{end}")
        thumbward = (0.65 * hand + 0.35 * untwisted) @ figure.palms[side][:, 0]
        self._set(
            f"lowerarm_{end}", frame(wrist - elbow, thumbward) @ frame(along, figure.palms[side][:, 0]).T
        )
        self._set(f"hand_{end}", hand)
        self._fingers(side, it, hand)
        return Arm(Metres(wrist + palm @ to_grip), Metres(wrist), Metres(elbow), palm)

    def _fingers(self, side: int, it: Gesture, hand: Points) -> None:
        end, (across, along, back) = SIDES[side], self.figure.palms[side].T
        for index, finger in enumerate(FINGERS):
            curl = it.curl * (0.85 + 0.1 * index) * (1 - it.pinch) + it.pinch * (
                0.25 + it.curl * (0.3 + index / 5)
            )
            fanned = hand @ turn(back, side * (index - 1.2) * 0.16 * (1 - it.spread * 1.4 + curl / 2))
            for joint, bend in enumerate(np.cumsum([1.25, 1.5, 0.8]) * curl - (0.2, 0.3, 0.35), 1):
                self._set(f"{finger}_0{joint}_{end}", fanned @ turn(across, -bend))
        closed = max(it.curl, 0.7 * it.pinch)
        for joint in (1, 2, 3):
            tucked = turn(back, -side * closed * 0.28 * joint) @ turn(along, side * (0.35 - 0.6 * closed))
            self._set(f"thumb_0{joint}_{end}", hand @ tucked)


def _bend(shoulder: Points, wanted: Points, upper: float, lower: float, side: int) -> tuple[Points, Points]:
    """The wrist and the elbow, which swings out as far as it must to clear the table's edge."""
    way = unit(wanted - shoulder)
    span = float(np.clip(np.linalg.norm(wanted - shoulder), 0.1, 0.995 * (upper + lower)))
    wrist, along = shoulder + way * span, (upper**2 - lower**2 + span**2) / (2 * span)
    poles = np.column_stack([side * np.sin(SWIVELS), np.full(len(SWIVELS), -0.45), -np.cos(SWIVELS)])
    poles -= np.outer(poles @ way, way)
    poles /= np.linalg.norm(poles, axis=1, keepdims=True)
    elbows = shoulder + way * along + poles * np.sqrt(max(upper**2 - along**2, 0))
    forearms = elbows[:, None] + (wrist - elbows)[:, None] * np.linspace(0, 1, 6)[:, None]
    sunk = np.minimum(0.03 - forearms[..., 2], forearms[..., 1] + 0.02).clip(0).max(axis=1) * (
        wrist[2] > -0.02
    )
    cost = SWIVELS + 40 * sunk
    return wrist, np.average(elbows, axis=0, weights=np.exp(-6 * (cost - cost.min())))
