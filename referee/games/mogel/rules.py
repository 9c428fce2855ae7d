"""The boxed game. The rules, in prose, are in docs/mogel.md."""

from collections import Counter
from dataclasses import replace
from operator import mul
from typing import Any, ClassVar

from referee.errors import InputError
from referee.game import UNREAD, Chore, ChoreKind, Foul, Game, Move, Setup
from referee.games.mogel.cards import ACTIONS, ANT, DECK, MOTH, NUMBERS, POINTS, SHOP_DECKS, kind, neighbours
from referee.games.mogel.verbs import REACTIONS, VERBS, MogelRule, MogelVerb
from referee.messages import joined, message
from referee.rules.cheating import CheatingGame, number
from referee.verbs import Rule, Verb

DEAL = 8
NO_ACTION = {
    MogelVerb.GIVES: message(
        "mogel.no-gift", "Only who has just played a Spider gives a card, and only one."
    ),
    MogelVerb.LOSES: message(
        "mogel.no-slap", "The others slap a Mosquito once, straight after it is played."
    ),
    MogelVerb.RACES: message(
        "mogel.no-race", "A race comes straight after a Cockroach, and only the first card stays."
    ),
}


class Mogel(CheatingGame):
    title = "Cheating Moth"
    seats = range(3, 6)
    rank = 2
    own_deck = DECK
    shop_decks = SHOP_DECKS
    verbs = VERBS
    excused = (MogelRule.NOT_NEIGHBOUR, MogelRule.WRONG_NUMBER, Rule.OWES_CARD)
    options: ClassVar = {}
    phrases = (
        "PLAYER plays CARD",
        "PLAYER draws",
        "PLAYER gives OWNER",
        "PLAYER loses",
        "PLAYER races CARD",
        "PLAYER passes",
        "PLAYER shows COUNT",
        "PLAYER holds PLAIN ACTION MOTHS",
        "PLAYER leaves",
        "caught PLAYER",
        "cleared PLAYER",
    )

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        for card in self.counts:
            if number(card) not in NUMBERS:
                raise InputError(
                    f"{self.title} has no use for the card {card!r}. "
                    "Give each card's name its number from 1 to 5, like 3, spider-3 or moth-5."
                )
        self._deal(DEAL)
        if self.draw < 0:
            too_small = message(
                "moths.deck-too-small",
                "A deck of {n} cannot give {m} players {k} cards each and a starter.",
                n=sum(self.counts.values()),
                m=len(self.players),
                k=DEAL,
            )
            raise InputError(joined(too_small, message("moths.larger-deck", "Use a larger deck.")))
        self.guard = self.guard or self.players[0]
        self.turn = self.guard if self.guard in self.hands else self.players[0]
        self.action: Move | None = None
        """The play that a gift, a slap or a race may still follow."""
        self.debts: Counter[str] = Counter()
        """The cards that each player owes to Ants."""
        self._said: dict[str, int] = {}

    def owes(self, player: str) -> bool:
        return self.debts[player] > 0 and self.can_draw

    def others(self, player: str) -> list[str]:
        """Clockwise from this player."""
        seat = self.players.index(player)
        return [name for name in self.players[seat + 1 :] + self.players[:seat] if self.is_at_table(name)]

    def card_fouls(self, player: str, card: str) -> list[Foul]:
        fouls, played, top = self._moth_fouls(player, card), number(card), number(self.top)
        if played and top and played not in neighbours(top):
            low, high = neighbours(top)
            says = message(
                "mogel.not-neighbour",
                "{n} is no neighbour of {m}. Play {low} or {high}.",
                n=played,
                m=top,
                low=low,
                high=high,
            )
            fouls.append(Foul(player, MogelRule.NOT_NEIGHBOUR, says))
        return fouls

    def _race_fouls(self, player: str, card: str) -> list[Foul]:
        fouls, raced, top = self._moth_fouls(player, card), number(card), number(self.top)
        if raced and top and raced != top:
            says = message("mogel.wrong-number", "The race is for number {m}, not {n}.", n=raced, m=top)
            fouls.append(Foul(player, MogelRule.WRONG_NUMBER, says))
        return fouls

    def _moth_fouls(self, player: str, card: str) -> list[Foul]:
        if kind(card) != MOTH or player == self.guard:
            return []
        says = message("mogel.moth-played", "Only the guard may play a moth. Make yours vanish in secret.")
        return [Foul(player, Rule.MOTH_PLAYED, says)]

    def _all_on_the_pile(self, card: str) -> bool:
        # Of the box we know only that each action card comes once. A taught deck has counted the rest.
        is_counted = self.setup.counts is not None or kind(card) in ACTIONS
        return is_counted and super()._all_on_the_pile(card)

    def reactions(self) -> list[Move]:
        """Every gift, slap or race that may follow now. None of them is a turn."""
        if self.action is None or self.has_ended:
            return []
        player = self.action.player
        moves = [
            *(Move(player, MogelVerb.GIVES, owner=other) for other in self.others(player)),
            *(Move(other, MogelVerb.LOSES) for other in self.others(player)),
            *(
                Move(racer, MogelVerb.RACES, card)
                for racer in (*self.others(player), player)
                for card in self.cards_in_order()
                if not self._race_fouls(racer, card) and not self._all_on_the_pile(card)
            ),
        ]
        return [move for move in moves if move.verb == REACTIONS.get(kind(self.action.card))]

    def advice(self) -> str:
        if self.owes(str(self.turn)):
            return message("mogel.draw-first", "Ant! Draw first, and then take your turn.")
        if (top := number(self.top)) is None:
            return message("mogel.play-next", "Play one higher or one lower, or draw.")
        low, high = neighbours(top)
        return message("mogel.play", "Play {low} or {high}, or draw.", low=low, high=high)

    def after_catch(self, player: str) -> Chore:
        if self.guard in self.hands:
            takes = message(
                "mogel.caught", "{player}, take your card back, and get one from the guard.", player=player
            )
            says = joined(takes, message("moths.new-guard", "You are the guard now: take the tablet."))
        else:
            says = message("mogel.caught-draw", "{player}, take your card back, and draw one.", player=player)
        return Chore(ChoreKind.PUT_BACK, player, says, tuple(self.discard))

    def asks_for_card(self, move: Move, blind: bool) -> bool:
        """A card that was filled in unseen lies under the next by then."""
        return not blind

    def check(self, move: Move) -> None:
        if move.owner == move.player:
            raise InputError(
                message(
                    "mogel.own-gift", "{player} has to give the card to another player.", player=move.player
                )
            )

    def _take_turn(self, move: Move) -> list[Foul]:
        player = move.player
        if move.verb in NO_ACTION:
            return self._react(move)
        if move.verb == MogelVerb.HOLDS:
            if self.has_ended:
                self._said[player] = sum(map(mul, move.counts, POINTS))
            return self._show(player, sum(move.counts))
        if move.verb == Verb.DRAWS and self.owes(player):
            self.debts[player] -= 1
            self._draw(player)
            return []
        fouls, owed = self._turn_fouls(move), self.owes(player)
        self.turn, self.action, self.debts[player] = self.after(player), None, 0
        if move.verb == Verb.PLAYS:
            if owed:
                says = message("mogel.owes-card", "After an Ant you draw a card before you play.")
                fouls.append(Foul(player, Rule.OWES_CARD, says))
            return fouls + self._play(move)
        if move.verb == Verb.PASSES:
            return fouls + self._pass_fouls(player)
        self._draw(player)
        return fouls

    def _draw(self, player: str) -> None:
        self.hands[player] += self._from_stock(1)
        if not self.can_draw:
            self.debts.clear()

    def _play(self, move: Move) -> list[Foul]:
        player, card = move.player, move.card or UNREAD
        fouls = self.card_fouls(player, card) + self._lay(player, card)
        self._check_win(player)
        if kind(card) == ANT and not self.has_ended:
            self.debts.update(self.others(player))
        elif (kind(card) in REACTIONS or card == UNREAD) and not self.has_ended:
            self.action = move
        return fouls

    def _react(self, move: Move) -> list[Foul]:
        player, action, fouls = move.player, self.action, []
        if action is None or not self._may_follow(action, move):
            return [Foul(player, MogelRule.NO_ACTION, NO_ACTION[MogelVerb(move.verb)])]
        self.action = None
        if move.verb == MogelVerb.RACES:
            fouls = self._race_fouls(player, move.card or UNREAD) + self._lay(player, move.card or UNREAD)
        elif move.verb == MogelVerb.GIVES:
            self._give(player, str(move.owner))
        else:
            for giver in self.others(player):
                self._give(giver, player)
        for name in (action.player, *self.others(action.player)):
            self._check_win(name)
        return fouls

    @staticmethod
    def _may_follow(action: Move, move: Move) -> bool:
        """A card that nobody has named yet may have been any action card."""
        if action.card != UNREAD and REACTIONS[kind(action.card)] != move.verb:
            return False
        return move.verb == MogelVerb.RACES or (move.player == action.player) == (
            move.verb == MogelVerb.GIVES
        )

    def _give(self, giver: str, taker: str) -> None:
        self.hands[giver] -= 1
        self.hands[taker] += 1

    def _punish(self, cheat: str) -> None:
        """The card that is taken back was never off the count."""
        if self.guard in self.hands:
            self._give(self.guard, cheat)
            self._check_win(self.guard)
        else:
            self._draw(cheat)

    def _wrong_accusation_costs(self) -> int:
        return 1

    def _step_out(self, player: str) -> None:
        self.debts[player] = 0
        super()._step_out(player)

    def _leave(self, player: str) -> list[Foul]:
        self.debts[player] = 0
        if self.action and self.action.player == player:
            self.action = None
        return super()._leave(player)

    def points(self) -> dict[str, int]:
        said = self._said | ({self.winner: 0} if self.winner else {})
        return {player: said[player] for player in self.players if player in said}

    def notes_on(self, player: str) -> list[str]:
        points = self.points().get(player)
        return super().notes_on(player) + ([] if points is None else [f"points {points}"])

    @classmethod
    def rematch(cls, last: Game, setup: Setup) -> Setup:
        """A round's winner guards the next, unless the guard does not play."""
        if isinstance(last, cls) and last.winner and last.guard in last.players:
            return replace(setup, players=last.players, guard=last.winner)
        return super().rematch(last, setup)

    def state(self) -> dict[str, Any]:
        play = None if self.has_ended else self.action
        verb = play and REACTIONS.get(kind(play.card))
        return super().state() | {
            "owing": self.owing,
            "points": self.points(),
            "action": play and verb and {"player": play.player, "card": play.card, "verb": str(verb)},
        }
