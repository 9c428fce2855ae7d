"""Reads the numbers of a photo's cards with no deck, and notices by them that the photo is mirrored."""

from dataclasses import dataclass

import cv2
import numpy as np

from vision.cards.photo_reader import Study, lies_on
from vision.cards.references import SIZE
from vision.images.geometry import Picture, Points, box_corners, project, short_side_first, straighten
from vision.networks.number_reader import NumberReader, elected

MIRROR_VOTES = 1.0
"""By so many the numbers must read better in a mirror. A 0 or an 8 says nothing either way."""
TRIM = SIZE[0] // 50
SQUARISH = 0.75
"""Width over length. Seen at a slant, such a card may be lying on its side."""


@dataclass(frozen=True)
class Numbers:
    numbers: list[int | None]
    mirrored: bool


def read_numbers(reader: NumberReader, picture: Picture, studies: list[Study]) -> Numbers:
    cards = [_uncovered_part(picture, study, studies) for study in studies]
    plain, in_mirror = (
        [
            max((_steady_votes(reader, cv2.flip(it, 1) if flip else it) for it in ways), key=np.max)
            for ways in cards
        ]
        for flip in (False, True)
    )
    lead = float(sum(map(np.max, in_mirror)) - sum(map(np.max, plain)))
    mirrored = lead > MIRROR_VOTES or any(study.mirrored for study in studies)
    return Numbers([elected(votes) for votes in (in_mirror if mirrored else plain)], mirrored)


def _steady_votes(reader: NumberReader, card: Picture) -> Points:
    """A number reads the same when the card is cut a little differently, and a chance likeness does not."""
    cuts = card, card[TRIM:, TRIM:], card[:-TRIM, :-TRIM]
    return np.asarray(np.mean([reader.votes(it) for it in cuts], axis=0))


def _uncovered_part(picture: Picture, study: Study, studies: list[Study]) -> list[Picture]:
    """Straightened each way that it may stand. A card on it is painted out, or that one's number is read."""
    corners = short_side_first(study.card.corners)
    sides = np.linalg.norm(corners - np.roll(corners, -1, axis=0), axis=1)
    ways = []
    for turn in range(1 + (sides[::2].sum() > SQUARISH * sides[1::2].sum())):
        quad = np.roll(corners, turn, axis=0)
        card, warp = (
            straighten(picture, quad, SIZE),
            cv2.getPerspectiveTransform(quad, box_corners((0, 0, *SIZE))),
        )
        for upper in (it.card for it in studies if lies_on(it.card, study.card)):
            cv2.fillPoly(card, [project(upper.corners, warp).astype(np.int32)], cv2.mean(card))
        ways.append(card)
    return ways
