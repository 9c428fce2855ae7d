"""Says whether two aligned pictures show the same print. It has learnt that on invented decks alone."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from referee.errors import InputError
from vision.images.cpu import open_session
from vision.images.geometry import Picture, Points

SIZE = (64, 96)


@dataclass(frozen=True, eq=False)
class Verdict:
    odds: float
    """The log odds that the print is the same, wherever both pictures show it."""
    cover: Picture
    """A coarse mask of what lies on the card."""

    @property
    def covered(self) -> float:
        return np.count_nonzero(self.cover) / self.cover.size


class Matcher:
    def __init__(self, weights: Path) -> None:
        if not weights.is_file():
            raise InputError(f"There is no matcher at {weights}. Name its .onnx file, or install again.")
        self._session = open_session(weights, 1)

    def compare(self, looks: list[Points], cards: list[Points]) -> list[Verdict]:
        """Each look with its card, both `prepared`."""
        odds, maps = self._session.run(None, {"looks": np.array(looks), "cards": np.array(cards)})
        return [Verdict(*pair) for pair in zip(odds.tolist(), maps[:, 1] > 0, strict=True)]


def prepared(card: Picture) -> Points:
    """A straightened card of `SIZE` as the network takes it: its colours and its shapes."""
    colours = np.asarray(against_paper(card) - 0.6, np.float32).transpose(2, 0, 1)
    return np.concatenate([colours * 2, shapes(card, 13)[None]])


def against_paper(card: Picture) -> Points:
    """The card's colours, with its own paper as (1, 1, 1)."""
    values = card.astype(np.float32) + 8
    sample = values[1:-1:2, 1:-1:2].reshape(-1, 3)
    lightest = np.minimum(np.minimum(sample[:, 0], sample[:, 1]), sample[:, 2]).argsort()
    # The very lightest may be glare.
    paper = sample[lightest[len(sample) * 82 // 100 : len(sample) * 96 // 100]].mean(axis=0)
    return np.minimum(cv2.transform(values, np.diag(1 / paper)), 1.6)


def shapes(card: Picture, surround: int) -> Picture:
    """Light and dark print, whatever the light. Coloured ink counts as dark."""
    blue, green, red = cv2.split(card.astype(np.float32))
    ink = np.minimum(np.minimum(blue, green), red) / 2 + (blue + green + red) / 6
    detail = cv2.GaussianBlur(ink, (0, 0), 0.8) - cv2.blur(ink, (surround, surround))
    contrast = np.sqrt(np.abs(cv2.blur(detail**2, (surround, surround))))
    return np.asarray(detail / (contrast + 0.3 * contrast.mean() + 1))
