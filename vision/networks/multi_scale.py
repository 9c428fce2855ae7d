"""Looks at a photo, where nothing says how large a card is: at several sizes, which then vote."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, TypeVar

import cv2
import numpy as np

from vision.images.geometry import Box, Picture, box_area, box_overlap, clockwise, turned_like
from vision.networks.detector import Card, Detector, Hand, Sight, distinct

SURE_CARD, SURE_HAND = 0.45, 0.35
"""Chosen on the validation split: see models/README.md."""
SIDES = (160, 256, 352, 480, 640)
"""The photo's longest side in each look, in pixels."""
SMALLEST, LARGEST = 44, 150
"""A look votes on things of these sizes in its own pixels, which is what the model knows best."""

Found = TypeVar("Found", Card, Hand)


def glances(detector: Detector, picture: Picture) -> Iterator[Sight]:
    """One sight for each of `SIDES`, the cheapest first."""
    return (detector.find(picture, side / max(picture.shape[:2])) for side in SIDES)


def look_at(
    detector: Detector, picture: Picture, sure_card: float = SURE_CARD, sure_hand: float = SURE_HAND
) -> Sight:
    longest = max(picture.shape[:2])
    # A mistake is seldom made twice, in the picture and in its mirror.
    mirrored = [_mirrored(sight, picture.shape[1]) for sight in glances(detector, cv2.flip(picture, 1))]
    sights = [*glances(detector, picture), *mirrored]
    cards = _voted([sight.cards for sight in sights], longest)
    hands = _voted([sight.hands for sight in sights], longest)
    return distinct(
        Sight([c for c in cards if c.score >= sure_card], [h for h in hands if h.score >= sure_hand])
    )


def _mirrored(sight: Sight, width: int) -> Sight:
    def across(box: Box) -> Box:
        return width - box[2], box[1], width - box[0], box[3]

    return Sight(
        [
            replace(it, box=across(it.box), corners=clockwise(it.corners * (-1, 1) + (width, 0)))
            for it in sight.cards
        ],
        [replace(it, box=across(it.box)) for it in sight.hands],
    )


def _voters(box: Box, longest: int) -> list[int]:
    # By area, as fingertips along the picture's edge are wide but show only in a large look.
    pixels = np.array(SIDES) * 1.15 * np.sqrt(box_area(box)) / longest
    fitting = [index for index, size in enumerate(pixels) if SMALLEST <= size <= LARGEST]
    if len(fitting) < 2:
        fitting = [0, 1] if pixels[1] > LARGEST else [len(SIDES) - 2, len(SIDES) - 1]
    return fitting + [index + len(SIDES) for index in fitting]


def _voted(looks: list[list[Found]], longest: int) -> list[Found]:
    """Each thing with its mean score over the looks that could have seen it."""
    left = [(index, found) for index, look in enumerate(looks) for found in look]
    left = [(index, found) for index, found in left if index in _voters(found.box, longest)]
    left.sort(key=lambda pair: -pair[1].score)
    voted = []
    while left:
        best: Found = left[0][1]
        votes: dict[int, Found] = {left[0][0]: best}
        for index, found in sorted(left[1:], key=lambda pair: -box_overlap(pair[1].box, best.box)):
            if box_overlap(found.box, best.box) > 0.55:
                votes.setdefault(index, found)
        left = [(index, found) for index, found in left if votes.get(index) is not found]
        scores = [found.score for found in votes.values()]
        box = np.average([found.box for found in votes.values()], axis=0, weights=scores)
        score = sum(scores) / len({*votes, *_voters(best.box, longest)})
        voted.append(replace(best, box=tuple(box.tolist()), score=score, **_corners(list(votes.values()))))
    return voted


def _corners(votes: Sequence[Card | Hand]) -> dict[str, Any]:
    """For a card: the mean of the corners that agree with those of its first, best sighting."""
    cards = [found for found in votes if isinstance(found, Card)]
    if not cards:
        return {}
    best = cards[0].corners
    quads = np.array([turned_like(card.corners, best) for card in cards])
    agree = np.abs(quads - best).max(axis=(1, 2)) <= 0.2 * np.ptp(best, axis=0).max()
    return {"corners": np.average(quads, axis=0, weights=agree * [card.score**2 for card in cards])}
