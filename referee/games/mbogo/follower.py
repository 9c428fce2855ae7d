"""Follows MBOGO: each turn takes a card, may lay cards open, and discards one."""

import math

from referee.deck import BACK
from referee.following.duplicates import Duplicates
from referee.following.follower import Follower, Question, follows
from referee.game import UNREAD, Game, Move
from referee.games.mbogo.infer_plays import PlayFinder
from referee.games.mbogo.missed_moves import STIR_AFTER, TurnLog
from referee.games.mbogo.rules import MBOGO, RESET, STEAL, Mbogo
from referee.games.mbogo.steal_or_reset import StealOrReset
from referee.games.mbogo.verbs import MbogoVerb
from referee.match.events import Event, step_events
from referee.match.match import Match
from referee.messages import message
from referee.observations import CardDrawn, CardTaken, Observation, PileSeen, RowsSeen
from referee.verbs import Verb

WAITS_FOR_ROWS = 1.2
"""Seconds that a discard waits while an arm still hides what its player has laid."""
DISCARDS_WITHIN = 4.0
"""Seconds after a seeming win in which a discard belongs to the same turn."""
PUT_AWAY_WITHIN = 90.0
"""Seconds after a reset in which its player puts the MBOGO card away."""
SETTLED_AFTER = 3.0
"""Seconds for which the table is taken to lie still after a video's end."""
TAKE_LASTS, DISCARD_LASTS = 1.0, 0.5
"""Seconds from a hand's touching the pile to the sight of the pile at rest."""
REPORTED_AFTER = 12.0
"""Seconds for which a move may still be mended before `review` prints it."""
MOST_UNREPORTED = 100
"""Far more moves than are made in that time."""


class TakeOdds:
    """Rough log odds that a changed pile lost its top card, and did not gain one."""

    UNCOVERED = 3.0
    CAME_EMPTY = 2.0
    BROUGHT = -3.0
    SHOWS_CARD_UNDER = 1.5
    SHOWS_ANOTHER = -3.5
    DREW_ALREADY = -3.0
    STOCK_TOUCHED = 0.5
    STOCK_UNTOUCHED = 2.0
    ONLY_PUSHED = -2.0


