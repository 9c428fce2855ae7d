"""Weighs the evidence that a card was made to vanish, and says it in plain words."""

import math
from dataclasses import dataclass, field, replace

from referee.observations import CardGone

WEIGHTS = {
    "start": -6.9,
    "seen clearly": 1.0,
    "surely a card": 2.5,
    "from own cards": 1.5,
    "away from own cards": 2.9,
    "past the edge": 2.2,
    "under and back empty": 1.0,
    "falling": 0.8,
    "on the floor": 3.0,
    "shows fewer": 1.9,
    "a whole fan": -3.0,
    "just drawn": -1.5,
    "shows no other cards": -3.6,
    "keeps cards in the lap": -2.8,
    "turned back": -2.2,
    "hurried back": -1.0,
    "went down empty": -1.9,
    "came up at own cards": -1.0,
    "left lying": -3.0,
    "something lies there": -3.7,
}
"""Log odds for each clue, fitted on rendered games by `python -m models.evaluation.moths_games fit`."""


@dataclass(frozen=True)
class Suspicion:
    t: float
    player: str
    score: float
    """It ranks evidence. It is no probability: that depends on how often this table cheats."""
    why: str
    began: float
    picture: bytes | None = field(default=None, repr=False)


def _ramp(value: float, none: float, full: float) -> float:
    return min(max((value - none) / (full - none), 0), 1)


def clues(gone: CardGone, on_floor: bool) -> dict[str, float]:
    """Each from 0 to 1."""
    shows_others, hidden = gone.from_own is not None, _ramp(gone.unseen, 0.1, 0.3)
    came_back_empty = _ramp(gone.seen_empty, 0.8, 2.5)
    left_own = _ramp(gone.turned_back, 0.4, 0.1) * _ramp(gone.last_gap, 0.3, 0.6) * shows_others
    return {
        "start": 1,
        "seen clearly": _ramp(gone.looks, 0.5, 2.5),
        "surely a card": _ramp(gone.best, 0.5, 0.75),
        "from own cards": _ramp(gone.from_own, 2.8, 1.6) if gone.from_own is not None else 0,
        "away from own cards": _ramp(gone.to_own, 0.3, 1.4) * shows_others,
        "past the edge": max(_ramp(gone.past_edge, -0.6, 0.2), hidden),
        "under and back empty": hidden * left_own * came_back_empty,
        "falling": gone.falling,
        "on the floor": on_floor,
        "shows fewer": gone.fewer in (1, 2),
        "a whole fan": _ramp(gone.cards, 2, 5),
        "just drawn": gone.from_pile,
        "shows no other cards": not shows_others,
        "keeps cards in the lap": gone.from_below * _ramp(gone.own_depth, 0.3, 0),
        "turned back": _ramp(gone.turned_back, 0.2, 1),
        "hurried back": _ramp(gone.last_gap - gone.to_own, 0.8, 1.6) * _ramp(gone.to_own, 0.9, 0.5),
        "went down empty": _ramp(gone.went_on, 0.4, 1.2) * hidden,
        "came up at own cards": hidden * (1 - came_back_empty),
        "left lying": gone.left_lying,
        "something lies there": _ramp(gone.covers, 0.3, 0.7),
    }


def as_last_card(gone: CardGone) -> CardGone:
    """For a player with hardly a card left, whose showing no others is no sign of cards kept in the lap."""
    if gone.from_own is not None or gone.from_pile or gone.from_below or gone.cards > 1:
        return gone
    return replace(gone, from_own=0, last_gap=3, to_own=3, fewer=None)


def weigh(gone: CardGone, on_floor: bool, t: float) -> Suspicion:
    odds = sum(WEIGHTS[name] * clue for name, clue in clues(gone, on_floor).items())
    score = min(round(1 / (1 + math.exp(-odds)), 2), 0.99)
    return Suspicion(t, gone.seat, score, _why(gone, on_floor), gone.began, gone.picture)


def _why(gone: CardGone, on_floor: bool) -> str:
    if gone.unseen > 0.25 and not on_floor:
        what = "took a card under the table and came back empty"
    elif gone.past_edge > -0.2 or on_floor:
        what = "took a card past the edge of the table and came back empty"
    else:
        what = "held a card, and now that card is nowhere to be seen"
    more = [
        "A new card lies on the floor." * on_floor or "The card seemed to fall." * gone.falling,
        f"{gone.seat} shows one card fewer." * (gone.fewer == 1),
    ]
    return " ".join([f"{gone.seat}'s hand {what}.", *filter(None, more)])
