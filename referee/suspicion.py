"""Weighs a hand's trip past the table's edge. The score ranks evidence; it is no probability."""

from dataclasses import dataclass

from referee.observations import EdgeCrossed

ALERT_FROM = 0.6
"""At 0.7 it takes a hand out of sight or a card on the floor, so drops beyond the picture are missed."""


@dataclass(frozen=True)
class Suspicion:
    score: float
    why: str


def weigh(trip: EdgeCrossed) -> Suspicion:
    score = 0.65
    where = "under the table" if trip.out_of_sight else "past the edge of the table"
    why = f"{trip.seat}'s hand took a card {where} and came back empty."
    if trip.out_of_sight:
        score += 0.15
    elif trip.went_to_cards:
        score -= 0.3
    if trip.from_pile:
        score -= 0.3
    if trip.whole_hand:
        score -= 0.3
    if trip.card_on_floor:
        score += 0.3
        why += " A new card lies on the floor."
    return Suspicion(round(min(max(score, 0), 0.99), 2), why)
