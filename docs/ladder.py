"""A third game, whole: lay the next number up, or draw. Copied into `referee/games/`, it can be played."""

from typing import ClassVar

from referee.game import UNREAD, Foul, Game, Move, Setup


class Ladder(Game):
    title = "Ladder"
    seats = range(2, 5)
    deal = 5
    own_deck: ClassVar = {str(number): 4 for number in range(1, 11)}
    options: ClassVar = {}
    phrases = ("PLAYER plays CARD", "PLAYER draws")

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.hands = dict.fromkeys(self.players, self.deal)
        self.discard, self.turn = [self.setup.starter], self.players[0]
        self.draw = sum(self.counts.values()) - 1 - self.deal * len(self.players)

    def holds(self, player: str) -> int:
        return self.hands[player]

    def _fits(self, card: str | None) -> bool:
        return UNREAD in (card, self.top) or card == str(int(str(self.top)) % 10 + 1)

    def legal_moves(self) -> list[Move]:
        if self.turn is None:
            return []
        return [
            Move(self.turn, "draws"),
            *(Move(self.turn, "plays", it) for it in self.counts if self._fits(it)),
        ]

    def _apply(self, move: Move) -> list[Foul]:
        player = move.player
        fouls = [Foul(player, "out-of-turn", f"It was {self.turn}'s turn.")] * (player != self.turn)
        if move.verb == "draws":
            self.hands[player] += self._from_stock(1)
        else:
            fouls += [Foul(player, "no-step", "Lay the next number up.")] * (not self._fits(move.card))
            self.discard.append(str(move.card))
            self.hands[player] -= 1
        self.turn, self.winner = (self.after(player), None) if self.hands[player] else (None, player)
        return fouls

    def card_total(self) -> int:
        return sum(self.hands.values()) + len(self.discard) + self.draw
