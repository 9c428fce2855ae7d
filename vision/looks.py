"""Cuts the card out of each picture in a deck's folder, be it a scan or a photo."""

from pathlib import Path

import numpy as np

from referee.deck import Deck
from referee.errors import InputError
from vision.detector import Detector
from vision.edges import snap
from vision.geometry import Picture, box_corners, quad_area, short_side_first, straighten
from vision.photo import glances
from vision.pictures import read_picture, shrunk

SIZE = (252, 352)


def cut_out_looks(deck: Deck, detector: Detector) -> list[tuple[str, Picture]]:
    """Each picture of the deck as an upright card, with its name."""
    return [(name, _cut_out(path, detector)) for name, paths in deck.pictures.items() for path in paths]


def _cut_out(path: Path, detector: Detector) -> Picture:
    picture = shrunk(read_picture(path), 1280)
    height, width = picture.shape[:2]
    whole = short_side_first(box_corners((0, 0, width, height)))
    shape = min(height, width) / max(height, width)
    card_shaped = 0.6 < shape < 0.74
    if card_shaped and _has_paper_rim(picture):
        return straighten(picture, whole, SIZE)
    # A scan with no rim can hold a drawing that looks a little like a card.
    cards = []
    for sight in glances(detector, picture):
        cards += [card for card in sight.cards if card.score >= (0.7 if card_shaped else 0.3)]
        if any(card.score > 0.75 for card in cards):
            break
    corners = max(cards, key=lambda card: card.score**4 * quad_area(card.corners)).corners if cards else whole
    if quad_area(corners) < 0.75 * height * width:
        return straighten(picture, snap(picture, snap(picture, corners)), SIZE)
    if cards or card_shaped:
        return straighten(picture, whole, SIZE)
    raise InputError(f"I find no card in {path}. Use a scan, or a sharp photo of one whole card on a table.")


def _has_paper_rim(picture: Picture) -> bool:
    """A scan has a light rim with print right inside it; a white table has no such print."""
    small = straighten(picture, box_corners((0, 0, picture.shape[1], picture.shape[0])), (50, 50)).min(axis=2)
    rim = np.concatenate([small[0, 5:-5], small[-1, 5:-5], small[5:-5, 0], small[5:-5, -1]])
    printed = np.argwhere(small[2:-2, 2:-2] < np.median(rim) - 40)
    return bool(np.quantile(rim, 0.1) > 200 and len(printed) and np.ptp(printed, axis=0).min() > 37)
