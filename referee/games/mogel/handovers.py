"""A gift and a slap pass cards from hand to hand. Visits to a seat tell who got them, or the guard."""

from collections import Counter
from collections.abc import Iterator

from referee.following.readings import Booking, Explanation, Hypothesis, revised
from referee.game import Move
from referee.games.mogel.cards import kind
from referee.games.mogel.rules import Mogel
from referee.games.mogel.verbs import REACTIONS, MogelVerb
from referee.match.entries import Asked, Choice, ChoiceForm, Place
from referee.match.history import Step
from referee.match.match import Match
from referee.match.questions import ask
from referee.messages import message
from referee.observations import Visit
from referee.verbs import Verb

HANDOVERS = (MogelVerb.GIVES, MogelVerb.LOSES)
TAKES_AT_MOST = 12.0
"""Seconds from an action card in which cards may change hands."""
SETTLES = 2.5
"""Seconds after the last visit to a seat, in which another may come, or a hand may come back empty."""
SLAP_TAKES = 1.8
"""Seconds after a Mosquito in which a hand is on its way to slap or back, and gives nothing."""
IDLE_VISIT = 0.5
"""The cost of a visit that no card explains."""
ANOTHER_TAKER = 2.0
"""And that of the visits having misled."""
STEPS_BACK = 10


def _handover(move: Move) -> str | None:
    """The verb that is due after this move."""
    verb = REACTIONS.get(kind(move.card)) if move.verb == Verb.PLAYS else None
    return verb if verb in HANDOVERS else None


class Handovers:
    def __init__(self, match: Match) -> None:
        self._match = match
        self._visits: list[Visit] = []
        self._asked = {it.body.step for it in match.entries if isinstance(it.body, Asked)}
        self._asked |= {step.id for step in match.now.steps[:-1]}
        self._noticed = {step.id for step in match.now.steps}
        self._passing_until = 0.0
        self._giver: str | None = None
        """None after a slap, when all but the slowest give."""

    def passes(self, player: str, t: float) -> bool:
        self._notice(t)
        return t < self._passing_until and self._giver in (None, player)

    def visit(self, seen: Visit) -> bool:
        """Whether it may be part of a handover."""
        self._visits = [*(it for it in self._visits if seen.t - it.t < TAKES_AT_MOST), seen]
        return any(step.move.verb == Verb.PLAYS for step in self._match.now.steps[-STEPS_BACK:])

    def explanations(self, reading: Hypothesis, seen: Visit) -> Iterator[Explanation]:
        bookings = reading.bookings
        for place in reversed(range(len(bookings) + 1)):
            game, since = reading.game_at(place), bookings[place - 1].t if place else reading.settled_at
            assert isinstance(game, Mogel)
            if seen.t - since > TAKES_AT_MOST:
                break
            if game.action and (guess := self._guess(game.action, since)) in game.reactions():
                (trial := game.copy()).push(guess)
                # A guess alone ends no game: if play goes on, the cards went to another.
                others = [it for it in game.reactions() if it != guess and trial.has_ended]
                is_booked = place < len(bookings) and bookings[place].move.verb in HANDOVERS
                for move in (guess, *others):
                    booking = Booking(
                        move, seen.t, guessed=True, key=bookings[place].key if is_booked else None
                    )
                    yield revised(
                        reading, place, booking, ANOTHER_TAKER * (move != guess), inserts=not is_booked
                    )
                return
        yield Explanation(IDLE_VISIT)

    def _guess(self, play: Move, since: float) -> Move:
        """Or `play` itself, if the visits since then do not tell."""
        player, visits = play.player, [it for it in self._visits if it.t >= since]
        if _handover(play) == MogelVerb.GIVES:
            # A hand passes other seats on its way, and the taker may reach for the card.
            hosts = [it.host for it in visits if it.seat == player]
            taker = (hosts or [it.seat for it in visits if it.host == player])[-1:]
            return Move(player, MogelVerb.GIVES, owner=taker[0]) if taker else play
        # Hands pass other seats on their way too, but only the slowest stays at home.
        pairs = {(it.seat, it.host): None for it in visits if it.t - since > SLAP_TAKES}
        visitors = Counter(host for _, host in pairs if host != player)
        away = {seat for seat, _ in pairs}
        slowest = max(visitors, key=lambda host: visitors[host] - 1.5 * (host in away), default=None)
        return Move(slowest, MogelVerb.LOSES) if slowest else play

    def _notice(self, t: float) -> None:
        """Keeps up with the log: tapped and corrected cards count too."""
        for step in self._match.now.steps[-STEPS_BACK:]:
            if step.id not in self._noticed and _handover(step.move):
                self._noticed.add(step.id)
                is_alone = _handover(step.move) == MogelVerb.GIVES and t >= self._passing_until
                self._giver = step.move.player if is_alone else None
                self._passing_until = (step.t or t) + TAKES_AT_MOST
            elif step.id not in self._noticed and step.move.verb in HANDOVERS:
                self._noticed.add(step.id)
                self._passing_until = (step.t or t) + SETTLES * (
                    2 if step.move.verb == MogelVerb.LOSES else 1
                )

    def tick(self, t: float) -> None:
        """Asks about a handover that nothing has shown, once play has gone on."""
        self._notice(t)
        steps = self._match.now.steps[-STEPS_BACK:]
        for place, play in enumerate(steps):
            if play.id in self._asked or not _handover(play.move):
                continue
            later = [it.move.verb for it in steps[place + 1 :]]
            turns = sum(verb in (Verb.PLAYS, Verb.DRAWS, Verb.PASSES) for verb in later)
            if turns >= (1 if play.by == "tap" else 2):
                self._asked.add(play.id)
                if _handover(play.move) not in later[: len(later) - turns + 1]:
                    self._ask(play)

    def _ask(self, play: Step) -> None:
        game, player = self._match.now.game_before(play), play.move.player
        others = [name for name in game.players if name != player and game.is_at_table(name)]
        if _handover(play.move) == MogelVerb.GIVES:
            says = message("mogel.ask-gift", "Did {player} give a card? To whom?", player=player)
            choices = [Choice(ChoiceForm.OWNER, Move(player, MogelVerb.GIVES, owner=it)) for it in others]
        else:
            says = message("mogel.ask-slap", "Was the Mosquito slapped? Who was last?")
            choices = [Choice(ChoiceForm.PLAYER, Move(it, MogelVerb.LOSES)) for it in others]
        ask(self._match, play, player, says, Place.AFTER, [*choices, Choice(ChoiceForm.NO)])
