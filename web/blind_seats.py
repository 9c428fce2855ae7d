"""How well each seat is seen: from where the camera stands, and then from the play itself."""

import math
from collections.abc import Iterable

from vision.calibration.view_check import Finding, check_seats
from vision.eyes import Eyes, Stages
from vision.hands.own_cards import HOLDS
from vision.images.geometry import box_centre

MEMORY = 30.0
"""Seconds of play over which the share of looks is taken in which something showed."""
HIDDEN_BELOW, SHOWS_FROM = 0.2, 0.35
"""Of that share. They are apart, so that a warning does not come and go."""
OFF_THE_PILES = 1.1
"""Card lengths."""
ENOUGH_PLAYS = 4
"""From so many on, a seat's plays say how well it is seen, and the camera's place no longer does."""


class Showing:
    """Which seats show something too seldom. It takes 48 seconds of nothing at all to say so."""

    def __init__(self, seats: Iterable[str]) -> None:
        self._shares = dict.fromkeys(seats, 1.0)
        self.hidden: tuple[str, ...] = ()

    def update(self, seconds: float, shown: set[str]) -> None:
        for seat, share in self._shares.items():
            self._shares[seat] += ((seat in shown) - share) * (1 - math.exp(-seconds / MEMORY))
        self.hidden = tuple(
            seat
            for seat, share in self._shares.items()
            if share < (SHOWS_FROM if seat in self.hidden else HIDDEN_BELOW)
        )


class BlindSeats:
    def __init__(self, seats: Iterable[str]) -> None:
        self._hands, self._cards = Showing(seats), Showing(seats)
        self._by_place: list[Finding] = []
        self._watch: Stages | None = None
        self._t = 0.0

    def update(self, eyes: Eyes, playing: bool) -> None:
        if (stages := eyes.stages) is None or eyes.frame is None:
            return
        if stages is not self._watch:
            self._watch, self._by_place = stages, check_seats(stages.ruler)
        # A camera that was away has seen nothing missing meanwhile.
        seconds, self._t = min(max(eyes.frame.t - self._t, 0), 1), eyes.frame.t
        tracks = [track for track in stages.people.tracks if track.in_sight]
        if playing and tracks:
            ruler, sight = stages.ruler, stages.scanner.sight
            cards = [box_centre(it.box) for it in sight.cards] + [it.centre for it in sight.fans]
            shown = {ruler.layout.seat_at(it)[0] for it in cards if ruler.to_piles(it) > OFF_THE_PILES}
            self._hands.update(seconds, {it.seat for it in tracks})
            # A fan that is seen edge-on is known by the hand that holds it.
            self._cards.update(seconds, shown | {it.seat for it in tracks if it.holds_fan > HOLDS})

    @property
    def cards_seen(self) -> dict[str, tuple[int, int]]:
        """Of each seat's last plays: those whose card showed on its way, and all."""
        plays = self._watch.plays.cards_seen if self._watch and self._watch.plays else {}
        return {seat: (sum(seen), len(seen)) for seat, seen in plays.items()}

    @property
    def findings(self) -> list[Finding]:
        """A back that hides the hands is said once, and so are hands that hide with their cards."""
        shown = {seat: 2 * seen > of for seat, (seen, of) in self.cards_seen.items() if of >= ENOUGH_PLAYS}
        by_place = {it.kind: it.seats for it in self._by_place}
        backs = tuple(it for it in by_place.pop("back", ()) if not shown.get(it))
        hands = tuple(it for it in self._hands.hidden if it not in backs)
        cards = tuple(it for it in self._cards.hidden if it not in (*backs, *hands))
        unseen = tuple(it for it, well in shown.items() if not well and it not in (*backs, *hands, *cards))
        findings = [Finding("back", backs), *(Finding(*it) for it in by_place.items())]
        findings += [Finding("no-hands", hands), Finding("no-fan", cards), Finding("few-cards", unseen)]
        return [it for it in findings if it.seats]
