"""Renders stills of seated people in any attitude, and cuts training scenes from them."""

import argparse
import pickle
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from models.lab.datasets.detector_scenes import Props
from models.lab.datasets.real_photos import read_photos
from models.lab.datasets.scene_parts import gather_props
from models.lab.room.posing import Gesture
from models.lab.room.scene import Interior, Shot, fan_gesture, invent_lamp, rest_gesture
from models.lab.room.space import UP, moved, placed, turn, unit
from models.lab.room.state import FLOOR, THICKNESS, Person, PlacedCard, Tableau, lying
from models.lab.sprites import furniture, glare_and_blur, printed_things
from models.lab.sprites.camera_noise import film
from models.lab.sprites.canvas import Canvas, rectangle
from models.lab.sprites.gloves import with_gloves
from models.lab.sprites.heads import draw_crown
from models.lab.sprites.labels import CARD, HAND, SIDE, Scene, labels_in_sight
from models.lab.sprites.lamps import in_evening_light
from models.lab.sprites.paint import heading, log_uniform, pick
from referee.deck import BACK
from vision.images.geometry import Metres, Picture, box_centre

SIZE = (1024, 640)
STILLS_A_ROOM = 5
FACES = "abcd"


def invent_room(rng: Generator, props: Props, darkness: float | None = None) -> Interior:
    def surface(rng: Generator) -> Picture:
        kind = rng.random()
        if kind < 0.3 and props.surfaces:
            return np.tile(cv2.resize(pick(rng, props.surfaces), (400, 400)), (2, 2, 1))
        if kind < 0.65:
            return furniture.any_surface(rng, (640, 640))
        return printed_things.any_table(rng, (640, 640), props.scraps, 38)

    design = props.ours if rng.random() < 0.08 else pick(rng, props.invented)
    deck = {name: pick(rng, design.faces) for name in FACES} | {BACK: design.back}
    return Interior(
        rng, list("123456"[: pick(rng, [2, 3, 4, 4, 4, 5, 6])]), deck, surface, darkness, design.aspect
    )


def _anywhere(rng: Generator, person: Person, room: Interior) -> Gesture:
    """One of the places where a player's free hand goes."""
    fan = np.array([-person.holder.x, person.holder.y, person.holder.z])
    places = [
        fan + rng.normal((0.02, 0.03, 0.05), 0.025),
        person.own(pick(rng, [room.discard, room.draw]))
        + rng.uniform((-0.03, -0.05, 0.01), (0.03, 0.01, 0.06)),
        rng.uniform((-0.15, 0.03, 0.015), (0.35, 0.45, 0.14)),
        rng.uniform((0.02, -0.16, -0.11), (0.2, 0.02, -0.05)),  # the lap
        rng.uniform((0.25, -0.3, -0.4), (0.42, -0.02, 0.05)),  # beside the chair
        rng.uniform((-0.1, -0.25, 0.15), (0.3, -0.05, 0.42)),  # the face or the shoulder
    ]
    x, y, z = places[rng.choice(len(places), p=[0.2, 0.2, 0.18, 0.17, 0.17, 0.08])]
    pitch, inward, roll = rng.normal((-0.15, 0.1, 0.4 + 3 * min(abs(z), 0.2)), (0.2, 0.3, 0.5))
    return Gesture(
        x, y, z, pitch, inward, roll, rng.random() ** 1.4, float(rng.random() < 0.35), rng.random()
    )


def _strike(rng: Generator, person: Person, room: Interior) -> None:
    person.holder = fan_gesture(rng, in_lap=rng.random() < 0.1)
    person.cards = [pick(rng, FACES) for _ in range(pick(rng, [0, 1, *range(2, 13)]))]
    if not person.cards:
        person.holder = rest_gesture(rng)
    person.fan_tilt, person.fan_spread = rng.uniform(0.3, 1.65), rng.uniform(0.06, 0.28)
    resting = rng.random() < 0.2
    person.free = rest_gesture(rng) if resting else _anywhere(rng, person, room)
    person.holding = [pick(rng, FACES)] * (not resting and rng.random() < 0.5)
    person.card_tilt = pick(rng, [rng.uniform(0, 0.4), rng.uniform(0, 1.3), rng.uniform(1.3, np.pi), np.pi])
    person.palmed = rng.uniform(0.6, 1) * (rng.random() < 0.12)
    # Some keep any shape, or the pinch alone would say that a card is there.
    if person.holding and (person.palmed or rng.random() < 0.7):
        person.free = replace(
            person.free,
            pinch=float(not person.palmed),
            curl=min(person.free.curl, 0.4 if person.palmed else 0.8),
        )
    person.posture = replace(person.posture, slouch=rng.uniform(0, 0.35), glance=rng.normal(0, 0.4))


