"""What Mothguard cannot see: the whole picture, or single seats."""

import math
from collections.abc import Iterable

from referee.messages import message
from vision.calibration.view_check import Finding, check_seats
from vision.eyes import Eyes, Stages
from vision.hands.own_cards import HOLDS
from vision.images.geometry import box_centre
from vision.table.outages import Blind

SAYS = {
    Blind.DARK: message("camera.dark", "The picture is too dark to see anything. Switch a lamp on."),
    Blind.BLURRED: message("camera.blurred", "The picture is blurred. Wipe the lens, or lock the focus."),
    Blind.FROZEN: message("camera.frozen", "The picture stands still. Check the camera's cable or Wi-Fi."),
    Blind.NO_TABLE: message(
        "camera.no-table",
        "I cannot find the table in the picture. Put the camera back, or set the table up again.",
    ),
    Blind.NO_CARDS: message("camera.no-card-yet", "Waiting to see a card on the piles."),
    Blind.NO_HANDS: message(
        "camera.no-hands",
        "I have seen no hands for a while. Point the camera at the whole table and its players.",
    ),
}
MEMORY = 30.0
"""Seconds of play over which the share of looks is taken in which something showed."""
HIDDEN_BELOW, SHOWS_FROM = 0.2, 0.35
"""Of that share. They are apart, so that a warning does not come and go."""
OFF_THE_PILES = 1.1
"""Card lengths."""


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
    def findings(self) -> list[Finding]:
        """A back that hides the hands is said once, and so are hands that hide with their cards."""
        backs = {seat for it in self._by_place if it.kind == "back" for seat in it.seats}
        hands = tuple(it for it in self._hands.hidden if it not in backs)
        cards = tuple(it for it in self._cards.hidden if it not in (*backs, *hands))
        return self._by_place + [
            it for it in (Finding("no-hands", hands), Finding("no-fan", cards)) if it.seats
        ]
