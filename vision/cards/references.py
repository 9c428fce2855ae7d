"""The pictures of a deck's cards. They are kept packed, as few of them are ever needed at full size."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from vision.cards.alignment import squaring
from vision.images.geometry import Picture, Points, straighten

SIZE = (252, 352)
WORKING_SIZE = (128, 192)
_PACKING = [
    cv2.IMWRITE_JPEG_QUALITY,
    93,
    cv2.IMWRITE_JPEG_SAMPLING_FACTOR,
    cv2.IMWRITE_JPEG_SAMPLING_FACTOR_444,
]


@dataclass(frozen=True, eq=False)
class References:
    """Look `n` has two ways: `2 * n` is upright, and `2 * n + 1` is upside down."""

    names: list[str]
    jpegs: list[bytes]
    corners: Points
    """For each way: where to cut its picture, in shares of its size, so that one layout lies alike in all."""

    @classmethod
    def of(cls, cards: Iterable[tuple[str, Picture]]) -> "References":
        names, jpegs = zip(*((name, packed(card)) for name, card in cards), strict=True)
        return cls.squared_up(list(names), list(jpegs))

    @classmethod
    def squared_up(cls, names: list[str], jpegs: list[bytes]) -> "References":
        return cls(names, jpegs, squaring(way for jpeg in jpegs for way in _both_ways(jpeg)))

    def plus(self, name: str, card: Picture) -> "References":
        return self.squared_up([*self.names, name], [*self.jpegs, packed(card)])

    def picture(self, name: str) -> bytes | None:
        """A JPEG of its first look."""
        return self.jpegs[self.names.index(name)] if name in self.names else None

    def ways(self) -> Iterator[Picture]:
        """Each at `WORKING_SIZE`."""
        cards = (way for jpeg in self.jpegs for way in _both_ways(jpeg))
        for card, corners in zip(cards, self.corners, strict=True):
            yield straighten(card, corners * WORKING_SIZE, WORKING_SIZE)

    def way(self, way: int, size: tuple[int, int]) -> Picture:
        card = _unpacked(self.jpegs[way // 2])
        return straighten(
            cv2.flip(card, -1) if way % 2 else card, self.corners[way] * card.shape[1::-1], size
        )


def packed(card: Picture) -> bytes:
    if len(card) > SIZE[1]:
        card = cv2.resize(card, SIZE, interpolation=cv2.INTER_AREA)
    return cv2.imencode(".jpg", card, _PACKING)[1].tobytes()


def _unpacked(jpeg: bytes) -> Picture:
    return np.asarray(cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR))


def _both_ways(jpeg: bytes) -> tuple[Picture, Picture]:
    card = cv2.resize(_unpacked(jpeg), WORKING_SIZE, interpolation=cv2.INTER_AREA)
    return card, cv2.flip(card, -1)
