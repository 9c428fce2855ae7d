"""Scores a detector on the photos that training held out, at several thresholds."""

import argparse
import itertools
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from models import WEIGHTS
from models.photos import CARD, HAND, read_photos
from models.props import gather_props
from models.synthetic.scenes import compose
from vision.detector import Detector, Sight
from vision.geometry import Box, box_overlap
from vision.photo import look_at

THRESHOLDS = (0.25, 0.3, 0.35, 0.4, 0.45, 0.5, 0.6)
SCENES = 120


def report(title: str, kind: int, cases: Iterable[tuple[Sight, list[Box]]]) -> None:
    guesses, real = [], 0
    for sight, boxes in cases:
        left, real = list(boxes), real + len(boxes)
        for found in sight.cards if kind == CARD else sight.hands:
            overlaps = [box_overlap(box, found.box) for box in left]
            guesses.append((found.score, max(overlaps, default=0) >= 0.5))
            if guesses[-1][1]:
                del left[int(np.argmax(overlaps))]
    print(f"{title} ({real}), as threshold: recall/precision")
    for threshold in THRESHOLDS:
        hits = [hit for score, hit in guesses if score >= threshold]
        print(f"  {threshold}: {sum(hits) / max(real, 1):.2f}/{sum(hits) / max(len(hits), 1):.2f}", end="")
    print()


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m models.validate", description=__doc__)
    parser.add_argument("photos", type=Path, help="the folder that training was given")
    parser.add_argument("--weights", type=Path, default=WEIGHTS)
    options = parser.parse_args()
    detector = Detector(options.weights)
    photos = [photo for photo in read_photos(options.photos) if photo.held_out]
    seen = [(photo, look_at(detector, photo.picture, 0, 0)) for photo in photos]
    report("Real photos, hands", HAND, ((sight, p.boxes) for p, sight in seen if p.kind == HAND))
    report("Real photos, cards", CARD, ((sight, p.boxes) for p, sight in seen if p.kind == CARD))

    # The held-out photos have one card each, so overlapping cards are scored on scenes made from them.
    props = gather_props(photos, options.photos, seed=1)
    scenes = (compose(np.random.default_rng(seed), props) for seed in itertools.count())
    on_card_photos = itertools.islice((scene for scene in scenes if scene.unlabelled == HAND), SCENES)
    cases = [
        (look_at(detector, s.picture, 0, 0), [label.box for label in s.labels if label.kind == CARD])
        for s in on_card_photos
    ]
    report("Cards rendered over real photos", CARD, cases)


if __name__ == "__main__":
    main()
