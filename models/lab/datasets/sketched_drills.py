"""Keeps guessed sightings of drills, by the hundred. Stop it at any time: the same command goes on."""

import argparse
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from models.lab.datasets.sightings import Sightings
from models.lab.datasets.watched_drills import hands_truth
from models.lab.room.drills import Drill
from models.lab.room.games import ELEVATIONS
from models.lab.room.guessed_detector import GuessedDetector
from models.lab.room.sketch import sketch
from models.lab.room.state import CARD_LENGTH
from vision.table.layout import Ruler

FIRST = 5000
"""Past the drills that are filmed."""


def sketch_drill(number: int) -> Iterator[Sightings]:
    """From each height of camera, as it is the posing that takes time."""
    drill, rng, frames, hands = Drill(number), np.random.default_rng([number, 12]), [], []
    things = [it for player in drill.players.values() for it in player.things.values()]
    for t in drill.filming.moments(drill.acts()):
        frames.append((t, sketch(drill.filming.pose(), things)))
        hands.append(hands_truth(drill, t))
    room = drill.filming.room
    for elevation in ELEVATIONS.values():
        camera = room.camera(rng, drill.size, elevation + rng.uniform(-4, 4))
        detector = GuessedDetector(rng, camera, room.table.outline)
        length = room.pixels(camera, room.discard, CARD_LENGTH) * rng.uniform(0.85, 1)
        looks = [(t, detector.look(frame)) for t, frame in frames]
        yield Sightings(Ruler(room.layout(camera), length), looks, drill.truth + hands)


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m models.lab.datasets.sketched_drills", description=__doc__
    )
    parser.add_argument("--count", type=int, default=200, help="each takes a few seconds")
    parser.add_argument("--first", type=int, default=0, help="so that several can run at once")
    parser.add_argument("--out", type=Path, default=Path("runs/sketches"))
    options = parser.parse_args()
    cv2.setNumThreads(1)
    options.out.mkdir(parents=True, exist_ok=True)
    for number in range(FIRST + options.first, FIRST + options.first + options.count):
        paths = [options.out / f"{number}-{view}.json.xz" for view in ELEVATIONS]
        if not paths[-1].exists():
            for path, sightings in zip(paths, sketch_drill(number), strict=True):
                sightings.write(path)
            print(number, flush=True)


if __name__ == "__main__":
    main()
