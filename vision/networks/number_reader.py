"""Reads the number on a card of any deck, from its middle and corners. It has seen invented cards only."""

from pathlib import Path

import cv2
import numpy as np

from referee.errors import InputError
from vision.images.cpu import open_session
from vision.images.geometry import Picture, Points

SIDE = 48
"""Of the square parts of a card that the network reads, in pixels."""
HIGHEST = 20
UNDERLINED_6, UNDERLINED_9, OTHER_SIGN, NOTHING = range(HIGHEST + 1, HIGHEST + 5)
"""What else a part can show. "+2", "K" and "37" are other signs, and a number on its head is nothing."""
SURENESS = 4
"""The power of its chance by which a part votes, so that a doubtful part counts for little."""
CORNER = 0.44
"""The side of a corner's part, in card widths."""
LEAST_VOTES, MOST_AGAINST = 0.7, 0.5
"""A part that is sure gives one vote. The second is the share of the winner's votes that a rival may have."""


class NumberReader:
    def __init__(self, weights: Path) -> None:
        if not weights.is_file():
            raise InputError(f"There is no number reader at {weights}. Install Mothguard again.")
        self._session = open_session(weights, 1)

    def read(self, card: Picture) -> int | None:
        """`card` is straightened, and upright or upside down. None if it has no number, or no clear one."""
        return self.read_copies([card])

    def read_copies(self, cards: list[Picture]) -> int | None:
        """Several pictures of one face vote."""
        return elected(np.mean([self.votes(card) for card in cards], axis=0))

    def votes(self, card: Picture) -> Points:
        """For each number, and last for other signs."""
        card = cv2.resize(card, (4 * SIDE, 4 * SIDE * 88 // 63), interpolation=cv2.INTER_AREA)
        parts = [prepared(part) for way in (card, cv2.flip(card, -1)) for part in _parts(way)]
        chances = self._session.run(None, {"parts": np.array(parts)})[0].reshape(2, 3, -1)
        # A bare 6 in the middle is a 9 from the other side, so only a line under it or a corner can tell.
        chances[:, 0, [6, 9]] = 0
        chances[..., [6, 9]] += chances[..., [UNDERLINED_6, UNDERLINED_9]]
        chances = chances[..., [*range(HIGHEST + 1), OTHER_SIGN]] ** SURENESS
        return np.asarray(chances[:, 0].max(axis=0) + chances[:, 1:].sum(axis=(0, 1)))


def _parts(card: Picture) -> list[Picture]:
    """The middle, and the two upper corners."""
    height, width = card.shape[:2]
    side, top = round(CORNER * width), (height - width) // 2
    parts = card[top : top + width], card[:side, :side], card[:side, -side:]
    return [cv2.resize(part, (SIDE, SIDE), interpolation=cv2.INTER_AREA) for part in parts]


def elected(votes: Points) -> int | None:
    rival, best = np.argsort(votes)[-2:]
    clear = votes[best] >= LEAST_VOTES and votes[rival] <= MOST_AGAINST * votes[best]
    return int(best) if clear and best <= HIGHEST else None


def prepared(part: Picture) -> Points:
    """A part of `SIDE` as the network takes it, whatever the light."""
    mean, spread = cv2.meanStdDev(part)
    return np.asarray((part.transpose(2, 0, 1) - mean[..., None]) / (spread.mean() + 4), np.float32)
