"""Finds what would make a deck hard to read: bad pictures, and faces that a webcam cannot tell apart."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path

import cv2
import numpy as np

from referee.deck import BACK, Deck
from referee.errors import InputError
from vision.cards.face_reader import LEAST_LEAD, LEAST_ODDS, FaceReader
from vision.cards.references import SIZE
from vision.decks.group_faces import group_faces
from vision.decks.reference_pictures import CutOut, cut_out
from vision.images.geometry import Picture
from vision.images.pixels import scaled
from vision.networks.detector import Detector
from vision.networks.matcher import Matcher

LEAST_LENGTH = 90
WEBCAM_LENGTH = 80
"""A card's length in pixels at the farthest that the manual puts the camera."""
ADVICE = {
    "small": f"is under {LEAST_LENGTH} pixels long. Photograph it from closer by.",
    "blurred": "is blurred. Photograph it again, with the camera held still.",
    "dark": "is too dark. Photograph it again in more light.",
    "glare": "has glare on it. Photograph it again, away from the lamp and without a flash.",
    "cut-off": "is partly outside the picture. Photograph the whole card.",
    "too-alike": "look too alike. Give them one name if they are one card, or else lower the camera.",
    "several": "is one of several in its picture. Photograph it alone, or use: mothguard deck learn",
}


@dataclass(frozen=True)
class Problem:
    kind: str
    cards: tuple[str, ...]
    pictures: tuple[Path, ...]
    says: str


def check_deck(deck: Deck, detector: Detector, matcher: Matcher) -> list[Problem]:
    problems, references = [], []
    for name, paths in deck.pictures.items():
        for path in paths:
            try:
                cut = cut_out(path, detector)
            except InputError as error:
                problems.append(Problem("unreadable", (name,), (path,), f"{name}: {error}"))
                continue
            references.append((name, path, cut.card))
            says = f"{name}: the card in {path.name}"
            problems += [Problem(kind, (name,), (path,), f"{says} {ADVICE[kind]}") for kind in _flaws(cut)]
    problems += _too_alike(references, matcher) if references else []
    if BACK not in deck.pictures:
        says = f"The deck has no picture of its back. Put one in a folder named {BACK}."
        problems.append(Problem("no-back", (BACK,), (), says))
    return problems


def _flaws(cut: CutOut) -> Iterator[str]:
    inside = cut.card[12:-12, 12:-12]
    if not cut.whole:
        yield "cut-off"
    if not cut.alone:
        yield "several"
    if cut.length < LEAST_LENGTH:
        yield "small"
    elif _edge_width(inside) > 9:
        yield "blurred"
    if np.quantile(inside.max(axis=2), 0.98) < 70:
        yield "dark"
    if _glare(cut.card) > 0.015:
        yield "glare"


def _edge_width(card: Picture) -> float:
    """Over how many pixels the print's strongest edges rise."""
    ink = cv2.GaussianBlur(card.min(axis=2).astype(np.float32), (0, 0), 0.8)
    rise = cv2.morphologyEx(ink, cv2.MORPH_GRADIENT, np.ones((21, 21), np.uint8))
    slope = cv2.dilate(np.hypot(*np.gradient(ink)), np.ones((21, 21), np.uint8))
    strong = rise >= 0.7 * rise.max()
    return float(np.quantile(rise[strong] / (slope[strong] + 0.01), 0.25))


def _glare(card: Picture) -> float:
    """The share of the card that is burnt out, in a patch, though its paper is not."""
    lightest = card.min(axis=2)
    burnt = cv2.morphologyEx((lightest >= 246).astype(np.uint8), cv2.MORPH_OPEN, np.ones((13, 13), np.uint8))
    # Printed white ends at a sharp edge, and glare fades out.
    around = cv2.dilate(burnt, np.ones((9, 9), np.uint8)) > burnt
    fades = around.any() and np.quantile(lightest[around], 0.15) > 205
    return float(burnt.mean()) if fades and burnt.mean() < 0.4 else 0


def _too_alike(references: list[tuple[str, Path, Picture]], matcher: Matcher) -> list[Problem]:
    reader = FaceReader([(name, card) for name, _, card in references], matcher)
    pairs: dict[tuple[str, ...], Path] = {}
    for name, path, card in references:
        afar = cv2.GaussianBlur(scaled(card, WEBCAM_LENGTH / SIZE[1]), (0, 0), 0.6)
        odds = {it.name: it.odds for it in reader.resemblances(afar)}
        own = odds.pop(name, LEAST_ODDS)
        for rival in (
            rival for rival, theirs in odds.items() if theirs > max(own - 2 * LEAST_LEAD, LEAST_ODDS - 1)
        ):
            pairs.setdefault(tuple(sorted((name, rival))), path)
    # Against its own photo a card wins even over a second photo of itself.
    for group in group_faces([card for *_, card in references], matcher):
        for (name, path, _), (rival, *_) in combinations((references[index] for index in group), 2):
            if name != rival:
                pairs.setdefault(tuple(sorted((name, rival))), path)
    return [
        Problem("too-alike", pair, (path,), f"{pair[0]} and {pair[1]} {ADVICE['too-alike']}")
        for pair, path in pairs.items()
    ]
