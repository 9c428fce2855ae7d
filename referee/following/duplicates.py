"""A move that is both tapped and seen counts once."""

from dataclasses import dataclass

from referee.game import Move
from referee.match.match import Match

SEEN_AFTER_TAP, TAPPED_AFTER_SEEN = 8.0, 4.0
"""Seconds within which a tap and a sight are the same move."""


@dataclass(frozen=True)
class Told:
    t: float
    move: Move
    step: int
    tapped: bool


class Duplicates:
    def __init__(self, match: Match) -> None:
        self._match = match
        self._unpaired: list[Told] = []

    def note(self, told: Told) -> None:
        self._unpaired.append(told)

    def pair(self, move: Move, t: float, tapped: bool) -> Told | None:
        """The same move as told by the other witness, if there is one. Each pairs off once."""
        self._unpaired = [
            told
            for told in self._unpaired
            if 0 <= t - told.t <= (SEEN_AFTER_TAP if told.tapped else TAPPED_AFTER_SEEN)
            and self._match.now.find(told.step)
        ]
        for told in self._unpaired:
            same = told.move.player == move.player or (not tapped and told.move.card == move.card is not None)
            # One turn can lay two sets of cards.
            other_cards = move.count is not None and told.move.card != move.card
            if told.tapped != tapped and told.move.verb == move.verb and same and not other_cards:
                self._unpaired.remove(told)
                return told
        return None
