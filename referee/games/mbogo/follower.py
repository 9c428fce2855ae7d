"""What the sights of MBOGO cost: each turn takes a card, may lay cards open, and discards one."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import cast

from referee.deck import BACK
from referee.following import costs
from referee.following.follower import Question, follows
from referee.following.pile_follower import PileFollower
from referee.following.readings import Booking, Explanation, Hypothesis
from referee.game import UNREAD, Game, Move
from referee.games.mbogo import row_plays
from referee.games.mbogo.row_looks import LIES_LONG, RowLooks
from referee.games.mbogo.row_plays import AnimalLies
from referee.games.mbogo.rules import MBOGO, RESET, STEAL, Mbogo
from referee.games.mbogo.steal_or_reset import MbogoLaid, StealOrReset
from referee.games.mbogo.verbs import MbogoRule, MbogoVerb
from referee.match.match import Match
from referee.messages import message
from referee.observations import CardDrawn, CardTaken, Observation, PileSeen, RowsSeen
from referee.verbs import Verb

PUT_AWAY_WITHIN = 90.0
"""Seconds after a reset in which its player puts the MBOGO card away."""


class TakeCosts:
    """Of a changed pile having lost its top card."""

    BROUGHT, TOSSED, NOT_UNCOVERED, SHOWS_ANOTHER, ONLY_PUSHED = 2.0, 5.0, 1.0, 5.0, 1.5
    GONE_BUT_NOT_EMPTY = 5.0
    NOT_TAKEN = 7.0
    """The other way round: the card under it shows, or the bare table, and yet none was taken."""


class DrawOdds:
    ON_THE_WAY_TO_A_ROW = -4.0
    """Its player has drawn, and a hand passes the stock to reach a herd."""


@follows(Mbogo)
class MbogoFollower(PileFollower):
    lays = (MbogoVerb.DISCARDS,)
    unprovable = (*PileFollower.unprovable, MbogoRule.HERD_WITHHELD, MbogoRule.NO_SUCH_HERD)
    """One herd that the camera never saw would explain the last two."""

    def __init__(self, match: Match) -> None:
        super().__init__(match)
        self._rows, self._card = RowLooks(match, self._game.animals), StealOrReset(match)
        self._stock_stirred = self._taken_at = 0.0
        self._piles_seen_at = 0.0
        self._on_top: str | None = None

    @property
    def _game(self) -> Mbogo:
        return cast(Mbogo, self.match.now.game)

    @property
    def question(self) -> Question | None:
        player = self._card.player
        return Question(MBOGO, player, MBOGO, (Move(player, STEAL), Move(player, RESET))) if player else None

    @property
    def is_patient(self) -> bool:
        return self._rows.is_waiting

    def question_about(self, unseen: Move) -> str | None:
        if unseen.verb == MbogoVerb.DISCARDS:
            return message("mbogo.ask-discard", "Did {player} discard?", player=unseen.player)
        return super().question_about(unseen)

    def cards_may_leave(self, t: float) -> bool:
        recent = self.match.now.steps[-2:]
        return any(step.move.verb == RESET and t - (step.t or 0) < PUT_AWAY_WITHIN for step in recent)

    def restart(self) -> None:
        """A person's word holds until the cards really change."""
        super().restart()
        self._rows.let_be()

    def overlook(self, seen: Observation) -> None:
        super().overlook(seen)
        if isinstance(seen, RowsSeen):
            self._rows.see(seen)
            self._rows.let_be()

    def sift(self, seen: Observation) -> list[Observation]:
        if self.match.now.chore and not self._ends_chore(seen):
            self.overlook(seen)
            return []
        if isinstance(seen, RowsSeen):
            self._stock_stirred = seen.stock_stirred
            self._rows.see(seen)
            return self._sifted(self._card.see_rows(seen))
        return self._sifted(self._card.sift(seen))

    def _ends_chore(self, seen: Observation) -> bool:
        """True if play has gone on. What was to be put back on the discard pile ends it too."""
        is_back = isinstance(seen, PileSeen) and seen.face == self._game.top
        plays_on = isinstance(seen, CardDrawn) or (
            isinstance(seen, PileSeen) and seen.brought and not is_back
        )
        if is_back or plays_on or (isinstance(seen, RowsSeen) and self._rows.show_again(seen, self._game)):
            self.match.finish_chore()
        return plays_on

    def _sifted(self, observations: list[Observation]) -> list[Observation]:
        sifted: list[Observation] = []
        for seen in observations:
            if isinstance(seen, CardTaken):
                self._taken_at = seen.t
            elif isinstance(seen, MbogoLaid):
                sifted.append(seen)
            elif super().sift(seen) and isinstance(seen, PileSeen | CardDrawn):
                sifted += [*self._rows.due(seen.t, at_once=True), seen]
                if self._game.now.drew or (isinstance(seen, PileSeen) and seen.brought):
                    self._rows.end_turn(seen.t)
        return sifted

    def due(self, t: float) -> list[Observation]:
        if self.match.now.chore:
            return []
        due = self._sifted(self._card.tick(t))
        if self._card.resetting and self._rows.has_a_new_play(self._game):
            self._card.end_reset()
        return due if self._card.player or self._card.resetting else [*due, *self._rows.due(t)]

    def finish(self, t: float) -> list[Observation]:
        return self.due(t + LIES_LONG)

    def decoded(self, seen: Observation) -> None:
        if isinstance(seen, PileSeen):
            self._on_top = seen.face
        if isinstance(seen, PileSeen | CardDrawn):
            self._piles_seen_at = seen.t

    def explanations(self, reading: Hypothesis, seen: Observation) -> Iterable[Explanation]:
        if isinstance(seen, AnimalLies):
            return row_plays.explanations(reading, seen)
        if isinstance(seen, MbogoLaid):
            booking = Booking(seen.move, max(seen.t, reading.last_at))
            return [Explanation(costs.NO_SUCH_THING), Explanation(0, (booking,))]
        if isinstance(seen, PileSeen):
            return self._at_the_pile(reading, seen)
        return super().explanations(reading, seen)

    def misfit(self, reading: Hypothesis, seen: Observation) -> float:
        if isinstance(seen, AnimalLies):
            return row_plays.misfit(reading, seen)
        # Rows do not tell whether the discard pile was touched, but its next sight does.
        since, take = self._piles_seen_at, reading.last(MbogoVerb.TAKES)
        if take is None or not isinstance(seen, PileSeen | CardDrawn):
            return 0
        assumed, is_untouched = reading.bookings[take], max(seen.pile_stirred, self._taken_at) <= since
        is_open = assumed.cost == costs.UNWATCHED and assumed.t >= since
        return (costs.UNSTIRRED - costs.UNWATCHED) * (is_open and is_untouched)

    def drawn_odds(self, reading: Hypothesis, seen: CardDrawn) -> float:
        game = cast(Mbogo, reading.game)
        is_laying = seen.seat == game.turn and game.now.drew and self._rows.is_half_laid(game)
        return super().drawn_odds(reading, seen) + DrawOdds.ON_THE_WAY_TO_A_ROW * is_laying

    def acting_cards(self, game: Game) -> list[str]:
        return []

    def _at_the_pile(self, reading: Hypothesis, seen: PileSeen) -> Iterator[Explanation]:
        game, face = cast(Mbogo, reading.game), seen.face
        under = game.discard[-2] if len(game.discard) > 1 else None
        shows_under = seen.top is None and len(game.discard) == 1 if under is None else seen.uncovered
        not_taken = TakeCosts.NOT_TAKEN * (shows_under and game.draw > 0)
        for it in self._laid(reading, seen, seen.top) if seen.top else [Explanation(0)]:
            is_misread = (
                it.bookings and it.bookings[0].move.card == MBOGO and game.now.owed and self._card.lies_open
            )
            if not is_misread:
                yield it if it.bookings and it.keeps is None else replace(it, cost=it.cost + not_taken)
        if not (game.discard and game.turn):
            return
        clues = (
            (TakeCosts.BROUGHT, seen.brought),
            (TakeCosts.TOSSED, seen.tossed),
            (TakeCosts.NOT_UNCOVERED, seen.top is not None and not seen.uncovered),
            (
                TakeCosts.SHOWS_ANOTHER,
                seen.top is not None and under != UNREAD and face not in (None, under or BACK),
            ),
            (TakeCosts.ONLY_PUSHED, seen.same_face and not seen.uncovered),
            (TakeCosts.GONE_BUT_NOT_EMPTY, seen.top is None and under is not None),
        )
        cost, card = sum(it for it, holds in clues if holds), self._on_top if game.top == UNREAD else game.top
        for player, arm in self.movers(reading, seen, seen.came_empty or seen.brought).items():
            move = Move(player, MbogoVerb.TAKES, card if card in game.counts else UNREAD)
            yield Explanation(cost + arm, (Booking(move, seen.t, guessed=player != seen.seat),))

    def unseen_moves(self, reading: Hypothesis, seen: Observation) -> Iterable[Booking]:
        game, player, t = cast(Mbogo, reading.game), str(reading.game.turn), seen.t
        if isinstance(seen, PileSeen | CardDrawn):
            stock, pile = seen.stock_stirred, seen.pile_stirred
            yield from self.other_turns(reading, t) if not game.now.begun else ()
        else:
            stock, pile = self._stock_stirred, math.inf
        if game.now.owed:  # the discards for a steal often go down as one packet
            yield Booking(Move(player, MbogoVerb.DISCARDS, UNREAD), max(t, reading.last_at), cost=costs.PASS)
        elif not game.now.drew:
            yield self.unseen(reading, Move(player, Verb.DRAWS), stock, t)
            if game.discard:
                taken = self._taken_at if self._taken_at > reading.last_at and pile < math.inf else 0
                yield self.unseen(reading, Move(player, MbogoVerb.TAKES, game.top), max(pile, taken), t)
        elif game.now.stole:
            yield Booking(Move(player, MbogoVerb.DISCARDS, MBOGO), max(t, reading.last_at), cost=costs.OWED)
        else:
            yield self.unseen(reading, Move(player, MbogoVerb.DISCARDS, UNREAD), pile, t)

    def may_precede(self, seen: Observation, booking: Booking) -> bool:
        return isinstance(seen, CardDrawn) and super().may_precede(seen, booking)
