"""Scores the table and the seats that are proposed from the first picture of rendered games."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import cv2
import numpy as np

from models.lab.room.games import SeatedGame
from vision.calibration.propose_layout import propose
from vision.images.geometry import quad_overlap
from vision.images.pixels import read_picture
from vision.networks.detector import Detector
from vision.table.layout import Layout, distance

TUNING, HELD_OUT = range(3000, 3030), range(3100, 3130)


def count_proposals(detector: Detector, seeds: Iterable[int], cache: Path) -> Counter[str]:
    counts = Counter[str]()
    cache.mkdir(parents=True, exist_ok=True)
    for seed in seeds:
        still, places = cache / f"table-{seed}.png", cache / f"table-{seed}.npz"
        if not places.exists():
            game = SeatedGame(seed)
            cv2.imwrite(str(still), next(game.frames()).picture)
            it = game.layout
            np.savez(places, table=it.table, piles=[it.discard, it.draw], seats=list(it.seats.values()))
        picture, kept = read_picture(still), np.load(places)
        size, seats = picture.shape[1::-1], {str(index): it for index, it in enumerate(kept["seats"])}
        truth = Layout(size, kept["table"], kept["piles"][0], kept["piles"][1], seats)
        found = propose(picture, detector)
        outline = Layout(size, found.table, found.discard, found.draw, {}).outline
        right = found.found and quad_overlap(outline, truth.outline) > 0.88
        piles = max(distance(found.discard, truth.discard), distance(found.draw, truth.draw)) < 0.02 * size[0]
        seated = sorted(truth.seat_at(it)[0] for it in found.seats) == sorted(seats)
        counts.update(tables=1, right=right, wrong=found.found and not right, piles=piles, seats=seated)
    return counts
