"""Reads the cards of a deck that is known only in part: by their faces, or else by their numbers."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import islice

import cv2
import numpy as np

from referee.deck import BACK, number_on
from referee.observations import Reading
from vision.cards.face_reader import Face, FaceReader
from vision.cards.mirror import Mirror
from vision.cards.references import SIZE, References
from vision.decks.reference_pictures import CutOut, cut_at
from vision.images.geometry import Picture, Points, quad_area
from vision.networks.matcher import Matcher
from vision.networks.number_reader import NumberReader

NEW_LIKENESS = 0.55
"""What a new face gets for its likeness: more than a known card that shows from under it."""
SURE_LIKENESS = 0.8
COVERED = 0.2
"""The share of a card under another, from which the number that is read may be that other's."""
BLANK = np.full((*SIZE[::-1], 3), 128, np.uint8)
"""It matches nothing."""


@dataclass(frozen=True, eq=False)
class NewFace(Face):
    """One that the deck has no picture of."""

    cut: CutOut = field(kw_only=True)
    number: int | None = field(kw_only=True)


class LearningReader(FaceReader):
    def __init__(
        self, references: References | None, matcher: Matcher, numbers: NumberReader, names: Iterable[str]
    ) -> None:
        """`names` has every name of the deck, and `looks` the pictures that it has so far."""
        super().__init__(references or [("", BLANK)], matcher)
        self.known = (
            list(zip(references.names, islice(references.ways(), 0, None, 2), strict=True))
            if references
            else []
        )
        self._at_first, self._number_reader, self._all_names = len(self.known), numbers, [*names, BACK]
        self._latest: FaceReader | None = None

    def learn(self, name: str, card: Picture) -> None:
        latest = FaceReader(self.deck.plus(name, card) if self.known else [(name, card)], self._matcher)
        latest.mirror = self.mirror
        # Swapped in whole, since the camera's thread may be reading.
        self._latest, self.deck, self.known = latest, latest.deck, [*self.known, (name, card)]

    def read(
        self, picture: Picture, corners: Points, mirror: Mirror | None = None, thorough: bool = True
    ) -> Face:
        read = self._latest.read if self._latest else super().read
        face = read(picture, corners, mirror, thorough)
        if not cv2.isContourConvex(face.corners.astype(np.float32)) or quad_area(face.corners) < 50:
            return face
        cut = cut_at(picture, face.corners)
        number = self._number_reader.read(cut.card)
        names = [it for it in self._all_names if number is not None and number_on(it) == number]
        if (name := face.reading.face) and _is_known(face, name, names):
            return face if (face.look or 0) < self._at_first else self.named(face, name)
        new = NewFace(
            Reading(None, tuple(names)),
            face.corners,
            NEW_LIKENESS,
            0,
            cut=cut,
            number=number if names else None,
        )
        return self.named(new, names[0]) if len(names) == 1 else new

    def named(self, face: Face, name: str) -> Face:
        """Its look is the same before and after it is learnt, or the pile's card would pass for a new one."""
        return replace(face, reading=Reading(name), look=-1 - self._all_names.index(name))


def _is_known(face: Face, name: str, by_number: list[str]) -> bool:
    """While its look-alikes are not in the deck yet, a match needs a second witness."""
    if name in by_number or face.covered > COVERED:
        return True
    return face.likeness > SURE_LIKENESS and (not by_number or number_on(name) is None)
