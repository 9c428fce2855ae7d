"""Films drills, and keeps what the detector saw in them. Stop it at any time: the same command goes on."""

import argparse
from collections.abc import Iterable
from pathlib import Path

import cv2
import numpy as np

from models import GRIPS, WEIGHTS
from models.lab.datasets.sightings import Sightings
from models.lab.room.drills import FIRST, Drill
from models.lab.simulator.actors import Actors
from models.lab.simulator.moths.short_game import ShortGame
from models.lab.sprites import invented_decks
from vision.eyes import Eyes
from vision.networks.detector import Detector
from vision.networks.grip_reader import GripReader
from vision.sources.frames import Frame
from vision.table.layout import Layout

FLAT_EVERY = 5
"""Those are of the flat renderer, whose other looks keep the spotter from learning one simulator by heart."""
BELOW = -1
"""Centimetres above the table top."""


def hands_truth(game: Actors, t: float) -> dict[str, object]:
    """Whose free hand holds a card, and whose is below the table."""
    state = {name: [len(it.holding) > 0, it.grip[2] < BELOW] for name, it in game.players.items()}
    return {"t": t, "event": "hands", "state": state}


def watched(game: Actors, layout: Layout, frames: Iterable[Frame], detector: Detector) -> Sightings | None:
    eyes, looks, hands = Eyes(detector, None, layout, grips=GripReader(GRIPS)), [], []
    for frame in frames:
        eyes.update(frame)
        if eyes.stages:
            looks.append((frame.t, eyes.stages.scanner.sight))
            hands.append(hands_truth(game, frame.t))
    return Sightings(eyes.stages.ruler, looks, game.truth + hands) if eyes.stages else None


def watch_drill(number: int, detector: Detector) -> Sightings | None:
    if number % FLAT_EVERY:
        design = invented_decks.invent(np.random.default_rng([number, 3])) if number % 2 else None
        drill = Drill(number, design=design)
        return watched(drill, drill.layout, drill.frames(), detector)
    game = ShortGame(FIRST + number, guard="Parent")
    ten_a_second = (frame for index, frame in enumerate(game.frames()) if index % 3 != 1)
    return watched(game, game.stage.layout, ten_a_second, detector)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m models.lab.datasets.watched_drills", description=__doc__)
    parser.add_argument("--count", type=int, default=120, help="each takes about a minute of one core")
    parser.add_argument("--first", type=int, default=0, help="so that several can run at once")
    parser.add_argument("--weights", type=Path, default=WEIGHTS)
    parser.add_argument("--out", type=Path, default=Path("runs/drills"))
    options = parser.parse_args()
    cv2.setNumThreads(1)
    options.out.mkdir(parents=True, exist_ok=True)
    detector = Detector(options.weights)
    for number in range(options.first, options.first + options.count):
        path = options.out / f"{number}.json.xz"
        if not path.exists() and (sightings := watch_drill(number, detector)):
            sightings.write(path)
            print(path, flush=True)


if __name__ == "__main__":
    main()
