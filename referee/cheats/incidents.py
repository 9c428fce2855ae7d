"""Joins what the hands did and what the floor shows, by time, so that an incident is told once."""

import math
from dataclasses import dataclass, replace

from referee.cheats.peaks import Peak, Peaks
from referee.cheats.scoring import (
    SEEN,
    SPOTTED,
    Suspicion,
    is_hunch,
    left_the_table,
    seconded,
    weigh,
    weigh_spotted,
    where,
)
from referee.messages import message
from referee.observations import CardGone, CardLanded, CheatChance, HandDown, Observation, TwoCardsLaid

FALL = 2.0
"""Seconds from a hand's letting go to a card at rest on the floor, at most."""
WAIT = 2.2
"""Seconds that a card on the floor waits for its hand to come back."""
UNCOVERED = 1.6
"""Seconds from a hand's coming back until its arm no longer hides the floor."""
HUNCH_WAITS = UNCOVERED + 0.4
"""Seconds until a card on the floor is made out, which would make an alert of it."""
LEAVES_PILE = 0.3
"""Seconds after a play in which its hand is still over the card."""
KEEP_INCIDENTS_SECONDS = 25.0
CLUES_FIRST = 0.45
"""Seconds that the spotter's own alert waits: the clues say more of what happened, and it grows surer."""
NOTICES_WITHIN = 1.0
"""Seconds from a card's going until the spotter begins to suspect it."""
TWO_CARDS, LANDED_BY_A_HAND, ON_THE_LAP, LANDED_ALONE = 0.8, 0.75, 0.7, 0.45
"""The scores that each rest on one clue."""


@dataclass(eq=False)
class _Incident:
    gone: CardGone
    raised: bool = False
    landed: CardLanded | None = None


def explains(gone: CardGone, card: CardLanded) -> bool:
    in_time = (
        gone.last_seen - 0.6 <= card.since <= max(gone.last_seen + gone.unseen + FALL, gone.t + UNCOVERED)
    )
    return in_time and left_the_table(gone) > 0 and (not card.seats or gone.seat in card.seats)


def _opinion(peak: Peak | None, card: CardLanded | None) -> CheatChance | None:
    """The spotter has none of a card that only the floor camera saw."""
    return peak.top if peak and (card is None or card.seats) else None


