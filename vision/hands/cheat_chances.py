"""Tells when the cheat spotter's opinion of a seat rises, and whether a card showed there just before."""

import math
from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from referee.observations import CardGone, CardLanded, CheatChance
from vision.hands.seat_signs import SIGNS
from vision.images.geometry import Points
from vision.networks.cheat_spotter import CheatSpotter

WORTH_TELLING, RISE = 0.15, 0.03
"""The rise of the chance that begins a spell, and that which is told again."""
SURE, RISE_WHEN_SURE = 0.8, 0.01
"""Up here a small rise is a large one in odds, and may be all that an alert lacks."""
FALLS_TO = 0.4
"""The share of its peak at which a spell is over."""
HOLDS_FOR, SHOWS_WITHIN, BLIND_FOR = 0.25, 5.0, 1.0
"""Seconds: for a chance to count, from a card's showing to its vanishing, and with no look to forget all."""
CLEAR, AWAY_FROM_OWN, AT_PILES, MOVES, NEW = 0.45, 0.1, 0.27, 0.15, 0.55
"""In the units of the signs. A resting hand can pass for one that holds a card, so it has to move."""


@dataclass(eq=False)
class _Seat:
    name: str
    told: float = 0
    lowest: float = 0
    since: float = 0
    """The peak of the spell that is on, the trough before it, and when it began."""
    lately: list[tuple[float, float]] = field(default_factory=list)
    in_hand: deque[float] = field(default_factory=lambda: deque([-math.inf] * 2, maxlen=2))
    off_table: deque[float] = field(default_factory=lambda: deque([-math.inf] * 2, maxlen=2))
    """The last two looks that showed a card. One alone is as often a trick of the light."""

    def note(self, t: float, row: Points) -> None:
        sign = dict(zip(SIGNS, row.tolist(), strict=True))
        moves = math.hypot(sign["free_speed_side"], sign["free_speed_ahead"]) > MOVES
        if sign["free_in_sight"] and sign["free_to_piles"] < AT_PILES:
            self.in_hand.extend([-math.inf] * 2)
        elif moves and sign["free_carries"] > CLEAR and sign["free_to_own"] > AWAY_FROM_OWN:
            self.in_hand.append(t)
        if sign["off_table_score"] > CLEAR and sign["off_table_age"] < NEW:
            self.off_table.append(t)

    def spotted(self, t: float, chance: float, asked: bool) -> CheatChance | None:
        self.lately = [*(it for it in self.lately if t - it[0] < HOLDS_FOR), (t, chance)]
        chance = min(it for _, it in self.lately)
        if chance < self.told * FALLS_TO:
            self.told, self.lowest = 0, chance
        self.lowest = min(self.lowest, chance)
        self.since = self.since if self.told else t
        rise = RISE_WHEN_SURE if self.told > SURE else RISE
        if chance >= (self.told + rise if self.told else self.lowest + WORTH_TELLING):
            self.told = chance
        elif not asked:
            return None
        in_hand, off_table = (t - looks[0] < SHOWS_WITHIN for looks in (self.in_hand, self.off_table))
        return CheatChance(t, self.name, chance, self.since, in_hand, off_table)


class CheatChances:
    def __init__(self, spotter: CheatSpotter, seats: Iterable[str]) -> None:
        self._spotter, self._seats = spotter, [_Seat(name) for name in seats]
        self._memory, self._t = spotter.blank_memory(len(self._seats)), 0.0

    def update(self, t: float, signs: Points, events: Sequence[CardGone | CardLanded]) -> list[CheatChance]:
        """A seat that one of `events` is about gets an opinion, however low."""
        if t - self._t > BLIND_FOR:
            self._memory = self._spotter.blank_memory(len(self._seats))
        (chances, self._memory), self._t = self._spotter.step(signs, self._memory), t
        asked = {seat for it in events for seat in ([it.seat] if isinstance(it, CardGone) else it.seats)}
        told = []
        for seat, row, chance in zip(self._seats, signs, chances.tolist(), strict=True):
            seat.note(t, row)
            told.append(seat.spotted(t, chance, seat.name in asked))
        return [it for it in told if it]

    def finish(self) -> list[CheatChance]:
        """The video has ended, so the last opinions count without having held."""
        told = []
        for seat in self._seats:
            seat.lately = seat.lately[-1:]
            told += [seat.spotted(t, chance, asked=False) for t, chance in seat.lately]
        return [it for it in told if it]
