"""Draws a table and its players through the stage's lens, as they are at one moment."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from models import DECKS
from models.lab.simulator.camera_and_table import DRAW, FLOOR, Lens, Stage
from models.lab.simulator.table_state import LAP, Lying, Moment, Player, Thing, level
from models.lab.sprites import furniture, hands, heads, paint
from models.lab.sprites.canvas import Canvas, bar, rectangle
from models.lab.sprites.paint import Colour
from referee.deck import BACK, read_deck
from vision.images.geometry import Picture, Points
from vision.images.pixels import read_picture

CARD = 6.3, 8.8
HAND_LENGTH, FAN = 14.0, 17


def card_sprites(deck: str = "moths") -> dict[str, Picture]:
    """Our own deck, by name."""
    return {
        name: paint.rounded(cv2.resize(read_picture(paths[0]), (126, 176), interpolation=cv2.INTER_AREA), 7)
        for name, paths in read_deck(DECKS / deck).pictures.items()
    }


@dataclass(frozen=True)
class _Figure:
    """The sprites of one player."""

    open_hand: Picture
    pinch: Picture
    fist: Picture
    sleeve: Picture
    shirt: Picture
    trousers: Picture
    hair: Picture
    face: Picture


def _figure(rng: Generator, skin: Colour, shirt: Colour, photographed: Sequence[Picture]) -> _Figure:
    poses = [
        hands.with_skin(paint.pick(rng, photographed), skin)
        if photographed
        else hands.draw_hand(rng, skin, curl)
        for curl in (0.25, 0.5, 0.75)
    ]
    return _Figure(
        poses[0],
        poses[1],
        poses[2],
        hands.draw_arm(rng, skin if rng.random() < 0.2 else shirt),
        paint.rounded(furniture.cloth(rng, (96, 96), shirt), 36),
        hands.draw_arm(rng, paint.hsv(rng.uniform(0.55, 0.7), rng.uniform(0.1, 0.6), rng.uniform(0.2, 0.5))),
        paint.rounded(furniture.wood(rng, (84, 84), paint.hsv(0.07, 0.6, rng.uniform(0.15, 0.5))), 42),
        heads.draw_head(rng, skin),
    )


class Room:
    def __init__(
        self,
        rng: Generator,
        stage: Stage,
        top: Picture,
        floor: Picture,
        photographed: Sequence[Picture] = (),
        deck: str = "moths",
    ) -> None:
        """`top` and `floor` are their surfaces. Without `photographed` hands, the hands are drawn."""
        self._lens, self._cards, self._floor = stage.lens, card_sprites(deck), floor
        seats = len(stage.seats)
        skins = [
            hands.skin_tone(rng, darkness) for darkness in rng.permutation(np.linspace(0.08, 0.8, seats))
        ]
        self._figures = {
            name: _figure(rng, skin, paint.hsv(rng.uniform(0, 0.1) + index / seats, 0.55, 0.7), photographed)
            for index, (name, skin) in enumerate(zip(stage.seats, skins, strict=True))
        }
        mug = paint.flat((96, 96), paint.any_colour(rng))
        side = paint.rounded(cv2.convertScaleAbs(mug, alpha=0.8), 48)
        cv2.circle(mug, (48, 48), 38, (30, 45, 70), -1, cv2.LINE_AA)
        napkin = paint.rounded(furniture.cloth(rng, (96, 96), paint.any_colour(rng)), 2)
        self._things = {"mug": ([side] * 2 + [paint.rounded(mug, 48)], 7.5), "napkin": ([napkin], 13.0)}
        table = Canvas(floor.copy())
        sprite = paint.rounded(cv2.resize(top, (800, 800)), 400 if stage.is_round else 4)
        table.lay(sprite, self._lens.quad(np.zeros(3), *stage.top, 0), tag=1, shadow=0)
        self._table = table
        self._fans: dict[tuple[str, ...], Picture] = {}
        self._bodies: Canvas | None = None

    def draw(self, moment: Moment) -> Picture:
        canvas = Canvas(self._floor.copy())
        for card in moment.floor:
            if card.centre[2] < LAP:
                self._card(canvas, card)
        for player in moment.players:
            if player.tucking and player.hand[2] < 0:
                self._held(canvas, player)
        if self._bodies is None:
            self._bodies = Canvas(self._floor.copy())
            for player in moment.players:
                self._body(self._bodies, player)
        cv2.copyTo(self._bodies.picture, self._bodies.owner, canvas.picture)
        for player in moment.players:
            if player.fan[2] < 0:
                self._fan(canvas, player)
            if player.hand[2] < 0:
                self._free_arm(canvas, player)
        for card in moment.floor:
            if card.centre[2] >= LAP:
                self._card(canvas, card)
        cv2.copyTo(self._table.picture, self._table.owner, canvas.picture)
        for layer in range(min(moment.draw, 3)):
            self._card(canvas, Lying(BACK, DRAW - layer * np.array([0.15, 0.15, 0]), 0.03))
        for card in moment.discard[-6:] + moment.open:
            self._card(canvas, card)
        for player in moment.players:
            if player.tucking and player.hand[2] >= 0:
                self._held(canvas, player)
        things = [thing for player in moment.players for thing in player.things.values()]
        for thing in sorted(things, key=lambda thing: thing.kind == "mug"):
            self._thing(canvas, thing)
        for card in moment.aside:
            self._card(canvas, card)
        for player in moment.players:
            if player.fan[2] >= 0:
                self._fan(canvas, player)
        for player in sorted(moment.players, key=lambda player: player.seat.place[1]):
            if player.hand[2] >= 0:
                self._free_arm(canvas, player)
            self._head(canvas, player)
        return canvas.picture

    def _body(self, canvas: Canvas, player: Player) -> None:
        figure, build = self._figures[player.name], player.build
        for side in (-7 * build, 7 * build):
            knee = player.at(side, 12, LAP - 3)
            self._limb(canvas, figure.trousers, player.at(side, 14, FLOOR), knee, 10 * build)
            self._limb(canvas, figure.trousers, knee, player.at(side, -26, LAP - 3), 14 * build)
        for up in np.linspace(LAP, 22 * build, 4):
            quad = self._lens.quad(player.at(0, -27, up), 34 * build, 20 * build, player.seat.facing, 0.5)
            canvas.lay(figure.shirt, quad, tag=1, shadow=0)

    def _head(self, canvas: Canvas, player: Player) -> None:
        figure, place = self._figures[player.name], player.at(0, -26, 34 * player.build)
        facing_us = self._lens.tilt > 0.4 and np.cos(player.seat.facing) < -0.3
        size = 18 * float(self._lens.scale(place))
        quad = rectangle(self._lens.project(place), size, size * (1.2 if facing_us else 1), 0)
        canvas.lay(figure.face if facing_us else figure.hair, quad, shadow=0)

    def _card(self, canvas: Canvas, card: Lying, bulk: float = 0) -> None:
        canvas.lay(self._cards[card.card], self._lens.quad(card.centre, *CARD, card.angle, bulk))

    def _thing(self, canvas: Canvas, thing: Thing) -> None:
        layers, size = self._things[thing.kind]
        for up, sprite in enumerate(layers):
            canvas.lay(sprite, self._lens.quad(thing.centre + (0, 0, 3.5 * up), size, size, 0.3), shadow=0)

    def _fan(self, canvas: Canvas, player: Player) -> None:
        if player.cards:
            shown = tuple(card if player.shows_faces else BACK for card in player.cards[:9])
            if shown not in self._fans:
                self._fans[shown] = self._spread(shown)
            bulk = 0 if player.keeps == "table" else 0.4
            canvas.lay(self._fans[shown], self._lens.quad(player.fan, FAN, FAN, player.fan_angle, bulk))
        self._arm(canvas, player, self._figures[player.name].fist, player.fan_hand, player.fan_angle, -1)

    def _spread(self, cards: tuple[str, ...]) -> Picture:
        """A sprite of a fan, whose middle is that of its middle card."""
        zoom = 14
        canvas = Canvas(paint.flat((FAN * zoom, FAN * zoom), (200, 200, 200)))
        for index, card in enumerate(cards):
            turn = (index - (len(cards) - 1) / 2) * 0.2
            middle = (FAN / 2 + (paint.heading(turn) - paint.heading(0)) * 3.8) * zoom
            canvas.lay(self._cards[card], rectangle(middle, CARD[0] * zoom, CARD[1] * zoom, turn), tag=255)
        return np.dstack([canvas.picture, canvas.owner])

    def _held(self, canvas: Canvas, player: Player) -> None:
        for index, card in enumerate(player.holding):
            self._card(canvas, Lying(card, player.grip, player.angle + 0.15 * index), 0.4)

    def _free_arm(self, canvas: Canvas, player: Player) -> None:
        figure = self._figures[player.name]
        if not player.tucking:
            self._held(canvas, player)
        self._arm(
            canvas, player, figure.pinch if player.holding else figure.open_hand, player.hand, player.angle, 1
        )

    def _arm(
        self, canvas: Canvas, player: Player, sprite: Picture, centre: Points, angle: float, side: int
    ) -> None:
        build, sleeve = player.build, self._figures[player.name].sleeve
        length = HAND_LENGTH * build * (1 if side > 0 else 0.9)
        width = length * min(sprite.shape[1] / sprite.shape[0], 0.85)
        sprite = sprite if side * player.side > 0 else cv2.flip(sprite, 1)
        canvas.lay(sprite, self._lens.quad(centre, width, length, angle, 0.6), lift=3)
        wrist, shoulder = centre - level(angle) * length * 0.38, player.at(16 * build * side, -26, 20 * build)
        elbow = (wrist + shoulder) / 2 + player.at(3 * side, 0, -6) - player.at(0, 0)
        self._limb(canvas, sleeve, wrist, elbow + (elbow - wrist) * 0.1, 5.6 * build)
        self._limb(canvas, sleeve, elbow, shoulder, 7 * build)

    def _limb(self, canvas: Canvas, sprite: Picture, start: Points, end: Points, width: float) -> None:
        ends = self._lens.project(np.array([start, end]))
        if np.abs(ends[0] - ends[1]).max() > 2:
            canvas.lay(sprite, bar(ends[0], ends[1], width * float(self._lens.scale(start))), tag=1, shadow=0)

    def draw_floor(self, moment: Moment) -> Picture:
        """What a second camera under the table sees: the floor, and what has nearly reached it."""
        canvas = Canvas(self._floor.copy())
        lens = Lens(self._lens.size, 0.7, 260, self._lens.size[0] / 230)
        for card in moment.floor:
            if card.centre[2] < FLOOR + 25:
                quad = lens.quad(card.centre - (0, 0, FLOOR), *CARD, card.angle)
                canvas.lay(self._cards[card.card], quad)
        return canvas.picture
