"""An invented room: a table with its seats, people, things, a lamp and a camera. It draws any moment."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.random import Generator

from models.lab.room.figure import Figure
from models.lab.room.posing import Gesture, Pose, Posture
from models.lab.room.renderer import Camera, Drawing, Light, Renderer
from models.lab.room.space import (
    AHEAD,
    UP,
    Mesh,
    at_height,
    disc,
    moved,
    oblong,
    placed,
    prism,
    triangles,
    turn,
    unit,
)
from models.lab.room.state import CARD_LENGTH, FLOOR, Person, PlacedCard, Tableau
from models.lab.sprites import furniture, paint
from models.lab.sprites.labels import CARD, FAN, HAND, Drawn, Label
from referee.deck import BACK
from vision.images.geometry import Metres, Picture, Points, clockwise, quad_area
from vision.table.layout import Layout

Surface = Callable[[Generator], Picture]


def plain_surface(rng: Generator) -> Picture:
    return furniture.any_surface(rng, (640, 640))


@dataclass(frozen=True, eq=False)
class TableTop:
    outline: Points
    seats: list[Points]
    """Clockwise: a 4x4 matrix each, from the seat's axes."""

    @classmethod
    def invent(cls, rng: Generator, count: int) -> "TableTop":
        if rng.random() < 0.25:
            radius = 0.3 + 0.05 * count + rng.uniform(0, 0.08)
            turns = -(np.arange(count) + rng.uniform(-0.08, 0.08, count)) * 2 * np.pi / count
            return cls(
                disc(radius, 48), [placed(turn(UP, it), turn(UP, it) @ (0, -radius, 0)) for it in turns]
            )
        width, depth = rng.uniform(0.9, 1.25) + 0.22 * (count > 4), rng.uniform(0.72, 0.92)
        seats = []
        for quarter, sitters in enumerate({2: "1010", 3: "1110", 4: "1111", 5: "2111", 6: "2121"}[count]):
            rotation, half = turn(UP, -quarter * np.pi / 2), (width if quarter % 2 else depth) / 2
            for along in ([], [0], [0.3, -0.3])[int(sitters)]:
                seats.append(placed(rotation, rotation @ (along + rng.uniform(-0.05, 0.05), -half, 0)))
        return cls(oblong(width, depth), seats)


def fan_gesture(rng: Generator, in_lap: bool = False) -> Gesture:
    place = (-0.1, -0.07) if in_lap else (rng.uniform(-0.06, 0.13), rng.uniform(0.045, 0.16))
    return Gesture(
        rng.uniform(0, 0.14),
        *place,
        rng.uniform(0, 0.5),
        rng.uniform(0.1, 0.7),
        rng.uniform(1.2, 2.4),
        0.45,
        1,
        0.1,
    )


def rest_gesture(rng: Generator) -> Gesture:
    curl = paint.pick(rng, [0.1, 0.2, 0.3, rng.random()])
    x, y, pitch, inward = rng.uniform([0.08, 0.06, -0.15, -0.2], [0.3, 0.24, 0.1, 0.4])
    return Gesture(x, y, 0.014, pitch, inward, rng.uniform(0, 0.4 + curl), curl, 0, rng.random())


def invent_person(rng: Generator, name: str, seat: Points, darkness: float | None = None) -> Person:
    child, skin = rng.random() < 0.4, rng.random()
    figure = Figure(rng, child, skin if darkness is None else darkness)
    back = rng.uniform(0.22, 0.3) if child else rng.uniform(0.26, 0.4)
    posture = Posture(back, *rng.uniform([0, -0.08, 0.02, 0.1, -0.4], [0.3, 0.08, 0.3, 0.5, 0.4]))
    person = Person(
        name, figure, seat, posture, 1 if rng.random() < 0.75 else -1, rest_gesture(rng), fan_gesture(rng)
    )
    person.fan_tilt, person.fan_spread = rng.uniform(0.55, 1.5), rng.uniform(0.08, 0.24)
    return person


@dataclass(frozen=True, eq=False)
class Shot:
    picture: Picture
    owner: Picture
    drawn: list[Drawn]
    """As `labels_in_sight` takes them."""
    whose: list[str]
    """For each of those, the person who holds or owns it, or nothing."""


