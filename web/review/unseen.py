"""Says what a video did not show, so that its silence is not taken for honest play."""

from referee.game import UNREAD
from referee.match.match import Match
from referee.messages import joined, message
from vision.eyes import Eyes
from vision.table.outages import Outages
from web.blind_seats import BlindSeats
from web.review.lost_seconds import lost_seconds

LEAST_UNREAD = 3
"""Cards. With fewer, or with more that were read, it is the light and not the deck."""


class Unseen:
    def __init__(self) -> None:
        self.outages = Outages()
        self._seats: BlindSeats | None = None
        self._match: Match | None = None

    def update(self, eyes: Eyes, match: Match) -> None:
        self.outages, self._match = eyes.outages, match
        self._seats = self._seats or BlindSeats(eyes.layout.seats)
        self._seats.update(eyes, match.now.phase == "playing")

    @property
    def says(self) -> str:
        """Empty if it showed all."""
        said = [it for it in (lost_seconds(self.outages), *self._of_seats(), *self._of_the_deck()) if it]
        return joined(*said) if said else ""

    def _of_seats(self) -> list[str]:
        if not (self._seats and self._match and self._match.now.game.guarded):
            return []
        laps = [seat for it in self._seats.findings if it.kind == "no-room" for seat in it.seats]
        hands = [seat for it in self._seats.findings if it.kind != "no-room" for seat in it.seats]
        return [
            *[message("lost.laps", "These laps are outside the picture: {x}.", x=", ".join(laps))]
            * bool(laps),
            *[message("lost.hands", "These players were hard to see: {x}.", x=", ".join(hands))]
            * bool(hands),
        ]

    def _of_the_deck(self) -> list[str]:
        laid = [it for it in self._match.now.steps if it.move.card and it.t] if self._match else []
        unread = sum(it.move.card == UNREAD or it.guessed for it in laid)
        if unread < LEAST_UNREAD or 2 * unread <= len(laid):
            return []
        return [
            message(
                "lost.deck",
                "I was unsure of {x} of the {y} cards that were played. Check that this is the right deck.",
                x=unread,
                y=len(laid),
            )
        ]
