"""Scores a detector and a matcher on the data that weights and thresholds may be chosen with."""

import argparse
import re
import sys
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from models import MATCHER, NUMBERS, WEIGHTS
from models.lab.datasets.real_photos import Photo, read_photos
from models.lab.evaluation import rendered_photos
from models.lab.evaluation.real_people import count_people
from models.lab.sprites.labels import CARD, HAND
from referee.deck import read_deck
from referee.errors import InputError
from vision.cards.face_reader import FaceReader
from vision.cards.photo_numbers import read_numbers
from vision.cards.photo_reader import study_photo
from vision.decks.prepared_deck import prepare_deck
from vision.images.geometry import box_area, box_overlap
from vision.images.pixels import read_picture
from vision.networks.detector import Detector, Sight
from vision.networks.matcher import Matcher
from vision.networks.multi_scale import look_at
from vision.networks.number_reader import NumberReader

PARTS = ("validation", "tune", "people", "rendered", "speed")
THRESHOLDS = (0.25, 0.3, 0.35, 0.4, 0.45, 0.5, 0.6)


def count_hits(kind: int, cases: Iterable[tuple[Photo, Sight]], least: float) -> tuple[int, int, int]:
    """Found, missed and false. The surest sighting takes a box first, at an overlap of 0.5 or more."""
    found = missed = false = 0
    for photo, sight in cases:
        left = list(photo.boxes) if photo.kind == kind else []
        for box in [it.box for it in (sight.cards if kind == CARD else sight.hands) if it.score >= least]:
            overlaps = [box_overlap(true, box) for true in left]
            if max(overlaps, default=0) >= 0.5:
                del left[int(np.argmax(overlaps))]
                found += 1
            else:
                false += 1
        missed += len(left)
    return found, missed, false


def _rates(found: int, missed: int, false: int) -> str:
    return (
        f"{found / (found + missed):.3f}/{found / max(found + false, 1):.3f}"
        if found + missed
        else f"{false} false"
    )


def score_validation(detector: Detector, train: Path) -> None:
    print(f"Held-out real photos: recall/precision at {', '.join(map(str, THRESHOLDS))}")
    photos = read_photos(train, held_out=True)
    for source in dict.fromkeys(photo.source for photo in photos):
        cases = [(it, look_at(detector, it.picture, 0, 0)) for it in photos if it.source == source]
        for kind, name in ((CARD, "cards"), (HAND, "hands")):
            rates = "  ".join(_rates(*count_hits(kind, cases, least)) for least in THRESHOLDS)
            print(f"  {name} in {len(cases)} of {source}: {rates}")


def score_faces(detector: Detector, matcher: Matcher, folder: Path) -> None:
    reader = FaceReader(prepare_deck(read_deck(folder / "deck"), detector.quick), matcher)

    def read(path: Path) -> str | None:
        studies = study_photo(detector, reader, read_picture(path))[1]
        return max(studies, key=lambda study: box_area(study.card.box)).face if studies else None

    answers = [(read(path), path.parent.name) for path in sorted(folder.glob("photos/*/*"))]
    named = [read(path) is not None for path in sorted(folder.glob("strangers/*"))]
    right, unknown = sum(face == true for face, true in answers), sum(face is None for face, _ in answers)
    print(
        f"{len(answers)} real photos, {folder.parent.name}/{folder.name}: {right} right, "
        f"{len(answers) - right - unknown} wrong; {sum(named)} of {len(named)} strangers named"
    )


def count_numbers(detector: Detector, folder: Path) -> Counter[str]:
    """With no deck. A photo's path says what it shows: photos/red-7/1.jpg, or strangers/red-2-1.jpg."""
    reader, answers = NumberReader(NUMBERS), Counter[str]()
    for path in sorted([*folder.glob("photos/*/*"), *folder.glob("strangers/*")]):
        picture = read_picture(path)
        studies = study_photo(detector, None, picture)[1]
        found = zip(studies, read_numbers(reader, picture, studies).numbers, strict=True)
        number = max(found, key=lambda it: box_area(it[0].card.box), default=(None, None))[1]
        if true := re.search(r"/(?:red|blue)-(\d)[-/]\d+\.jpg$", path.as_posix()):
            answers["unknown" if number is None else "right" if number == int(true[1]) else "wrong"] += 1
        else:
            answers["others with none" if number is None else "others with a number"] += 1
    return answers


def score_rendered(detector: Detector, matcher: Matcher) -> None:
    errors = rendered_photos.corner_errors(detector, 40)
    median, tail = np.quantile(errors, [0.5, 0.9])
    print(f"{len(errors)} rendered cards: corner error {median:.1%} of the width, 90th percentile {tail:.1%}")
    print(f"60 rendered piles: the top card told in {rendered_photos.top_cards_told(detector, 60):.0%}")
    print(f"Our deck, rendered, a third covered: {dict(rendered_photos.covered_cards(matcher, 8))}")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m models.lab.score", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds train and tune")
    parser.add_argument("--weights", type=Path, default=WEIGHTS)
    parser.add_argument("--matcher", type=Path, default=MATCHER)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument(
        "--people", type=Path, metavar="DIR", help="held-out photos that label_people has seen"
    )
    options = parser.parse_args()
    detector, matcher = Detector(options.weights), Matcher(options.matcher)
    if "validation" in options.only:
        score_validation(detector, options.data / "train")
    if "tune" in options.only:
        score_faces(detector, matcher, options.data / "tune" / "faces-uno")
        print(f"Numbers on those: {dict(count_numbers(detector, options.data / 'tune' / 'faces-uno'))}")
    if "people" in options.only and options.people:
        print(f"Real people: {dict(count_people(detector.quick, options.people))}")
    if "rendered" in options.only:
        score_rendered(detector, matcher)
    if "speed" in options.only:
        known, stranger = rendered_photos.face_over_detector(detector, matcher)
        print(f"A face against a deck of 60, in detector passes: {known:.2f}; a stranger's: {stranger:.2f}")


if __name__ == "__main__":
    try:
        main()
    except (InputError, OSError) as error:
        sys.exit(f"Cannot score: {error}. See models/README.md for the data folder's layout.")