def any_moment(rng: Generator, room: Interior) -> Tableau:
    moment, angle, mess = Tableau(room.people), rng.uniform(0, 7), rng.uniform(0.003, 0.025)
    for layer in range(1, int(rng.integers(2, 10))):
        centre = room.discard + np.append(rng.normal(0, mess, 2), layer * THICKNESS)
        moment.discard.append(lying(pick(rng, FACES), centre, angle + rng.normal(0, 35 * mess)))
    for layer in range(1, int(rng.integers(2, 9))):
        centre = room.draw + np.append(rng.normal(0, 0.0012, 2), layer * 0.0015)
        moment.draw.append(lying(FACES[0], centre, angle + rng.normal(0, 0.03), False))
    for person in room.people:
        _strike(rng, person, room)
        if rng.random() < 0.3:
            start, step = rng.uniform((-0.25, 0.1, 0), (0.1, 0.25, 0)), pick(rng, [0.02, 0.028, 0.04, 0.07])
            for index in range(1, int(rng.integers(3, 7))):
                card = lying(
                    pick(rng, FACES), start + np.array([step, 0, THICKNESS]) * index, rng.normal(0, 0.07)
                )
                moment.loose.append(PlacedCard(card.name, person.seat @ card.place))
        for _ in range(rng.poisson(0.9)):
            low, high, tumble = pick(
                rng,
                [
                    ((-0.6, -0.7, FLOOR + 0.002), (0.6, 0.1, FLOOR + 0.004), 0),
                    ((-0.14, -0.2, -0.11), (0.14, -0.02, -0.09), 0.2),
                    ((0.25, -0.4, FLOOR + 0.05), (0.45, 0, -0.05), 1.0),
                ],
            )
            card = lying(pick(rng, FACES), Metres(np.zeros(3)), rng.uniform(0, 7), rng.random() < 0.5)
            tilt = turn(unit(rng.normal(size=3)), rng.normal(0, tumble)) @ card.place[:3, :3]
            moment.loose.append(PlacedCard(card.name, person.seat @ placed(tilt, rng.uniform(low, high))))
    return moment


def any_shot(rng: Generator, room: Interior) -> Shot:
    """Most take in the whole table, and some are near enough to show one player's fingers."""
    moment, camera = any_moment(rng, room), room.camera(rng, SIZE, rng.uniform(28, 92))
    camera = replace(
        camera,
        eye=Metres(turn(UP, rng.normal(0, 0.5)) @ camera.eye),
        focal=camera.focal * rng.uniform(0.95, 1.25),
    )
    if rng.random() < 0.3:
        aim = moved(Metres(np.array([0, 0.1, 0])), pick(rng, room.table.seats))
        camera = replace(camera, aim=aim, focal=camera.focal * rng.uniform(1.2, 2))
    room.lamp = invent_lamp(rng)
    shot = room.shoot(moment, camera)
    for tag, thing in enumerate(shot.drawn, 1):
        if thing.label.kind == HAND and rng.random() < 0.2:
            mask = (shot.owner == tag) | (
                shot.owner == tag - 1 - (tag > 1 and shot.drawn[tag - 2].label.kind == HAND)
            )
            x, y, width, height = cv2.boundingRect(mask.view(np.uint8))
            if min(width, height) > 8 and max(width, height) < 4 * np.sqrt(thing.area):
                part = shot.picture[max(y - 8, 0) : y + height + 8, max(x - 8, 0) : x + width + 8]
                part[:] = glare_and_blur.streaked(rng, part, np.sqrt(thing.area) * rng.uniform(0.03, 0.13))
    return shot


