"""Finds cards and hands in a picture. It names no card."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import cv2
import numpy as np

from referee.errors import InputError
from vision.images.cpu import cores, open_session
from vision.images.geometry import (
    Box,
    Picture,
    Points,
    box_area,
    box_overlap,
    clockwise,
    quad_overlap,
    shared_area,
    turned_like,
)
from vision.images.pixels import scaled
from vision.networks.ultralytics_loader import load_checkpoint

STRIDE = 32
ROWS = 18
"""Of the network's output: a box (4), the scores for card and hand (2), and four corners (12)."""
FAINTEST = 0.2
"""Weaker sightings are dropped. A tracker can use those between this and a photo's thresholds."""

Network = Callable[[Picture], Points]


@dataclass(frozen=True, eq=False)
class Card:
    box: Box
    """Around the visible part."""
    corners: Points
    """Of the whole card."""
    score: float
    uncovered: float
    """How many of its corners are in sight, from 0 (none) to 1 (all)."""

    @cached_property
    def centre(self) -> Points:
        return np.asarray(self.corners.mean(axis=0))


@dataclass(frozen=True)
class Hand:
    box: Box
    score: float


@dataclass
class Sight:
    cards: list[Card] = field(default_factory=list)
    hands: list[Hand] = field(default_factory=list)


def _onnx_network(path: Path, threads: int) -> Network:
    session = open_session(path, threads)
    return lambda blob: session.run(None, {"images": blob})[0][0]


def _torch_network(path: Path, device: str) -> Network:
    model, place = load_checkpoint(path, device)
    import torch

    def run(blob: Picture) -> Points:
        with torch.inference_mode():
            return np.asarray(model(torch.from_numpy(blob).to(place))[0][0].cpu())

    return run


def quick_weights(weights: Path) -> Path:
    return weights.with_name(f"{weights.stem}-quick.onnx")


class Detector:
    def __init__(self, weights: Path, device: str | None = None, threads: int = 4) -> None:
        """On a `device`, the `.pt` file beside an export is run."""
        weights = weights.with_suffix(".pt") if device and weights.suffix == ".onnx" else weights
        if not weights.is_file():
            raise InputError(f"There are no weights at {weights}. Name an .onnx or a .pt file.")
        self._weights, self._device, self._threads = weights, device or "cpu", threads
        # A game may need nothing but the quick form, and then the other takes no memory.
        self.quick.find(np.zeros((64, 64, 3), np.uint8), 1)

    @cached_property
    def _network(self) -> Network:
        weights = self._weights
        cure = "Use the shipped weights, or a file made by: mothguard fine-tune"
        try:
            is_checkpoint = weights.suffix == ".pt"
            network = (
                _torch_network(weights, self._device)
                if is_checkpoint
                else _onnx_network(weights, self._threads)
            )
            rows = len(network(np.zeros((1, 3, 64, 64), np.float32)))
        except InputError:
            raise
        except Exception as error:
            raise InputError(f"{weights} holds no model that I can run. {cure}") from error
        if rows != ROWS:
            raise InputError(f"{weights} is not a model of cards and hands. {cure}")
        return network

    @cached_property
    def quick(self) -> "Detector":
        """The 8-bit form of these weights, if there is one."""
        path = quick_weights(self._weights)
        # Its pictures are small, and on two cores a second thread only takes the decoder's.
        threads = min(max(cores() // 2, 1), 2)
        return Detector(path, threads=threads) if self._weights.suffix == ".onnx" and path.is_file() else self

    def find(self, picture: Picture, scale: float, region: Box | None = None) -> Sight:
        """Looks at `region`, resized by `scale`. Answers in the whole picture's pixels, best first."""
        x0, y0, x1, y1 = (max(0, round(edge)) for edge in region or (0, 0, *picture.shape[1::-1]))
        part = picture[y0:y1, x0:x1]
        if not part.size:
            return Sight()
        small = scaled(part, scale)
        height, width = small.shape[:2]
        padded = cv2.copyMakeBorder(
            small, 0, -height % STRIDE, 0, -width % STRIDE, cv2.BORDER_CONSTANT, value=(114, 114, 114)
        )
        rows = self._network(cv2.dnn.blobFromImage(padded, 1 / 255, swapRB=True)).T
        rows = rows[rows[:, 4:6].max(axis=1) >= FAINTEST / 2]
        back = np.array([part.shape[1] / width, part.shape[0] / height])
        middle, half = rows[:, None, :2], rows[:, None, 2:4] / 2
        ends = np.concatenate([middle - half, middle + half], axis=1).clip(0, (width, height))
        boxes = (ends * back + (x0, y0)).reshape(-1, 4)
        corners = rows[:, 6:].reshape(-1, 4, 3)
        quads = corners[..., :2] * back + (x0, y0)

        sight = Sight()
        for group in _groups(boxes, rows[:, 4], 0.6):
            weights = rows[group, 4] ** 2
            quad = np.average(
                [turned_like(quads[i], quads[group[0]]) for i in group], axis=0, weights=weights
            )
            uncovered = float(corners[group[0], :, 2].mean())
            box = _blend(boxes[group], weights)
            sight.cards.append(Card(box, clockwise(quad), float(rows[group[0], 4]), uncovered))
        for group in _groups(boxes, rows[:, 5], 0.5):
            sight.hands.append(Hand(_blend(boxes[group], rows[group, 5] ** 2), float(rows[group[0], 5])))
        return distinct(sight)


def distinct(sight: Sight) -> Sight:
    """Each card and hand once, by its best sighting."""
    kept = Sight()
    for card in sorted(sight.cards, key=lambda card: -card.score):
        if not any(_same_card(card, other) for other in kept.cards):
            kept.cards.append(card)
    for hand in sorted(sight.hands, key=lambda hand: -hand.score):
        if not any(_nested(hand.box, other.box) > 0.75 for other in kept.hands):
            kept.hands.append(hand)
    return kept


def _same_card(a: Card, b: Card) -> bool:
    if _nested(a.box, b.box) < 0.5:
        return False
    return box_overlap(a.box, b.box) > 0.65 or quad_overlap(a.corners, b.corners) > 0.7


def _nested(a: Box, b: Box) -> float:
    return shared_area(a, b) / max(1, min(box_area(a), box_area(b)))


def _groups(boxes: Points, scores: Points, overlap: float) -> list[Points]:
    """Indices of the guesses at each object, best first. Their average is steadier than the best one."""
    left = np.argsort(-scores)[: int((scores >= FAINTEST / 2).sum())]
    areas = (boxes[:, 2:] - boxes[:, :2]).prod(axis=1)
    groups = []
    while len(left) and scores[left[0]] >= FAINTEST:
        best, others = boxes[left[0]], boxes[left]
        both = (
            (np.minimum(best[2:], others[:, 2:]) - np.maximum(best[:2], others[:, :2])).clip(0).prod(axis=1)
        )
        near = both >= overlap * (areas[left[0]] + areas[left] - both)
        if areas[left[0]] > 0:
            groups.append(left[near & (areas[left] > 0)])
        left = left[~near]
    return groups


def _blend(boxes: Points, weights: Points) -> Box:
    x0, y0, x1, y1 = np.average(boxes, axis=0, weights=weights).tolist()
    return x0, y0, x1, y1
