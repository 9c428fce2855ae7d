"""Cuts out the hands that the grip reader learns from. Stop it at any time: the same command goes on."""

import argparse
import pickle
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from models import WEIGHTS
from models.lab.datasets.detector_scenes import compose, laid_table
from models.lab.datasets.real_people import PEOPLE_SETS, RealPeople, read_people
from models.lab.datasets.real_photos import read_photos
from models.lab.datasets.scene_parts import gather_props
from models.lab.room.drills import Drill
from models.lab.room.scene import Shot
from models.lab.room.state import CARD_LENGTH, Person
from models.lab.sprites.labels import CARD, HAND, Label, Scene
from models.lab.sprites.paint import pick
from vision.images.geometry import Picture, Points, box_area, box_centre, box_gap
from vision.networks.detector import Detector, Hand, quick_weights
from vision.networks.grip_reader import close_up
from vision.table.layout import distance
from vision.table.motion_scanner import CARD_PIXELS

KEPT_SIDE, KEPT_SPAN = 112, 2.8
"""Pixels and card lengths: more than the reader gets, so that training can shift and turn it."""
FIRST_DRILL = 2000
"""The spotter learns from earlier ones, and so meets hands that are new to the reader."""
SEATED, OTHER_SCENES, REAL_PEOPLE = "seated", "other scenes", "real people"
EVERY, SCENES = 12, 60
"""The frames from one picture of a drill to the next, and the detector's scenes that go with a drill."""
OTHER_GRIPS = 0.6
"""The share of hands that do not keep the shape that the drill gave them."""
SAME_HAND, NO_HAND = 0.7, 1.3
"""Card lengths from a true hand."""


@dataclass(frozen=True)
class CloseUp:
    jpeg: bytes
    truth: tuple[bool | None, bool | None, bool | None]
    """Whether it holds one card, holds several, and is below the table top. None is unknown."""
    source: str


class SmallDrill(Drill):
    size = (800, 600)


def _kept(picture: Picture, middle: Points, length: float, label: Label, source: str) -> CloseUp:
    part = close_up(picture, middle, KEPT_SPAN * length, KEPT_SIDE)
    jpeg = cv2.imencode(".jpg", part, [cv2.IMWRITE_JPEG_QUALITY, 92])[1].tobytes()
    return CloseUp(jpeg, (label.with_card, label.with_fan, label.below), source)


def _labelled(picture: Picture, shot: Shot, hand: Hand, length: float) -> Iterator[CloseUp]:
    true = [(distance(it.label.grip, hand.grip), it) for it in shot.drawn if it.label.grip is not None]
    gap, nearest = min(true, key=lambda it: it[0])
    length = 0.6 * length + 0.4 * np.sqrt(nearest.area)
    if gap / length <= SAME_HAND:
        label = nearest.label
    elif gap / length >= NO_HAND:
        label = Label(HAND, with_card=False, with_fan=False, below=False)
    else:
        return
    yield _kept(picture, (hand.grip + hand.centre) / 2, length, label, SEATED)


def _grip_anyhow(rng: Generator, person: Person) -> None:
    """In a drill only a hand with a card pinches, and the reader would take that for the card."""
    free, (pitch, inward, roll) = person.free, rng.normal(0, (0.25, 0.25, 0.45))
    pinch = pick(rng, [0, 1, rng.random()])
    person.free = replace(
        free,
        pitch=free.pitch + pitch,
        inward=free.inward + inward,
        roll=free.roll + roll,
        curl=rng.uniform(0, 0.8),
        pinch=pinch,
    )
    person.card_tilt = pick(rng, [person.card_tilt, rng.uniform(0, np.pi)])


def of_drill(rng: Generator, drill: Drill, detector: Detector) -> Iterator[CloseUp]:
    filming = drill.filming
    length = filming.room.pixels(filming.camera, np.zeros(3), CARD_LENGTH)
    for frame, _ in enumerate(filming.moments(drill.acts()), 1):
        if frame % EVERY == EVERY - 1:
            filming.rehearse()
            continue
        moment = filming.pose()
        if frame % EVERY:
            continue
        for person in moment.people:
            if rng.random() < OTHER_GRIPS:
                _grip_anyhow(rng, person)
        picture = filming.film(moment)
        assert filming.shot
        for hand in detector.find(picture, CARD_PIXELS / length).hands:
            yield from _labelled(picture, filming.shot, hand, length)


def of_scene(scene: Scene, source: str) -> Iterator[CloseUp]:
    """These bring in real hands, and other tables and cards."""
    for label in scene.labels:
        size, middle = np.sqrt(box_area(label.box)), box_centre(label.box)
        # A card that does not show would teach the reader to guess.
        shown = [
            it
            for it in scene.labels
            if it.kind == CARD and it.with_card and box_gap(it.box, middle) < size / 2
        ]
        if label.kind == HAND and label.with_card == bool(shown) and 25 < size < 70:
            middle = middle if label.grip is None else (middle + label.grip) / 2
            yield _kept(scene.picture, middle, 0.9 * size, label, source)


def write(path: Path, close_ups: list[CloseUp]) -> None:
    path.with_suffix(".tmp").write_bytes(pickle.dumps([vars(it) for it in close_ups]))
    path.with_suffix(".tmp").replace(path)


def read(folder: Path) -> list[CloseUp]:
    """They are pickles: use only your own."""
    return [
        CloseUp(**it) for path in sorted(folder.glob("*.hands")) for it in pickle.loads(path.read_bytes())
    ]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m models.lab.datasets.close_ups", description=__doc__)
    parser.add_argument("photos", type=Path, help="as for training")
    for name in ("--cut-outs", "--more"):
        parser.add_argument(name, type=Path, metavar="DIR", required=True, help="as for training")
    parser.add_argument("--count", type=int, default=700, help="drills; each takes a few seconds")
    parser.add_argument("--first", type=int, default=0, help="so that several can run at once")
    parser.add_argument("--out", type=Path, default=Path("runs/close-ups"))
    options = parser.parse_args()
    cv2.setNumThreads(1)
    options.out.mkdir(parents=True, exist_ok=True)
    props = gather_props(read_photos(options.photos, held_out=False), 1, options.cut_outs, options.more)
    # What the hands at those card games hold is kept for measuring.
    props.photos["hands-at-tables"] = [it for it in props.photos["hands-at-tables"] if not it.outlines]
    taught = [it for name in PEOPLE_SETS for it in read_people(options.more / name)]
    designs = props.invented + [replace(it, faces=props.real_faces) for it in props.invented[::2]]
    people = RealPeople(taught, designs, lambda rng, card: laid_table(rng, props, card), given_a_card=0.6)
    detector = Detector(quick_weights(WEIGHTS), threads=1)
    for number in range(options.first, options.first + options.count):
        if not (path := options.out / f"{number}.hands").exists():
            rng = np.random.default_rng([9, number])
            drill = SmallDrill(FIRST_DRILL + number, 22, pick(rng, props.invented) if number % 4 else None)
            others = [it for _ in range(SCENES) for it in of_scene(compose(rng, props), OTHER_SCENES)]
            others += [it for _ in range(SCENES) for it in of_scene(people.scene(rng), REAL_PEOPLE)]
            write(path, [*of_drill(rng, drill, detector), *others])


if __name__ == "__main__":
    main()
