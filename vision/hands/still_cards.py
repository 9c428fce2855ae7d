"""Follows the places where cards and fans show: for how long, in which colour, and whether alone."""

import math
from dataclasses import dataclass

import numpy as np

from vision.images.geometry import Points, box_centre
from vision.networks.detector import Card, Fan, Sight
from vision.table.floor import colour_shares
from vision.table.layout import Ruler

SAME_PLACE = 0.25
"""Card lengths."""
LIES_AFTER, LOST_AFTER, KEEP_HIDDEN_SECONDS = 0.35, 0.25, 30.0
"""Seconds. A card that has lain so long is remembered while it is hidden."""
TURNS_UP_AFTER = 2.5
"""Seconds out of sight, after which what shows there may have been put there anew."""
SETTLES = 0.08
"""The share by which one look moves a usual colour."""


@dataclass(eq=False)
class Spot:
    first: Card | Fan
    """As it was when it turned up."""
    place: tuple[float, float]
    since: float
    turned_up: float
    last_seen: float
    colour: Points | None = None
    change: float = 0
    """How its colour differs from the usual one there, as when one card lands on another."""
    alone_since: float = math.inf
    alone_until: float = -math.inf
    """When it was first and last seen with no hand at it."""


class StillCards:
    def __init__(self, ruler: Ruler) -> None:
        self._ruler = ruler
        self.spots: list[Spot] = []
        self.of: dict[Card | Fan, Spot] = {}
        """For each card and fan of the last look."""

    def update(self, t: float, sight: Sight) -> None:
        self.spots = [
            it
            for it in self.spots
            if t - it.last_seen
            < (KEEP_HIDDEN_SECONDS if it.last_seen - it.since > LIES_AFTER else LOST_AFTER)
        ]
        known, self.of = self.of, {}
        things: list[Card | Fan] = [*sight.cards, *sight.fans]
        for thing in things:
            # Where nothing has moved, the scanner hands on the very same sighting.
            spot = known[thing] if thing in known and known[thing] in self.spots else self._find(t, thing)
            if t - spot.last_seen >= TURNS_UP_AFTER:
                spot.first, spot.turned_up = thing, t
            if isinstance(thing, Card):
                colour = colour_shares(thing.tint)
                usual = colour if spot.colour is None else spot.colour
                spot.change = float(np.abs(colour - usual).sum())
                spot.colour = usual + SETTLES * (colour - usual)
            spot.last_seen, self.of[thing] = t, spot

    def _find(self, t: float, thing: Card | Fan) -> Spot:
        centre = box_centre(thing.box)
        near, (x, y) = SAME_PLACE * self._ruler.length_at(centre), centre.tolist()
        for spot in self.spots:
            if type(spot.first) is type(thing) and math.dist(spot.place, (x, y)) < near:
                return spot
        self.spots.append(Spot(thing, (x, y), t, t, t))
        return self.spots[-1]
