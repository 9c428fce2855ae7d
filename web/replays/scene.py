"""What a replay shows: which part of the picture, which seconds, and the frame that matters most."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

import cv2
import numpy as np

from vision.images.geometry import Box, Picture, Points
from vision.output.overlay import RED
from vision.table.layout import Ruler
from web.replays.frame_buffer import BufferedFrame, frame_around

SIZE = 640, 480
AROUND_THE_KEY = 3.0
"""Seconds of a replay on either side of its key frame, at most."""
ACROSS, CIRCLE = 10.5, 1.25
"""In card lengths: the least that a replay shows, and the radius of its circle."""
FALLS_WITHIN = 7.0
"""Card lengths from the hand that let it go."""


class Shows(Enum):
    MOVE = auto()
    """A player and the piles."""
    PLAYER = auto()
    CHEAT = auto()
    """A player, around the moment at which a card seemed to go."""


@dataclass(frozen=True, eq=False)
class Scene:
    start: float
    end: float
    box: Box
    key: BufferedFrame | None = None
    spot: Points | None = None
    """What is circled in the key frame."""

    @classmethod
    def of(
        cls, shots: Sequence[BufferedFrame], player: str, start: float, end: float, shows: Shows
    ) -> "Scene | None":
        where = shots[-1].where if shots else None
        if where is None or player not in where.ruler.layout.seats:
            return None
        ruler, layout = where.ruler, where.ruler.layout
        seat, key, spot = layout.seats[player], None, None
        if shows == Shows.CHEAT and (found := _key_frame(shots, player, ruler)):
            key, spot = found
            start, end = max(start, key.t - AROUND_THE_KEY), min(end, key.t + AROUND_THE_KEY)
        grips = [
            it.grip for shot in shots if start <= shot.t <= end for it in shot.hands if it.seat == player
        ]
        places = [seat, *(it for it in grips if spot is None or ruler.to_piles(it) > 1.5)]
        if shows == Shows.MOVE:
            places += [layout.discard, layout.draw]
        elif spot is not None:
            places += [spot + way * CIRCLE * ruler.length_at(spot) for way in (-1, 1)]
            places += [it for it in _landed(shots) if ruler.between(spot, it) < FALLS_WITHIN]
        return cls(
            start, end, frame_around(np.array(places), layout.size, ACROSS * ruler.length_at(seat)), key, spot
        )

    def draw(self, shot: BufferedFrame, others: Sequence[BufferedFrame]) -> tuple[Picture, Picture]:
        """Masked, and clear."""
        clear = shot.part(self.box, SIZE)
        pictures = shot.mask(clear, self.box, others), clear
        if shot is self.key and shot.where and self.spot is not None:
            zoom = SIZE[0] / (self.box[2] - self.box[0])
            centre = ((self.spot - self.box[:2]) * zoom).astype(int).tolist()
            radius = int(CIRCLE * shot.where.ruler.length_at(self.spot) * zoom)
            for picture in pictures:
                for colour, thickness in (((255, 255, 255), 7), (RED, 3)):
                    cv2.circle(picture, centre, radius, colour, thickness, cv2.LINE_AA)
        return pictures


def _landed(shots: Sequence[BufferedFrame]) -> list[Points]:
    """The cards that are off the table at the end, and were not there at the start."""
    first, last = shots[0].where, shots[-1].where
    if first is None or last is None:
        return []
    return [
        card.centre
        for card in last.sight.cards
        if last.ruler.depth(card.centre) < 0
        and all(last.ruler.between(card.centre, it.centre) > 0.5 for it in first.sight.cards)
    ]


def _key_frame(
    shots: Sequence[BufferedFrame], player: str, ruler: Ruler
) -> tuple[BufferedFrame, Points] | None:
    """Where the player's free hand is furthest out with a card, or else without one."""
    marks = [(shot, hand) for shot in shots for hand in shot.hands if hand.seat == player]
    carrying = [(shot, hand) for shot, hand in marks if hand.carries and ruler.to_piles(hand.grip) > 1.5]
    if not marks:
        return None
    shot, hand = min(carrying or marks, key=lambda it: ruler.depth(it[1].grip))
    return shot, hand.grip
