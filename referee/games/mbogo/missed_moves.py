"""Writes the camera's MBOGO moves to the log, and fills in what it must have missed before them."""

import math
from dataclasses import replace
from typing import cast

from referee.following.duplicates import Duplicates, Told
from referee.game import UNREAD, Move
from referee.games.mbogo.rules import MBOGO, RESET, STEAL, Mbogo
from referee.games.mbogo.verbs import MbogoVerb
from referee.match.history import Step
from referee.match.match import Match
from referee.observations import CardTaken
from referee.verbs import Rule, Verb

STIR_AFTER = 0.6
"""Seconds after a move in which its own hand may still pass over the stock."""


class TurnLog:
    def __init__(self, match: Match, duplicates: Duplicates) -> None:
        self.match, self._duplicates = match, duplicates
        self.now = 0.0
        self.stock_stirred = 0.0
        self.taken: CardTaken | None = None
        self.on_top: str | None = None
        """As the camera last read it."""
        self.pile_explained = 0.0
        """Up to when the log accounts for the discard pile's changes."""
        # The moves of a resumed game were timed by another clock.
        self._times = {step.id: 0.0 for step in match.now.steps}

    @property
    def game(self) -> Mbogo:
        return cast(Mbogo, self.match.now.game)

    def time(self, step: Step) -> float:
        """For a tap: when it first came to notice."""
        return self._times.setdefault(step.id, self.now if step.t is None else step.t)

    def recent(self, count: int) -> list[list[Step]]:
        """The steps of this turn, which may have none yet, and of those before it."""
        steps = (it for it in reversed(self.match.now.steps) if it.move.verb not in (Verb.SHOWS, Verb.LEAVES))
        turns: list[list[Step]] = [] if self.game.now.begun else [[]]
        for step in steps:
            if not (turns and turns[-1] and turns[-1][0].move.player == step.move.player):
                if len(turns) == count:
                    break
                turns.append([])
            turns[-1].insert(0, step)
        return turns or [[]]

    @property
    def last_move_at(self) -> float:
        return max(map(self.time, self.match.now.steps[-3:]), default=0.0)

    @property
    def began(self) -> float:
        before = self.recent(2)[1:]
        return self.time(before[0][-1]) if before else 0.0

    def fouls_of(self, move: Move, before: Step | None = None) -> set[str]:
        return {foul.rule for foul in self.match.now.game_before(before).push(move)}

    def see(
        self,
        move: Move,
        t: float,
        picture: bytes | None = None,
        guessed: bool = False,
        before: Step | None = None,
    ) -> None:
        if not self._duplicates.pair(move, self.now, tapped=False):
            step = self.match.see(move, round(t, 2), guessed, picture, before=before)
            self._duplicates.note(Told(self.now, move, step.id, tapped=False))

    def guess(self, move: Move, t: float) -> None:
        self.match.see(move, round(t, 2), True, None, blind=True)

    def hand_over(self, player: str, t: float, pile_changed: float) -> None:
        """Ends the turns before this player's, if the discard pile may have had their cards."""
        self._mend_seat(player)
        for _ in range(2 * len(self.game.players)):
            mover, now = self.game.turn, self.game.now
            if mover is None or mover == player or player in self.game.left:
                return
            if now.stole:
                self.pay_for_steal(t)
                self.see_to_draw(t, math.inf)
                self.guess(Move(mover, MbogoVerb.DISCARDS, MBOGO), t)
            elif pile_changed > self.pile_explained and (now.begun or self.game.after(mover) == player):
                self.see_to_draw(t, math.inf)
                self.guess(Move(mover, MbogoVerb.DISCARDS, UNREAD), min(t, pile_changed))
            else:
                return

    def _mend_seat(self, player: str) -> None:
        """A move out of turn was the right player's after all, if play goes on as if it had been."""
        last = self.match.now.steps[-1] if self.match.now.steps else None
        if (
            last
            and last.by == "camera"
            and last.move.verb in (Verb.DRAWS, MbogoVerb.TAKES, MbogoVerb.DISCARDS)
        ):
            game = self.match.now.game_before(last)
            meant = replace(last.move, player=game.turn or "")
            unchallenged = last.id not in self.match.now.verdicts and meant != last.move
            if unchallenged and not game.push(meant) and game.turn == player != self.game.turn:
                self.match.see_again(last, meant)

    def pay_for_steal(self, t: float) -> None:
        """The discards for a steal often go down as one packet."""
        while self.game.turn and self.game.now.owed:
            self.guess(Move(self.game.turn, MbogoVerb.DISCARDS, UNREAD), t)

    def see_to_draw(self, t: float, stock_stirred: float | None = None) -> None:
        """Guesses the turn's draw, unless no hand has been near either pile: that foul has to show."""
        game, began = self.game, self.began
        if game.turn is None or game.now.drew or Rule.NO_DRAW in game.now.called:
            return
        stirred = self.stock_stirred if stock_stirred is None else stock_stirred
        if (
            self.taken
            and self.taken.t > began + STIR_AFTER
            and self.taken.seat in (None, game.turn)
            and game.discard
        ):
            self.guess(Move(game.turn, MbogoVerb.TAKES, game.top), min(t, self.taken.t))
        elif stirred > began + STIR_AFTER and game.can_draw:
            self.guess(Move(game.turn, Verb.DRAWS), max(min(t, stirred), self.last_move_at))

    def name_top(self, face: str) -> None:
        """Mends the discard that now lies on top, if the camera guessed or misread it."""
        taken = 0
        for step in reversed(self.match.now.steps):
            if step.move.verb == MbogoVerb.TAKES:
                taken += 1
            elif step.move.verb == MbogoVerb.DISCARDS:
                taken -= 1
            if step.move.verb in (STEAL, RESET):
                return
            if taken < 0:
                if step.move.card == UNREAD or (step.by == "camera" and step.move.card not in (face, MBOGO)):
                    self.match.see_again(step, replace(step.move, card=face))
                return
