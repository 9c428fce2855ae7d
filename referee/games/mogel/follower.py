"""Follows the boxed game: plays and draws, and the crowd of hands that an action card sets off."""

import copy
from dataclasses import replace

from referee.following.duplicates import Duplicates
from referee.following.follower import follows
from referee.following.pile_follower import PileFollower
from referee.game import UNREAD, Game, Move
from referee.games.mogel.cards import ANT, COCKROACH, MOSQUITO, SPIDER, kind, neighbours
from referee.games.mogel.handovers import Handovers
from referee.games.mogel.rules import Mogel
from referee.games.mogel.verbs import MogelVerb
from referee.match.events import Event, EventKind, step_events
from referee.match.history import Step
from referee.match.match import Match
from referee.observations import CardDrawn, Observation, PileSeen, Reading, Visit
from referee.rules.cheating import number
from referee.verbs import Rule, Verb

CROWDED_FOR = 4.0
"""Seconds after a Mosquito, a Cockroach or a race in which hands are at the pile out of turn."""
DRAW_WAITS = 2.5
"""Seconds that a draw out of turn waits for the card that explains it to be read."""
DEBT_PAID_WITHIN = 12.0
"""Seconds after an Ant in which a draw out of turn is a debt that was booked ahead of it."""
LAID = (Verb.PLAYS, MogelVerb.RACES)


