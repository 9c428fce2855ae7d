"""Where every person and card is at one moment."""

from dataclasses import dataclass, field

import numpy as np

from models.lab.room.figure import Figure
from models.lab.room.posing import Gesture, Pose, Posture, pose
from models.lab.room.space import AHEAD, RIGHT, UP, frame, moved, placed, turn
from vision.images.geometry import Metres, Points

CARD_LENGTH = 0.088
THICKNESS = 0.0004
FLOOR = -0.74


@dataclass(eq=False)
class PlacedCard:
    name: str
    place: Points
    """A 4x4 matrix. The face looks along its z."""

    @property
    def centre(self) -> Metres:
        return Metres(self.place[:3, 3])


def lying(name: str, centre: Metres, angle: float, face_up: bool = True) -> PlacedCard:
    return PlacedCard(name, placed(turn(UP, angle) @ turn(AHEAD, 0 if face_up else np.pi), centre))


@dataclass(eq=False)
class Person:
    name: str
    figure: Figure
    seat: Points
    """A 4x4 matrix from the seat's axes to the table's."""
    posture: Posture
    side: int
    """Of the free hand: 1 for the right. The other holds the fan."""
    free: Gesture
    holder: Gesture
    cards: list[str] = field(default_factory=list)
    fan_tilt: float = 1.0
    """From flat and face up, toward upright with the faces to the player."""
    fan_spread: float = 0.16
    holding: list[str] = field(default_factory=list)
    """In the free hand."""
    card_tilt: float = 0.0
    """As `fan_tilt`; half a turn is face down."""
    stand: Metres | None = None
    """Where a card holder has the fan, in the seat's axes."""
    palmed: float = 0.0
    """How far that card is drawn in under the palm, from 0 to 1."""

    def pose(self) -> Pose:
        return pose(self.figure, self.posture, {self.side: self.free, -self.side: self.holder})

    def own(self, point: Metres) -> Metres:
        """A point on the table as the free hand's gestures give it."""
        return Metres(moved(point, np.linalg.inv(self.seat)) * (self.side, 1, 1))

    def fan_base(self, grip: Metres) -> Points:
        """In the seat's axes."""
        facing = turn(UP, self.side * 0.3) @ turn(RIGHT, self.fan_tilt)
        return placed(facing, grip)

    def fan(self, posed: Pose) -> list[PlacedCard]:
        held_at = posed.arms[-self.side].grip if self.stand is None else self.stand
        base, count = self.seat @ self.fan_base(held_at), len(self.cards)
        spread = min(self.fan_spread, 2.0 / max(count, 1))
        turns = [turn(UP, ((count - 1) / 2 - index) * spread) for index in range(count)]
        return [
            PlacedCard(name, base @ placed(it, it @ (0, 0.036, 0.004 + index * THICKNESS)))
            for index, (name, it) in enumerate(zip(self.cards, turns, strict=True))
        ]

    def in_hand(self, posed: Pose) -> list[PlacedCard]:
        arm = posed.arms[self.side]
        heading = frame(arm.palm[:, 1] * (1, 1, 0.2), UP)
        # A card is turned over about its length, as a wrist does it.
        lifted = min(self.card_tilt, 1.3) * np.clip((np.pi - self.card_tilt) / (np.pi - 1.3), 0, 1)
        over = np.pi * np.clip((self.card_tilt - 1.3) / (np.pi - 1.3), 0, 1)
        pinched = heading @ turn(RIGHT, lifted) @ turn(AHEAD, self.side * over)
        under = arm.wrist + arm.palm @ (0, 0.55, -0.17) * self.figure.hand_length
        centre = (arm.grip + pinched[:, 1] * 0.028) * (1 - self.palmed) + under * self.palmed
        rotation = arm.palm @ turn(AHEAD, np.pi) if self.palmed > 0.5 else pinched
        return [
            PlacedCard(name, self.seat @ placed(rotation, centre + UP * index * THICKNESS))
            for index, name in enumerate(self.holding)
        ]


@dataclass
class Tableau:
    people: list[Person]
    discard: list[PlacedCard] = field(default_factory=list)
    draw: list[PlacedCard] = field(default_factory=list)
    loose: list[PlacedCard] = field(default_factory=list)
    """In rows, in laps, on the floor, and on their way down."""
    light: float = 1.0
