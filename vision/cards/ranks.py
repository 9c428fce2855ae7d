"""Finds and names a card of a known deck from rough corners, by letting the rank reader mend them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from referee.deck import BACK
from vision.images.geometry import Picture, Points, quad_area, short_side_first
from vision.networks.rank_reader import A_BACK, NO_CARD, RANKS, Glance, RankReader

SURE = 0.8
"""The chance from which a name is given. Lowering it names more cards, and more of them wrongly."""
LIKELY = 0.12
"""The chance from which a name is one of the guesses."""
OF_THE_DECK = 0.9
"""The chance from which a card surely belongs to a deck, whatever its rank."""
TURNS = range(15, 180, 30)
"""Degrees, for a card whose rough corners lead to nothing."""


@dataclass(frozen=True, eq=False)
class Ranked:
    glance: Glance
    chances: list[tuple[str, float]]
    """For each name in the game, the likeliest first."""

    @property
    def name(self) -> str | None:
        return self.chances[0][0] if self.chance >= SURE else None

    @property
    def chance(self) -> float:
        return self.chances[0][1]

    @property
    def guesses(self) -> tuple[str, ...]:
        return tuple(name for name, chance in self.chances[:3] if chance >= LIKELY)


class Ranks:
    def __init__(self, reader: RankReader, deck: str, stands_for: Mapping[str, str]) -> None:
        """`stands_for` has the game's name for each rank that is played with."""
        self.reader, self.deck = reader, deck
        self._names = {(deck, rank): name for rank, name in stands_for.items()} | {A_BACK: BACK}

    def look_of(self, name: str) -> int:
        """As a `Face` has it. All cards of one name are one look."""
        return -1 - list(self._names.values()).index(name)

    def named(self, glance: Glance) -> Ranked:
        chances = defaultdict[str, float](float)
        for label, name in self._names.items():
            chances[name] += glance.chance(label)
        return Ranked(glance, sorted(chances.items(), key=lambda it: -it[1]))

    def find(
        self, picture: Picture, corners: Points, over: Sequence[Points] = (), thorough: bool = True
    ) -> Ranked:
        """`over` are the cards that lie on it. A `thorough` look also tries it at other angles."""
        found = self.named(settled(self.reader, picture, upright_or_not(corners), over))
        if thorough and found.glance.chance(NO_CARD) > LIKELY:
            other = self.named(settled(self.reader, picture, _turned(corners), over))
            return other if other.name else found
        return found


def deck_of(reader: RankReader, picture: Picture, corners: Points) -> str | None:
    """The known deck that this card is surely a face of."""
    glance = settled(reader, picture, upright_or_not(corners))
    return next((deck for deck in RANKS if glance.share(deck) >= OF_THE_DECK), None)


def settled(
    reader: RankReader, picture: Picture, poses: Sequence[Points], over: Sequence[Points] = ()
) -> Glance:
    """A look from where the likeliest of these poses leads."""
    glance = min(reader.glance(picture, poses, over), key=lambda it: it.chance(NO_CARD))
    for ways in (1, 4):
        if not is_a_quad(glance.corners):
            break
        (glance,) = reader.glance(picture, [glance.corners], over, ways)
    return glance


def is_a_quad(corners: Points) -> bool:
    return bool(cv2.isContourConvex(corners.astype(np.float32))) and quad_area(corners) >= 50


def upright_or_not(corners: Points) -> list[Points]:
    """Seen at a slant, a card's short sides may be its longer ones."""
    corners = short_side_first(corners)
    return [corners, np.roll(corners, 1, axis=0)]


def _turned(corners: Points) -> list[Points]:
    middle, length = corners.mean(axis=0).tolist(), float(np.sqrt(quad_area(corners) / 0.68))
    return [short_side_first(cv2.boxPoints((middle, (0.68 * length, length), turn))) for turn in TURNS]
