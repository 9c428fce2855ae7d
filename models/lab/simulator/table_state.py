"""Where every player and card is at one moment, in the centimetres of `stage`."""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from models.lab.simulator.camera_and_table import Seat
from models.lab.sprites.paint import heading
from vision.images.geometry import Points

LAP = -13.0
Keeps = Literal["hand", "table", "lap"]
FAN_PLACES = {"hand": (-6, 11, 5), "table": (-7, 13, 0.2), "lap": (-5, -5, LAP + 4)}


def level(angle: float) -> Points:
    return np.append(heading(angle), 0)


@dataclass(eq=False)
class Lying:
    card: str
    centre: Points
    angle: float


@dataclass(eq=False)
class Thing:
    kind: Literal["mug", "napkin", "bowl", "phone", "tablet", "holder", "cat"]
    centre: Points


@dataclass(eq=False)
class Player:
    name: str
    seat: Seat
    build: float = 1.0
    """A child's is about 0.8."""
    left_handed: bool = False
    keeps: Keeps = "hand"
    shows_faces: bool = False
    """Whether the camera sees the faces of their cards, or the backs."""
    huddles: bool = False
    """Holds the cards at the table's very edge, and goes under it right beside them."""
    cards: list[str] = field(default_factory=list)
    holding: list[str] = field(default_factory=list)
    """What the camera sees of the cards in the free hand."""
    tucking: bool = False
    """Those cards go under whatever they meet."""
    hand: Points = field(init=False)
    """The middle of the free hand; the other holds the fan."""
    fan: Points = field(init=False)
    things: dict[str, Thing] = field(default_factory=dict)
    rests_at: tuple[float, float] = (14, 6)
    """Outward and ahead, for the free hand."""
    rests_up: float = 2
    face_down: bool = False
    """Their cards lie so, when they lie on the table."""
    away: bool = False
    stands: float = 0
    """How far they have risen from their chair, from 0 to 1."""

    def __post_init__(self) -> None:
        self.hand, self.fan = self.rest, self.fan_place(self.keeps)

    @property
    def side(self) -> int:
        return -1 if self.left_handed else 1

    def at(self, outward: float, ahead: float, up: float = 0) -> Points:
        """A point measured from this player's seat. `outward` is to the side of the free hand."""
        facing = self.seat.facing
        step = level(facing + np.pi / 2) * outward * self.side + level(facing) * ahead
        return np.asarray(np.array([*self.seat.place, up]) + step)

    def fan_place(self, keeps: Keeps) -> Points:
        return self.at(*((-5, 5, 4) if self.huddles and keeps == "hand" else FAN_PLACES[keeps]))

    @property
    def dip(self) -> float:
        """How far outward the hand goes under the table."""
        return 2 if self.huddles else 8

    @property
    def rest(self) -> Points:
        return self.at(self.rests_at[0] * self.build, self.rests_at[1], self.rests_up)

    @property
    def _pivot(self) -> Points:
        return self.at(20 * self.build, -24)

    @property
    def angle(self) -> float:
        x, y, _ = self.hand - self._pivot
        return float(np.arctan2(x, -y))

    @property
    def grip(self) -> Points:
        """The middle of a card in the free hand."""
        return np.asarray(self.hand + level(self.angle) * 7.4 * self.build)

    def hand_for(self, grip: Points) -> Points:
        """Where the hand has to be to hold a card at `grip`."""
        toward = (grip - self._pivot) * (1, 1, 0)
        return np.asarray(grip - toward / np.linalg.norm(toward) * 7.4 * self.build)

    @property
    def fan_angle(self) -> float:
        return self.seat.facing + 0.3 * self.side

    @property
    def fan_hand(self) -> Points:
        if self.keeps == "table":
            return self.at(-21 * self.build, 4, 2)
        return np.asarray(self.fan - level(self.fan_angle) * 7.6 * self.build)


@dataclass
class Moment:
    players: list[Player]
    discard: list[Lying] = field(default_factory=list)
    draw: int = 0
    open: list[Lying] = field(default_factory=list)
    """In rows before the players, the lowest first."""
    aside: list[Lying] = field(default_factory=list)
    floor: list[Lying] = field(default_factory=list)
    """Also those on their way down."""
    onlooker: Player | None = None
    light: float = 1.0
    bump: Points = field(default_factory=lambda: np.zeros(3))
    """How far the camera was knocked: across and down in pixels, and around in degrees."""
