"""Finds cards, hands and fans in a picture. It names no card."""

import itertools
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property, partial
from pathlib import Path
from typing import TypeVar

import cv2
import numpy as np

from referee.errors import InputError
from vision.images.cpu import open_session, side_by_side
from vision.images.geometry import (
    Box,
    Picture,
    Points,
    box_area,
    box_centre,
    box_overlap,
    clockwise,
    quad_overlap,
    shared_area,
    turned_like,
)
from vision.images.pixels import scaled
from vision.networks.ultralytics_loader import load_checkpoint

STRIDE = 32
ROWS = 28
"""Of the network's output: a box (4), scores for card, hand and fan (3), four corners (12), an arm (9)."""
FIRST_RELEASE_ROWS = 18
FAINTEST = 0.2
"""Weaker sightings are dropped. A tracker can use those between this and a photo's thresholds."""

LARGE = 240 * 240
"""Pixels. A larger crop gets a second thread. On a quick CPU that would double a small one's work."""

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
    held: float = 0
    """How likely it is in a hand."""
    tint: Points = field(default_factory=lambda: np.zeros(3))
    """The mean colour of its middle, where the scanner has taken it."""

    @cached_property
    def centre(self) -> Points:
        return np.asarray(self.corners.mean(axis=0))


@dataclass(frozen=True, eq=False)
class Hand:
    box: Box
    score: float
    arm: Points = field(default_factory=lambda: np.zeros((3, 2)))
    """From the box's middle, in hand sizes: to where thumb and finger meet, and toward elbow and chest."""
    with_card: float = 0
    with_fan: float = 0
    below: float = 0
    """How likely it holds one card, holds several, and is lower than the table top."""
    close_up: float | None = None
    """How likely it holds one card to the grip reader, where that has had a look."""

    @cached_property
    def centre(self) -> Points:
        return box_centre(self.box)

    @cached_property
    def grip(self) -> Points:
        return np.asarray(self.centre + self.arm[0] * self.size)

    @cached_property
    def size(self) -> float:
        """The mean side of its box."""
        return math.sqrt(box_area(self.box))

    @cached_property
    def to_chest(self) -> Points:
        """The way along its arm to its owner. It is 1 long where that is clear, and shorter where not."""
        return np.asarray(0.35 * self.arm[1] + 0.65 * self.arm[2])


@dataclass(frozen=True, eq=False)
class Fan:
    """Two or more cards in a hand."""

    box: Box
    score: float

    @cached_property
    def centre(self) -> Points:
        return box_centre(self.box)


Found = TypeVar("Found", Card, Hand, Fan)


@dataclass
class Sight:
    cards: list[Card] = field(default_factory=list)
    hands: list[Hand] = field(default_factory=list)
    fans: list[Fan] = field(default_factory=list)


@dataclass(frozen=True, eq=False)
class Crop:
    picture: Picture
    scale: float
    region: Box | None = None

    @property
    def pixels(self) -> float:
        """As the network gets it."""
        height, width = self.picture.shape[:2]
        return box_area(self.region or (0, 0, width, height)) * self.scale**2


