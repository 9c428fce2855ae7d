"""Joins what the hands did and what the floor shows, by time, so that one incident is one suspicion."""

import math
from dataclasses import dataclass, replace

from referee.cheats.scoring import Suspicion, weigh
from referee.observations import CardGone, CardLanded, HandDown, Observation, TwoCardsLaid

FALL = 2.0
"""Seconds from a hand's letting go to a card at rest on the floor, at most."""
WAIT = 2.5
"""Seconds that a card on the floor waits for its hand to come back."""
REMEMBERED = 25.0
TWO_CARDS, LANDED_BY_A_HAND, LANDED_ALONE = 0.8, 0.75, 0.45
"""The scores that are not fitted: each rests on one clue."""


@dataclass(eq=False)
class _Trip:
    gone: CardGone
    raised: bool = False
    landed: bool = False


def explains(gone: CardGone, card: CardLanded) -> bool:
    in_time = gone.last_seen - 0.6 <= card.since <= gone.last_seen + gone.unseen + FALL
    return in_time and gone.past_edge > -0.7 and (not card.seats or gone.seat in card.seats)


class Incidents:
    def __init__(self) -> None:
        self.played_at: dict[str, float] = {}
        self._trips: list[_Trip] = []
        self._downs: list[HandDown] = []
        self._landed: list[CardLanded] = []
        """Those that no hand has explained yet."""
        self._told: list[Suspicion] = []
        self._hidden: list[str] = []
        """Who was suspected of a card that has not turned up. A foot may bring it to light much later."""

    def add(self, seen: Observation, alert_from: float) -> list[Suspicion]:
        if isinstance(seen, TwoCardsLaid):
            why = f"{seen.seat} seems to have played two cards as one: a second shows under the top one."
            suspicion = Suspicion(seen.t, seen.seat, TWO_CARDS, why, seen.began, seen.picture)
            return [suspicion] if suspicion.score >= alert_from else []
        if isinstance(seen, HandDown):
            self._downs.append(seen)
            return []
        if isinstance(seen, CardGone) and self.played_at.get(seen.seat, -math.inf) > seen.last_seen:
            return []  # the hand was lost on its way to the pile
        if isinstance(seen, CardLanded):
            self._landed.append(seen)
        elif isinstance(seen, CardGone):
            self._trips.append(_Trip(seen))
        changed = self._trips[-1:] if isinstance(seen, CardGone) else []
        for card in list(self._landed):
            if trips := [trip for trip in self._trips if not trip.landed and explains(trip.gone, card)]:
                trip = max(trips, key=lambda trip: weigh(trip.gone, True, 0).score)
                trip.landed = True
                self._landed.remove(card)
                changed.append(trip)
                if trip.raised and trip.gone.seat in self._hidden:
                    self._hidden.remove(trip.gone.seat)
        raised = []
        for trip in changed:
            suspicion = weigh(trip.gone, trip.landed, seen.t)
            if trip.landed and trip.gone.looks > 1 and not trip.gone.left_lying:
                suspicion = replace(suspicion, score=max(suspicion.score, LANDED_BY_A_HAND))
            if not trip.raised and suspicion.score >= alert_from:
                trip.raised = True
                raised += self._once(suspicion, trip.gone.last_seen)
                self._hidden += [trip.gone.seat] * (not trip.landed)
        return raised

    def due(self, t: float, alert_from: float) -> list[Suspicion]:
        """For the cards on the floor that no hand was seen to carry."""
        self._trips = [trip for trip in self._trips if t - trip.gone.t < REMEMBERED]
        self._downs = [down for down in self._downs if t - down.t < REMEMBERED]
        self._told = [told for told in self._told if t - told.t < REMEMBERED]
        raised = []
        for card in [card for card in self._landed if t - card.since > WAIT]:
            self._landed.remove(card)
            suspicion = self._blame(card, t)
            if suspicion and suspicion.score >= alert_from:
                raised += self._once(suspicion, card.since - 0.7)
        return raised

    def _blame(self, card: CardLanded, t: float) -> Suspicion | None:
        down = {it.seat for it in self._downs if 0.3 <= card.since - it.t <= FALL}
        near = [seat for seat in card.seats if seat in down] if card.seats else list(down)
        owners = [seat for seat in card.seats if seat in self._hidden]
        if owners:
            self._hidden.remove(owners[0])
        elif len(near) == 1 or (near and card.seats):
            why = f"A card landed on the floor just after {near[0]}'s hand went below the table's edge."
            return Suspicion(t, near[0], LANDED_BY_A_HAND, why, card.since - FALL, card.picture)
        elif card.seats:
            why = f"A new card lies on the floor near {card.seats[0]}."
            return Suspicion(t, card.seats[0], LANDED_ALONE, why, card.since - FALL, card.picture)
        return None

    def _once(self, suspicion: Suspicion, when: float) -> list[Suspicion]:
        """Nothing, if what happened `when` is part of what this player is suspected of already."""
        if any(told.player == suspicion.player and told.began <= when <= told.t for told in self._told):
            return []
        self._told.append(suspicion)
        return [suspicion]
