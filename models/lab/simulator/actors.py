"""Drawn players who handle cards. An act is a generator that yields once a frame."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

from models.lab.simulator.camera_and_table import DRAW
from models.lab.simulator.table_state import Moment, Player
from referee.deck import BACK
from referee.game import Move, Setup
from referee.games import new_game
from vision.images.geometry import Points

Act = Iterator[None]


class Actors:
    def __init__(
        self, rng: Generator, setup: Setup, players: list[Player], rate: int, stock: list[str]
    ) -> None:
        """Cards that the players hold already count toward their deal."""
        self.rng, self.rate, self.t = rng, rate, 0.0
        self.players = {player.name: player for player in players}
        self.truth: list[dict[str, Any]] = []
        """What happened, for scoring. The pipeline never sees it."""
        self.pace = dict.fromkeys(self.players, 1.0)
        self.busy: set[str] = set()
        self.game = new_game(setup)
        self.moves: list[Move] = []
        self.stock = stock
        for player in players:
            player.cards += [self.stock.pop() for _ in range(self.game.deal - len(player.cards))]
        self.moment = Moment(players, [], len(self.stock))

    def note(self, event: str, player: Player, **more: Any) -> None:
        self.truth.append({"t": round(self.t, 2), "event": event, "player": player.name, **more})

    def push(self, move: Move) -> None:
        self.moves.append(move)
        for foul in self.game.push(move):
            self.note("foul", self.players[foul.player], rule=foul.rule)

    def shares(self, seconds: float) -> Points:
        """How far an easy movement has come at each of its frames."""
        steps = max(1, round(seconds * self.rng.uniform(0.9, 1.15) * self.rate))
        share = np.arange(1, steps + 1) / steps
        return share**2 * (3 - 2 * share)

    def wait(self, seconds: float) -> Act:
        yield from [None] * round(seconds * self.rate)

    def reach(self, player: Player, grip: Points | None, seconds: float) -> Act:
        """Moves the free hand until its card would be at `grip`, or back to rest."""
        start, end = player.hand, player.rest if grip is None else player.hand_for(grip)
        for share in self.shares(seconds / self.pace[player.name]):
            player.hand = start + (end - start) * share
            yield

    def perform(self, player: Player, act: Act, pace: float = 1.0) -> Act:
        """Does `act` once the player's hand is free, and brings the hand back."""
        while player.name in self.busy:
            yield
        self.busy.add(player.name)
        self.pace[player.name] = pace
        yield from act
        yield from self.reach(player, None, 0.6)
        self.busy.remove(player.name)

    def visit_cards(self, player: Player, seconds: float) -> Act:
        if player.fan[2] < 0 or player.hand[2] < 0:
            if player.hand[2] >= 0 or player.fan[2] >= 0:
                yield from self.reach(player, player.at(5, -6, 1), seconds)
            seconds = 0.3
        yield from self.reach(player, player.fan + (0, 0, 0.5), seconds)

    def pull(self, player: Player, card: str | None = None) -> Act:
        """Takes a card from the player's own."""
        yield from self.visit_cards(player, 0.5)
        card = card or player.cards[int(self.rng.integers(len(player.cards)))]
        player.cards.remove(card)
        player.holding = [card if player.shows_faces else BACK]
        yield from self.wait(0.2)
        if player.hand[2] < 0:
            yield from self.reach(player, player.at(5, -6, 1), 0.4)

    def stow(self, player: Player, cards: list[str], seconds: float = 0.8) -> Act:
        yield from self.visit_cards(player, seconds)
        player.holding = []
        player.cards += cards
        if player.hand[2] < 0:
            yield from self.reach(player, player.at(5, -6, 1), 0.4)

    def draw(self, player: Player) -> Act:
        yield from self.reach(player, DRAW + (0, 0, 0.5), 0.8)
        yield from self.wait(0.2)
        card, player.holding = self.stock.pop(), [BACK]
        self.moment.draw = len(self.stock)
        self.note("draw", player)
        self.push(Move(player.name, "draws"))
        yield from self.stow(player, [card])
