"""Reads an overlapping row of a known deck from its top card down, with no picture of any card."""

from collections.abc import Sequence

import numpy as np

from referee.deck import BACK
from vision.cards.ranks import Ranks, settled
from vision.cards.strip_reader import LEAST_STRIP, LONGEST_ROW, Laid
from vision.images.geometry import Box, Picture, Points, quad_area, quad_overlap, shared_quad_area
from vision.networks.rank_reader import NO_CARD

STEPS = ((0.35, 0), (0.6, 0), (0.85, 0), (1.1, 0), (0, 0.3), (0, 0.55))
"""To the next card, in card widths and lengths."""
TRIED = 3
STILL = 0.5
"""The chance from which a card that was read here before is still there."""
SAME_SIZE = 0.75


class RankStrips:
    """As `StripReader`. The cards that are known are painted out, so that the next one is read by itself."""

    def __init__(self, ranks: Ranks) -> None:
        self._ranks = ranks

    def beside(
        self,
        picture: Picture,
        card: Laid,
        known: list[Laid],
        old: Sequence[Laid] = (),
        fans: Sequence[Box] = (),
    ) -> list[Laid]:
        row = [card]
        for _ in range(2):
            last = card
            while len(row) < LONGEST_ROW and (found := self._next(picture, last, known + row, old)):
                row.append(last := found)
            if last is card:
                break
        return row[1:]

    def still_there(self, picture: Picture, card: Laid, known: list[Laid], old: Sequence[Laid] = ()) -> bool:
        over = _over(card.corners, known)
        if _shown(card.corners, over) < LEAST_STRIP:
            return False
        (glance,) = self._ranks.reader.glance(picture, [card.corners], over, ways=2)
        stayed = quad_overlap(glance.corners, card.corners) > SAME_SIZE
        return stayed and dict(self._ranks.named(glance).chances)[card.face] > STILL

    def _next(self, picture: Picture, last: Laid, known: list[Laid], old: Sequence[Laid]) -> Laid | None:
        left = [it for it in old if it not in known and quad_overlap(it.corners, last.corners) > 0]
        nearest = max(left, key=lambda it: quad_overlap(it.corners, last.corners), default=None)
        if nearest and self.still_there(picture, nearest, known):
            return nearest
        a, b, c, d = last.corners
        sides, over = np.array([b - a + c - d, d - a + c - b]) / 2, _over(last.corners, known, 2.5)
        poses = [last.corners + way * np.array(step) @ sides for step in STEPS for way in (1, -1)]
        poses = [it for it in poses if _shown(it, over) > LEAST_STRIP]
        glances = self._ranks.reader.glance(picture, poses, over) if poses else []
        # The nearest first: a card that is skipped would be painted out with the one beyond it.
        likely = [it for it in glances if it.chance(NO_CARD) < 0.5 and self._ranks.named(it).chance > 0.3]
        for glance in likely[:TRIED]:
            found = self._ranks.named(settled(self._ranks.reader, picture, [glance.corners], over))
            corners = found.glance.corners
            fits = SAME_SIZE < quad_area(corners) / quad_area(last.corners) < 1 / SAME_SIZE
            if found.name and found.name != BACK and fits and _shown(corners, over) > LEAST_STRIP:
                return Laid(found.name, corners, self._ranks.look_of(found.name))
        return None


def _over(corners: Points, known: list[Laid], reach: float = 1.2) -> list[Points]:
    most = reach * np.ptp(corners, axis=0).max()
    return [it.corners for it in known if np.abs(it.centre - corners.mean(axis=0)).max() < most]


def _shown(corners: Points, over: list[Points]) -> float:
    """At most. In a row, the card that covers most covers what the others do too."""
    return 1 - max((shared_quad_area(corners, it) for it in over), default=0) / max(quad_area(corners), 1)
