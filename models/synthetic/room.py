"""Draws a table and its players from above, as they are at one moment."""

from dataclasses import dataclass, field

import cv2
import numpy as np
from numpy.random import Generator

from models import DECKS
from models.synthetic import furniture, hands, paint
from models.synthetic.canvas import Canvas, bar, rectangle
from models.synthetic.paint import heading
from referee.deck import BACK, read_deck
from vision.geometry import Picture, Points, box_corners
from vision.layout import Layout
from vision.pictures import read_picture

CARD_WIDTH, CARD_LENGTH, HAND_LENGTH = 57, 80, 98
TOP = (235, 115, 1045, 605)
LAYOUT = Layout(
    (1280, 720),
    box_corners(TOP),
    discard=np.array([700.0, 360]),
    draw=np.array([575.0, 360]),
    seats={
        "North": np.array([640.0, 115]),
        "East": np.array([1045.0, 360]),
        "South": np.array([640.0, 605]),
        "West": np.array([235.0, 360]),
    },
)


def card_sprites() -> dict[str, Picture]:
    """Our own deck, by name."""
    return {
        name: paint.rounded(cv2.resize(read_picture(paths[0]), (126, 176), interpolation=cv2.INTER_AREA), 7)
        for name, paths in read_deck(DECKS / "moths").pictures.items()
    }


@dataclass
class Lying:
    card: str
    centre: Points
    angle: float
    size: float = 1.0
    """Less than 1 toward the floor."""


@dataclass
class Player:
    name: str
    facing: float
    hand: Points = field(init=False)
    """The middle of the free hand; the other holds the fan."""
    cards: list[str] = field(default_factory=list)
    holding: str | None = None
    """What the camera sees of the card in the free hand."""
    under_table: bool = False

    def __post_init__(self) -> None:
        self.hand = self.rest

    def at(self, right: float, ahead: float) -> Points:
        """A point measured from this player's seat."""
        step = heading(self.facing + np.pi / 2) * right + heading(self.facing) * ahead
        point: Points = LAYOUT.seats[self.name] + step
        return point

    @property
    def rest(self) -> Points:
        return self.at(85, 48)

    @property
    def fan(self) -> Points:
        return self.at(-52, 82)

    @property
    def angle(self) -> float:
        x, y = self.hand - self.at(105, -150)
        return float(np.arctan2(x, -y))

    @property
    def grip(self) -> Points:
        """The middle of a card in the free hand."""
        return np.asarray(self.hand + heading(self.angle) * 52)

    def hand_for(self, grip: Points) -> Points:
        """Where the hand has to be to hold a card at `grip`."""
        toward = grip - self.at(105, -150)
        return np.asarray(grip - toward / np.hypot(*toward) * 52)


@dataclass
class Moment:
    players: list[Player]
    discard: list[Lying] = field(default_factory=list)
    draw: int = 0
    floor: list[Lying] = field(default_factory=list)


class Room:
    def __init__(self, rng: Generator) -> None:
        self._cards = card_sprites()
        self._floor = furniture.cloth(rng, LAYOUT.size, (112, 104, 96))
        self._top = furniture.wood(rng, (TOP[2] - TOP[0], TOP[3] - TOP[1]), (92, 142, 188))
        skins = [hands.skin_tone(rng, darkness) for darkness in rng.permutation([0.08, 0.3, 0.55, 0.8])]
        shirts = [paint.hsv(rng.uniform(0, 0.1) + quarter / 4, 0.55, 0.7) for quarter in range(4)]
        self._hands, self._arms = {}, {}
        canvas = Canvas(self._floor)
        for index, (name, skin, shirt) in enumerate(zip(LAYOUT.seats, skins, shirts, strict=True)):
            self._hands[name] = hands.draw_hand(rng, skin, 0.4), cv2.flip(hands.draw_hand(rng, skin, 0.75), 1)
            self._arms[name] = hands.draw_arm(rng, shirt)
            player = Player(name, np.pi + index * np.pi / 2)
            trousers = hands.draw_arm(rng, (110, 70, 45))
            for side in (-30, 30):
                canvas.lay(trousers, bar(player.at(side, 20), player.at(side, -130), 56), lift=4)
            body = paint.rounded(furniture.cloth(rng, (200, 84), shirt), 42)
            canvas.lay(body, rectangle(player.at(0, -140), 200, 84, player.facing), lift=6)
            hair = paint.rounded(
                furniture.wood(rng, (84, 84), paint.hsv(0.07, 0.6, rng.uniform(0.15, 0.5))), 42
            )
            canvas.lay(hair, rectangle(player.at(0, -150), 84, 92, player.facing), lift=5)

    def draw(self, moment: Moment) -> Picture:
        canvas = Canvas(self._floor.copy())
        for card in moment.floor:
            self._card(canvas, card)
        for player in moment.players:
            if player.under_table:
                self._free_arm(canvas, player)
        canvas.picture[TOP[1] : TOP[3], TOP[0] : TOP[2]] = self._top
        for layer in range(min(moment.draw, 3)):
            self._card(canvas, Lying(BACK, LAYOUT.draw - layer * 1.5, 0.03))
        for card in moment.discard[-6:]:
            self._card(canvas, card)
        for player in moment.players:
            shown = min(len(player.cards), 9)
            for turn in player.facing + 0.2 + (np.arange(shown) - (shown - 1) / 2) * 0.2:
                self._card(
                    canvas, Lying(BACK, player.fan + (heading(turn) - heading(player.facing)) * 34, turn)
                )
            self._arm(canvas, player, player.at(-62, 30), player.facing + 0.2, left=True)
        for player in moment.players:
            if not player.under_table:
                self._free_arm(canvas, player)
        return canvas.picture

    def _card(self, canvas: Canvas, card: Lying) -> None:
        quad = rectangle(card.centre, CARD_WIDTH * card.size, CARD_LENGTH * card.size, card.angle)
        canvas.lay(self._cards[card.card], quad)

    def _free_arm(self, canvas: Canvas, player: Player) -> None:
        if player.holding:
            self._card(canvas, Lying(player.holding, player.grip, player.angle))
        self._arm(canvas, player, player.hand, player.angle, left=False)

    def _arm(self, canvas: Canvas, player: Player, centre: Points, angle: float, left: bool) -> None:
        sprite, sleeve = self._hands[player.name][left], self._arms[player.name]
        length = HAND_LENGTH * (0.9 if left else 1)
        quad = rectangle(centre, length * sprite.shape[1] / sprite.shape[0], length, angle)
        canvas.lay(sprite, quad, lift=3)
        wrist, shoulder = centre - heading(angle) * length * 0.36, player.at(-88 if left else 88, -160)
        canvas.lay(sleeve, bar(wrist, shoulder, 42), shadow=0)
