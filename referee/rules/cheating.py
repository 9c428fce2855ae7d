"""What the two moth games share: cards may vanish in secret, so a hand's count is an upper bound."""

import re
from abc import abstractmethod
from functools import lru_cache
from typing import Any

from referee.deck import number_on
from referee.game import UNREAD, Foul, Game, Move, Setup
from referee.messages import message
from referee.verbs import Rule, Verb


@lru_cache
def number(card: str | None) -> int | None:
    """The number on `7`, `red-7` or `spider-7`."""
    return number_on(card or "")


@lru_cache
def creature(card: str, creatures: tuple[str, ...]) -> str | None:
    return next((word for word in re.split("[-_ ]", card) if word in creatures), None)


class CheatingGame(Game):
    guarded = True
    hands: dict[str, int]
    """Upper bounds: a secret discard is not seen."""

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.vanished = dict.fromkeys(self.players, 0)
        self.discard = [self.setup.starter]
        self.guard = self.setup.guard

    def _deal(self, cards: int) -> None:
        self.deal, self.hands = cards, dict.fromkeys(self.players, cards)
        self.draw = sum(self.counts.values()) - 1 - cards * len(self.players)

    @abstractmethod
    def card_fouls(self, player: str, card: str) -> list[Foul]:
        """What is wrong with this card on this pile."""

    @abstractmethod
    def _take_turn(self, move: Move) -> list[Foul]:
        """Any move but those that both games judge alike."""

    @abstractmethod
    def _punish(self, cheat: str) -> None: ...

    @abstractmethod
    def _wrong_accusation_costs(self) -> int: ...

    def holds(self, player: str) -> int:
        return self.hands[player]

    def _set_count(self, player: str, cards: int) -> None:
        self.hands[player] = cards

    def _count(self, player: str, cards: int) -> list[Foul]:
        """Cards that turn up in a hand have not vanished from it."""
        found = min(max(cards - self.hands[player], 0), self.vanished[player])
        self.draw += found
        fouls = super()._count(player, cards)
        if fouls:
            self.draw -= found
        else:
            self.vanished[player] -= found
        return fouls

    def cards_in_order(self) -> list[str]:
        return sorted(super().cards_in_order(), key=lambda card: (number(card) is None, number(card) or 0))

    def notes_on(self, player: str) -> list[str]:
        notes = [*super().notes_on(player), f"{self.vanished[player]} vanished"]
        return [*notes, "guard"] if player == self.guard else notes

    def people(self, verb: str) -> tuple[str, ...]:
        parent = self.guard is not None and self.guard not in self.players
        return (
            (*self.players, str(self.guard))
            if parent and verb in (Verb.CAUGHT, Verb.CLEARED)
            else self.players
        )

    @property
    def owing(self) -> list[str]:
        return [player for player in self.players if self.owes(player) and player not in self.left]

    def playable(self, player: str) -> list[str]:
        return [card for card, count in self.counts.items() if count and not self.card_fouls(player, card)]

    def legal_moves(self) -> list[Move]:
        if self.turn is None:
            return []
        cards = [] if self.owes(self.turn) else self.playable(self.turn)
        plays = [Move(self.turn, Verb.PLAYS, card) for card in cards if not self._all_on_the_pile(card)]
        return [*plays, Move(self.turn, Verb.DRAWS if self.can_draw else Verb.PASSES)]

    def _all_on_the_pile(self, card: str) -> bool:
        return card != UNREAD and self.discard.count(card) >= self.counts[card]

    def _apply(self, move: Move) -> list[Foul]:
        player = move.player
        if gone := [name for name in (player, move.owner) if name in self.left]:
            says = message("foul.has-left", "{player} has left the game and holds no cards.", player=gone[0])
            return [Foul(player, Rule.NO_SUCH_CARD, says)]
        if move.card is not None and self.counts.get(move.card) == 0:
            says = message("foul.not-in-deck", "This deck has no {card}.", card=move.card)
            return [Foul(player, Rule.NO_SUCH_CARD, says)]
        match move.verb:
            case Verb.CAUGHT:
                return self._catch(player)
            case Verb.CLEARED:
                return self._clear(player)
            case Verb.SHOWS:
                return self._show(player, move.count or 0)
            case Verb.LEAVES:
                return self._leave(player)
        return self._take_turn(move)

    def _turn_fouls(self, move: Move) -> list[Foul]:
        """Who takes a turn is back at the table."""
        self.away.discard(move.player)
        if move.player == self.turn:
            return []
        says = message("foul.out-of-turn", "It was {player}'s turn.", player=self.turn)
        return [Foul(move.player, Rule.OUT_OF_TURN, says)]

    def _pass_fouls(self, player: str) -> list[Foul]:
        says = message("moths.no-draw", "If you do not play a card, you have to draw one.")
        return [Foul(player, Rule.NO_DRAW, says)] if self.can_draw else []

    def _lay(self, player: str, card: str) -> list[Foul]:
        fouls = []
        if self._all_on_the_pile(card):
            says = message(
                "foul.extra-card", "The deck has only {n} of the {card}.", n=self.counts[card], card=card
            )
            fouls.append(Foul(player, Rule.EXTRA_CARD, says))
        self.hands[player] -= 1
        self.discard.append(card)
        return fouls

    def _catch(self, player: str) -> list[Foul]:
        if player == self.guard:
            says = message("moths.guard-caught", "The guard does not cheat and cannot be caught.")
            return [Foul(player, Rule.GUARD_CAUGHT, says)]
        self._punish(player)
        if self.guard in self.hands:
            self.guard = player
        return []

    def _clear(self, player: str) -> list[Foul]:
        if self.guard in self.hands and player != self.guard:
            self.hands[self.guard] += self._from_stock(self._wrong_accusation_costs())
        return []

    def _show(self, player: str, cards: int) -> list[Foul]:
        if cards > self.hands[player]:
            says = message(
                "moths.wrong-count",
                "{player} can hold {n} at most, not {m}.",
                player=player,
                n=self.hands[player],
                m=cards,
            )
            return [Foul(player, Rule.WRONG_COUNT, says)]
        self.vanished[player] += self.hands[player] - cards
        self.hands[player] = cards
        self._check_win(player)
        return []

    def _leave(self, player: str) -> list[Foul]:
        self.draw += self.hands[player]
        self.hands[player] = 0
        self.left.add(player)
        if self.guard == player:
            self.guard = self.after(player)
        if self.turn == player:
            self.turn = self.after(player)
        if len(self.left) == len(self.players) - 1:
            self.turn = None
        return []

    def _check_win(self, player: str) -> None:
        if not self.hands[player] and not self.has_ended:
            self.winner, self.turn = player, None

    def card_total(self) -> int:
        return sum(self.hands.values()) + sum(self.vanished.values()) + len(self.discard) + self.draw

    def state(self) -> dict[str, Any]:
        return super().state() | {
            "vanished": dict(self.vanished),
            "playable": self.playable(self.turn) if self.turn else [],
        }
