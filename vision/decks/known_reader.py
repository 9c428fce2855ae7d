"""Reads a deck from the shop by its ranks, and what is unclear by the pictures that it has gathered."""

from dataclasses import dataclass, field, replace
from itertools import islice

import cv2
import numpy as np

from referee.observations import Reading
from vision.cards.face_reader import Face, FaceReader
from vision.cards.mirror import Mirror
from vision.cards.ranks import Ranked, Ranks, is_a_quad
from vision.cards.references import References, packed
from vision.cards.snap_corners import snap
from vision.decks.learning_reader import BLANK, SURE_LIKENESS, NewFace
from vision.decks.reference_pictures import CutOut, cut_at
from vision.images.geometry import Picture, Points, card_length, turned_like
from vision.networks.matcher import Matcher, against_paper
from vision.networks.rank_reader import NO_CARD

BEYOND_DOUBT, BARE = 0.95, 0.04
"""A card is kept as a picture from this chance on, with no more than this share of it covered."""
LOOKS_OF_A_NAME = 4
SAME_LOOK = 0.8
"""A correlation, from which a card brings nothing new."""
EDGES_WITHIN = 0.05
"""Card lengths from where the rank reader puts a corner. Further off, an edge is another card's."""


@dataclass(frozen=True, eq=False)
class SureFace(Face):
    """Read so surely that it can be a picture of its name."""

    cut: CutOut = field(kw_only=True)


class KnownReader(FaceReader):
    ranks: Ranks

    def __init__(self, references: References | None, matcher: Matcher, ranks: Ranks) -> None:
        super().__init__([("", BLANK)], matcher)
        self.ranks = ranks
        ways = islice(references.ways(), 0, None, 2) if references else ()
        self.known = list(zip(references.names if references else (), ways, strict=True))
        self._jpegs = list(references.jpegs) if references else []
        self._by_pictures: FaceReader | None = None
        self._offered: Face | None = None

    def picture(self, name: str) -> bytes | None:
        return next(
            (jpeg for (it, _), jpeg in zip(self.known, self._jpegs, strict=False) if it == name), None
        )

    def learn(self, name: str, card: Picture) -> None:
        self._jpegs, self.known = [*self._jpegs, packed(card)], [*self.known, (name, card)]

    def keeps(self, face: Face | None) -> bool:
        """Learns a card that has come to rest, if it was read surely and looks new."""
        if face is self._offered or not isinstance(face, SureFace) or not (name := face.reading.face):
            return False
        self._offered = face
        looks = [card for it, card in self.known if it == name]
        if len(looks) >= LOOKS_OF_A_NAME or any(_is_like(face.cut.card, it) for it in looks):
            return False
        self.learn(name, face.cut.card)
        return True

    def read(
        self, picture: Picture, corners: Points, mirror: Mirror | None = None, thorough: bool = True
    ) -> Face:
        if not is_a_quad(corners):
            return Face(Reading(None), corners)
        found = self.ranks.find(picture, corners, thorough=thorough)
        glance = found.glance
        if glance.chance(NO_CARD) > 0.5 or not is_a_quad(glance.corners):
            return Face(Reading(None), snap(picture, corners))
        corners = _at_its_edges(picture, glance.corners)
        face = Face(Reading(None, found.guesses), corners, 0.4 + 0.5 * found.chance, glance.covered)
        if (
            found.chance >= BEYOND_DOUBT
            and glance.covered <= BARE
            and (cut := cut_at(picture, corners)).whole
        ):
            face = SureFace(**vars(face), cut=cut)
        if name := found.name or self._by_its_picture(picture, corners, found):
            return self.named(face, name)
        is_ours = glance.share(self.ranks.deck) > 0.5 and found.guesses and glance.covered <= 2 * BARE
        return NewFace(**vars(face), cut=cut_at(picture, corners), number=None) if is_ours else face

    def named(self, face: Face, name: str) -> Face:
        return replace(face, reading=Reading(name), look=self.ranks.look_of(name))

    def _by_its_picture(self, picture: Picture, corners: Points, found: Ranked) -> str | None:
        """While its look-alikes have no picture yet, a match has to be close, and one of the guesses."""
        known, jpegs, reader = self.known, self._jpegs, self._by_pictures
        if not any(name in found.guesses for name, _ in known):
            return None
        # Preparing the pictures takes a while, and most cards never need them.
        if reader is None or len(reader.deck.names) != len(known):
            references = References.squared_up([name for name, _ in known], jpegs[: len(known)])
            reader = self._by_pictures = FaceReader(references, self._matcher)
        face = reader.read(picture, corners, Mirror(), thorough=False)
        return (
            face.reading.face
            if face.likeness > SURE_LIKENESS and face.reading.face in found.guesses
            else None
        )


def _at_its_edges(picture: Picture, corners: Points) -> Points:
    edges = turned_like(snap(picture, corners), corners)
    return edges if np.abs(edges - corners).max() < EDGES_WITHIN * card_length(corners) else corners


def _is_like(card: Picture, other: Picture) -> bool:
    new, old = (
        against_paper(cv2.resize(it, (20, 28), interpolation=cv2.INTER_AREA))[2:-2, 2:-2]
        for it in (card, other)
    )
    return any(np.corrcoef(it.ravel(), old.ravel())[0, 1] > SAME_LOOK for it in (new, new[::-1, ::-1]))
