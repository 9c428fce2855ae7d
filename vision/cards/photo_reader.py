"""Looks closely at each card of a photo: its exact corners, its face, and whether it lies on top."""

from dataclasses import dataclass, replace

import numpy as np

from vision.cards.face_reader import FaceReader
from vision.cards.mirror import Mirror, is_reflected, reflected
from vision.cards.snap_corners import snap
from vision.images.geometry import (
    Picture,
    Points,
    box_around,
    box_overlap,
    card_length,
    cards_in,
    quad_area,
    quad_overlap,
    shared_quad_area,
)
from vision.images.pixels import out_of_shadow, scaled
from vision.networks.detector import Card, Detector, Sight
from vision.networks.grip_reader import GripReader
from vision.networks.multi_scale import CLEAR_CARD, SURE_CARD, hidden_fans, look_at
from vision.table.motion import grown

FAINT_CARD = 0.15
"""A sighting this weak is kept if it shows a face of the deck."""
MOST_LENGTH = 400
"""Pixels. More of a card shows only the grain of its print."""


@dataclass(frozen=True, eq=False)
class Study:
    card: Card
    face: str | None = None
    on_top: bool = True
    """No other card lies on it."""
    mirrored: bool = False
    """Its face was read in a mirror."""


def study_photo(
    detector: Detector, reader: FaceReader | None, picture: Picture, grips: GripReader | None = None
) -> tuple[Sight, list[Study]]:
    sight = look_at(detector, picture, FAINT_CARD if reader else SURE_CARD)
    studies: list[Study] = []
    mirror = Mirror(patient=True)
    for card in sight.cards:
        if card.score < SURE_CARD and any(_within(card, it.card) > 0.5 for it in studies if it.face):
            continue
        near, origin, scale = surroundings(picture, card.corners)
        rough = (card.corners - origin) * scale
        face = reader.read(near, rough, mirror) if reader else None
        if reader and face and not face.reading.face and card.score >= CLEAR_CARD:
            # The detector is surer of a box than of the way that a card is turned in it.
            others = (reader.read(near, (it - origin) * scale, mirror, False) for it in cards_in(card.box))
            face = next((it for it in others if it.reading.face), face)
        corners = (face.corners if face else snap(near, rough)) / scale + origin
        mirrored = bool(face and face.reading.face) and mirror.mirrored
        corners = reflected(corners) if is_reflected(corners) else corners
        study = Study(replace(card, corners=corners), face.reading.face if face else None, mirrored=mirrored)
        again = any(quad_overlap(corners, it.card.corners) > 0.85 for it in studies)
        if (study.face or card.score >= SURE_CARD) and not again:
            studies.append(study)
    studies = [it for it in studies if it.face or not any(_belied(it, other) for other in studies)]
    studies = [
        replace(it, on_top=not any(lies_on(other.card, it.card) for other in studies)) for it in studies
    ]
    sight = replace(sight, cards=[it.card for it in studies])
    if grips:
        lit = out_of_shadow(picture)
        hands = [replace(it, with_fan=max(it.with_fan, grips.with_fan(lit, it))) for it in sight.hands]
        sight = replace(sight, hands=hands)
    return replace(sight, fans=sight.fans + hidden_fans(sight)), studies


def surroundings(picture: Picture, corners: Points) -> tuple[Picture, Points, float]:
    """The part of the picture around a card, where it starts, and by how much it was shrunk."""
    length = card_length(corners)
    if length <= MOST_LENGTH:
        return picture, np.zeros(2), 1.0
    x0, y0, x1, y1 = (max(0, int(edge)) for edge in grown(box_around(corners), 0.6 * length))
    return scaled(picture[y0:y1, x0:x1], MOST_LENGTH / length), np.array([x0, y0]), MOST_LENGTH / length


def _within(card: Card, other: Card) -> float:
    return shared_quad_area(card.corners, other.corners) / max(quad_area(card.corners), 1)


def _belied(unread: Study, other: Study) -> bool:
    """It is a drawing of a card on the other, or of quite another size than a card of the deck."""
    ratio = card_length(unread.card.corners) / max(card_length(other.card.corners), 1)
    if ratio < 0.55 and other.card.score > 0.6 and _within(unread.card, other.card) > 0.95:
        return True
    # A larger card is nearer, and so it would not be the one that is hard to make out.
    most = 1.5 if unread.card.score > 0.6 else 1.2
    return bool(other.face) and unread.card.score < other.card.score and not 0.4 < ratio < most


def lies_on(upper: Card, lower: Card) -> bool:
    def wholeness(card: Card) -> float:
        return card.uncovered + card.score + box_overlap(card.box, box_around(card.corners))

    return _within(lower, upper) > 0.06 and wholeness(upper) > wholeness(lower)
