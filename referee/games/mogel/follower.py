"""What the sights of the boxed game cost, with the crowd of hands that an action card sets off."""

from collections.abc import Iterable

from referee.following import costs
from referee.following.follower import follows
from referee.following.pile_follower import AFTER_A_MOVE, PileFollower
from referee.following.readings import Booking, Explanation, Hypothesis
from referee.game import UNREAD, Game, Move
from referee.games.mogel.cards import ANT, COCKROACH, MOSQUITO, SPIDER, kind
from referee.games.mogel.handovers import TAKES_AT_MOST, Handovers
from referee.games.mogel.rules import Mogel
from referee.games.mogel.verbs import MogelRule, MogelVerb
from referee.match.match import Match
from referee.observations import CardDrawn, Observation, PileSeen, Reading, Visit
from referee.rules.cheating import number
from referee.verbs import Verb

CROWDED_FOR = 4.0
"""Seconds after an action card or a race in which hands are at the piles out of turn."""
RACE, AFTER_AN_UNREAD_CARD = 0.3, 4.0
"""The cost of a race beside a turn. An unread card would have to be the one Cockroach of that number."""


class CrowdOdds:
    """Added to the log odds of a move."""

    DRAW = -4.0
    UNREAD_CARD = -4.5
    TOO_LATE = -10.0
    """A card of the race's number, which goes back to its player."""
    SAME_ACTION_CARD = -5.0
    """There is only one of each."""
    SLAPPED = -8.5
    """A Mosquito under so many hands is easily read as another."""


@follows(Mogel)
class MogelFollower(PileFollower):
    lays = (Verb.PLAYS, MogelVerb.RACES)
    impossible = (*PileFollower.impossible, MogelRule.NO_ACTION)
    unprovable = (*PileFollower.unprovable, MogelRule.NO_ACTION)

    def __init__(self, match: Match) -> None:
        super().__init__(match)
        self._handovers = Handovers(match)

    def sift(self, seen: Observation) -> list[Observation]:
        if isinstance(seen, Visit):
            return [seen] * self._handovers.visit(seen)
        return super().sift(seen)

    def due(self, t: float) -> list[Observation]:
        self._handovers.tick(t)
        return []

    def hands_over(self, player: str, t: float) -> bool:
        now = self.match.now
        guard_gives = now.chore is not None and bool(now.steps) and now.steps[-1].move.verb == Verb.CAUGHT
        return (guard_gives and player == now.game_before(now.steps[-1]).guard) or self._handovers.passes(
            player, t
        )

    def explanations(self, reading: Hypothesis, seen: Observation) -> Iterable[Explanation]:
        if isinstance(seen, Visit):
            return self._handovers.explanations(reading, seen)
        return super().explanations(reading, seen)

    def _crowd(self, reading: Hypothesis, t: float, seconds: float = CROWDED_FOR) -> str | None:
        """The kind of card that has just brought several hands to the piles."""
        place = reading.last(*self.lays)
        if place is None or t - reading.bookings[place].t > seconds:
            return None
        move = reading.bookings[place].move
        return MogelVerb.RACES if move.verb == MogelVerb.RACES else kind(move.card)

    def drawn_odds(self, reading: Hypothesis, seen: CardDrawn) -> float:
        is_due = seen.seat is not None and reading.game.owes(seen.seat)
        is_crowded = self._crowd(reading, seen.t) in (ANT, MOSQUITO, COCKROACH, MogelVerb.RACES)
        return super().drawn_odds(reading, seen) + CrowdOdds.DRAW * (is_crowded and not is_due)

    def movers(self, reading: Hypothesis, seen: PileSeen | CardDrawn, had_a_card: bool) -> dict[str, float]:
        """So many arms cross at the draw pile after an Ant that one passes for another's."""
        is_crowded = isinstance(seen, CardDrawn) and any(map(reading.game.owes, reading.game.players))
        return super().movers(reading, seen, had_a_card and not is_crowded)

    def laid_odds(self, reading: Hypothesis, seen: PileSeen, top: Reading) -> float:
        game, crowd = reading.game, self._crowd(reading, seen.t)
        after_a_race = self._crowd(reading, seen.t, 2 * CROWDED_FOR) == MogelVerb.RACES
        # A card may be carried over the pile, to another player.
        handing_over = after_a_race or self._crowd(reading, seen.t, TAKES_AT_MOST) in (MOSQUITO, SPIDER)
        in_turn = seen.brought and seen.seat == game.turn
        clues = (
            (
                CrowdOdds.TOO_LATE,
                after_a_race and top.face is not None and number(top.face) == number(game.top),
            ),
            (CrowdOdds.SAME_ACTION_CARD, top.face == game.top and kind(top.face) is not None),
            (
                CrowdOdds.UNREAD_CARD,
                top.face is None and not in_turn and handing_over,
            ),
            (CrowdOdds.SLAPPED, crowd == kind(top.face) == MOSQUITO and not in_turn),
        )
        return super().laid_odds(reading, seen, top) + sum(odds for odds, holds in clues if holds)

    def names(self, game: Game, seen: PileSeen, top: Reading) -> list[tuple[str, float]]:
        """Under the hands of a race, a number is easily misread."""
        raced = str(number(game.top))
        is_doubtful = seen.glimpsed and kind(game.top) == COCKROACH and raced in game.counts
        return super().names(game, seen, top) + [(raced, costs.ACTING_CARD)] * is_doubtful

    def laying_verbs(self, reading: Hypothesis, seen: PileSeen) -> list[tuple[str, float]]:
        return [(Verb.PLAYS, 0), *self._race(reading.game)]

    @staticmethod
    def _race(game: Game) -> list[tuple[str, float]]:
        assert isinstance(game, Mogel)
        if game.action is None or not (game.action.card == UNREAD or kind(game.action.card) == COCKROACH):
            return []
        return [(MogelVerb.RACES, AFTER_AN_UNREAD_CARD if game.action.card == UNREAD else RACE)]

    def unseen_moves(self, reading: Hypothesis, seen: Observation) -> Iterable[Booking]:
        if not isinstance(seen, PileSeen | CardDrawn):
            return
        game, ant = reading.game, reading.last(Verb.PLAYS)
        since = reading.bookings[ant].t if ant is not None else reading.settled_at
        has_drawn = seen.stock_stirred > since + AFTER_A_MOVE or reading.last_at > since
        first = next((it for it in (game.turn, *game.players) if it and game.owes(it)), None)
        if first and has_drawn:
            # When play goes on after an Ant, those whom the camera lost in the crowd have drawn too.
            yield Booking(Move(first, Verb.DRAWS), min(since + CROWDED_FOR / 2, seen.t), cost=costs.OWED)
        for booking in super().unseen_moves(reading, seen):
            if not (first and has_drawn and booking.move.verb == Verb.DRAWS):
                yield booking
