"""Follows a game in which each turn lays a card on the discard pile, or draws one."""

import copy
import math

from referee.deck import BACK
from referee.following.duplicates import Duplicates, Told
from referee.following.follower import Follower
from referee.following.hindsight import mend_for
from referee.game import UNREAD, ChoreKind, Game, Move
from referee.match.events import Event, EventKind, step_events
from referee.match.history import Step
from referee.match.match import Match
from referee.messages import message
from referee.observations import CardDrawn, Observation, PileSeen
from referee.verbs import Verb

AFTER_A_MOVE = 0.5
"""Seconds in which the hand that made a move may still stir the draw pile."""
PICKED_UP_WITHIN = 15.0
"""Seconds after a late play in which a vanished pile was taken by the caught player."""


class PileFollower(Follower):
    def __init__(self, match: Match, duplicates: Duplicates) -> None:
        super().__init__(match, duplicates)
        self._lost_pile = False
        """The log has a discard pile, and the camera saw none: it is covered, or was picked up untold."""
        self._played_on_at: float | None = None
        """When a card was played on a pile that a caught player still had to pick up."""
        self._twin_at = -math.inf
        """When the top card last moved or showed again with no play seen. Its twin may have come on it."""

    def observe(self, seen: Observation) -> list[Event]:
        now = self.match.now
        if isinstance(seen, PileSeen):
            events, self._lost_pile = self._pile(seen), seen.top is None and bool(now.game.discard)
            return events
        if not isinstance(seen, CardDrawn) or not now.game.turn or (now.chore and now.chore.stops_play):
            return []
        # An empty draw pile is visited to put the shuffled cards there.
        if not seen.card_seen and (seen.seat != now.game.turn or not now.game.draw):
            return []
        sure = seen.card_seen and seen.seat is not None
        return self._move(Move(seen.seat or now.game.turn, Verb.DRAWS), seen, guessed=not sure)

    def hidden_moves(self, game: Game) -> list[tuple[Move, str]]:
        player = str(game.turn)
        passes = Move(player, Verb.PASSES), message("ask.pass", "Did {player} pass?", player=player)
        plays = (
            Move(player, Verb.PLAYS, UNREAD),
            message("ask.play", "Did {player} play a card?", player=player),
        )
        return [*([passes] if passes[0] in game.legal_moves() else super().hidden_moves(game)), plays]

    def _pile(self, seen: PileSeen) -> list[Event]:
        now, top = self.match.now, seen.top
        game = now.game
        if game.turn is None:
            return []
        if (chore := now.chore) and chore.stops_play:
            face = top.face if top else None
            if top is None or (chore.kind != ChoreKind.PICK_UP and face == game.top):
                self.match.finish_chore()
                return []
            if face is None or (face in chore.cards and not seen.brought):
                return []
            if chore.kind == ChoreKind.PICK_UP:
                self._played_on_at = seen.t
        if top is None:
            self._pile_gone(seen.t)
            return []
        if top.face == BACK:
            return []
        if top.face and game.top == UNREAD and seen.seat is None:
            self._name_top(top.face)
            return []
        if not self._is_play(seen, top.face):
            was_hidden = self._lost_pile and top.face == game.top and game.draw > 0
            if was_hidden or (seen.same_face and seen.seat in (None, game.turn) and not seen.uncovered):
                self._twin_at = seen.t
            return []
        player = seen.seat or game.turn
        card = top.face or next((card for card in top.maybe if card in game.playable(player)), UNREAD)
        blind = seen.seat is None or self._lost_pile
        sure = top.face is not None and seen.seat is not None and (seen.brought or not seen.same_face)
        return self._move(Move(player, Verb.PLAYS, card), seen, guessed=blind or not sure, blind=blind)

    def _pile_gone(self, t: float) -> None:
        """A caught player takes the pile as it is by then, with any card played after the verdict."""
        played_on_at, self._played_on_at = self._played_on_at, None
        catches = [step for step in self.match.now.steps if step.move.verb == Verb.CAUGHT]
        if catches and played_on_at is not None and t - played_on_at < PICKED_UP_WITHIN:
            self.match.postpone(catches[-1])

    def _is_play(self, seen: PileSeen, face: str | None) -> bool:
        game = self.match.now.game
        if face is not None and face == game.top and not seen.same_face:
            return False  # the camera has caught up with the log
        if seen.glimpsed and face is None and seen.seat != game.turn:
            return False  # more likely the next card, on its way down
        if seen.brought:
            return not (seen.same_face and self._is_far_from_turn(seen.seat))
        # No card was seen to come, so the pile may just have been pushed, squared up or reshuffled.
        expected = seen.seat == game.turn and game.draw > 0 and not seen.came_empty
        if seen.same_face:
            return face is not None and expected
        could_be_uncovered = game.discard[-2:] if game.draw else game.discard
        return expected or (face is not None and face not in could_be_uncovered)

    def _is_far_from_turn(self, seat: str | None) -> bool:
        """By more than one missed move. Such a player's twin is far likelier the top card, pushed."""
        now = self.match.now
        unsure = self._lost_pile or any(step.blind or step.called for step in now.steps[-1:])
        return not unsure and seat not in (None, now.game.turn, now.game.after(str(now.game.turn)))

    def _name_top(self, face: str) -> None:
        plays = [step for step in self.match.now.steps if step.move.verb == Verb.PLAYS]
        if plays:
            self.match.see_again(plays[-1], Move(plays[-1].move.player, Verb.PLAYS, face))
        else:
            self.match.start(face)

    def _move(
        self, move: Move, seen: PileSeen | CardDrawn, guessed: bool, blind: bool = False
    ) -> list[Event]:
        if self._duplicates.pair(move, seen.t, tapped=False):
            return []
        t = round(seen.t, 2)
        overtook = self._overtook(move, seen.began) if isinstance(seen, CardDrawn) else None
        filled = [] if overtook else self._catch_up(move, t, seen.stock_stirred)
        explained = not overtook and not filled and mend_for(self.match, move)
        step = self.match.see(move, t, guessed, seen.picture, blind, before=overtook)
        self._duplicates.note(Told(seen.t, move, step.id, tapped=False))
        return filled + [
            it for it in step_events(step, t) if not (explained and it["event"] == EventKind.FOUL)
        ]

    def _overtook(self, draw: Move, began: float) -> Step | None:
        """The last move, if it is a foul only for want of this draw, which was under way by then."""
        now = self.match.now
        last = now.steps[-1] if now.steps else None
        if last is None or not 0 < began < (last.t or 0) or not now.foul_waits(last):
            return None
        asked = (it for it in now.questions_on(last).values() if it.excuses)
        return last if any(it.choices[0].move == draw for it in asked) else None

    def _catch_up(self, move: Move, t: float, stock_stirred: float) -> list[Event]:
        """Doubts the camera before the child: those who were skipped may have drawn unseen.

        That is so for all of them after a blind spell, and for one if something has moved at the draw pile.
        If only the top card has moved, that one laid its twin.
        """
        now, events = self.match.now, []
        if move.player in now.game.left:
            return []
        last = now.steps[-1] if now.steps else None
        since = ((last.t or t) if last else AFTER_A_MOVE) + AFTER_A_MOVE
        stirred = since < stock_stirred < t
        twin = not stirred and since < self._twin_at < t
        most = math.inf if last and last.blind and last.guessed else int(stirred or twin)
        trial, missed = copy.deepcopy(now.game), list[Move]()
        while trial.turn and (
            trial.turn != move.player or (move.verb == Verb.PLAYS and trial.owes(move.player))
        ):
            if len(missed) >= most:
                return []
            laid = Move(trial.turn, Verb.PLAYS, trial.top)
            if twin and not missed and laid in trial.legal_moves():
                missed.append(laid)
            elif stirred or most > 1:
                missed.append(Move(trial.turn, Verb.DRAWS))
            else:
                return []
            trial.push(missed[-1])
        at = round(stock_stirred if stirred else self._twin_at if twin else t, 2)
        for hidden in missed:
            events += step_events(self.match.see(hidden, at, True, None), at)
        return events
