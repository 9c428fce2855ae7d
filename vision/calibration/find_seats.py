"""Proposes a seat wherever a person sits: where the arms of one or two hands lead off the table."""

from functools import cache

import numpy as np

from vision.images.geometry import Points
from vision.networks.detector import Hand, Sight
from vision.table.layout import Layout, Ruler, distance

CLEAR_HAND = 0.35
MOST_HANDS = 14
OFF_THE_TABLE, ARM, PAST_THE_EDGE, ELBOWS, NEIGHBOURS = 1.5, 6.0, 0.3, 5.4, 3.6
"""In hand sizes: how far out a player's hand may be, the longest reach, where an arm has left the table,
how far apart one player's two arms may do so, and how near two players may sit."""
ASKEW = 1.2
"""What two arms at a right angle count for, in hand sizes apart."""


def find_seats(sight: Sight, ruler: Ruler) -> list[Points]:
    """On the table's edge, clockwise from the far side."""
    layout, hands = ruler.layout, [it for it in sight.hands if it.score > CLEAR_HAND]
    if not hands:
        return []
    size = float(np.median([it.size / layout.scale_at(it.centre) for it in hands]))
    hands = [it for it in hands if layout.depth(it.centre) > -OFF_THE_TABLE * size]
    sizes = {it: size * layout.scale_at(it.centre) for it in hands}
    arms = {it: _arm_at_the_edge(it, layout, sizes[it]) for it in hands}

    def apart(one: Hand, other: Hand) -> float:
        askew = 1 - float(_way(one) @ _way(other))
        return 2 * distance(arms[one], arms[other]) / (sizes[one] + sizes[other]) + ASKEW * askew

    @cache
    def paired(left: tuple[Hand, ...]) -> tuple[float, list[tuple[Hand, ...]]]:
        """The likeliest people. The nearest two hands are often neighbours', so all pairs are weighed."""
        if not left:
            return 0, []
        ways = [(ELBOWS / 2, left[:1]), *((apart(left[0], it), (left[0], it)) for it in left[1:])]
        rests = [
            (cost, it, paired(tuple(h for h in left if h not in it))) for cost, it in ways if cost < ELBOWS
        ]
        return min(((cost + more, [it, *rest]) for cost, it, (more, rest) in rests), key=lambda it: it[0])

    seats: list[Points] = []
    for person in sorted(paired(tuple(hands[:MOST_HANDS]))[1], key=len, reverse=True):
        seat = _on_edge(layout.outline, np.mean([arms[it] for it in person], axis=0))
        room = max(NEIGHBOURS * sizes[person[0]] / len(person), 0.025 * layout.size[0])
        to_piles = min(distance(seat, layout.draw), distance(seat, layout.discard))
        if to_piles > 2 * ruler.length_at(seat) and all(distance(seat, other) > room for other in seats):
            seats.append(seat)
    middle, extent = layout.outline.mean(axis=0), np.ptp(layout.outline, axis=0)

    def turn(seat: Points) -> float:
        """From the far left corner, so that the far side comes first."""
        x, y = (seat - middle) / extent
        return float((np.arctan2(x, -y) + np.pi / 4) % (2 * np.pi))

    return sorted(seats, key=turn)


def _way(hand: Hand) -> Points:
    return np.asarray(hand.to_chest / (np.linalg.norm(hand.to_chest) + 1e-6))


def _arm_at_the_edge(hand: Hand, layout: Layout, size: float) -> Points:
    along: list[Points] = [hand.centre + _way(hand) * size * it for it in np.arange(0.5, ARM, 0.25)]
    return next((it for it in along if layout.depth(it) < -PAST_THE_EDGE * size), along[-1])


def _on_edge(outline: Points, point: Points) -> Points:
    sides = np.roll(outline, -1, axis=0) - outline
    shares = (((point - outline) * sides).sum(axis=1) / (sides**2).sum(axis=1)).clip(0, 1)
    nearest = outline + shares[:, None] * sides
    return np.asarray(nearest[np.linalg.norm(nearest - point, axis=1).argmin()])
