"""Remembers the cards that stay put, and so where each player keeps their own and how many they show."""

from collections import deque
from dataclasses import dataclass
from statistics import median_low

import numpy as np

from vision.hands.fan_count import count_fan
from vision.hands.tracker import Track
from vision.images.geometry import Picture
from vision.networks.detector import Card, Sight
from vision.table.layout import Ruler

SAME_PLACE = 0.18
STAYS = 0.45
"""Seconds in one place that make a card a player's own, and not one that is passing."""
REMEMBERED, REMEMBERED_IN_HAND = 2.5, 12.0


@dataclass(eq=False)
class Kept:
    card: Card
    since: float
    last_seen: float
    score: float
    """Of late. A mug that is taken for a card now and then has a low one."""

    seat: str | None
    """Before whom it lies, if it is no pile."""
    held: bool = False
    """A hand is at that place."""

    @property
    def stays(self) -> bool:
        return self.last_seen - self.since >= STAYS

    @property
    def patience(self) -> float:
        """A fan is easily missed, but it is still there while its hand is."""
        return 0.15 if not self.stays else REMEMBERED_IN_HAND if self.held else REMEMBERED


class Holdings:
    def __init__(self, ruler: Ruler) -> None:
        self.kept: list[Kept] = []
        self._ruler = ruler
        self._counts: dict[str, deque[tuple[float, int]]] = {
            seat: deque(maxlen=100) for seat in ruler.layout.seats
        }
        self._counted: dict[str, Card] = {}

    def update(self, t: float, picture: Picture, sight: Sight, tracks: list[Track]) -> None:
        for card in sight.cards:
            for kept in self.kept:
                if self._ruler.between(card.centre, kept.card.centre) < SAME_PLACE:
                    kept.last_seen, kept.score = t, 0.9 * kept.score + 0.1 * card.score
                    break
            else:
                self.kept.append(Kept(card, t, t, card.score, self._seat_of(card)))
        for it in self.kept:
            reach = 0.4 * self._ruler.length_at(it.card.centre)
            it.held = any(track.in_sight and track.gap_to(it.card.centre) < reach for track in tracks)
        self.kept = [it for it in self.kept if t - it.last_seen < it.patience]
        for seat in self._counts:
            self._count(t, picture, seat, sight, [track for track in tracks if t - track.last_seen < 0.35])

    def of(self, seat: str) -> list[Kept]:
        """The cards that stay before this seat."""
        return [it for it in self.kept if it.seat == seat and it.stays]

    def _seat_of(self, card: Card) -> str | None:
        ruler, seat = self._ruler, self._ruler.layout.seat_at(card.centre)[0]
        near = ruler.between(card.centre, ruler.layout.seats[seat]) < 3
        return seat if near and ruler.to_piles(card.centre) > 1.2 else None

    def _count(self, t: float, picture: Picture, seat: str, sight: Sight, hands: list[Track]) -> None:
        places = [it.card.centre for it in self.of(seat) if it.last_seen == t]
        cards = [
            card
            for card in sight.cards
            if any(self._ruler.between(card.centre, at) < SAME_PLACE for at in places)
        ]
        if not cards:
            return
        top, counts = max(cards, key=lambda card: card.score), self._counts[seat]
        length = self._ruler.length_at(top.centre)
        near = [hand for hand in hands if hand.gap_to(top.centre) < 0.55 * length]
        if len(near) < 2 and all(np.hypot(*hand.velocity) < 1.5 * length for hand in near):
            holder = near[0].centre if near else self._ruler.layout.seats[seat]
            unchanged = counts and self._counted.get(seat) is top
            counts.append((t, counts[-1][1] if unchanged else count_fan(picture, top.corners, holder)))
            self._counted[seat] = top

    def shown(self, seat: str, start: float, end: float) -> int | None:
        """How many cards the player showed toward the end of that time, or None with no steady count."""
        counts = [count for t, count in self._counts[seat] if start <= t <= end][-5:]
        return median_low(counts) if counts and counts.count(median_low(counts)) > 2 else None
