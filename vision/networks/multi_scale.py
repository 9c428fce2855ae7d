"""Looks at a photo, where nothing says how large a card is: at several sizes, which then vote."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from typing import Any

import cv2
import numpy as np

from vision.images.geometry import (
    Box,
    Picture,
    Points,
    box_area,
    box_around,
    box_gap,
    box_overlap,
    clockwise,
    shared_area,
    turned_like,
)
from vision.images.pixels import halved, out_of_shadow
from vision.networks.detector import Card, Crop, Detector, Fan, Found, Hand, Sight, distinct

SURE_CARD, SURE_HAND, SURE_FAN = 0.45, 0.25, 0.3
"""Chosen on the validation split: see models/README.md."""
CLEAR_CARD, SAME_SIZE = 0.55, 0.15
AT_THE_FINGERS = 0.15
"""In hand sizes."""
SIDES = (160, 256, 352, 480, 640)
"""The photo's longest side in each look, in pixels."""
FURTHER = (896, 1216)
"""The same for people round a table, whose hands are too small in those."""
SMALLEST, LARGEST = 44, 150
"""A look votes on things of these sizes in its own pixels, which is what the model knows best."""
FINGERTIPS, AROUND_FINGERTIPS = (28, 40, 56), 1.5
"""Their size in pixels in each look from near, and how many sizes around them it takes in."""


def glances(detector: Detector, picture: Picture) -> Iterator[Sight]:
    """One sight for each of `SIDES`, the cheapest first."""
    return (detector.quick.find(picture, side / max(picture.shape[:2])) for side in SIDES)


def look_at(
    detector: Detector,
    picture: Picture,
    sure_card: float = SURE_CARD,
    sure_hand: float = SURE_HAND,
    from_afar: bool = True,
) -> Sight:
    """With `from_afar`, a photo whose hands are all small gets larger looks too, for thrice the work."""
    picture, longest = out_of_shadow(picture), max(picture.shape[:2])
    looks = _both_ways(detector, picture, SIDES)
    hands = _voted([(scale, sight.hands) for scale, sight in looks])
    sizes = [it.size for it in hands if it.score >= SURE_HAND and not _is_at_the_edge(it, picture)]
    if from_afar and sizes:
        size = float(np.median(sizes)) / longest
        sides = [
            it for it, last in zip(FURTHER, (SIDES[-1], *FURTHER), strict=False) if size * last < SMALLEST
        ]
        looks += _both_ways(detector, picture, sides)
        hands = _voted([(scale, sight.hands) for scale, sight in looks])
    hands = [_from_near(detector, picture, it) if _are_fingertips(it, picture) else it for it in hands]
    hands = [it for it in hands if it.score >= sure_hand]
    cards = [_in_a_hand(it, hands) for it in _voted([(scale, sight.cards) for scale, sight in looks])]
    sure = [it for it in cards if it.score > CLEAR_CARD]
    cards = [_among(it, sure) for it in cards]
    fans = [_in_a_hand(it, hands) for it in _voted([(scale, sight.fans) for scale, sight in looks])]
    return distinct(
        Sight(
            [it for it in cards if it.score >= sure_card], hands, [it for it in fans if it.score >= SURE_FAN]
        )
    )


