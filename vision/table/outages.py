"""The stretches in which the table could not be seen. Nobody is accused of what may have happened in them."""

import math
from dataclasses import dataclass, replace
from enum import Enum, auto

from referee.observations import CardGone, CardLanded, CheatChance, Observation, TwoCardsLaid, Unobserved

SHORTEST = 0.45
"""Seconds between two good looks. In less, no hand gets to a pile and back."""
BRIEF = 1.0
"""Seconds. After no longer a loss, the hands still tell how a new card came to a lap or the floor."""
NOTICED_IN, PILE_BEFORE = 0.5, 2.0
"""Seconds: until a sudden change has had its effect, and from the last clear view of the pile to a play."""


class Blind(Enum):
    DARK = auto()
    BLURRED = auto()
    FROZEN = auto()
    NO_TABLE = auto()
    NO_CARDS = auto()
    NO_HANDS = auto()


@dataclass(frozen=True)
class Outage:
    since: float
    until: float
    cause: Blind


class Outages:
    def __init__(self) -> None:
        self.past: list[Outage] = []
        self.now: Outage | None = None
        self.soft_at = -math.inf
        """When the picture was last good enough for the moves alone."""
        self.cut_off_at: dict[str, float] = {}
        """When a seat was last out of the picture, as the camera had zoomed in or turned away."""
        self._seen_at: float | None = None

    @property
    def so_far(self) -> list[Outage]:
        return self.past + [it for it in [self.now] if it and it.until - it.since >= SHORTEST]

    def lose(self, t: float, cause: Blind, since: float | None = None) -> None:
        """From the last good look on, or `since` earlier."""
        since = min(it for it in (since, self._seen_at, t) if it is not None)
        self.now = replace(self.now, until=t) if self.now else Outage(since, t, cause)

    def see(self, t: float) -> list[Unobserved]:
        outage, self.now, self._seen_at = self.now, None, t
        if outage is None or t - outage.since < SHORTEST:
            return []
        self.past.append(replace(outage, until=t))
        return [Unobserved(t, outage.since)]

    def spoil(self, seen: Observation) -> bool:
        """Whether it points at a player, by something that was not seen well from its start."""
        last = self.past[-1] if self.past else Outage(-math.inf, -math.inf, Blind.DARK)
        unclear = max(last.until, self.soft_at)
        match seen:
            case TwoCardsLaid():
                return seen.began - PILE_BEFORE < unclear
            case CardGone():
                return seen.began < max(unclear, self.cut_off_at.get(seen.seat, -math.inf))
            case CheatChance():
                return seen.since - NOTICED_IN < max(last.until, self.cut_off_at.get(seen.seat, -math.inf))
            case CardLanded():
                return last.until - last.since > BRIEF and seen.since - NOTICED_IN < last.until
        return False