def cut_part(rng: Generator, shot: Shot, card: float, side: int = SIDE) -> Shot:
    """A part of `shot` around a hand or a card, in which a card is about `card` pixels long."""
    sizes = [np.sqrt(it.area) for it in shot.drawn if it.label.kind == HAND]
    scale = min(card / float(np.median(sizes)), 1.15)
    focus = np.array(shot.picture.shape[1::-1]) / 2
    inside = [
        it.label.grip
        for it in shot.drawn
        if it.label.grip is not None and np.all(np.abs(it.label.grip - focus) < focus)
    ]
    inside += [
        box_centre((*it.corners[0], *it.corners[2]))
        for it in shot.drawn[-3:]
        if it.corners is not None and it.label.kind == CARD
    ]
    middle = pick(rng, inside or [focus]) + rng.uniform(-0.25, 0.25, 2) * side / scale
    chests = [it.label.grip + it.label.body for it in shot.drawn if it.label.body is not None]
    if rng.random() < 0.14:
        middle = pick(rng, chests) + rng.normal((0, -30), 40) / scale
    half = np.minimum(0.42 * side / scale, focus)
    middle = np.clip(middle, half, 2 * focus - half)
    angle = rng.normal(0, 8) + (90 * rng.integers(4) if rng.random() < 0.15 else 0)
    linear = cv2.getRotationMatrix2D((0, 0), float(angle), scale)[:, :2] * (pick(rng, [-1, 1]), 1)
    warp = np.vstack([np.c_[linear, side / 2 - linear @ middle], (0, 0, 1)])
    # Twice the size and then halved, as the renderer leaves edges jagged.
    large = cv2.warpAffine(shot.picture, (warp * 2)[:2], (2 * side, 2 * side), borderValue=(114, 114, 114))
    picture = cv2.resize(large, (side, side), interpolation=cv2.INTER_AREA)
    owner = cv2.warpAffine(shot.owner, warp[:2], (side, side), flags=cv2.INTER_NEAREST)
    if rng.random() < 0.22:
        canvas, across = Canvas(picture), card * rng.uniform(1.4, 4)
        canvas.owner[:] = owner
        owner, place = canvas.owner, side / 2 + heading(rng.uniform(0, 7)) * side * rng.uniform(0.3, 0.55)
        canvas.lay(
            draw_crown(rng), rectangle(place, across, across * rng.uniform(1, 1.3), rng.uniform(0, 7)), lift=3
        )
    return Shot(picture, owner, [it.warped(warp) for it in shot.drawn], shot.whose)


class Stills:
    """Those that `main` wrote. They are pickles: use only your own."""

    def __init__(self, folder: Path) -> None:
        self._paths = sorted(folder.glob("*.still"))

    def _any(self, rng: Generator) -> Shot:
        picture, owner, drawn = pickle.loads(pick(rng, self._paths).read_bytes())
        picture, owner = (np.asarray(cv2.imdecode(it, cv2.IMREAD_UNCHANGED)) for it in (picture, owner))
        return Shot(picture, owner, drawn, [])

    def scene(self, rng: Generator) -> Scene:
        """A table is mostly bare, so four small parts around hands teach more than one large one."""
        if rng.random() < 0.55:
            card = log_uniform(rng, 28, 50) if rng.random() < 0.7 else log_uniform(rng, 50, 110)
            part = cut_part(rng, self._any(rng), card)
            picture = in_evening_light(rng, with_gloves(rng, part.picture, part.owner, part.drawn))
            return Scene(film(rng, picture), labels_in_sight(part.owner, part.drawn), None)
        picture, labels, half = np.zeros((SIDE, SIDE, 3), np.uint8), [], SIDE // 2
        for x in (0, half):
            shot = self._any(rng)
            for y in (0, half):
                part = cut_part(rng, shot, log_uniform(rng, 28, 46), half)
                picture[y : y + half, x : x + half] = part.picture
                shift = np.array([[1, 0, x], [0, 1, y], [0, 0, 1]])
                owner = np.pad(part.owner, ((y, half - y), (x, half - x)))
                labels += labels_in_sight(owner, [it.warped(shift) for it in part.drawn])
        return Scene(film(rng, picture), labels, None)


def write_room(seed: int, props: Props, folder: Path) -> None:
    rng = np.random.default_rng([7, seed])
    # Dark hands show the least detail, so they need the most examples.
    room = invent_room(rng, props, rng.uniform(0.75, 1) if seed % 2 else None)
    for index in range(STILLS_A_ROOM):
        shot = any_shot(rng, room)
        packed = cv2.imencode(".jpg", shot.picture)[1], cv2.imencode(".png", shot.owner)[1], shot.drawn
        (folder / f"{seed:05}-{index}.still").write_bytes(pickle.dumps(packed))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m models.lab.datasets.room_stills", description=__doc__)
    parser.add_argument("photos", type=Path, help="as for training")
    parser.add_argument("--more", type=Path, metavar="DIR", help="as for training")
    parser.add_argument("--out", type=Path, default=Path("runs/stills"), help="run again to resume")
    parser.add_argument("--rooms", type=int, default=900, help=f"each gives {STILLS_A_ROOM} stills")
    parser.add_argument("--first", type=int, default=0, metavar="ROOM", help="to share the work out")
    options = parser.parse_args()
    props = gather_props(read_photos(options.photos, held_out=False)[::5], 1, more=options.more)
    options.out.mkdir(parents=True, exist_ok=True)
    for seed in range(options.first, options.first + options.rooms):
        if not (options.out / f"{seed:05}-{STILLS_A_ROOM - 1}.still").exists():
            write_room(seed, props, options.out)


if __name__ == "__main__":
    main()