class Interior:
    def __init__(
        self,
        rng: Generator,
        names: Sequence[str],
        deck: Mapping[str, Picture],
        surface: Surface = plain_surface,
        darkness: float | None = None,
        aspect: float = 63 / 88,
        table: TableTop | None = None,
    ) -> None:
        """`deck` has a sprite for each name, and for the back. A `table` that is given is left bare."""
        self.table = table or TableTop.invent(rng, len(names))
        self.people = [invent_person(rng, *it, darkness) for it in zip(names, self.table.seats, strict=True)]
        apart = turn(UP, rng.uniform(0, 7)) @ (rng.uniform(0.06, 0.085), 0, 0)
        self.discard, self.draw = map(Metres, np.append(rng.normal(0, 0.015, 2), 0) + [apart, -apart])
        self._corners = at_height(oblong(CARD_LENGTH * aspect, CARD_LENGTH))
        uv, gloss = np.array([[0, 1], [1, 1], [1, 0], [0, 0]]), rng.uniform(0, 0.6) ** 2
        self._cards = {
            name: Mesh(self._corners, triangles(np.arange(4)[None]), uv, sprite, gloss)
            for name, sprite in deck.items()
        }
        self._furniture = self._furnish(rng, surface, bare=table is not None)
        self.lamp = invent_lamp(rng)
        self._renderers: dict[tuple[int, int], Renderer] = {}

    def _furnish(self, rng: Generator, surface: Surface, bare: bool) -> list[Drawing]:
        wood, home = (
            furniture.wood(rng, (64, 64), paint.hsv(0.07, rng.random(), rng.uniform(0.1, 0.8))),
            np.eye(4),
        )
        drawings = []
        for seat in self.table.seats:
            spot = seat @ placed(turn(UP, rng.uniform(0, 7)), rng.uniform((0.3, 0.08, 0), (0.36, 0.2, 0)))
            on_table = cv2.pointPolygonTest(self.table.outline.astype(np.float32), spot[:2, 3].tolist(), True)
            if (kind := rng.random() if on_table > 0.04 and not bare else 1) < 0.4:
                drawings.append(Drawing(mug(rng), spot))
            elif kind < 0.7:
                thing = furniture.clutter(rng)
                depth, width = np.array(thing.shape[:2]) / 1000
                mesh = prism(oblong(width, depth), 0, rng.uniform(0.001, 0.012), thing, 1)
                drawings.append(
                    Drawing(replace(mesh, uv=mesh.points[:, :2] / (width, depth) * 0.98 + 0.5), spot)
                )
            drawings.append(Drawing(prism(oblong(0.42, 0.42, (0, -0.3)), -0.34, -0.31, wood, 1), seat))
            drawings.append(
                Drawing(prism(oblong(0.4, 0.03, (0, -0.56)), FLOOR, rng.uniform(0, 0.2), wood, 1), seat)
            )
        top = prism(self.table.outline, -0.03, 0, surface(rng), 1.5, rng.uniform(0, 0.4) ** 2)
        drawings.append(Drawing(top, home))
        for x, y in self.table.outline[:: len(self.table.outline) // 4] * 0.88:
            drawings.append(Drawing(prism(oblong(0.05, 0.05, (x, y)), FLOOR, -0.03, wood, 1), home))
        floor = prism(oblong(7, 7), FLOOR - 0.1, FLOOR, surface(rng), rng.uniform(1.5, 3.5))
        return [
            *drawings,
            Drawing(floor, placed(turn(UP, rng.uniform(0, 7)), np.zeros(3)), casts_shadow=False),
        ]

    def camera(self, rng: Generator, size: tuple[int, int], elevation: float) -> Camera:
        """At `elevation` degrees above the table, between two seats, with the table and the laps in view."""
        first, second = np.roll(self.table.seats, rng.integers(len(self.people)), axis=0)[:2, :3, 3]
        way = turn(UP, rng.normal(0, 0.15) + np.pi / 2) @ unit(second - first)
        way = way if elevation < 75 else turn(UP, rng.normal(0, 0.06)) @ -AHEAD
        angle = np.radians(elevation)
        eye = (way * np.cos(angle) + UP * np.sin(angle)) * rng.uniform(1.3, 1.9)
        camera = Camera(size, Metres(eye), Metres(np.zeros(3)), 1, UP - 0.5 * way)
        needed = [
            moved(Metres(np.array([side, -0.17, 0])), seat)
            for seat in self.table.seats
            for side in (-0.3, 0.3)
        ]
        seen = np.abs(camera.project(Metres(np.array(needed))) - np.array(size) / 2).max(axis=0)
        return replace(camera, focal=float((np.array(size) / 2 / seen).min() * rng.uniform(0.88, 1.02)))

    def layout(self, camera: Camera) -> Layout:
        outline = self.table.outline[:: 1 if len(self.table.outline) == 4 else 8][::-1]
        return Layout(
            camera.size,
            camera.project(at_height(outline)),
            camera.project(self.discard),
            camera.project(self.draw),
            {it.name: camera.project(Metres(it.seat[:3, 3])) for it in self.people},
        )

    def shoot(self, moment: Tableau, camera: Camera, things: Sequence[Drawing] = ()) -> Shot:
        drawings: list[Drawing] = []
        drawn: list[Drawn] = []
        whose: list[str] = []

        def tag(thing: Drawn, owner: str = "") -> int:
            drawn.append(thing)
            whose.append(owner)
            return len(drawn)

        def show(card: PlacedCard, number: int) -> None:
            face_up = card.place[:3, 2] @ (camera.eye - card.centre) > 0
            place = card.place if face_up else card.place @ np.diag([-1, 1, -1, 1])
            drawings.append(Drawing(self._cards[card.name if face_up else BACK], place, (number, number)))

        def single(card: PlacedCard, owner: str = "") -> None:
            quad = clockwise(camera.project(moved(self._corners, card.place)))
            label = Label(CARD, with_card=bool(owner), below=bool(card.centre[2] < -0.02))
            # What is seen edge-on has to show as much as a sliver of a card that lies flat.
            area = max(quad_area(quad), 0.5 * self.pixels(camera, card.centre, 0.074) ** 2)
            show(card, tag(Drawn(label, area, quad), owner))

        for person in moment.people:
            posed = person.pose()
            fan = person.fan(posed)
            if len(fan) > 1:
                area = self.pixels(camera, fan[0].centre, 0.09) ** 2
                number = tag(Drawn(Label(FAN, below=bool(fan[0].centre[2] < -0.02)), area), person.name)
                for card in fan:
                    show(card, number)
            for card in fan * (len(fan) == 1) + person.in_hand(posed):
                single(card, person.name)
            left, right = (tag(it, person.name) for it in self.hands(person, posed, camera))
            drawings += [
                Drawing(mesh, person.seat, (left, right), posed.bones) for mesh in person.figure.meshes
            ]
        for card in moment.draw[:-1]:
            show(card, 0)
        for card in reversed(moment.draw[-1:] + moment.discard[-12:] + moment.loose):
            single(card)
        renderer = self._renderers.get(camera.size) or self._renderers.setdefault(
            camera.size, Renderer(camera.size)
        )
        lamp = replace(self.lamp, colour=self.lamp.colour * moment.light)
        return Shot(*renderer.draw([*drawings, *things, *self._furniture], camera, lamp), drawn, whose)

    @staticmethod
    def pixels(camera: Camera, at: Points, metres: float) -> float:
        return float(camera.focal * metres / ((at - camera.eye) @ unit(camera.aim - camera.eye)))

    def hands(self, person: Person, posed: Pose, camera: Camera) -> list[Drawn]:
        return [self._hand(person, posed, side, camera) for side in (-1, 1)]

    def _hand(self, person: Person, posed: Pose, side: int, camera: Camera) -> Drawn:
        arm = posed.arms[side]
        points = moved(Metres(np.array([arm.grip, arm.wrist, arm.elbow, posed.chest])), person.seat)
        grip, wrist, elbow, chest = camera.project(points)
        count = len(person.holding) if side == person.side else len(person.cards) * (person.stand is None)
        label = Label(
            HAND,
            grip=grip,
            forearm=elbow - (grip + wrist) / 2,
            body=chest - (grip + wrist) / 2,
            with_card=count == 1,
            with_fan=count > 1,
            below=bool(points[:2, 2].mean() < -0.03),
        )
        return Drawn(label, self.pixels(camera, points[0], 0.48 * person.figure.hand_length) ** 2)


def mug(rng: Generator) -> Mesh:
    china = paint.flat((64, 64), paint.any_colour(rng))
    cv2.circle(china, (32, 32), 6, paint.hsv(0.06, 0.7, rng.random()), -1)
    return prism(disc(rng.uniform(0.03, 0.042)), 0, rng.uniform(0.06, 0.11), china, 0.3, 0.3)


def invent_lamp(rng: Generator) -> Light:
    hard, warmth = rng.uniform(0.15, 0.8), np.array([-1, 0, 1]) * rng.normal(0.03, 0.1)
    toward = unit(np.append(rng.normal(0, 0.45, 2), 1))
    return Light(toward, hard * (1 + warmth), (1 - hard) * (1 - warmth / 2), rng.uniform(0.001, 0.012))
