"""What the sights of two piles cost, in a game whose turns lay a card on the one or draw from the other."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import ClassVar

from referee.deck import BACK
from referee.following import costs
from referee.following.costs import against
from referee.following.follower import Follower
from referee.following.readings import Booking, Explanation, Hypothesis, revised
from referee.game import UNREAD, ChoreKind, Game, Move
from referee.match.match import Match
from referee.messages import message
from referee.observations import CardDrawn, Observation, PileSeen, Reading, SeatsEmpty, Unobserved
from referee.verbs import Verb

AFTER_A_MOVE = 0.5
"""Seconds in which the hand that made a move may still stir a pile."""
READ_WITHIN = 2.5
"""Seconds in which a card that has landed is read."""
HELD_OUT_FOR = 5.0
QUICKEST_MOVE = 0.8
"""Seconds."""
PICKED_UP_WITHIN = 15.0
"""Seconds after a late play in which a vanished pile was taken by the caught player."""


class LaidOdds:
    """Log odds that a changed pile has gained a card."""

    NEW_NAME, NEW_GUESS, OLDER_NAME, UNREAD, SAME_NAME, AS_LOGGED = 8.5, 5.5, 4.0, 1.0, -0.5, -3.0
    ANOTHER_CARD, SAME_CARD = 5.5, -5.0
    BROUGHT, TOSSED, CAME_EMPTY, NO_HAND = 2.0, 2.5, -2.0, -1.5
    UNCOVERED, GLIMPSED, WHILE_SHUFFLING = -4.5, -3.0, -3.0


class DrawnOdds:
    """Log odds that a hand at the draw pile drew."""

    CARD_SEEN, NO_CARD_SEEN, WHILE_SHUFFLING = 7.5, 0.7, -5.0


class GoneCosts:
    """Of a discard pile that shows no more."""

    COVERED, CAUGHT_IF_BARE, CAUGHT_IF_COVERED = 0.0, 1.5, 6.0
    NEVER_BACK = 4.0
    """The table was bare, a new card lies there, and yet nobody has picked the pile up."""
    STILL_PLAYED = 3.0
    """The last card has gone again at once, and yet it was played."""


class PileFollower(Follower):
    lays: ClassVar[tuple[str, ...]] = (Verb.PLAYS,)
    """The verbs that put a card on the discard pile. The first is that of a turn."""

    def __init__(self, match: Match) -> None:
        super().__init__(match)
        self._gone: PileSeen | None = None
        """The last sight of the pile, if it showed none."""
        self._dark = -math.inf, -math.inf
        """The last stretch in which the table or its pile could not be seen."""
        self._empty_until: dict[str, float] = {}
        self._joined_at: int | None = None
        """How many moves the log had when the camera joined the game, until it has caught on."""
        self._penalties_seen = Counter[int]()
        self._acting: list[str] | None = None
        self._played_on_at: float | None = None
        """When a card was played on a pile that a caught player still had to pick up."""

    def joins(self) -> None:
        self._joined_at = len(self.match.now.steps)

    def overlook(self, seen: Observation) -> None:
        if isinstance(seen, SeatsEmpty):
            ended = {player: min(until, seen.t) for player, until in self._empty_until.items()}
            self._empty_until = ended | dict.fromkeys(seen.seats, math.inf)

    def sift(self, seen: Observation) -> list[Observation]:
        now = self.match.now
        if isinstance(seen, SeatsEmpty):
            self.overlook(seen)
        if isinstance(seen, Unobserved):
            is_one_stretch = max((it.t or 0 for it in now.steps[-1:]), default=0) < self._dark[0]
            self._dark = self._dark[0] if is_one_stretch else seen.since, seen.t
        if not isinstance(seen, PileSeen | CardDrawn) or self._is_part_of_a_chore(seen):
            return []
        if isinstance(seen, CardDrawn) and self._is_penalty(seen.seat):
            return []
        if isinstance(seen, PileSeen):
            face = seen.face
            if face == BACK:
                return []
            if seen.top is None:
                self._pile_gone(seen.t)
            elif self._is_the_starter(seen, face):
                self.match.start(str(face))
                return []
        return [seen]

    def _is_penalty(self, seat: str | None) -> bool:
        """A verdict books its draws by itself."""
        now = self.match.now
        for step in now.steps[-1 if seat == now.game.turn else -len(now.game.players) :]:
            if seat and step.move.verb in (Verb.CLEARED, Verb.CAUGHT):
                before = now.game_before(step)
                (after := before.copy()).push(step.move)
                if self._penalties_seen[step.id] < min(
                    after.holds(seat) - before.holds(seat), before.draw - after.draw
                ):
                    self._penalties_seen[step.id] += 1
                    return True
        return False

    def _is_the_starter(self, seen: PileSeen, face: str | None) -> bool:
        """It could not be read when the game began."""
        now = self.match.now
        is_unread = now.game.has_starter and now.game.discard == [UNREAD] == [now.setup.starter]
        return is_unread and face in now.game.counts and not seen.seat and not now.marked

    def decoded(self, seen: Observation) -> None:
        if isinstance(seen, PileSeen):
            self._gone = None if seen.top else self._gone or seen
        if self._joined_at is not None and len(self.match.now.steps) > self._joined_at:
            self._joined_at = None

    def restart(self) -> None:
        if self._joined_at != len(self.match.now.steps):
            self._joined_at = None

    def _is_part_of_a_chore(self, seen: PileSeen | CardDrawn) -> bool:
        chore, game = self.match.now.chore, self.match.now.game
        if not chore or not chore.stops_play:
            return False
        if isinstance(seen, CardDrawn):
            return True
        face = seen.face
        if seen.top is None or (face and face == game.top):
            self.match.finish_chore()
            return True
        if face is None or (face in chore.cards and not (seen.brought or seen.tossed)):
            return True
        if chore.kind == ChoreKind.PICK_UP:
            self._played_on_at = seen.t
        return False

    def _pile_gone(self, t: float) -> None:
        """A caught player takes the pile as it is by then, with any card played after the verdict."""
        played_on_at, self._played_on_at = self._played_on_at, None
        if played_on_at is not None and t - played_on_at < PICKED_UP_WITHIN:
            for catch in [step for step in self.match.now.steps if step.move.verb == Verb.CAUGHT][-1:]:
                self.match.postpone(catch)

    def explanations(self, reading: Hypothesis, seen: Observation) -> Iterable[Explanation]:
        if isinstance(seen, CardDrawn):
            return self._drawn(reading, seen)
        assert isinstance(seen, PileSeen)
        return self._laid(reading, seen, seen.top) if seen.top else self._vanished(reading, seen)

    def _drawn(self, reading: Hypothesis, seen: CardDrawn) -> Iterator[Explanation]:
        game, odds = reading.game, self.drawn_odds(reading, seen)
        yield Explanation(against(odds))
        if game.turn and game.can_draw:
            for player, cost in self.movers(reading, seen, seen.card_seen).items():
                guessed = not seen.card_seen or player != seen.seat
                yield Explanation(
                    against(-odds) + cost, (Booking(Move(player, Verb.DRAWS), seen.t, guessed),)
                )

    def drawn_odds(self, reading: Hypothesis, seen: CardDrawn) -> float:
        odds = DrawnOdds.CARD_SEEN if seen.card_seen else DrawnOdds.NO_CARD_SEEN
        return odds + DrawnOdds.WHILE_SHUFFLING * (not reading.game.draw)

    def movers(self, reading: Hypothesis, seen: PileSeen | CardDrawn, had_a_card: bool) -> dict[str, float]:
        """Whose move it may be, each with its cost."""
        game = reading.game
        another = costs.NO_ARM if seen.seat is None else costs.WRONG_ARM if had_a_card else costs.IDLE_ARM
        due = [
            it for it in game.players if it == game.turn or (isinstance(seen, CardDrawn) and game.owes(it))
        ]
        movers = dict.fromkeys(due, another) | dict.fromkeys(seen.or_seats, costs.EITHER_ARM)
        movers |= {seen.seat: 0} if seen.seat else {}
        return {player: cost for player, cost in movers.items() if player not in game.left}

    def _laid(self, reading: Hypothesis, seen: PileSeen, top: Reading) -> Iterator[Explanation]:
        game, odds = reading.game, self.laid_odds(reading, seen, top)
        blind = self._gone is not None and bool(game.discard)
        is_lost = self._gone is not None and self._gone.bare and blind and top.face not in game.discard[-1:]
        lost = GoneCosts.NEVER_BACK * (is_lost and game.draw > 0 and game.guarded)
        taken_back = list(self._taken_back(reading, seen))
        yield from taken_back
        lost += GoneCosts.STILL_PLAYED * bool(taken_back)
        # A card that was read is not left unread to spare the next one a foul.
        yield from list(self._better_look(reading, seen, top)) or [Explanation(against(odds) + lost)]
        had_a_card = seen.brought or seen.tossed
        for player, cost in self.movers(reading, seen, had_a_card).items() if game.turn else ():
            for card, naming in self.names(game, seen, top):
                guessed = blind or player != seen.seat or card != top.face or odds < costs.LIKELY / 2
                for verb, choosing in self.laying_verbs(reading, seen):
                    booking = Booking(Move(player, verb, card), seen.t, guessed, blind=blind)
                    yield Explanation(against(-odds) + cost + naming + choosing + lost, (booking,))

    def _taken_back(self, reading: Hypothesis, seen: PileSeen) -> Iterator[Explanation]:
        """The last card was only held over the pile, or its player thought again."""
        place = reading.last(*self.lays)
        if place is not None and seen.uncovered and seen.face == reading.game_at(place).top:
            laid = reading.bookings[place]
            if seen.t - laid.t < HELD_OUT_FOR and seen.seat in (None, laid.move.player):
                yield Explanation(0, reading.bookings[place + 1 :], keeps=place)

    def laying_verbs(self, reading: Hypothesis, seen: PileSeen) -> list[tuple[str, float]]:
        return [(self.lays[0], 0)]

    def laid_odds(self, reading: Hypothesis, seen: PileSeen, top: Reading) -> float:
        game, face = reading.game, top.face
        is_new = face is not None and not seen.same_face and face != game.top
        if is_new and game.top != UNREAD:
            under = game.discard[-3:] if game.draw else game.discard
            name = LaidOdds.OLDER_NAME if face in under and not seen.brought else LaidOdds.NEW_NAME
        elif seen.same_face:
            name = LaidOdds.SAME_NAME
        elif face == game.top or (face is None and game.top in top.maybe[:1]):
            name = LaidOdds.AS_LOGGED
        elif top.maybe and game.top not in (*top.maybe, UNREAD):
            name = LaidOdds.NEW_GUESS
        else:
            name = LaidOdds.UNREAD
        clues = (
            (LaidOdds.ANOTHER_CARD, seen.another is True and (face is not None or not seen.came_empty)),
            (LaidOdds.SAME_CARD, seen.another is False and not is_new),
            (LaidOdds.BROUGHT, seen.brought),
            (LaidOdds.TOSSED, seen.tossed),
            (LaidOdds.CAME_EMPTY, seen.came_empty),
            (LaidOdds.NO_HAND, seen.seat is None and not seen.another and name <= LaidOdds.OLDER_NAME),
            (LaidOdds.UNCOVERED, seen.uncovered),
            (LaidOdds.GLIMPSED, seen.glimpsed),
            (LaidOdds.WHILE_SHUFFLING, not game.draw and not (seen.brought or seen.tossed)),
        )
        return name + sum(odds for odds, holds in clues if holds)

    def _better_look(self, reading: Hypothesis, seen: PileSeen, top: Reading) -> Iterator[Explanation]:
        """Of a card that was left unread. Each guess of the reader's has a reading of its own."""
        place = reading.last(*self.lays)
        if place is None or top.face not in reading.game.counts or top.face == reading.game.top:
            return
        laid = reading.bookings[place]
        if laid.move.card == reading.game.top == UNREAD and not seen.same_face:
            odds = self.laid_odds(reading, seen, Reading(None))
            yield revised(
                reading,
                place,
                replace(laid, move=replace(laid.move, card=top.face)),
                against(odds),
            )

    def names(self, game: Game, seen: PileSeen, top: Reading) -> list[tuple[str, float]]:
        """What the card may be, each with its cost. The rules never overrule a card that was read."""
        if top.face in game.counts:
            return [(str(top.face), 0)]
        guesses = [card for card in top.maybe if card in game.counts]
        other = costs.UNNAMED / len(guesses) if guesses else 0
        names = {UNREAD: other} | dict.fromkeys(self.acting_cards(game), other + costs.ACTING_CARD)
        return list((names | {card: costs.NEXT_GUESS * rank for rank, card in enumerate(guesses)}).items())

    def acting_cards(self, game: Game) -> list[str]:
        """Those after which the game goes on otherwise than after an unread one."""
        if self._acting is None:
            fresh = type(game)(replace(game.setup, starter=UNREAD))

            def effect(card: str) -> object:
                trial = fresh.copy()
                trial.push(Move(str(fresh.turn), self.lays[0], card))
                return trial.turn, trial.clockwise, [trial.owes(it) for it in trial.players]

            self._acting = [card for card in fresh.cards_in_order() if effect(card) != effect(UNREAD)]
        return self._acting

    def _vanished(self, reading: Hypothesis, seen: PileSeen) -> Iterator[Explanation]:
        """It is covered, or a player was caught and nobody said so."""
        game = reading.game
        yield Explanation(GoneCosts.COVERED)
        for player in game.players if game.turn else ():
            chore = game.after_catch(player)
            if (
                chore
                and chore.kind == ChoreKind.PICK_UP
                and player != game.guard
                and game.is_at_table(player)
            ):
                cost = GoneCosts.CAUGHT_IF_BARE if seen.bare else GoneCosts.CAUGHT_IF_COVERED
                arm = (
                    0
                    if player == seen.seat
                    else costs.EITHER_ARM
                    if player in seen.or_seats
                    else costs.IDLE_ARM
                )
                yield Explanation(cost + arm, (Booking(Move(player, Verb.CAUGHT), seen.t, guessed=True),))

    def unseen_moves(self, reading: Hypothesis, seen: Observation) -> Iterable[Booking]:
        if not isinstance(seen, PileSeen | CardDrawn):
            return
        game, player = reading.game, str(reading.game.turn)
        yield from self.other_turns(reading, seen.t)
        for drawer in (it for it in game.players if it == player or game.owes(it)):
            if game.can_draw:
                yield self.unseen(reading, Move(drawer, Verb.DRAWS), seen.stock_stirred, seen.t)
        if not game.can_draw and Move(player, Verb.PASSES) in game.legal_moves():
            yield Booking(Move(player, Verb.PASSES), reading.last_at, cost=costs.PASS)
        laid = self.unseen(reading, Move(player, self.lays[0], UNREAD), self.pile_stirred(seen), seen.t)
        yield laid
        for card in self.acting_cards(game):
            yield replace(laid, move=replace(laid.move, card=card), cost=laid.cost + costs.ACTING_CARD)

    def pile_stirred(self, seen: PileSeen | CardDrawn) -> float:
        """A pile that does not show can take any card."""
        return seen.t if self._gone and not self._gone.bare else seen.pile_stirred

    def other_turns(self, reading: Hypothesis, t: float) -> Iterator[Booking]:
        """The turn may be another's with no move made."""
        game = reading.game
        if reading.bookings and reading.bookings[-1].move.verb in (Verb.IS_NEXT, Verb.REVERSES):
            return
        was_empty = self._empty_until.get(str(game.turn), -math.inf) > reading.last_at
        is_first = self._joined_at is not None and not reading.bookings
        for player in (it for it in game.players if it not in game.left):
            is_next = was_empty and player == game.after(str(game.turn))
            is_back = player in game.away and game.turn == game.after(player)
            if player != game.turn and (is_first or is_next or is_back):
                cost = costs.EMPTY_SEAT if is_next or is_back else costs.JOINED
                yield Booking(Move(player, Verb.IS_NEXT), t, cost=cost)
            if game.changes_direction:
                cost = costs.JOINED + costs.NEXT_GUESS if is_first else costs.OTHER_WAY
                yield Booking(Move(player, Verb.REVERSES), t, cost=cost)

    def unseen(self, reading: Hypothesis, move: Move, stirred: float, t: float) -> Booking:
        """Its cost and its time come from when its pile was last stirred."""
        last, (dark_from, dark_until) = reading.last_at, self._dark
        if (
            last < dark_until + QUICKEST_MOVE
            and dark_until <= t
            and not self._was_seen_since(reading, dark_until)
        ):
            return Booking(
                move, min(max(last, dark_from - QUICKEST_MOVE) + QUICKEST_MOVE, t), cost=costs.IN_THE_DARK
            )
        if stirred == math.inf:
            return Booking(move, max(last, t - 2 * QUICKEST_MOVE), cost=costs.UNWATCHED)
        if stirred > last + AFTER_A_MOVE:
            return Booking(move, min(stirred, t), cost=costs.STIRRED)
        return Booking(move, (last + t) / 2, cost=costs.UNSTIRRED)

    @staticmethod
    def _was_seen_since(reading: Hypothesis, t: float) -> bool:
        """The first sight of the pile after a blind spell tells of a card, and not of the draws since."""
        return any(not it.guessed and it.t > t for it in reading.bookings)

    def may_precede(self, seen: Observation, booking: Booking) -> bool:
        """A draw is told once the hand has left, and a card once it can be read."""
        if isinstance(seen, CardDrawn):
            return 0 < seen.began < booking.t + AFTER_A_MOVE * booking.unseen
        is_recent = isinstance(seen, PileSeen) and 0 < seen.t - booking.t < READ_WITHIN
        return is_recent and booking.move.verb == Verb.DRAWS

    def question_about(self, unseen: Move) -> str | None:
        if unseen.verb == Verb.DRAWS:
            return message("ask.draw", "Did {player} draw?", player=unseen.player)
        if unseen.verb == Verb.PASSES:
            return message("ask.pass", "Did {player} pass?", player=unseen.player)
        if unseen.verb == Verb.PLAYS:
            return message("ask.play", "Did {player} play a card?", player=unseen.player)
        return None
