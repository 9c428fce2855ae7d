"""Films the acts of `models.lab.simulator` with seated people, as a webcam would.

An act says in centimetres where a card or a hand goes. How a body gets it there is settled here.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import cycle

import cv2
import numpy as np
from numpy.random import Generator

from models.lab.room.posing import Gesture
from models.lab.room.renderer import Drawing
from models.lab.room.scene import Interior, Shot, Surface, TableTop, invent_person, mug, plain_surface
from models.lab.room.space import UP, Mesh, disc, oblong, placed, prism, turn, unit
from models.lab.room.state import THICKNESS, Person, PlacedCard, Tableau, lying
from models.lab.simulator import cheats
from models.lab.simulator.actors import Act, Actors
from models.lab.simulator.camera_and_table import DISCARD, DRAW, FLOOR, Seat, Stage
from models.lab.simulator.renderer import card_sprites
from models.lab.simulator.table_state import Lying, Player, Thing, level
from models.lab.sprites import furniture, paint
from models.lab.sprites.invented_decks import Design
from models.lab.sprites.labels import CARD, HAND
from referee.deck import BACK
from vision.images.geometry import Metres, Picture, Points
from vision.sources.frames import Frame

SHUTTER = 1 / 50
SHOWS = 300
"""The pixels of a card that have to be in sight for it to show."""
RISES = np.array([0, -0.16, 0.13])
"""Metres, for someone who gets up and bends over the table."""


def in_metres(place: Points, raised: float = 0) -> Metres:
    """From the centimetres of an act, whose y points the other way."""
    return Metres(place * (0.01, -0.01, 0.01) + UP * raised)


def _chair(seat: Seat) -> Points:
    return placed(turn(UP, -seat.facing), in_metres(np.append(seat.place, 0)))


def _table(stage: Stage) -> TableTop:
    width, depth = np.array(stage.top) / 100
    seats = [_chair(it) for it in stage.seats.values()]
    return TableTop(disc(width / 2, 48) if stage.is_round else oblong(width, depth), seats)


def _mesh_of(rng: Generator, thing: Thing, napkin: Picture) -> Mesh:
    if thing.kind == "mug":
        return mug(rng)
    if thing.kind == "napkin":
        return prism(oblong(0.15, 0.15), 0, 0.002, napkin, 0.2)
    if thing.kind == "bowl":
        return prism(disc(0.06), 0, 0.035, furniture.cloth(rng, (32, 32), paint.any_colour(rng)), 0.12)
    if thing.kind == "holder":
        return prism(disc(0.04), 0, 0.03, paint.flat((8, 8), paint.any_colour(rng)), 1)
    if thing.kind == "cat":
        fur = furniture.wood(rng, (64, 64), paint.hsv(0.08, rng.random(), rng.uniform(0.1, 0.9)))
        return prism(disc(0.07) * (1, 2.6), 0.06, 0.2, fur, 0.3)
    width, depth = (0.07, 0.145) if thing.kind == "phone" else (0.17, 0.24)
    return prism(oblong(width, depth), 0, 0.008, paint.flat((8, 8), (35, 30, 30)), 1, 0.5)


class _Body:
    """Brings one person's hands where their player's have to be."""

    def __init__(self, rng: Generator, person: Person, player: Player) -> None:
        self.person, self.player = person, player
        person.side, self._chair = player.side, person.seat
        self._rest, self._holder, self._tilt = person.free, person.holder, person.fan_tilt
        self._posture, self._raised = person.posture, rng.uniform(0.01, 0.08)
        self._phases, self._lift, self._before = rng.uniform(0, 7, 6), 0.0, player.grip

    def follow(self, t: float, rate: int) -> None:
        person, player = self.person, self.player
        person.seat = self._chair @ placed(np.eye(3), player.stands * RISES)
        sway = np.sin(t * np.array([0.5, 0.8, 0.33, 1.1, 0.7, 0.45]) + self._phases)
        person.posture = replace(
            self._posture,
            slouch=self._posture.slouch + 0.05 * sway[0],
            sway=self._posture.sway + 0.04 * sway[2],
            glance=0.45 * sway[5],
        )
        person.cards, person.holding, person.side = player.cards, player.holding, player.side
        up = float(np.clip(player.fan[2] / 4, 0, 1))
        fan = person.own(in_metres(player.fan)) + up * (
            np.array([0, -0.03, self._raised]) + 0.006 * sway[[1, 3, 4]]
        )
        person.holder = replace(self._holder, x=-fan[0], y=fan[1], z=fan[2] + 0.012 * (1 - up))
        person.fan_tilt = self._tilt * (up if player.fan[2] >= 0 else 0.4) * (1 + 0.1 * sway[1])
        if player.face_down:
            person.fan_tilt = np.pi
        if "holder" in player.things:
            person.stand, person.holder = (
                Metres(person.own(in_metres(player.fan)) * (player.side, 1, 1)),
                self._rest,
            )

        grip = person.own(in_metres(player.grip - level(player.angle) * 2.8))
        at_fan = float(np.clip(1.25 - np.linalg.norm(player.grip - player.fan) / 14, 0, 1))
        speed, self._before = np.linalg.norm(player.grip - self._before) * rate, player.grip
        self._lift = 0.3 * self._lift + min(speed, 50) / 1500 * (grip[2] >= 0)
        grip += UP * (self._lift + 0.008) + at_fan * up * np.array([0.015, 0, self._raised + 0.045])
        busy = float(np.clip(np.linalg.norm(player.hand - player.rest) / 8, 0, 1))
        off = float(np.clip(abs(grip[2]) * 6 - 0.3, 0, 1))
        pinches = bool(player.holding) and not player.tucking
        active = Gesture(
            0, 0, 0, -0.15, 0.15 + 0.3 * at_fan, 0.35 + 0.9 * max(off, at_fan), 0.3, max(pinches, at_fan)
        )
        wanted = self._rest.toward(active, busy)
        person.free = replace(person.free.toward(wanted, 0.6), x=grip[0], y=grip[1], z=grip[2])
        down = np.pi if player.holding[:1] == [BACK] else 0
        person.card_tilt = max(at_fan * person.fan_tilt, off * 0.7) if at_fan or not down else down
        person.palmed = float(np.clip(person.palmed + (4 if player.tucking else -10) / rate, 0, 1))


class SeatedFilming:
    def __init__(
        self,
        rng: Generator,
        troupe: Actors,
        stage: Stage,
        elevation: float,
        size: tuple[int, int],
        surface: Surface = plain_surface,
        noise: int = 3,
        design: Design | None = None,
    ) -> None:
        """The camera is `elevation` degrees above the table top, and has `noise` levels of grain.

        Cards of a `design` other than the game's own cannot be read.
        """
        self._rng, self._troupe = rng, troupe
        deck = card_sprites(troupe.game.setup.game)
        if design:
            deck = dict(zip(deck, cycle(design.faces))) | {BACK: design.back}
        self.room = room = Interior(rng, list(stage.seats), deck, surface, table=_table(stage))
        room.discard, room.draw = in_metres(DISCARD), in_metres(DRAW)
        self.camera = room.camera(rng, size, elevation)
        self.layout = room.layout(self.camera)
        self._bodies = [_Body(rng, person, troupe.players[person.name]) for person in room.people]
        if onlooker := troupe.moment.onlooker:
            self._bodies.append(_Body(rng, invent_person(rng, "", _chair(onlooker.seat)), onlooker))
        napkin = furniture.cloth(rng, (32, 32), paint.paper_colour(rng))
        self._things = {
            thing: _mesh_of(rng, thing, napkin)
            for player in troupe.players.values()
            for thing in player.things.values()
        }
        self._noise, self._flicker = noise, rng.uniform(0, 0.007 * noise)
        self.shot: Shot | None = None
        """The latest, with its labels."""
        self._loose: list[Lying] = []
        self._gain: float | None = None
        self._grips: dict[int, Points] = {}

    def frames(self, acts: Sequence[Act]) -> Iterator[Frame]:
        return (Frame(t, self.film()) for t in self.moments(acts))

    def moments(self, acts: Sequence[Act]) -> Iterator[float]:
        """The acts run side by side. At each time, the people wait to be posed."""
        troupe, index = self._troupe, 0
        while acts:
            troupe.t, piled = index / troupe.rate, len(troupe.moment.discard)
            acts = [act for act in acts if next(act, False) is None]
            if len(troupe.moment.discard) > piled:
                for card in troupe.moment.discard[max(piled - 2, 0) : piled]:
                    card.centre = card.centre + np.append(self._rng.normal(0, 0.25, 2), 0)
            cheats.fall(troupe)
            yield troupe.t
            index += 1

    def pose(self) -> Tableau:
        """Moves everyone on by one frame."""
        troupe, state = self._troupe, self._troupe.moment
        for body in self._bodies:
            body.follow(troupe.t, troupe.rate)
        stock = [
            lying(BACK, in_metres(DRAW, 0.0015 * (it + 1)), 0.01 * it) for it in range(-(-state.draw // 6))
        ]
        moment = Tableau(
            [it.person for it in self._bodies if not it.player.away],
            _cards(state.discard),
            stock,
            light=state.light,
        )
        self._loose = state.open + state.aside + state.floor
        moment.loose = _cards(self._loose)
        return moment

    def rehearse(self) -> None:
        """Poses, and notes where the hands are, so that the next frame has its blur."""
        hands = (
            it for person in self.pose().people for it in self.room.hands(person, person.pose(), self.camera)
        )
        self._grips = dict(enumerate(np.asarray(it.label.grip) for it in hands))

    def film(self, posed: Tableau | None = None) -> Picture:
        moment, state = posed or self.pose(), self._troupe.moment
        things = [Drawing(mesh, placed(np.eye(3), in_metres(it.centre))) for it, mesh in self._things.items()]
        across, down, _ = state.bump / self.camera.focal
        camera = replace(self.camera, aim=self.camera.aim + np.array([across, down, 0]))
        self.shot = self.room.shoot(moment, camera, things)
        return self._exposed(self._blurred(self.shot))

    def noting_what_shows(self, player: Player, act: Act) -> Act:
        """Adds to the truth of a cheat in `act` for how many seconds its card showed."""
        troupe, frames = self._troupe, 0
        state, first = troupe.moment, len(troupe.truth)
        let_go: list[Lying] = []
        while True:
            before = {id(card) for card in state.aside + state.floor}
            if next(act, False) is not None:
                break
            let_go += [card for card in state.aside + state.floor if id(card) not in before]
            yield
            frames += self.pixels_shown(player, let_go) >= SHOWS
        for event in troupe.truth[first:]:
            if (event["event"], event["player"]) == ("cheat", player.name):
                event["shown"] = frames / troupe.rate

    def pixels_shown(self, player: Player, let_go: Sequence[Lying]) -> int:
        """In the latest frame, of the one card that `player` holds, or of those that were `let_go`."""
        if self.shot is None:
            return 0
        shot = self.shot
        cards = [(tag, shot.whose[tag - 1]) for tag, it in enumerate(shot.drawn, 1) if it.label.kind == CARD]
        loose = zip(self._loose[::-1], (tag for tag, owner in cards if not owner), strict=False)
        tags = [tag for tag, owner in cards if owner == player.name]
        tags += [tag for card, tag in loose if any(card is it for it in let_go)]
        return max((int(np.count_nonzero(shot.owner == tag)) for tag in tags), default=0)

    def _blurred(self, shot: Shot) -> Picture:
        """Each moving hand is smeared along its way, with what it holds."""
        picture = cv2.GaussianBlur(shot.picture, (3, 3), 0.55)
        hands = [it for it in zip(shot.drawn, shot.whose, strict=True) if it[0].label.kind == HAND]
        for index, (hand, owner) in enumerate(hands):
            grip = np.asarray(hand.label.grip)
            smear = (grip - self._grips.get(index, grip)) * self._troupe.rate * SHUTTER
            self._grips[index], reach = grip, int(np.abs(smear).max() / 2)
            (x0, y0), (x1, y1) = (grip + np.array([[-1.4], [1.4]]) * np.sqrt(hand.area)).clip(0).astype(int)
            if reach and (part := picture[y0:y1, x0:x1]).size:
                kernel = np.zeros((2 * reach + 1, 2 * reach + 1), np.float32)
                cv2.line(kernel, paint.pixel(reach - smear / 2), paint.pixel(reach + smear / 2), (1,))
                moves = np.array([False] + [name == owner for name in shot.whose])[shot.owner[y0:y1, x0:x1]]
                mask = cv2.filter2D(moves.astype(np.float32), -1, kernel).clip(0, 1)
                part[:] = cv2.blendLinear(cv2.filter2D(part, -1, kernel / kernel.sum()), part, mask, 1 - mask)
        return picture

    def _exposed(self, picture: Picture) -> Picture:
        """The camera follows the light within a second or two, and the lamp flickers."""
        wanted = float(np.clip(120 / (picture[::16, ::16].mean() + 1), 0.85, 1.35))
        self._gain = wanted if self._gain is None else self._gain + (wanted - self._gain) / self._troupe.rate
        lit = cv2.convertScaleAbs(
            picture, alpha=self._gain * (1 + self._flicker * np.sin(self._troupe.t * 23))
        )
        if not self._noise:
            return lit
        grain = self._rng.integers(0, 2 * self._noise, (len(lit) // 6 + 1, *lit.shape[1:]), np.uint8)
        return cv2.add(lit, np.tile(grain, (6, 1, 1))[: len(lit)])


def _cards(laid: list[Lying]) -> list[PlacedCard]:
    cards = []
    for layer, it in enumerate(laid, 1):
        height = it.centre[2] / 100 if it.centre[2] < -1 or it.centre[2] > 8 else 0
        card = lying(it.card, in_metres(it.centre * (1, 1, 0), height + layer * THICKNESS / 2), -it.angle)
        if it.centre[2] > FLOOR and not -0.1 <= height <= 0:
            card.place[:3, :3] = turn(unit(np.array([1, 0.4, 0])), 5 * height) @ card.place[:3, :3]
        cards.append(card)
    return cards
