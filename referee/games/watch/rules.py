"""Just watch. It has no turns, counts or fouls: catches are tallied, and a person says who won."""

from dataclasses import replace
from enum import StrEnum
from typing import Any, ClassVar

from referee.errors import InputError
from referee.game import Foul, Game, Move, Setup
from referee.verbs import Verb


class WatchVerb(StrEnum):
    WINS = "wins"


class Watch(Game):
    title = "Just watch"
    seats = range(2, 7)
    rank = 0
    deal = 0
    guarded = True
    zones = ()
    has_starter = False
    own_deck: ClassVar = {}
    options: ClassVar = {}
    phrases = ("PLAYER wins", "PLAYER leaves", "caught PLAYER", "cleared PLAYER")

    def __init__(self, setup: Setup) -> None:
        if setup.counts:
            raise InputError(f"{self.title} reads no cards. Leave the deck out.")
        super().__init__(setup)
        self.guard = self.setup.guard
        self.catches = dict.fromkeys(self.players, 0)

    @classmethod
    def rematch(cls, last: Game, setup: Setup) -> Setup:
        """The guard's role does not go round."""
        return replace(setup, players=last.players, guard=last.setup.guard)

    @property
    def has_ended(self) -> bool:
        return self.winner is not None or len(self.left) == len(self.players) - 1

    def holds(self, player: str) -> int:
        return 0

    def card_total(self) -> int:
        return 0

    def notes_on(self, player: str) -> list[str]:
        return ["guard" if player == self.guard else f"caught {self.catches[player]}"]

    def legal_moves(self) -> list[Move]:
        playing = [] if self.has_ended else [it for it in self.players if it not in self.left]
        return [Move(player, WatchVerb.WINS) for player in playing]

    def _apply(self, move: Move) -> list[Foul]:
        if move.player in self.left:
            return []
        if move.verb == WatchVerb.WINS:
            self.winner = move.player
        elif move.verb == Verb.LEAVES:
            self.left.add(move.player)
        elif move.verb == Verb.CAUGHT and move.player != self.guard:
            self.catches[move.player] += 1
        return []

    def state(self) -> dict[str, Any]:
        return super().state() | {"catches": dict(self.catches)}
