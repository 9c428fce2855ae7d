"""Scores a detector on held-out photos of whole people, at the size that hands have in a game.

The hands are model-labelled, and the teachers miss some. A sighting where they are unsure is not false.
"""

from collections import Counter
from pathlib import Path

import cv2
import numpy as np

from models.lab.datasets.real_people import read_people
from models.lab.datasets.real_photos import read_set
from vision.images.geometry import box_area, box_around, box_centre, box_gap, box_overlap, project
from vision.networks.detector import Detector, Hand
from vision.networks.grip_reader import GripReader
from vision.table.motion import grown

HAND_PIXELS, LARGEST = 50, 640


def count_people(detector: Detector, folder: Path, least: float = 0.4) -> Counter[str]:
    """Each photo is given a quarter turn more than the last."""
    counts = Counter[str]()
    for index, photo in enumerate(it for it in read_people(folder) if it.hands):
        height, width = photo.picture.shape[:2]
        scale = min(HAND_PIXELS / np.median([it.size for it in photo.hands]), LARGEST / max(height, width))
        turn = np.vstack([cv2.getRotationMatrix2D((0, 0), 90 * index, 1), (0, 0, 1)])
        turn[:2, 2] = -project(np.array([[0, 0], [width, height]]), turn).min(axis=0)
        sight = detector.find(np.ascontiguousarray(np.rot90(photo.picture, index)), float(scale))
        seen = [it for it in sight.hands if it.score >= least]
        for hand in (it.warped(turn) for it in photo.hands):
            middle = box_centre(box_around(hand.outline))
            found = min(seen, key=lambda it: np.linalg.norm(it.centre - middle), default=None)
            counts["hands"] += 1
            if found and np.linalg.norm(found.centre - middle) < 0.45 * hand.size:
                seen.remove(found)
                counts.update(found=1, with_card=found.with_card > 0.5)
                if hand.chest is not None:
                    way = (hand.chest - middle) / np.linalg.norm(hand.chest - middle)
                    counts.update(arms=1, arms_right=bool(found.arm[2] @ way > 0.7 * np.hypot(*found.arm[2])))
        unsure = [box_around(project(np.reshape(it, (2, 2)), turn)) for it in photo.unsure]
        counts["false"] += sum(all(box_gap(box, it.centre) for box in unsure) for it in seen)
        counts.update(photos=1, cards=sum(it.score >= least for it in sight.cards))
    return counts


def count_holdings(detector: Detector, grips: GripReader, folder: Path) -> Counter[str]:
    """Of the hands in `holdings.csv`: how many hold each thing, and how many are read as holding one card."""
    counts = Counter[str]()
    for photo in read_set(folder):
        for index, holds in photo.holds.items():
            box = box_around(photo.outlines[index])
            size = float(np.sqrt(box_area(box)))
            seen = detector.find(photo.picture, HAND_PIXELS / size, grown(box, 1.5 * size)).hands
            hand = next((it for it in seen if box_overlap(it.box, box) > 0.3), Hand(box, 1))
            said = grips.read(photo.picture, hand, 0.9 * size).close_up or 0
            counts.update({holds: 1, f"{holds} as card": said > 0.5})
    return counts