@follows(Mbogo)
class MbogoFollower(Follower):
    def __init__(self, match: Match, duplicates: Duplicates) -> None:
        super().__init__(match, duplicates)
        self._turns = TurnLog(match, duplicates)
        self._plays, self.card = PlayFinder(self._turns), StealOrReset(self._turns)
        self._discard: tuple[Move, PileSeen] | None = None
        self._opening: CardDrawn | PileSeen | None = None
        """The next player's draw, after what looked like a win."""
        self._reported = {step.id for step in match.now.steps}
        self._reported_until = 0.0

    @property
    def question(self) -> Question | None:
        player = self.card.player
        return Question(MBOGO, player, MBOGO, (Move(player, STEAL), Move(player, RESET))) if player else None

    def hidden_moves(self, game: Game) -> list[tuple[Move, str]]:
        player = str(game.turn)
        says = message("mbogo.ask-discard", "Did {player} discard?", player=player)
        return [*super().hidden_moves(game), (Move(player, MbogoVerb.DISCARDS, UNREAD), says)]

    def cards_may_leave(self, t: float) -> bool:
        recent = self.match.now.steps[-2:]
        return any(step.move.verb == RESET and t - (step.t or 0) < PUT_AWAY_WITHIN for step in recent)

    def finish(self, t: float) -> list[Event]:
        return self.tick(t + SETTLED_AFTER) + self.report(math.inf)

    def overlook(self, seen: Observation) -> None:
        if isinstance(seen, RowsSeen):
            self._plays.see(seen)
            self._plays.let_be()
        self._turns.pile_explained = seen.t

    def observe(self, seen: Observation) -> list[Event]:
        turns, chore = self._turns, self.match.now.chore
        turns.now, agreed = seen.t, not chore or self._plays.agrees
        if isinstance(seen, RowsSeen | PileSeen):
            turns.stock_stirred = min(seen.stock_stirred, seen.t)
        if isinstance(seen, RowsSeen):
            self._plays.see(seen)
            self._judge(self.card.see_rows(seen))
        if chore:
            self.overlook(seen)
            pile_is_back = isinstance(seen, PileSeen) and (seen.top and seen.top.face) == turns.game.top
            plays_on = isinstance(seen, CardDrawn) or (
                isinstance(seen, PileSeen) and seen.brought and not pile_is_back
            )
            if pile_is_back or plays_on or (not agreed and self._plays.agrees):
                self.match.finish_chore()
            if not plays_on:
                return []
        if not isinstance(seen, RowsSeen):
            self._judge(self.card.sift(seen))
        if isinstance(seen, PileSeen):
            turns.on_top = seen.top.face if seen.top else None
        return []

    def tick(self, t: float) -> list[Event]:
        self._turns.now = t
        for step in self.match.now.steps[-3:]:
            self._turns.time(step)
        if self.match.now.phase in ("playing", "ending") and not self.match.now.chore:
            self._judge(self.card.tick(t))
            if self._discard and (t - self._discard[1].t > WAITS_FOR_ROWS or not self._plays.half_made):
                self._end_turn()
            if self.card.resetting and not self._plays.agrees:
                self.card.end_reset()
            if not (self._discard or self.card.player or self.card.resetting):
                self._plays.settle(t)
        return self.report(t - REPORTED_AFTER)

    def report(self, until: float) -> list[Event]:
        events: list[Event] = []
        for step in self.match.now.steps[-MOST_UNREPORTED:]:
            if step.t is not None and step.id not in self._reported:
                if step.t > until:
                    break
                self._reported.add(step.id)
                self._reported_until = max(self._reported_until, step.t)
                events += step_events(step, self._reported_until)
        return events

    def _judge(self, observations: list[Observation]) -> None:
        for seen in observations:
            if isinstance(seen, CardTaken):
                self._turns.taken = seen
            elif isinstance(seen, CardDrawn | PileSeen):
                self._end_turn()
                if not self._turns.game.turn:
                    self._after_the_win(seen)
                elif isinstance(seen, CardDrawn):
                    self._draw(seen)
                else:
                    self._pile(seen)

    def _after_the_win(self, seen: CardDrawn | PileSeen) -> None:
        """If the winner still discards, or the next player takes a whole turn, a draw was missed."""
        game, last = self._turns.game, self.match.now.last_move
        player, won_at = last.move.player, self._turns.time(last)
        discards = (
            isinstance(seen, PileSeen) and seen.brought and seen.top is not None and seen.top.face != BACK
        )
        own = (
            seen.seat == player and last.move.verb != MbogoVerb.DISCARDS and seen.t - won_at < DISCARDS_WITHIN
        )
        opening, self._opening = self._opening, seen if seen.seat == game.after(player) else None
        if (
            game.winner == player
            and last.by == "camera"
            and discards
            and (own or (opening and self._opening))
        ):
            self.match.see(Move(player, Verb.DRAWS), won_at, True, None, True, before=last)
            self._opening = None
            if self._turns.game.turn:
                self._judge([opening, seen] if opening and not own else [seen])

    def _begin(self, player: str, t: float, pile_changed: float) -> None:
        if player != self._turns.game.turn and self._turns.game.now.begun:
            self._plays.settle(t, turn_ends=True)
        self._turns.hand_over(player, t, pile_changed)

    def _draw(self, seen: CardDrawn) -> None:
        turns, game = self._turns, self._turns.game
        mover = str(game.turn)
        player = seen.seat or (game.after(mover) if game.now.drew else mover)
        expected = player == mover and not game.now.drew
        # An empty stock is visited to put the shuffled cards there, and a hand passes it to reach a herd.
        if not ((seen.card_seen and seen.seat) or (expected and game.draw)) or not game.can_draw:
            return
        if player == mover and not expected:
            drawn = next(
                (it for it in turns.recent(1)[0] if it.move.verb in (Verb.DRAWS, MbogoVerb.TAKES)), None
            )
            if drawn and drawn.guessed:
                self.match.remove(drawn.id)
            elif not self._plays.agrees or self._plays.lying.loose_tools:
                return
        self._begin(player, seen.t, seen.pile_changed)
        turns.see(Move(player, Verb.DRAWS), seen.t, seen.picture, guessed=not (seen.card_seen and seen.seat))

    def _pile(self, seen: PileSeen) -> None:
        turns, game = self._turns, self._turns.game
        face, mover = seen.top.face if seen.top else None, str(game.turn)
        if face == BACK or (seen.top is None and len(game.discard) != 1):
            return  # it is being shuffled into a new stock
        player = seen.seat or mover
        if seen.top is None or (game.discard and self._odds_of_take(seen, player) > 0):
            if seen.same_face and not (seen.uncovered or seen.seat):
                return
            self._begin(player, seen.t, 0 if player == mover or seen.uncovered else seen.t - TAKE_LASTS)
            card = turns.on_top if turns.game.top == UNREAD else turns.game.top
            turns.see(
                Move(player, MbogoVerb.TAKES, card or UNREAD), seen.t, seen.picture, guessed=not seen.seat
            )
            if face:
                turns.name_top(face)
        elif face and game.top == UNREAD and not seen.brought and not (game.now.drew and seen.seat == mover):
            turns.name_top(face)
        elif self._is_discard(seen):
            # Mid-turn, with nobody else having taken a card, a mistaken hand is likelier than a foul.
            overtaken = turns.stock_stirred > turns.last_move_at + STIR_AFTER and player == game.after(mover)
            player = mover if game.now.drew and not (seen.brought and overtaken) else player
            card = face or (seen.top.maybe[0] if len(seen.top.maybe) == 1 else UNREAD)
            if card == MBOGO and game.now.owed and self.card.lies_open:
                card = UNREAD
            self._discard = Move(player, MbogoVerb.DISCARDS, card), seen
        else:
            return
        turns.pile_explained = seen.t

    def _odds_of_take(self, seen: PileSeen, player: str) -> float:
        """Against a discard, in rough log odds."""
        game, face = self._turns.game, seen.top and seen.top.face
        under = game.discard[-2] if len(game.discard) > 1 else None
        knows_under = bool(face) and under != UNREAD
        drew = player == game.turn and bool(game.now.drew or game.now.owed)
        stock_touched = self._turns.stock_stirred > self._turns.began + STIR_AFTER
        clues = (
            (TakeOdds.UNCOVERED, seen.uncovered),
            (TakeOdds.CAME_EMPTY, seen.came_empty),
            (TakeOdds.BROUGHT, seen.brought),
            (TakeOdds.SHOWS_CARD_UNDER if face == under else TakeOdds.SHOWS_ANOTHER, knows_under),
            (TakeOdds.DREW_ALREADY, drew),
            (TakeOdds.STOCK_TOUCHED if stock_touched else TakeOdds.STOCK_UNTOUCHED, not drew),
            (TakeOdds.ONLY_PUSHED, not drew and seen.same_face and not seen.uncovered),
        )
        return sum(odds for odds, holds in clues if holds)

    def _is_discard(self, seen: PileSeen) -> bool:
        game, face = self._turns.game, seen.top and seen.top.face
        if seen.brought:
            return not (seen.same_face and not game.draw and not game.now.drew)
        # No card was seen to come, so the pile may just have been pushed, squared up or shuffled.
        expected = seen.seat == game.turn and (game.now.drew or game.now.owed > 0) and not seen.came_empty
        return expected or (face is not None and not seen.same_face and face != game.top)

    def _end_turn(self) -> None:
        if self._discard is None:
            return
        (move, seen), self._discard, turns = self._discard, None, self._turns
        self._begin(
            move.player,
            seen.t - DISCARD_LASTS,
            math.inf if turns.stock_stirred > turns.last_move_at + STIR_AFTER else 0,
        )
        now = turns.game.now
        if move.player == turns.game.turn and (move.card == MBOGO or not now.owed):
            turns.pay_for_steal(seen.t)
            self._plays.settle(turns.now, turn_ends=True)
            turns.see_to_draw(seen.t, seen.stock_stirred)
        if turns.game.turn:
            turns.see(
                move,
                seen.t,
                seen.picture,
                guessed=not (seen.top and seen.top.face and seen.seat == move.player),
            )