@follows(Mogel)
class MogelFollower(PileFollower):
    def __init__(self, match: Match, duplicates: Duplicates) -> None:
        super().__init__(match, duplicates)
        self._handovers = Handovers(match)
        self._waiting: list[CardDrawn] = []
        self._booked_ahead: list[str] = []
        """Whose card for the last Ant was filled in unseen."""
        self._penalties_seen = {step.id for step in match.now.steps}
        self._rivals: dict[int, tuple[str, ...]] = {}
        """For a step whose card was guessed: all that it could be."""
        self._fouled_at_once = 0
        self._first_racer: str | None = None

    @property
    def _game(self) -> Mogel:
        game = self.match.now.game
        assert isinstance(game, Mogel)
        return game

    @property
    def _top_step(self) -> Step | None:
        return next((step for step in reversed(self.match.now.steps) if step.move.verb in LAID), None)

    def _is_fresh(self, t: float, seconds: float = CROWDED_FOR) -> bool:
        """Whether the camera saw the top card come just now."""
        step = self._top_step
        return step is not None and step.t is not None and t - step.t < seconds

    def observe(self, seen: Observation) -> list[Event]:
        self._handovers.notice(seen.t)
        events: list[Event] = []
        if isinstance(seen, Visit):
            self._handovers.visit(seen)
        elif isinstance(seen, CardDrawn):
            if self._waiting or not self._may_draw(seen.seat):
                self._waiting.append(seen)
            else:
                events = self._drawn(seen)
        elif isinstance(seen, PileSeen):
            # A card of the player in turn was laid before those draws, and only read after them.
            events = [] if seen.seat in (None, self._game.turn) or not seen.brought else self._stop_waiting()
            events += super().observe(seen) + self._stop_waiting()
        self._handovers.notice(seen.t)
        return self._told(events)

    def _told(self, events: list[Event]) -> list[Event]:
        self._fouled_at_once = len(
            {(it["t"], it["player"]) for it in events if it["event"] == EventKind.FOUL}
        )
        return events

    def tick(self, t: float) -> list[Event]:
        if self.match.now.phase not in ("playing", "ending"):
            return []
        is_due = bool(self._waiting) and t - self._waiting[0].t > DRAW_WAITS
        return self._told((self._stop_waiting() if is_due else []) + self._handovers.settle(t))

    def finish(self, t: float) -> list[Event]:
        return self._stop_waiting() + self._handovers.settle(t, at_the_end=True)

    def cards_may_leave(self, t: float) -> bool:
        now = self.match.now
        guard_gives = now.chore is not None and bool(now.steps) and now.steps[-1].move.verb == Verb.CAUGHT
        return guard_gives or self._handovers.cards_pass(t)

    def hidden_moves(self, game: Game) -> list[tuple[Move, str]]:
        """A missed play shows in the numbers, and is filled in without asking."""
        if self._fouled_at_once > 1:
            return []  # one hidden move is no answer to several
        return [(move, says) for move, says in super().hidden_moves(game) if move.verb != Verb.PLAYS]

    def _may_draw(self, seat: str | None) -> bool:
        return seat is None or seat == self._game.turn or self._game.owes(seat)

    def _stop_waiting(self) -> list[Event]:
        waiting, self._waiting = self._waiting, []
        return [event for seen in waiting for event in self._drawn(seen)]

    def _drawn(self, seen: CardDrawn) -> list[Event]:
        seat, chore = seen.seat, self.match.now.chore
        if self._game.has_ended or (chore and chore.stops_play) or self._is_penalty(seat):
            return []
        if seen.card_seen and not self._may_draw(seat) and self._is_fresh(seen.t):
            self._was_an_ant()
        game = self._game
        if seat in self._booked_ahead and seat != game.turn and self._since_ant(seen.t) < DEBT_PAID_WITHIN:
            self._booked_ahead.remove(seat)
            return []
        if seat is not None and game.owes(seat):
            return self._move(Move(seat, Verb.DRAWS), seen, guessed=not seen.card_seen)
        if seat != game.turn and game.owing:
            # So many arms cross at the draw pile that one passes for another's, or for two.
            debtor = next((name for name in seen.or_seats if game.owes(name)), game.owing[0])
            return self._move(Move(debtor, Verb.DRAWS), seen, guessed=True) if seen.card_seen else []
        in_a_crowd = self._is_crowded(seen.t) or self._since_ant(seen.t) < CROWDED_FOR
        if in_a_crowd and not (seat == game.turn and seen.card_seen):
            return []
        return super().observe(seen)

    def _is_penalty(self, seat: str | None) -> bool:
        """A verdict books its draw by itself."""
        game, steps = self._game, self.match.now.steps
        for step in steps[-1 if seat == game.turn else -len(game.players) :]:
            if game.guard in game.players:
                costs_a_draw = step.move.verb == Verb.CLEARED and seat == game.guard
            else:
                costs_a_draw = step.move.verb == Verb.CAUGHT and seat == step.move.player
            if costs_a_draw and step.id not in self._penalties_seen:
                self._penalties_seen.add(step.id)
                return True
        return False

    def _since_ant(self, t: float) -> float:
        plays = (step for step in self.match.now.steps if step.move.verb == Verb.PLAYS)
        return t - max((it.t or 0 for it in plays if kind(it.move.card) == ANT), default=-DEBT_PAID_WITHIN)

    def _is_crowded(self, t: float) -> bool:
        step = self._top_step
        if step is None or not self._is_fresh(t):
            return False
        return step.move.verb == MogelVerb.RACES or kind(step.move.card) in (MOSQUITO, COCKROACH)

    def _pile(self, seen: PileSeen) -> list[Event]:
        if (winner := self._game.winner) and seen.brought and seen.seat and seen.top and seen.top.face:
            is_race = number(seen.top.face) == number(self._game.top)
            verb = MogelVerb.RACES if is_race else Verb.PLAYS
            self._handovers.guess_again(winner, Move(seen.seat, verb, seen.top.face))
        game, chore, step = self._game, self.match.now.chore, self._top_step
        if seen.top is None or game.has_ended or (chore and chore.stops_play):
            return super()._pile(seen)
        face = seen.top.face
        if step and face and not seen.brought and self._is_better_look(step, face):
            self.match.see_again(step, replace(step.move, card=face))
            return []
        first, self._first_racer = self._first_racer, None
        if raced := self._raced(seen, seen.top):
            player = first or seen.seat or str(game.turn)
            if seen.glimpsed and number(raced) != number(game.top):
                self._first_racer = player  # under so many hands, a number is easily misread
                return []
            sure = face is not None and seen.brought
            return self._move(Move(player, MogelVerb.RACES, raced), seen, guessed=not sure)
        if self._is_jostled(seen, seen.top):
            return []
        if kind(face) in (MOSQUITO, COCKROACH) and not seen.brought:
            seen = replace(seen, seat=game.turn, came_empty=False)  # the last hand there came to slap or race
        events = super()._pile(seen)
        if (laid := self._top_step) and face is None and (step is None or laid.id != step.id):
            self._rivals[laid.id] = seen.top.maybe if seen.top else ()
        return events

    def _is_better_look(self, step: Step, face: str) -> bool:
        could_be = self._rivals.get(step.id)
        if could_be is None or face == step.move.card:
            return False
        # A card that could follow the guess is more likely the next play.
        return step.move.card == UNREAD or (face in could_be and not self._fits(step.move.card, face))

    def _raced(self, seen: PileSeen, top: Reading) -> str | None:
        """The card, if this is the first of a race. The same number is never a neighbour."""
        game, step = self._game, self._top_step
        if not game.action or not step or kind(game.action.card) != COCKROACH or top.face == game.top:
            return None
        likely = [top.face] if top.face else [card for card in top.maybe if card != game.top]
        for card in filter(lambda card: card in game.counts, likely):
            if number(card) == number(game.top):
                return card
            if seen.seat in (None, game.turn) and card in game.playable(str(game.turn)):
                return None
        in_a_hurry = seen.brought and seen.seat != game.turn and self._is_fresh(seen.t)
        return (top.face or UNREAD) if in_a_hurry and top.face not in game.playable(str(seen.seat)) else None

    def _is_jostled(self, seen: PileSeen, top: Reading) -> bool:
        """The pile has changed, but by no move: it was slapped, or a card came too late and went back."""
        game, step = self._game, self._top_step
        if top.face is not None and top.face == game.top and (kind(top.face) or not seen.brought):
            return True
        if step and step.move.verb == MogelVerb.RACES and top.face and number(top.face) == number(game.top):
            return self._is_fresh(seen.t, 2 * CROWDED_FOR) or not seen.brought
        if seen.brought and seen.seat == game.turn:
            return False
        if kind(game.top) in (MOSQUITO, SPIDER) and top == Reading(None):
            return True  # a card that was carried over the pile, to another player
        is_misread = kind(top.face) == kind(game.top) == MOSQUITO
        return (top.face is None or is_misread) and self._is_crowded(seen.t)

    def _catch_up(self, move: Move, t: float, stock_stirred: float) -> list[Event]:
        game = self._game
        if move.verb == MogelVerb.RACES or (move.verb == Verb.DRAWS and game.owes(move.player)):
            return []
        self._read_again(move)
        self._seat_again(move)
        events = self._pay_debts(move, t, stock_stirred)
        game = self._game
        is_two_steps = move.verb == Verb.PLAYS and not self._fits(game.top, move.card)
        if is_two_steps and game.turn and move.player == game.after(game.turn) and game.holds(game.turn) > 1:
            # Two clues agree: one player was skipped, and so was one number.
            step = self.match.see(Move(game.turn, Verb.PLAYS, UNREAD), t, True, None, blind=True)
            return events + step_events(step, t)
        return events + super()._catch_up(move, t, stock_stirred)

    @staticmethod
    def _fits(under: str | None, card: str | None) -> bool:
        below, above = number(under), number(card)
        return below is None or above is None or above in neighbours(below)

    def _read_again(self, move: Move) -> None:
        """A card that was only guessed is the one of its rivals that fits the next card too."""
        step = self._top_step
        if (
            step is None
            or move.verb != Verb.PLAYS
            or not step.guessed
            or self._fits(step.move.card, move.card)
        ):
            return
        before = self.match.now.game_before(step)
        for card in self._rivals.get(step.id, ()):
            other = replace(step.move, card=card)
            if (
                self._fits(card, move.card)
                and card in before.counts
                and not copy.deepcopy(before).push(other)
            ):
                self.match.see_again(step, other)
                return

    def _seat_again(self, move: Move) -> None:
        """Play goes on as if the last move had been made in turn, so the camera mistook the arm."""
        now = self.match.now
        last = now.steps[-1] if now.steps else None
        if last is None or last.by == "tap" or last.id in now.verdicts or move.player == now.game.turn:
            return
        if any(foul.rule == Rule.OUT_OF_TURN for foul in last.fouls):
            before = now.game_before(last)
            if before.turn and move.player == before.after(before.turn):
                self.match.see_again(last, replace(last.move, player=before.turn))

    def _was_an_ant(self) -> None:
        """A draw out of turn, straight after a card that could not be read, tells what it was."""
        if (step := self._top_step) and step.move == Move(step.move.player, Verb.PLAYS, UNREAD):
            fitting = self.match.now.game_before(step).playable(step.move.player)
            if ants := tuple(card for card in fitting if kind(card) == ANT):
                self._rivals[step.id] = ants
                self.match.see_again(step, replace(step.move, card=ants[0]))

    def _pay_debts(self, move: Move, t: float, stock_stirred: float) -> list[Event]:
        """When play goes on after an Ant, those whom the camera lost in the crowd have drawn too."""
        game, ant = self._game, self._top_step
        if ant is None or kind(ant.move.card) != ANT or ant.move.verb != Verb.PLAYS or ant.t is None:
            return []
        later = self.match.now.steps[self.match.now.steps.index(ant) + 1 :]
        drew = [step.move.player for step in later if step.move.verb == Verb.DRAWS]
        if not drew and not ant.t < stock_stirred < t:
            return []
        missed = self._booked_ahead = game.owing
        # A draw in turn passes for the debt, if the camera missed that.
        if game.turn == game.after(ant.move.player) and move.player == game.after(str(game.turn)):
            is_one_step = move.verb != Verb.PLAYS or self._fits(game.top, move.card)
            missed = [*missed, str(game.turn)] if is_one_step else missed
        at = round(min(ant.t + DRAW_WAITS, t), 2)
        steps = [self.match.see(Move(player, Verb.DRAWS), at, True, None) for player in missed]
        return [event for step in steps for event in step_events(step, at)]
