"""Labels the hands in photos of whole people, by the agreement of several teachers. All is model-labelled.

MediaPipe's body model finds wrists, its hand model finds joints, and our own detector proposes boxes.
Each alone misses hands or invents them. What two agree on is a hand, and what one claims is unsure.
It runs in the teachers' environment: see models/README.md.
"""

import argparse
import json
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any

import cv2
import mediapipe
import numpy as np

from models import WEIGHTS
from models.lab.datasets.cut_out_hands import cut_hand, read_boxes
from models.lab.datasets.hand_joints import flesh, hand_box, skeleton
from vision.images.geometry import Box, Picture, Points, box_area, box_around, box_centre, box_gap
from vision.networks.detector import Detector, Sight, distinct
from vision.networks.grip_reader import close_up

SMALLEST_PERSON, SMALLEST_HAND, MOST_PEOPLE = 90, 14, 5
"""Pixels, and of one photo. The others are unsure as a whole."""
ARMS = ((11, 13, 15, 17, 19), (12, 14, 16, 18, 20))
"""The body model's shoulder, elbow, wrist, little finger and index finger."""
FACE = slice(0, 11)
VISIBLE, PROPOSED_WELL = 0.6, 0.3


@dataclass
class Arm:
    hand: Points
    elbow: Points
    chest: Points
    size: float
    """That its hand should have."""
    visible: bool


@dataclass
class Body:
    arms: list[Arm]
    face: Box
    mask: Picture

    def rules_out(self, box: Box) -> bool:
        """Our detector takes faces and bare legs for hands, and has to unlearn that."""
        return _is_at(box, box_centre(self.face)) or _size(box) > 2.5 * max(it.size for it in self.arms)


class Teachers:
    def __init__(self) -> None:
        solutions = mediapipe.solutions
        self._hands = solutions.hands.Hands(True, max_num_hands=2, min_detection_confidence=0.3)
        self._bodies = solutions.pose.Pose(True, enable_segmentation=True, min_detection_confidence=0.4)
        self._detector = Detector(WEIGHTS).quick

    def proposals(self, picture: Picture) -> Sight:
        sights = [self._detector.find(picture, it / max(picture.shape[:2])) for it in (288, 512, 864)]
        cards, hands = [c for it in sights for c in it.cards], [h for it in sights for h in it.hands]
        return distinct(Sight(cards, hands))

    def body(self, picture: Picture, box: Box) -> Body | None:
        """Of the person in `box`, whose neighbours are greyed out."""
        middle, across = box_centre(box), 1.25 * max(box[2] - box[0], box[3] - box[1])
        x0, y0, x1, y1 = np.rint(box).astype(int).clip(0)
        alone = np.full_like(picture, 114)
        alone[y0:y1, x0:x1] = picture[y0:y1, x0:x1]
        found = self._bodies.process(close_up(alone, middle, across, 384)[..., ::-1].copy())
        if not found.pose_landmarks:
            return None
        marks = found.pose_landmarks.landmark
        joints = (np.array([(it.x, it.y) for it in marks]) - 0.5) * across + middle
        chest, arms = joints[[11, 12, 11, 12, 11, 12, 23, 24]].mean(axis=0), []
        shoulders = np.linalg.norm(joints[11] - joints[12])
        for shoulder, elbow, wrist, little, index in ARMS:
            bones = np.linalg.norm(joints[[shoulder, wrist]] - joints[elbow], axis=1)
            size = float(max(0.55 * bones.max(), 0.42 * shoulders))
            hand = joints[[wrist, little, index, index]].mean(axis=0)
            arms.append(Arm(hand, joints[elbow], chest, size, marks[wrist].visibility > VISIBLE))
        back = np.c_[np.eye(2) * across / 384, middle - across / 2]
        mask = cv2.warpAffine(found.segmentation_mask, back, picture.shape[1::-1])
        return Body(arms, box_around(joints[FACE]), (mask * 255).astype(np.uint8))

    def joints(self, picture: Picture, middle: Points, across: float, turns: int = 0) -> list[Points]:
        """Of each hand in that square, which is shown after so many quarter turns."""
        part = np.rot90(close_up(picture, middle, across, 224), turns)
        found = self._hands.process(part[..., ::-1].copy()).multi_hand_landmarks or []
        back = np.linalg.matrix_power([[0, 1], [-1, 0]], turns)
        return [(np.array([(j.x, j.y) for j in it.landmark]) - 0.5) @ back * across + middle for it in found]


def _size(box: Box) -> float:
    return float(np.sqrt(box_area(box)))


def _is_at(box: Box, point: Points) -> bool:
    return bool(np.linalg.norm(box_centre(box) - point) < 0.55 * _size(box))


def _tiles(box: Box) -> Iterator[tuple[Points, float]]:
    side = 0.5 * max(box[2] - box[0], box[3] - box[1])
    steps = [
        np.linspace(low + side / 2, high - side / 2, int(np.ceil(2 * (high - low) / side)) - 1)
        if high - low > side
        else [(low + high) / 2]
        for low, high in (box[::2], box[1::2])
    ]
    return ((np.array(middle), side) for middle in product(*steps))


