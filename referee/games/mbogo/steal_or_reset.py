"""Tells a steal from a reset by what the hands do once the MBOGO card lies open, and follows each through."""

from referee.deck import BACK
from referee.game import Move
from referee.games.mbogo.missed_moves import TurnLog
from referee.games.mbogo.rules import MBOGO, RESET, STEAL
from referee.observations import CardDrawn, Observation, PileSeen, RowsSeen, Visit

TAKEN_BACK_AFTER = 20.0
ALL_DREW_AFTER, RESET_LAPSES = 3.5, 25.0
"""Seconds with no hand at the piles that end a reset: once all were seen to draw, or else."""


class StealOrReset:
    def __init__(self, turns: TurnLog) -> None:
        self.player: str | None = None
        """Who has laid it, while it is not clear what for."""
        self._turns, self._match = turns, turns.match
        self._laid_at = self._stirred_at = 0.0
        self._sightings = self._cards = 0
        self._picture: bytes | None = None
        self._waiting: list[Observation] = []
        self._drew: set[str] = set()

    @property
    def resetting(self) -> bool:
        checklist = self._match.now.checklist
        return checklist is not None and checklist.step.move.verb == RESET

    @property
    def lies_open(self) -> bool:
        return self._sightings > 0

    @property
    def _in_a_hand(self) -> bool:
        game = self._turns.game
        return not (game.now.stole or game.retired >= game.counts.get(MBOGO, 0) or game.top == MBOGO)

    def see_rows(self, seen: RowsSeen) -> list[Observation]:
        game, row = self._turns.game, next((row for row in seen.rows if MBOGO in row.faces), None)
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
            self._match.tick_off(*[seen.host] * (seen.host not in self._turns.game.left))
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
        self._turns.hand_over(player, self._laid_at, self._laid_at)
        self._turns.see(Move(player, use), max(self._laid_at, self._turns.last_move_at), self._picture)
        return self._release()

    def _release(self) -> list[Observation]:
        waiting, self._waiting, self.player, self._drew = self._waiting, [], None, set()
        return [it for seen in waiting for it in self.sift(seen)]

    def tick(self, t: float) -> list[Observation]:
        if self.player and (
            not self._in_a_hand or (not self.lies_open and t - self._stirred_at > TAKEN_BACK_AFTER)
        ):
            return self._release()
        if (checklist := self._match.now.checklist) and self.resetting:
            quiet = t - max(self._stirred_at, self._turns.time(checklist.step))
            # With no camera on the piles, only a tap ends it.
            if self._drew and quiet > (
                ALL_DREW_AFTER if len(self._drew) >= len(checklist.tasks) else RESET_LAPSES
            ):
                self.end_reset()
        return []

    def end_reset(self) -> None:
        self._match.finish_chore()
        self._turns.pile_explained, self._drew = self._turns.now, set()
