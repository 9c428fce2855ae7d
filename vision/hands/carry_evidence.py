"""One card's trip in one hand, and what it comes to as evidence. Distances are in card lengths."""

from dataclasses import dataclass, field
from statistics import median, median_low

from referee.observations import CardGone
from vision.hands.own_cards import Kept
from vision.images.geometry import Points
from vision.table.layout import Ruler

FAR = 3.0
AT_OWN = 0.6
"""Nearer than this, a card or a hand is at its player's own cards."""


@dataclass(frozen=True, eq=False)
class Look:
    """At the card, each time that it has moved."""

    t: float
    place: Points
    score: float
    size: float
    """Beside a card on the table there."""
    count: int


@dataclass(frozen=True, eq=False)
class Onward:
    """At the hand, after the card was last seen."""

    t: float
    hand: Points
    score: float
    unseen: float


@dataclass(frozen=True, eq=False)
class Aftermath:
    kept: list[Kept]
    """Before this player."""
    lying: list[tuple[Kept, float]]
    """Every card in sight, with its size."""
    covers: float
    fewer: int | None = None


@dataclass(eq=False)
class Trip:
    seat: str
    began: float
    origin: Points
    t: float
    place: Points
    """When and where the card was last seen."""
    offset: Points
    """From the hand to the card."""
    looks: list[Look] = field(default_factory=list)
    onward: list[Onward] = field(default_factory=list)
    unseen: float = 0
    empty_since: float | None = None


def gap(ruler: Ruler, places: list[Points], cards: list[Points]) -> float:
    return min([FAR, *(ruler.between(place, card) for card in cards for place in places)])


def own_cards(trip: Trip, kept: list[Kept]) -> list[Points]:
    """The player's other cards: those that stayed when this one had left, or whose hand did."""
    return [
        it.card.centre
        for it in kept
        if (it.last_seen > trip.t + 0.25 and (it.held or it.score > 0.45))
        or (it.held and it.since < trip.began - 0.5)
    ]


def sum_up(t: float, trip: Trip, after: Aftermath, ruler: Ruler) -> CardGone:
    own, looks, began, origin = own_cards(trip, after.kept), trip.looks, trip.began, trip.origin
    gaps = [gap(ruler, [look.place], own) for look in looks]
    # A hand that put one card with its others and took the next made a new start there.
    turns = [
        n for n, it in enumerate(gaps) if it < AT_OWN and max(gaps[: n + 1]) > 1 and max(gaps[n:]) > it + 0.6
    ]
    if turns:
        looks, gaps = looks[turns[-1] :], gaps[turns[-1] :]
        began, origin = looks[0].t, looks[0].place
    usual, start = median(look.size for look in looks), trip.place - trip.offset
    straight_on = [trip.place, *(it.hand + trip.offset for it in trip.onward if it.t - trip.t < 0.45)]
    below = [it for it in trip.onward if it.unseen < 0.25]
    since = [it for it in trip.onward if it.unseen >= 0.25] or trip.onward
    reached = [gap(ruler, [it.hand + trip.offset], own) for it in since]
    touched = next(
        (n for n, it in enumerate(reached) if it < AT_OWN and since[n].t - trip.t > 0.15), len(since)
    )
    in_the_open = ruler.depth(trip.place) > 0.3 and all(
        ruler.between(trip.place, it.hand) > 1.05 for it in trip.onward[-1:]
    )

    def is_it(card: Kept) -> bool:
        away = ruler.between(card.card.centre, trip.place)
        if card.since < began:
            return False
        return away < 0.5 or (
            away < 1.3 and not card.held and card.since > trip.t and ruler.depth(card.card.centre) > 0.3
        )

    return CardGone(
        t,
        trip.seat,
        began=began,
        last_seen=trip.t,
        looks=sum(look.score for look in looks),
        best=max(look.score for look in looks),
        cards=median_low(look.count for look in looks),
        from_pile=ruler.to_piles(origin) < 1.5,
        from_own=gap(ruler, [origin], own) if own else None,
        own_depth=max((ruler.depth(card) for card in own), default=-1),
        from_below=ruler.depth(origin) < -0.3,
        last_gap=gaps[-1],
        to_own=gap(ruler, straight_on, own),
        turned_back=max(gaps) - gaps[-1],
        went_on=ruler.depth(start) - min(ruler.depth(place) for place in [start, *(it.hand for it in below)]),
        seen_empty=sum(it.score for it in since[:touched] if ruler.depth(it.hand + trip.offset) > -0.1),
        past_edge=-min(ruler.depth(place) for place in straight_on),
        unseen=trip.unseen,
        left_lying=any(size > 0.78 * usual and is_it(card) for card, size in after.lying),
        covers=after.covers * in_the_open,
        falling=len(looks) > 2 and looks[-1].size < 0.8 * usual,
        fewer=after.fewer,
    )
