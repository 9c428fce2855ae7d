"""Drawn players who handle cards. An act is a generator that yields once a frame."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

from models.lab.simulator.camera_and_table import DISCARD, DRAW
from models.lab.simulator.habits import NO_HABITS, Habit, Habits
from models.lab.simulator.table_state import Lying, Moment, Player
from referee.deck import BACK
from referee.game import Move, Setup
from referee.games import new_game
from vision.images.geometry import Points

Act = Iterator[None]


class Actors:
    habits: Habits = NO_HABITS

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
        self.pile_at = DISCARD.copy()
        self.moment = Moment(players, [], len(self.stock))

    def note(self, event: str, player: Player, **more: Any) -> None:
        self.truth.append({"t": round(self.t, 2), "event": event, "player": player.name, **more})

    def push(self, move: Move) -> None:
        self.moves.append(move)
        for foul in self.game.push(move):
            self.note("foul", self.players[foul.player], rule=foul.rule)

    def does(self, habit: Habit, chance: float = 1) -> bool:
        """Without the habit no number is drawn, so that a seed's tidy game stays as it is."""
        return habit in self.habits and self.rng.random() < chance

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

    def lay_on_pile(self, player: Player) -> Act:
        """What is in the free hand. It ends as the card lands."""
        rng, spread = self.rng, 3.5 if Habit.LOOSE_PILE in self.habits else 1.4
        place = self.pile_at + np.append(rng.uniform(-spread, spread, 2), 0.3)
        if len(player.holding) == 1 and self.does(Habit.TOSSING, 0.45):
            yield from self._toss(player, place)
            return
        if self.does(Habit.MISSING_THE_PILE, 0.1):
            yield from self._miss(player, place)
        yield from self.reach(player, place, 0.8)
        angle = player.angle + rng.uniform(-0.4, 0.4)
        self.moment.discard += [
            Lying(it, player.grip, angle + 0.1 * at) for at, it in enumerate(player.holding)
        ]
        player.holding = []

    def _toss(self, player: Player, place: Points) -> Act:
        yield from self.reach(player, player.at(*self.rng.uniform((4, 12, 6), (14, 20, 10))), 0.5)
        card, start, spin = (
            Lying(player.holding.pop(), player.grip, player.angle),
            player.grip,
            self.rng.normal(0, 5),
        )
        self.moment.aside.append(card)
        for share in np.linspace(0, 1, round(self.rng.uniform(0.25, 0.45) * self.rate) + 1)[1:-1]:
            card.centre = (start + (place - start) * share) * (1, 1, 0) + (0, 0, 9)
            card.angle += spin / self.rate
            yield
        self.moment.aside.remove(card)
        self.moment.discard.append(Lying(card.card, place, card.angle))

    def _miss(self, player: Player, place: Points) -> Act:
        """The card comes down short of the pile, and is pushed on."""
        way = (player.rest - place) * (1, 1, 0)
        yield from self.reach(player, place + way / np.linalg.norm(way) * self.rng.uniform(8, 13), 0.6)
        held, short = player.holding, Lying(player.holding[0], player.grip, player.angle)
        player.holding = []
        self.moment.aside.append(short)
        yield from self.wait(self.rng.uniform(0.2, 0.8))
        self.moment.aside.remove(short)
        player.holding = held

    def fetch_from_stock(self, player: Player) -> Act:
        yield from self.reach(player, DRAW + (0, 0, 0.5), 0.8)
        yield from self.wait(0.2)

    def slide_to_the_edge(self, player: Player) -> Act:
        """A drawn card, if that is the habit."""
        if self.does(Habit.SLIDING_DRAWS, 0.5):
            player.holding, card = [], Lying(BACK, player.grip, player.angle)
            self.moment.aside.append(card)
            for _ in self.reach(player, player.at(6, 3, 0.3), 0.9):
                card.centre = player.grip * (1, 1, 0)
                yield
            self.moment.aside.remove(card)
            player.holding = [BACK]

    def draw(self, player: Player, by: Player | None = None) -> Act:
        """`by` is another, who draws the card and hands it over."""
        yield from self.fetch_from_stock(by or player)
        card, (by or player).holding = self.stock.pop(), [BACK]
        self.moment.draw = len(self.stock)
        self.note("draw", player)
        self.push(Move(player.name, "draws"))
        if by:
            yield from self.reach(by, player.fan + (0, 0, 2), 1.0)
            by.holding = []
            player.cards.append(card)
            return
        yield from self.slide_to_the_edge(player)
        yield from self.stow(player, [card])
