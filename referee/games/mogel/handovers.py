"""A gift and a slap pass cards from hand to hand. The camera can only guess who got them, so it asks."""

from collections import Counter
from dataclasses import dataclass, field, replace

from referee.game import Move
from referee.games.mogel.cards import kind
from referee.games.mogel.verbs import REACTIONS, MogelVerb
from referee.match.entries import Asked, Choice, ChoiceForm, Place
from referee.match.events import Event, step_events
from referee.match.history import Step
from referee.match.match import Match
from referee.match.questions import ask
from referee.messages import message
from referee.observations import Visit
from referee.verbs import Verb

TAKES_AT_MOST = 12.0
"""Seconds from an action card in which cards may change hands. Raising it hides more cheats."""
SETTLES = 2.5
"""Seconds after the last visit to a seat, in which another may come, or a hand may come back empty."""
SLAP_TAKES = 1.8
"""Seconds after a Mosquito in which a hand is on its way to slap or back, and gives nothing."""
AT_LEAST = 4.0
"""Seconds that the camera looks for a visit, even if play goes on."""


@dataclass
class _Handover:
    step: int
    verb: str
    since: float
    visits: list[Visit] = field(default_factory=list)


class Handovers:
    def __init__(self, match: Match) -> None:
        self._match = match
        self._open: list[_Handover] = []
        self._known = {it.body.step for it in match.entries if isinstance(it.body, Asked)}
        self._known |= {step.id for step in match.now.steps[:-1]}
        self._passing_until = 0.0

    def cards_pass(self, t: float) -> bool:
        return t < self._passing_until

    def visit(self, seen: Visit) -> None:
        if self._open and seen.t - self._open[-1].since < TAKES_AT_MOST:
            self._open[-1].visits.append(seen)
            if self._guess(self._open[-1], self._match.now.step(self._open[-1].step)):
                self._passing_until = seen.t + SETTLES

    def notice(self, t: float) -> None:
        """Keeps up with the log: tapped and corrected cards count too."""
        verbs = {
            step.id: verb
            for step in self._match.now.steps
            if step.move.verb == Verb.PLAYS
            and (verb := REACTIONS.get(kind(step.move.card))) in (MogelVerb.GIVES, MogelVerb.LOSES)
        }
        self._open = [it for it in self._open if verbs.get(it.step) == it.verb]
        for number in sorted(verbs.keys() - self._known):
            self._open.append(_Handover(number, str(verbs[number]), t))
            self._known.add(number)
            self._passing_until = t + TAKES_AT_MOST

    def settle(self, t: float, at_the_end: bool = False) -> list[Event]:
        self.notice(t)
        events: list[Event] = []
        for handover in list(self._open):
            steps = self._match.now.steps
            play = self._match.now.step(handover.step)
            later = steps[steps.index(play) + 1 :]
            went_on = [step for step in later if step.move.verb in (Verb.PLAYS, Verb.DRAWS, Verb.PASSES)]
            before_that = later[: later.index(went_on[0])] if went_on else later
            guess = self._guess(handover, play)
            if any(step.move.verb == handover.verb for step in before_that):
                # Not closed while it is the latest, as an Undo may yet take it back.
                if not went_on:
                    continue
            elif guess and (at_the_end or t - handover.visits[-1].t > SETTLES):
                events += self._book(play, guess, later, handover.visits[-1].t)
            elif went_on and not guess and (play.by == "tap" or t - handover.since > AT_LEAST):
                self._ask(play, play, Place.AFTER, self._moves(play))
            else:
                continue
            self._open.remove(handover)
        return events

    def guess_again(self, player: str, next_move: Move) -> None:
        """This player is out by the count, and yet play goes on: a guess gave their cards to another."""
        now = self._match.now
        for step in reversed(now.steps):
            if (
                step.by == "tap"
                or not step.guessed
                or step.move.verb not in (MogelVerb.GIVES, MogelVerb.LOSES)
            ):
                continue
            is_gift = step.move.verb == MogelVerb.GIVES
            other = replace(step.move, owner=player) if is_gift else replace(step.move, player=player)
            trial = now.game_before(step)
            if other.owner == other.player or trial.push(other):
                continue
            for later in now.steps[now.steps.index(step) + 1 :]:
                trial.push(later.move)
            if not trial.push(next_move):
                self._match.see_again(step, other)
                return

    def _guess(self, handover: _Handover, play: Step) -> Move | None:
        player = play.move.player
        if handover.verb == MogelVerb.GIVES:
            # A hand passes other seats on its way, and the taker may reach for the card.
            hosts = [it.host for it in handover.visits if it.seat == player]
            taker = (hosts or [it.seat for it in handover.visits if it.host == player])[-1:]
            return Move(player, MogelVerb.GIVES, owner=taker[0]) if taker else None
        # Hands pass other seats on their way too, but only the slowest stays at home.
        pairs = {(it.seat, it.host): None for it in handover.visits if it.t - handover.since > SLAP_TAKES}
        visitors = Counter(host for _, host in pairs if host != player)
        away = {seat for seat, _ in pairs}
        slowest = max(visitors, key=lambda host: visitors[host] - 1.5 * (host in away), default=None)
        return Move(slowest, MogelVerb.LOSES) if slowest else None

    def _moves(self, play: Step) -> list[Move]:
        game, player = self._match.now.game_before(play), play.move.player
        others = [name for name in game.players if name != player and name not in game.left]
        if REACTIONS[kind(play.move.card)] == MogelVerb.LOSES:
            return [Move(name, MogelVerb.LOSES) for name in others]
        return [Move(player, MogelVerb.GIVES, owner=name) for name in others]

    def _book(self, play: Step, guess: Move, later: list[Step], t: float) -> list[Event]:
        moves, t = self._moves(play), round(t, 2)
        if guess not in moves or (self._match.now.game.has_ended and not later):
            return []
        step = self._match.see(guess, t, True, None, before=later[0] if later else None)
        self._ask(play, step, Place.INSTEAD, moves, moves.index(guess))
        return step_events(step, t)

    def _ask(
        self, play: Step, about: Step, place: Place, moves: list[Move], guess: int | None = None
    ) -> None:
        player = play.move.player
        if moves[0].verb == MogelVerb.GIVES:
            look, says = (
                ChoiceForm.OWNER,
                message("mogel.ask-gift", "Did {player} give a card? To whom?", player=player),
            )
        else:
            look, says = (
                ChoiceForm.PLAYER,
                message("mogel.ask-slap", "Was the Mosquito slapped? Who was last?"),
            )
        choices = [*(Choice(look, move) for move in moves), Choice(ChoiceForm.NO)]
        ask(self._match, about, player, says, place, choices, guess)
