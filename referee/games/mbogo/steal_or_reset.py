"""Tells a steal from a reset by what the hands do once the MBOGO card lies open, and follows each through."""

from dataclasses import dataclass
from typing import cast

from referee.deck import BACK
from referee.game import Move
from referee.games.mbogo.rules import MBOGO, RESET, STEAL, Mbogo
from referee.match.match import Match
from referee.observations import CardDrawn, Observation, PileSeen, RowsSeen, Visit

TAKEN_BACK_AFTER = 20.0
ALL_DREW_AFTER, RESET_LAPSES = 3.5, 25.0
"""Seconds with no hand at the piles that end a reset: once all were seen to draw, or else."""


@dataclass(frozen=True)
class MbogoLaid(Observation):
    """The MBOGO card lies open, and the hands have shown what for."""

    move: Move


class StealOrReset:
    def __init__(self, match: Match) -> None:
        self.player: str | None = None
        """Who has laid it, while it is not clear what for."""
        self._match = match
        self._laid_at = self._stirred_at = 0.0
        self._sightings = self._cards = 0
        self._picture: bytes | None = None
        self._waiting: list[Observation] = []
        self._decided: list[Observation] = []
        self._drew: set[str] = set()

    @property
    def _game(self) -> Mbogo:
        return cast(Mbogo, self._match.now.game)

    @property
    def resetting(self) -> bool:
        checklist = self._match.now.checklist
        return checklist is not None and checklist.step.move.verb == RESET

    @property
    def lies_open(self) -> bool:
        return self._sightings > 0

    @property
    def _in_a_hand(self) -> bool:
        game = self._game
        return not (game.now.stole or game.retired >= game.counts.get(MBOGO, 0) or game.top == MBOGO)

    def see_rows(self, seen: RowsSeen) -> list[Observation]:
        game, row = self._game, next((row for row in seen.rows if MBOGO in row.faces), None)
        before, self._sightings = self._sightings, self._sightings + 1 if row else 0
        # Among other cards it may be a misread, so there it has to show twice.
        if (
            row
            and min(len(row.faces), 2) <= self._sightings <= 2
            and game.turn
            and self._in_a_hand
            and not self.player
        ):
            self.player = game.turn if game.turn in row.seats else row.seats[0]
            self._laid_at, self._stirred_at, self._picture = seen.t, seen.t, seen.picture
        cards, self._cards = self._cards, sum(len(row.faces) for row in seen.rows)
        turned_into_another = before == 1 and not row and self._cards >= cards
        return self._release() if self.player and turned_into_another and not self._waiting else []

    def sift(self, seen: Observation) -> list[Observation]:
        """What is left to judge as ordinary play: `seen`, nothing, or all that had to wait."""
        if self._decided:
            return self.held_back() + self.sift(seen)
        if isinstance(seen, PileSeen | CardDrawn):
            self._stirred_at = seen.t
        if self.player:
            self._waiting.append(seen)
            return self._decide()
        checklist = self._match.now.checklist
        if (
            checklist
            and not self.resetting
            and isinstance(seen, Visit)
            and seen.seat == checklist.step.move.player
        ):
            self._match.tick_off(*[seen.host] * self._game.is_at_table(seen.host))
        if not (checklist and self.resetting):
            return [seen]
        mover = checklist.step.move.player
        if isinstance(seen, CardDrawn) and seen.seat:
            self._drew.add(seen.seat)
            # The last tick would end the list, and its player may be drawing card by card.
            if {task.player for task in checklist.tasks} - checklist.ticked > {seen.seat}:
                self._match.tick_off(seen.seat)
        elif isinstance(seen, PileSeen) and seen.seat == mover and self._drew > {mover} and seen.top:
            self.end_reset()
            return [seen]
        return []

    def _decide(self) -> list[Observation]:
        player, seen = str(self.player), self._waiting[-1]
        laid = [it for it in self._waiting if isinstance(it, PileSeen) and it.top and not it.came_empty]
        faces = [it.top.face for it in laid if it.top]
        if faces == [MBOGO]:
            return self._release()
        by_another = isinstance(seen, PileSeen | CardDrawn) and seen.seat not in (None, player)
        if by_another or BACK in faces:
            use = RESET
        elif (isinstance(seen, Visit) and seen.seat == player) or len(laid) > 1:
            use = STEAL
        else:
            return []
        # What had to wait is sifted once that move is booked.
        self._decided, self._waiting, self.player, self._drew = self._waiting, [], None, set()
        return [MbogoLaid(self._laid_at, Move(player, use), picture=self._picture)]

    def _release(self) -> list[Observation]:
        self._decided, self._waiting, self.player, self._drew = self._waiting, [], None, set()
        return self.held_back()

    def held_back(self) -> list[Observation]:
        decided, self._decided = self._decided, []
        return [it for seen in decided for it in self.sift(seen)]

    def tick(self, t: float) -> list[Observation]:
        if self._decided:
            return self.held_back()
        if self.player and (
            not self._in_a_hand or (not self.lies_open and t - self._stirred_at > TAKEN_BACK_AFTER)
        ):
            return self._release()
        if (checklist := self._match.now.checklist) and self.resetting:
            quiet = t - self._stirred_at
            # With no camera on the piles, only a tap ends it.
            if self._drew and quiet > (
                ALL_DREW_AFTER if len(self._drew) >= len(checklist.tasks) else RESET_LAPSES
            ):
                self.end_reset()
        return []

    def end_reset(self) -> None:
        self._match.finish_chore()
        self._drew = set()
