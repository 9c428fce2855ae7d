"""Hands each observation to whoever judges it: the decoder of moves, or the judge of cheats."""

import math
from dataclasses import replace
from typing import Any

from referee.cheats.scoring import Suspicion
from referee.deck import BACK
from referee.following.bookkeeper import Bookkeeper
from referee.following.follower import FOLLOWERS, Follower
from referee.following.lapses import Lapses
from referee.following.pile_follower import PileFollower
from referee.following.suspecting import Clue, Suspecting
from referee.game import UNREAD, Game, Move, Zone
from referee.match.events import Event, EventKind
from referee.match.match import Match
from referee.observations import CardDrawn, Observation, PileSeen, Reading, SeatsEmpty, Visit

ABSENT_AFTER = 12.0
"""Seconds for which a seat is empty, before the page asks whether its player has stepped out."""
STARTER_LIES = 3.0
"""Seconds for which the card that was turned up lies alone, before the deal is taken to have ended."""


class Umpire:
    def __init__(self, match: Match, dealt: bool = False, top: Reading | None = None) -> None:
        """With `dealt`, the game starts by itself at the first sight of the piles, or at once with none."""
        self.match, self.top, self._dealt = match, top, dealt
        game = match.now.game
        usual = PileFollower if Zone.PILES in game.zones else Follower
        self.follower = FOLLOWERS.get(type(game), usual)(match)
        self._books, self._lapses = Bookkeeper(self.follower), Lapses(match)
        self._suspecting = Suspecting(self.follower)
        self._empty_since: dict[str, float] = {}
        self._t = 0.0
        self._turned_up_at = math.inf
        """When a card came on the bare place of the discard pile, if the piles were left alone since."""
        if dealt or match.now.steps:
            self.follower.joins()

    @property
    def on_top(self) -> str | None:
        """The card that the camera sees on the discard pile."""
        face = self.top.face if self.top else None
        return face if face in self.match.now.game.counts else None

    @property
    def starter(self) -> str:
        return (self.on_top if self.match.now.game.has_starter else None) or UNREAD

    @property
    def hunches(self) -> dict[str, Suspicion]:
        return self._suspecting.hunches

    @property
    def absent(self) -> list[str]:
        """The players whose seat is empty, and who have not stepped out."""
        game = self.match.now.game
        seats = (seat for seat, since in self._empty_since.items() if self._t - since > ABSENT_AFTER)
        return [player for player in map(game.sits_at, seats) if game.is_at_table(player)]

    def count_range(self, player: str) -> tuple[int, int]:
        return self._books.count_range(player)

    def sees_deal_end(self, t: float) -> bool:
        """A starter has been turned up, and is left alone."""
        is_dealing = self.match.now.phase == "dealing" and self.starter != UNREAD
        return is_dealing and t - self._turned_up_at > STARTER_LIES

    def tap(self, move: Move, t: float) -> None:
        self._books.tap(move, t)

    def hold(self) -> None:
        self._lapses.hold()

    def lays_out(self, player: str, t: float) -> None:
        """To be counted. Cards then leave that hand, and it is no cheat."""
        self.hold()
        self._suspecting.lays_out(player, t)

    def observe(self, seen: Observation) -> list[Event]:
        """Logs what `seen` means, and returns what has settled as the events of `mothguard review`."""
        now = self.match.now
        if isinstance(seen, SeatsEmpty):
            self._empty_since = {seat: self._empty_since.get(seat, seen.t) for seat in seen.seats}
        if isinstance(seen, PileSeen | CardDrawn):
            is_turned_up = isinstance(seen, PileSeen) and self.top in (None, Reading(BACK)) and seen.seat
            self._turned_up_at = seen.t if is_turned_up else math.inf
        if isinstance(seen, PileSeen):
            self.top = seen.top
            if self._waits_to_start and (seen.top or not now.game.has_starter):
                return self._start(seen.t)
        if now.game.players != now.game.setup.players:
            seen = _reseated(seen, now.game)
        if now.paused or now.phase in ("dealing", "over"):
            self.follower.overlook(seen)
            return []
        if isinstance(seen, Clue):
            return self._suspecting.observe(seen)
        if isinstance(seen, Visit):
            self._suspecting.note_visit(seen)
        self._books.observe(seen)
        self._suspecting.note_plays(self._books.played_at)
        return self._books.events()

    def tick(self, t: float) -> list[Event]:
        """Lets chores and alerts lapse, and raises what is due."""
        if self._waits_to_start and Zone.PILES not in self.match.now.game.zones:
            return self._start(t)
        self._t = t
        self._lapses.tick(t)
        if not self.match.now.paused and self.match.now.phase in ("playing", "ending"):
            self._books.tick(t)
        return self._books.events() + self._suspecting.tick(t)

    def finish(self, t: float) -> list[Event]:
        """What was still waiting when the video ended."""
        self._books.finish(t)
        return self._books.events() + self._suspecting.finish(t)

    def _start(self, t: float) -> list[Event]:
        self.match.start(self.starter)
        return [Event(t=round(t, 2), event=EventKind.START, card=self.match.now.game.state()["top"])]

    @property
    def _waits_to_start(self) -> bool:
        return self._dealt and self.match.now.phase == "dealing"


def _reseated(seen: Any, game: Game) -> Any:
    """The eyes name seats, and two players have changed theirs."""
    changes: dict[str, object] = {}
    for name, value in vars(seen).items():
        if name in ("seat", "host") and value:
            changes[name] = game.sits_at(value)
        elif name in ("seats", "or_seats"):
            changes[name] = tuple(map(game.sits_at, value))
        elif name == "touched":
            changes[name] = {game.sits_at(seat): t for seat, t in value.items()}
        elif name == "rows":
            changes[name] = tuple(_reseated(row, game) for row in value)
    return replace(seen, **changes)