def _jointed_hands(
    teachers: Teachers, picture: Picture, places: list[tuple[Points, float]]
) -> tuple[list[Points], list[Points]]:
    """The joints of the hands that were found again from near and turned, and of those that were not."""
    sure: list[Points] = []
    once: list[Points] = []
    for middle, across in places:
        if any(_is_at(hand_box(it), middle) and across < 5 * _size(hand_box(it)) for it in sure):
            continue
        for joints in teachers.joints(picture, middle, across):
            box = hand_box(joints)
            if any(_is_at(hand_box(it), box_centre(box)) for it in sure + once):
                continue
            again = teachers.joints(picture, box_centre(box), 3 * _size(box), turns=1)
            agrees = any(np.linalg.norm(it - joints, axis=1).mean() < 0.22 * _size(box) for it in again)
            (sure if agrees else once).append(joints)
    return sure, once


def label(teachers: Teachers, picture: Picture, people: list[Box] | None) -> tuple[dict[str, Any], Picture]:
    """Hands, unsure places and what lures our detector, and a mask of the people. They may have no boxes."""
    whole = (0, 0, picture.shape[1], picture.shape[0])
    ranked = sorted([whole] if people is None else people, key=box_area, reverse=True)
    large = [it for it in ranked if max(it[2] - it[0], it[3] - it[1]) > SMALLEST_PERSON][:MOST_PEOPLE]
    read = {box: teachers.body(picture, box) for box in large}
    bodies = [it for it in read.values() if it]
    arms = [arm for body in bodies for arm in body.arms]
    sight = teachers.proposals(picture)
    proposed = [
        it
        for it in sight.hands
        if any(
            box_gap(box, it.centre) == 0 and not (body and body.rules_out(it.box))
            for box, body in read.items()
        )
    ]
    places = [(it.centre, 3 * _size(it.box)) for it in proposed[:8]]
    places += [(it.hand, 3 * it.size) for it in arms if it.visible and it.size > SMALLEST_HAND]
    places += [tile for box in large[:2] if not read[box] and _size(box) > 200 for tile in _tiles(box)]
    sure, once = _jointed_hands(teachers, picture, places)

    def arm_of(box: Box) -> Arm | None:
        near = [it for it in arms if it.visible and box_gap(box, it.hand) < 0.15 * it.size]
        fitting = [it for it in near if 0.4 < _size(box) / it.size < 2.2]
        return min(fitting, key=lambda it: np.linalg.norm(it.hand - box_centre(box)), default=None)

    def is_seconded(box: Box) -> bool:
        return bool(arm_of(box)) or any(
            _is_at(box, it.centre) and it.score > PROPOSED_WELL for it in proposed
        )

    sure += [it for it in once if is_seconded(hand_box(it))]
    found: list[tuple[Box, Points | None]] = [(hand_box(it), it) for it in sure]
    for it in proposed:
        taken = any(_is_at(box, it.centre) or _is_at(it.box, box_centre(box)) for box, _ in found)
        if not taken and it.score > PROPOSED_WELL and arm_of(it.box):
            found.append((it.box, None))
    unsure = [hand_box(it) for it in once] + [it.box for it in proposed]
    unsure += [box_around(it.hand + np.array([[-1], [1]]) * it.size * 0.8) for it in arms]
    unsure = [it for it in unsure if not any(_is_at(box, box_centre(it)) for box, _ in found)]
    unsure += [it for it in people or [] if not read.get(it)]
    hands = []
    for box, joints in found:
        arm = arm_of(box)
        parts = {
            "box": box,
            "joints": joints,
            "elbow": arm.elbow if arm else None,
            "chest": arm.chest if arm else None,
        }
        hands.append({name: np.round(it, 1).tolist() for name, it in parts.items() if it is not None})
    mask = np.max([np.zeros(picture.shape[:2], np.uint8), *(it.mask for it in bodies)], axis=0)
    for joints in sure:
        mask[skeleton(joints, 2 * flesh(joints), mask.shape)] = 255
    lures = [it.box for it in sight.cards] + [it.box for it in sight.hands if it not in proposed]
    return {
        "hands": hands,
        "unsure": np.round(unsure, 1).tolist(),
        "lures": np.round(lures, 1).tolist(),
    }, mask


def label_set(teachers: Teachers, folder: Path, cut_outs: Path | None) -> None:
    """Writes `taught/NAME.json` and `taught/NAME.png` for each photo that has none yet."""
    people, out = read_boxes(folder), folder / "taught"
    out.mkdir(exist_ok=True)
    for path in sorted((folder / "images").iterdir()):
        if (written := out / f"{path.stem}.json").exists():
            continue
        picture = np.asarray(cv2.imread(str(path)))
        boxes = [(x0, y0, x1, y1) for x0, y0, x1, y1 in people[path.name]] if people else None
        labels, mask = label(teachers, picture, boxes)
        for number, hand in enumerate(labels["hands"]):
            clear = cut_outs and "joints" in hand and _size(hand["box"]) > 40
            if cut_outs and clear and (cut := cut_hand(picture, np.array(hand["joints"]))) is not None:
                cv2.imwrite(str(cut_outs / f"hand-{path.stem}-{number}.png"), cut)
        cv2.imwrite(str(written.with_suffix(".png")), mask)
        written.write_text(json.dumps(labels))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m models.lab.datasets.label_people", description=__doc__)
    parser.add_argument(
        "sets", type=Path, nargs="+", help="each with images/, and boxes.csv round its people"
    )
    parser.add_argument("--cut-outs", type=Path, metavar="DIR", help="also cut the clear hands out")
    options = parser.parse_args()
    cv2.setNumThreads(1)
    teachers = Teachers()
    for folder in options.sets:
        label_set(teachers, folder, options.cut_outs)


if __name__ == "__main__":
    main()