class Incidents:
    def __init__(self) -> None:
        self.played_at: dict[str, float] = {}
        self._incidents: list[_Incident] = []
        self._downs: list[HandDown] = []
        self._landed: list[CardLanded] = []
        """Those that no hand has explained yet."""
        self._peaks = Peaks()
        self._told: list[Suspicion] = []
        self._hidden: list[str] = []
        """Who was suspected of a card that has not turned up. A foot may bring it to light much later."""

    def add(self, seen: Observation, alert_from: float) -> list[Suspicion]:
        if isinstance(seen, TwoCardsLaid):
            why = message(
                "cheat.double",
                "{player} seems to have played two cards as one: a second shows under the top one.",
                player=seen.seat,
            )
            return [
                Suspicion(seen.t, seen.seat, TWO_CARDS, why, seen.began, seen.picture, alert_from > TWO_CARDS)
            ]
        if isinstance(seen, HandDown):
            self._downs.append(seen)
            return []
        if isinstance(seen, CheatChance):
            self._peaks.add(seen)
            return []
        if (
            isinstance(seen, CardGone)
            and self.played_at.get(seen.seat, -math.inf) > seen.last_seen - LEAVES_PILE
        ):
            return []  # the hand was lost on its way to the pile, or seemed still to hold what it laid there
        if isinstance(seen, CardLanded):
            self._landed.append(seen)
        elif isinstance(seen, CardGone):
            self._incidents.append(_Incident(seen))
        changed = self._incidents[-1:] if isinstance(seen, CardGone) else []
        for card in list(self._landed):
            if incidents := [
                incident
                for incident in self._incidents
                if not incident.landed and explains(incident.gone, card)
            ]:
                incident = max(incidents, key=lambda incident: weigh(incident.gone, card, 0).score)
                incident.landed = card
                self._landed.remove(card)
                changed.append(incident)
                if incident.raised and incident.gone.seat in self._hidden:
                    self._hidden.remove(incident.gone.seat)
        return [
            it
            for incident in changed
            for it in self._judge_incident(incident, seen.t, alert_from, hunch=False)
        ]

    def _judge_incident(
        self, incident: _Incident, t: float, alert_from: float, hunch: bool
    ) -> list[Suspicion]:
        if incident.raised:
            return []
        gone = incident.gone
        clues = weigh(gone, incident.landed, t)
        peak = self._peaks.at(gone.seat, gone.last_seen)
        if incident.landed and not gone.left_lying:
            clues = replace(clues, score=max(clues.score, LANDED_BY_A_HAND))
        opinion = _opinion(peak, incident.landed)
        suspicion = seconded(clues, opinion, landed=incident.landed is not None, shown=gone.looks >= SEEN)
        if suspicion.score >= alert_from:
            incident.raised = True
            self._hidden += [gone.seat] * (not incident.landed)
            return self._once(suspicion, gone.last_seen, peak)
        if hunch and is_hunch(clues, opinion) and not (peak and peak.may_rise(t)):
            incident.raised = True
            return self._once(replace(suspicion, is_hunch=True), gone.last_seen, peak, gone.t)
        return []

    def _was_out_of_the_picture(self, spotted: CheatChance) -> bool:
        """The spotter takes that for a hand under the table, where nothing at all was seen."""
        return not spotted.off_table and any(
            it.gone.seat == spotted.seat
            and it.gone.left_the_picture
            and it.gone.last_seen <= spotted.since <= it.gone.t + NOTICES_WITHIN
            for it in self._incidents
        )

    def _judge_peak(self, peak: Peak, t: float, alert_from: float) -> list[Suspicion]:
        if self._was_out_of_the_picture(peak.top):
            return []
        suspicion, when = weigh_spotted(peak.top, t), peak.top.since - NOTICES_WITHIN
        if suspicion.score >= alert_from:
            peak.alarming_since = peak.alarming_since or t
            if t - peak.alarming_since < CLUES_FIRST:
                return []
            raised = self._once(suspicion, when, peak)
            self._hidden += [it.player for it in raised]
            return raised
        if peak.top.chance >= SPOTTED and not peak.may_rise(t):
            return self._once(replace(suspicion, is_hunch=True), when, peak, peak.top.t)
        return []

    def due(self, t: float, alert_from: float) -> list[Suspicion]:
        """For cards that no hand was seen to carry, hands whose card never showed, and the spotter's own."""
        self._incidents = [
            incident for incident in self._incidents if t - incident.gone.t < KEEP_INCIDENTS_SECONDS
        ]
        self._downs = [down for down in self._downs if t - down.t < KEEP_INCIDENTS_SECONDS]
        self._told = [told for told in self._told if t - told.t < KEEP_INCIDENTS_SECONDS]
        raised = []
        for card in [card for card in self._landed if t - card.since > WAIT]:
            self._landed.remove(card)
            if suspicion := self._blame(card, t):
                peak = self._peaks.at(suspicion.player, card.since)
                suspicion = seconded(suspicion, _opinion(peak, card), landed=True)
                suspicion = replace(suspicion, is_hunch=suspicion.score < alert_from)
                raised += self._once(suspicion, card.since - 0.7, peak)
        for incident in (it for it in self._incidents if t - it.gone.t < 2 * HUNCH_WAITS):
            raised += self._judge_incident(incident, t, alert_from, hunch=t - incident.gone.t > HUNCH_WAITS)
        for peak in self._peaks.untold(t):
            raised += self._judge_peak(peak, t, alert_from)
        return raised

    def finish(self, t: float, alert_from: float) -> list[Suspicion]:
        """The video has ended. Where the spotter had not had its time, the clues may alert alone."""
        peaks, self._peaks = self._peaks, Peaks()
        waiting = (it for it in self._incidents if t - it.gone.t <= HUNCH_WAITS)
        raised = [
            it for incident in waiting for it in self._judge_incident(incident, t, alert_from, hunch=False)
        ]
        self._peaks = peaks
        # The rest is told as it would have been, had nothing more happened.
        for step in range(1, math.ceil(WAIT / CLUES_FIRST) + 2):
            raised += self.due(t + step * CLUES_FIRST, alert_from)
        return [replace(it, t=t) for it in raised]

    def _blame(self, card: CardLanded, t: float) -> Suspicion | None:
        down = {it.seat for it in self._downs if 0.3 <= card.since - it.t <= FALL}
        near = [seat for seat in card.seats if seat in down] if card.seats else list(down)
        owners, began = [seat for seat in card.seats if seat in self._hidden], card.since - FALL
        if card.on_lap and (card.by_a_fan or not owners):
            return Suspicion(t, card.seats[0], ON_THE_LAP, where(card), began, card.picture)
        if owners:
            self._hidden.remove(owners[0])
        elif len(near) == 1 or (near and card.seats):
            why = message(
                "cheat.landed",
                "A card landed on the floor just after {player}'s hand went below the table's edge.",
                player=near[0],
            )
            return Suspicion(t, near[0], LANDED_BY_A_HAND, why, began, card.picture)
        elif card.seats:
            why = message("cheat.near", "A new card lies on the floor near {player}.", player=card.seats[0])
            return Suspicion(t, card.seats[0], LANDED_ALONE, why, began, card.picture)
        return None

    def _once(
        self, suspicion: Suspicion, when: float, peak: Peak | None, ended: float | None = None
    ) -> list[Suspicion]:
        """Nothing, if what happened `when` is part of what this player is suspected of already.

        One that is told a while after it `ended` must not swallow the next.
        """
        again = any(told.player == suspicion.player and told.began <= when <= told.t for told in self._told)
        if peak:
            again, peak.told = again or peak.told, True
        if again:
            return []
        self._told.append(replace(suspicion, t=ended or suspicion.t))
        return [suspicion]