def _both_ways(detector: Detector, picture: Picture, sides: Sequence[int]) -> list[tuple[float, Sight]]:
    """Each look with its scale. A mistake is seldom made twice, in the picture and in its mirror."""
    longest, looks = max(picture.shape[:2]), []
    small = halved(picture, max(sides, default=longest) * picture.shape[1] // longest + 1)
    stretch = np.divide(picture.shape[1::-1], small.shape[1::-1])
    ways, pictures = list(product((1, -1), sides)), {1: small, -1: cv2.flip(small, 1)}
    crops = [Crop(pictures[way], side / max(small.shape[:2])) for way, side in ways]
    for (way, side), sight in zip(ways, detector.quick.find_each(crops), strict=True):
        looks.append((side / longest, _moved(sight, stretch * (way, 1), (picture.shape[1] * (way < 0), 0))))
    return looks


def _are_fingertips(hand: Hand, picture: Picture) -> bool:
    """It only just reaches into the picture, and is too small even for the largest look."""
    return _is_at_the_edge(hand, picture) and _pixels(hand.box, SIDES[-1] / max(picture.shape[:2])) < SMALLEST


def _is_at_the_edge(hand: Hand, picture: Picture) -> bool:
    (height, width), (x0, y0, x1, y1) = picture.shape[:2], hand.box
    return bool(min(x0, y0, width - x1, height - y1) < 0.004 * max(height, width))


def _from_near(detector: Detector, picture: Picture, hand: Hand) -> Hand:
    """From afar, a red pip beside a fingertip passes for more of it. Both distances have an equal say."""
    size = hand.size
    x0, y0, x1, y1 = (hand.box + AROUND_FINGERTIPS * size * np.array([-1, -1, 1, 1])).clip(0).astype(int)
    part, votes = picture[y0:y1, x0:x1], []
    for pixels, way in product(FINGERTIPS, (1, -1)):
        sight = detector.quick.find(part if way > 0 else cv2.flip(part, 1), pixels / size)
        seen = _moved(sight, np.array([way, 1]), (x0 if way > 0 else x0 + part.shape[1], y0)).hands
        votes += [it for it in seen if box_overlap(it.box, hand.box) > 0.2][:1]
    score = sum(it.score for it in votes) / (2 * len(FINGERTIPS))
    return replace(hand, box=_mean_box(votes) if votes else hand.box, score=(hand.score + score) / 2)


def hidden_fans(sight: Sight) -> list[Fan]:
    """Seen edge-on, a fan shows only in the way that its hand holds it."""
    things = [it.box for it in sight.cards] + [it.box for it in sight.fans]
    return [
        Fan(box_around(hand.grip + np.array([[-1], [1]]) * hand.size / 3), score)
        for hand in sight.hands
        if hand.with_fan > 0.5
        and (score := hand.score * hand.with_fan) >= SURE_FAN
        and not any(_at_the_fingers(box, hand) for box in things)
    ]


def _at_the_fingers(box: Box, hand: Hand) -> bool:
    return bool(box_gap(box, hand.grip) < AT_THE_FINGERS * hand.size)


def _in_a_hand(thing: Found, hands: list[Hand]) -> Found:
    """What is held is half hidden and often blurred, but fingers on it speak for it."""
    return _likelier(thing) if any(_at_the_fingers(thing.box, it) for it in hands) else thing


def _among(card: Card, sure: list[Card]) -> Card:
    """The cards on one table are of one size and shape, so clear ones speak for a faint one beside them."""
    alike = [it for it in sure if np.abs(np.log(_sides(card) / _sides(it))).max() < SAME_SIZE]
    apart = all(shared_area(card.box, it.box) < 0.3 * box_area(card.box) for it in sure)
    return _likelier(card) if len(alike) > 1 and apart else card


def _sides(card: Card) -> Points:
    sides = np.linalg.norm(card.corners - np.roll(card.corners, 1, axis=0), axis=1)
    return np.sort(sides[:2] + sides[2:] + 1)


def _likelier(thing: Found) -> Found:
    """As if it had been seen twice."""
    return replace(thing, score=1 - (1 - thing.score) ** 2)


def _moved(sight: Sight, stretch: Points, shift: tuple[int, int]) -> Sight:
    def placed(points: Points) -> Points:
        return np.asarray(points * stretch + shift)

    def box(old: Box) -> Box:
        return box_around(placed(np.reshape(old, (2, 2))))

    return Sight(
        [replace(it, box=box(it.box), corners=clockwise(placed(it.corners))) for it in sight.cards],
        [replace(it, box=box(it.box), arm=it.arm * np.sign(stretch)) for it in sight.hands],
        [replace(it, box=box(it.box)) for it in sight.fans],
    )


def _pixels(box: Box, scale: float) -> float:
    """In a look. By area, as fingertips along the edge are wide but show only in a large one."""
    return 1.15 * scale * math.sqrt(box_area(box))


def _voters(box: Box, scales: list[float]) -> set[int]:
    """The looks in which it has a fitting size, or else those of the two nearest sizes."""
    ranked = sorted(set(scales))
    fitting = [it for it in ranked if SMALLEST <= _pixels(box, it) <= LARGEST]
    if len(fitting) < 2:
        fitting = ranked[:2] if _pixels(box, ranked[1]) > LARGEST else ranked[-2:]
    return {index for index, scale in enumerate(scales) if scale in fitting}


def _voted(looks: list[tuple[float, list[Found]]]) -> list[Found]:
    """Each thing with its mean score over the looks that could have seen it. A look comes with its scale."""
    scales: list[float] = [scale for scale, _ in looks]
    left = [(index, found) for index, (_, look) in enumerate(looks) for found in look]
    left = [(index, found) for index, found in left if index in _voters(found.box, scales)]
    left.sort(key=lambda pair: -pair[1].score)
    voted = []
    while left:
        best: Found = left[0][1]
        votes: dict[int, Found] = {left[0][0]: best}
        for index, found in sorted(left[1:], key=lambda pair: -box_overlap(pair[1].box, best.box)):
            if box_overlap(found.box, best.box) > 0.55:
                votes.setdefault(index, found)
        left = [(index, found) for index, found in left if votes.get(index) is not found]
        seen = list(votes.values())
        score = sum(it.score for it in seen) / len({*votes, *_voters(best.box, scales)})
        voted.append(replace(best, box=_mean_box(seen), score=score, **_corners(seen)))
    return voted


def _mean_box(votes: Sequence[Card | Hand | Fan]) -> Box:
    return tuple(np.average([it.box for it in votes], axis=0, weights=[it.score for it in votes]).tolist())


def _corners(votes: Sequence[Card | Hand | Fan]) -> dict[str, Any]:
    """For a card: the mean of the corners that agree with those of its first, best sighting."""
    cards = [found for found in votes if isinstance(found, Card)]
    if not cards:
        return {}
    best = cards[0].corners
    quads = turned_like(np.array([card.corners for card in cards]), best)
    agree = np.abs(quads - best).max(axis=(1, 2)) <= 0.2 * np.ptp(best, axis=0).max()
    return {"corners": np.average(quads, axis=0, weights=agree * [card.score**2 for card in cards])}
