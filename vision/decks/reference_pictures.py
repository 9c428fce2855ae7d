"""Cuts the card out of each picture in a deck's folder, be it a scan or a photo."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from PIL import Image
from PIL.PngImagePlugin import PngInfo

from referee.deck import Deck
from referee.errors import InputError
from vision.cards.references import SIZE
from vision.cards.snap_corners import snap
from vision.images.geometry import (
    Picture,
    Points,
    card_length,
    clockwise,
    own_corners,
    quad_area,
    quad_overlap,
    short_side_first,
    straighten,
)
from vision.images.pixels import read_picture, shrunk
from vision.networks.detector import Card, Detector
from vision.networks.multi_scale import CLEAR_CARD, glances

CARD_SHAPES = 0.6, 0.78
"""A card's width over its length."""
STANDS_OUT, LEAST_OF_A_PHOTO = 24, 0.02
"""In levels from the table, and as a share of the picture: for a card that only its outline shows."""
_MARK = "Mothguard card"
"""In a PNG's text: this picture is one card from edge to edge, and was so many pixels long in its photo."""


@dataclass(frozen=True, eq=False)
class CutOut:
    card: Picture
    """Upright or upside down, at `SIZE`."""
    length: float
    """In the pixels of the picture that it came from."""
    whole: bool = True
    """None of it was outside that picture."""
    alone: bool = True
    """No other card could have been meant."""


def cut_out_references(deck: Deck, detector: Detector) -> list[tuple[str, Picture]]:
    """Each picture of the deck as an upright card, with its name."""
    return [(name, cut_out(path, detector).card) for name, paths in deck.pictures.items() for path in paths]


def cut_at(picture: Picture, corners: Points, alone: bool = True) -> CutOut:
    slack = 0.06 * card_length(corners)
    whole = bool(np.all(corners > -slack) and np.all(corners < np.array(picture.shape[1::-1]) + slack))
    return CutOut(straighten(picture, short_side_first(corners), SIZE), card_length(corners), whole, alone)


def save_cut_out(cut: CutOut, path: Path) -> None:
    text = PngInfo()
    text.add_text(_MARK, str(round(cut.length)))
    Image.fromarray(cut.card[..., ::-1]).save(path, pnginfo=text)


def cut_out(path: Path, detector: Detector) -> CutOut:
    picture = shrunk(read_picture(path), 1280)
    if length := _marked_length(path):
        return CutOut(_as_a_whole(picture).card, length)
    if found := find_lone_card(picture, detector):
        return found
    raise InputError(f"I find no card in {path}. Use a scan, or a sharp photo of one whole card on a table.")


def is_scan(picture: Picture) -> bool:
    return _card_shaped(picture) and _has_rim(picture)


def find_lone_card(picture: Picture, detector: Detector) -> CutOut | None:
    if is_scan(picture):
        return _as_a_whole(picture)
    # A scan with no rim can hold a drawing that looks a little like a card.
    cards: list[Card] = []
    for index, sight in enumerate(glances(detector, picture)):
        cards += [card for card in sight.cards if card.score >= (0.7 if _card_shaped(picture) else 0.3)]
        in_doubt = any(CLEAR_CARD < card.score <= 0.7 for card in sight.cards)
        if index and any(card.score > 0.75 for card in cards) and not in_doubt:
            break
    if not cards and _card_shaped(picture):
        return _as_a_whole(picture)
    if all(card.score < CLEAR_CARD for card in cards) and (outlined := _by_its_outline(picture)):
        return outlined
    if not cards:
        return None
    best = max(cards, key=lambda card: card.score**4 * quad_area(card.corners))
    if quad_area(best.corners) >= 0.75 * picture.shape[0] * picture.shape[1]:
        return _as_a_whole(picture)
    alone = not any(
        card.score > 0.7
        and quad_area(card.corners) > 0.6 * quad_area(best.corners)
        and quad_overlap(card.corners, best.corners) < 0.3
        for card in cards
    )
    return cut_at(picture, snap(picture, best.corners), alone)


def _by_its_outline(picture: Picture) -> CutOut | None:
    """The detector does not know every design. But here a card is meant, and the table is plain."""
    small = cv2.medianBlur(shrunk(picture, 640), 5)
    table = np.median(np.concatenate([small[0], small[-1], small[:, 0], small[:, -1]]), axis=0)
    apart = (np.abs(small - table).max(axis=2) > STANDS_OUT).astype(np.uint8)
    outlines = cv2.findContours(apart, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    large = [it for it in outlines if cv2.contourArea(it) > LEAST_OF_A_PHOTO * apart.size]
    if len(large) != 1:
        return None
    around = cv2.minAreaRect(large[0])
    width, length = sorted(around[1])
    if (
        cv2.contourArea(large[0]) < 0.9 * width * length
        or not CARD_SHAPES[0] < width / length < CARD_SHAPES[1]
    ):
        return None
    return cut_at(picture, clockwise(cv2.boxPoints(around)) * picture.shape[1] / small.shape[1])


def _as_a_whole(picture: Picture) -> CutOut:
    return cut_at(picture, own_corners(picture))


def _marked_length(path: Path) -> float | None:
    with Image.open(path) as opened:
        mark = str(opened.info.get(_MARK, ""))
    return float(mark) if mark.isdecimal() else None


def _card_shaped(picture: Picture) -> bool:
    return bool(0.6 < min(picture.shape[:2]) / max(picture.shape[:2]) < 0.74)


def _has_rim(picture: Picture) -> bool:
    """A scan has a white or black rim with print right inside it; a table has no such print."""
    small = straighten(picture, own_corners(picture), (50, 50))
    return _is_framed(small.min(axis=2)) or _is_framed(255 - small.max(axis=2))


def _is_framed(small: Picture) -> bool:
    rim = np.concatenate([small[0, 5:-5], small[-1, 5:-5], small[5:-5, 0], small[5:-5, -1]])
    printed = np.argwhere(small[2:-2, 2:-2] < np.median(rim) - 40)
    return bool(np.quantile(rim, 0.1) > 200 and len(printed) and np.ptp(printed, axis=0).min() > 37)