def _onnx_network(path: Path, threads: int) -> Network:
    session = cache(partial(open_session, path))

    def run(blob: Picture) -> Points:
        fitting = session(threads) if blob[0, 0].size > LARGE else session(1, small=True)
        return np.asarray(fitting.run(None, {"images": blob})[0][0])

    return run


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

    @property
    def weights(self) -> Path:
        return self._weights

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
        if rows == FIRST_RELEASE_ROWS:
            raise InputError(
                f"{weights} was tuned before the detector knew fans and arms. "
                "Leave out --weights, or run mothguard fine-tune again with a new --out."
            )
        if rows != ROWS:
            raise InputError(f"{weights} is not a model of cards and hands. {cure}")
        return network

    @cached_property
    def quick(self) -> "Detector":
        """The 8-bit form of these weights, if there is one."""
        path = quick_weights(self._weights)
        return Detector(path, threads=2) if self._weights.suffix == ".onnx" and path.is_file() else self

    def find(self, picture: Picture, scale: float, region: Box | None = None) -> Sight:
        """Looks at `region`, resized by `scale`. Answers in the whole picture's pixels, best first."""
        return self.find_each([Crop(picture, scale, region)])[0]

    def find_each(self, crops: Sequence[Crop]) -> list[Sight]:
        """As `find`, on two cores. Crops of many sizes make no batch, so they go side by side."""
        find = partial(self._find, self._network)
        # Two large ones at once would take twice the memory. Of the others, the longest job starts first.
        small = sorted((it for it in crops if it.pixels <= LARGE), key=lambda it: -it.pixels)
        found = dict(zip(small, side_by_side(find, small), strict=True))
        return [found.get(it) or find(it) for it in crops]

    @staticmethod
    def _find(network: Network, crop: Crop) -> Sight:
        picture, scale, region = crop.picture, crop.scale, crop.region
        x0, y0, x1, y1 = (max(0, round(edge)) for edge in region or (0, 0, *picture.shape[1::-1]))
        part = picture[y0:y1, x0:x1]
        if not part.size:
            return Sight()
        small = scaled(part, scale)
        height, width = small.shape[:2]
        padded = cv2.copyMakeBorder(
            small, 0, -height % STRIDE, 0, -width % STRIDE, cv2.BORDER_CONSTANT, value=(114, 114, 114)
        )
        rows = network(cv2.dnn.blobFromImage(padded, 1 / 255, swapRB=True)).T
        scores = rows[:, 4:7].max(axis=1)
        if scores.max() < FAINTEST:
            return Sight()
        rows = rows[scores >= FAINTEST / 2]
        back = np.array([part.shape[1] / width, part.shape[0] / height])
        middle, half = rows[:, None, :2], rows[:, None, 2:4] / 2
        ends = np.concatenate([middle - half, middle + half], axis=1).clip(0, (width, height))
        points = rows[:, 7:].reshape(-1, 7, 3)
        points[..., :2] = points[..., :2] * back + (x0, y0)
        return distinct(_gathered((ends * back + (x0, y0)).reshape(-1, 4), rows[:, 4:7], points))


def _gathered(boxes: Points, scores: Points, points: Points) -> Sight:
    """One sighting from each group of guesses."""
    sight = Sight()
    for kind, overlap in enumerate((0.6, 0.5, 0.4)):
        for group in _groups(boxes, scores[:, kind], overlap):
            weights, score = scores[group, kind] ** 2, float(scores[group[0], kind])
            weights /= weights.sum()
            x0, y0, x1, y1 = (weights @ boxes[group]).tolist()
            box, arm = (x0, y0, x1, y1), (points[group, 4:].T @ weights).T
            with_card, with_fan, below = arm[:, 2].tolist()
            if kind == 0:
                best = points[group[0], :4]
                quad = (turned_like(points[group, :4, :2], best[:, :2]).T @ weights).T
                sight.cards.append(Card(box, clockwise(quad), score, float(best[:, 2].mean()), with_card))
            elif kind == 1:
                ways = (arm[:, :2] - box_centre(box)) / math.sqrt(box_area(box))
                sight.hands.append(Hand(box, score, ways, with_card, with_fan, below))
            else:
                sight.fans.append(Fan(box, score))
    return sight


def distinct(sight: Sight) -> Sight:
    """Each thing once, by its best sighting."""
    return Sight(
        _once(sight.cards, _same_card),
        _once(sight.hands, lambda a, b: _nested(a.box, b.box) > 0.75),
        _once(sight.fans, lambda a, b: _nested(a.box, b.box) > 0.6),
    )


def _once(things: list[Found], same: Callable[[Found, Found], bool]) -> list[Found]:
    kept: list[Found] = []
    for thing in sorted(things, key=lambda it: -it.score):
        if not any(same(thing, other) for other in kept):
            kept.append(thing)
    return kept


def _same_card(a: Card, b: Card) -> bool:
    if _nested(a.box, b.box) < 0.5:
        return False
    return box_overlap(a.box, b.box) > 0.65 or quad_overlap(a.corners, b.corners) > 0.7


def _nested(a: Box, b: Box) -> float:
    both = shared_area(a, b)
    return both and both / max(1, min(box_area(a), box_area(b)))


def _groups(boxes: Points, scores: Points, overlap: float) -> list[Points]:
    """Indices of the guesses at each object, best first. Their average is steadier than the best one."""
    ranked = sorted(zip(scores.tolist(), boxes.tolist(), itertools.count()), reverse=True)
    groups: list[tuple[Box, list[int]]] = []
    for score, box, index in itertools.takewhile(lambda it: it[0] >= FAINTEST / 2, ranked):
        for best, group in groups:
            if box_overlap(best, box) >= overlap:
                group.append(index)
                break
        else:
            if score >= FAINTEST and box_area(box):
                groups.append((box, [index]))
    return [np.array(group) for _, group in groups]
