"""Drawn players who can take honest turns at False Moths."""

import numpy as np
from numpy.random import Generator

from models.lab.simulator.actors import Act, Actors
from models.lab.simulator.camera_and_table import DISCARD
from models.lab.simulator.table_state import Lying, Player
from referee.game import Move, Setup
from referee.games.moths.names import MOTH
from referee.games.moths.rules import Moths
from referee.rules.cheating import number


class MothsTroupe(Actors):
    def __init__(self, rng: Generator, setup: Setup, players: list[Player], rate: int) -> None:
        stock = [card for card, count in Moths.own_deck.items() if card != MOTH for _ in range(count)]
        rng.shuffle(stock)
        stock.remove(setup.starter)
        super().__init__(rng, setup, players, rate, stock)
        self.moment.discard.append(Lying(setup.starter, DISCARD.copy(), 0.1))

    def honest_cards(self, player: Player) -> list[str]:
        return sorted((card for card in player.cards if card != MOTH), key=lambda card: number(card) or 11)

    def choice(self, player: Player) -> str | None:
        """The lowest card that the player may play."""
        allowed = [] if self.game.owes(player.name) else self.game.playable(player.name)
        return next((card for card in self.honest_cards(player) if card in allowed), None)

    def play(self, player: Player, card: str, under_it: str | None = None) -> Act:
        """`under_it` is a second card, which slips out a little as the two are laid."""
        yield from self.pull(player, card)
        player.holding = [card]
        yield from self.lay_on_pile(player)
        if under_it:
            player.cards.remove(under_it)
            way, top = self.rng.uniform(0, 2 * np.pi), self.moment.discard[-1]
            slip = np.array([np.cos(way), np.sin(way), 0]) * self.rng.uniform(0.7, 1.8)
            self.moment.discard.insert(
                -1, Lying(under_it, top.centre + slip, top.angle + self.rng.normal(0, 0.12))
            )
            self.note("cheat", player, how="double")
        self.note("play", player, card=card)
        self.push(Move(player.name, "plays", card))

    def take_turn(self, player: Player) -> Act:
        card = self.choice(player)
        yield from self.play(player, card) if card else self.draw(player)
