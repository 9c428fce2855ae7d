"""Weighs the evidence that a card was made to vanish, and says it in plain words."""

import math
from dataclasses import dataclass, field

from referee.observations import CardGone

WEIGHTS = {
    "start": -4.9,
    "seen clearly": 2.2,
    "a whole fan": -2.1,
    "just drawn": -1.0,
    "shows no other cards": -4.2,
    "from own cards": 2.6,
    "away from own cards": 1.6,
    "from below": -1.4,
    "straight down": 0.3,
    "turned back": -2.9,
    "touched own cards": -1.9,
    "past the edge": 2.1,
    "hand out of sight": 0.0,
    "left lying": -4.3,
    "something lies there": -3.7,
    "falling": 1.0,
    "on the floor": 3.2,
    "shows fewer": 1.4,
    "shows as many": 0.0,
}
"""Log odds for each clue, fitted on rendered games by `python -m models.suite fit`."""


AGAINST = (
    "start",
    "a whole fan",
    "just drawn",
    "shows no other cards",
    "from below",
    "turned back",
    "touched own cards",
    "left lying",
    "something lies there",
    "shows as many",
)
"""The clues that can only speak for the player. The fit may not turn any clue round."""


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
    shows_others = gone.from_own is not None
    return {
        "start": 1,
        "seen clearly": _ramp(gone.looks, 0.5, 2.5),
        "a whole fan": _ramp(gone.cards, 2, 5),
        "just drawn": gone.from_pile,
        "shows no other cards": not shows_others,
        "from own cards": _ramp(gone.from_own, 2.8, 1.6) if gone.from_own is not None else 0,
        "away from own cards": _ramp(gone.to_own, 0.5, 1.4) * shows_others,
        "from below": gone.from_below,
        "straight down": (gone.unseen > 0.25)
        * _ramp(gone.turned_back, 0.4, 0.1)
        * _ramp(gone.last_gap, 0.3, 0.6)
        * shows_others,
        "turned back": _ramp(gone.turned_back, 0.2, 1),
        "touched own cards": gone.touched_own,
        "past the edge": _ramp(gone.past_edge, -0.6, 0.2),
        "hand out of sight": _ramp(gone.unseen, 0, 0.3),
        "left lying": gone.left_lying,
        "something lies there": _ramp(gone.covers, 0.3, 0.7),
        "falling": gone.falling,
        "on the floor": on_floor,
        "shows fewer": gone.fewer in (1, 2),
        "shows as many": gone.fewer == 0,
    }


def weigh(gone: CardGone, on_floor: bool, t: float) -> Suspicion:
    odds = sum(WEIGHTS.get(name, 0) * clue for name, clue in clues(gone, on_floor).items())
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
