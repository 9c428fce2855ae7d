"""A whole round of the boxed game, with its gifts, slaps and races, at a table that the seed invents."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, zip_longest

import cv2
import numpy as np

from models.lab.simulator import cheats
from models.lab.simulator.actors import Act, Actors
from models.lab.simulator.camera_and_table import DISCARD
from models.lab.simulator.family import between_turns, hesitate, meanwhile, take_up
from models.lab.simulator.filming import Filming
from models.lab.simulator.habits import NO_HABITS, Habits
from models.lab.simulator.moths.short_game import RATE, framing, invent_stage
from models.lab.simulator.renderer import Room
from models.lab.simulator.table_state import Lying, Player, level
from models.lab.sprites import furniture, paint
from referee.deck import BACK
from referee.game import Move, Setup
from referee.games.mogel.cards import ANT, COCKROACH, DECK, MOSQUITO, MOTH, SPIDER, kind
from referee.games.mogel.verbs import MogelVerb
from referee.rules.cheating import number
from referee.verbs import Verb
from vision.sources.open_source import Frame
from vision.table.layout import Layout

FULL_HD = (1920, 1080)
CHEATS, MISTAKES = 0.3, 0.02
"""The share of turns in which another player drops a moth, and in which a wrong number is played."""


def together(acts: Iterable[Act]) -> Act:
    return (None for _ in zip_longest(*acts))


class MogelRound(Actors):
    def __init__(self, seed: int, habits: Habits = NO_HABITS) -> None:
        rng, self.seed = np.random.default_rng([seed, 8]), seed
        stage = invent_stage(rng, seed)
        lens = replace(stage.lens, size=FULL_HD, zoom=1, shift=0)
        self.stage = replace(stage, lens=framing(lens, stage.top, list(stage.seats.values())))
        self.setup = Setup("mogel", tuple(stage.seats), paint.pick(rng, list(stage.seats)))
        stock = [card for card, count in DECK.items() for _ in range(count)]
        rng.shuffle(stock)
        self.starter = stock.pop()
        players = [
            Player(name, seat, rng.uniform(0.8, 1.1), rng.random() < 0.3, shows_faces=rng.random() < 0.5)
            for name, seat in stage.seats.items()
        ]
        super().__init__(rng, replace(self.setup, starter=self.starter), players, RATE, stock)
        self.moment.discard.append(Lying(self.starter, DISCARD.copy(), 0.1))
        take_up(self, habits)

    @property
    def layout(self) -> Layout:
        return self.stage.layout

    def frames(self) -> Iterator[Frame]:
        rng = np.random.default_rng([self.seed, 9])
        floor = cv2.convertScaleAbs(cv2.resize(furniture.any_surface(rng, (640, 360)), FULL_HD), alpha=0.75)
        room = Room(rng, self.stage, furniture.any_surface(rng, (800, 800)), floor, deck="mogel")
        return Filming(rng, self.stage, room).frames(self, [self.whole_game()])

    def play_unfilmed(self) -> None:
        for index, _ in enumerate(self.whole_game(), 1):
            self.t = index / self.rate

    @property
    def _goes_on(self) -> bool:
        """A round is also cut short before its draw pile would have to be remade."""
        return len(self.stock) >= len(self.players) and all(it.cards for it in self.players.values())

    def _others(self, player: Player) -> list[Player]:
        return [other for other in self.players.values() if other is not player]

    def _after(self, least: float, most: float, player: Player, act: Act, pace: float = 1) -> Act:
        yield from self.wait(self.rng.uniform(least, most))
        yield from self.perform(player, act, pace * self.rng.uniform(0.85, 1.4))

    def whole_game(self) -> Act:
        yield from self.wait(1.5)
        while self._goes_on:
            player = self.players[str(self.game.turn)]
            fitting = [card for card in player.cards if card in self.game.playable(player.name)]
            unfit = [card for card in player.cards if card not in fitting and not kind(card)]
            cards = unfit if unfit and self.rng.random() < MISTAKES else fitting
            card = paint.pick(self.rng, cards) if cards else None
            turn = self._lay(player, card) if card else self.draw(player)
            acts = [self._after(0, 0.8, player, chain(hesitate(self, player), turn))]
            acts += [self._react(player, card)] if card and kind(card) else self._cheat(player)
            yield from together(acts if card and kind(card) else [*acts, meanwhile(self, player)])
            yield from between_turns(self)
        yield from self.wait(3)

    def _cheat(self, in_turn: Player) -> list[Act]:
        for player in self._others(in_turn):
            moths = [card for card in player.cards if kind(card) == MOTH]
            if moths and player.name != self.game.guard and player.cards[1:] and self.rng.random() < CHEATS:
                return [self._after(0, 0.5, player, self._drop(player, moths[0]))]
        return []

    def _drop(self, player: Player, card: str) -> Act:
        yield from self.pull(player, card)
        yield from self.reach(player, cheats.near(self, player, 26, -8, 0.5), 0.8)
        cheats.let_fall(self, player, "drop")

    def _bring(self, player: Player, card: str) -> Act:
        yield from self.pull(player, card)
        player.holding = [card]
        yield from self.lay_on_pile(player)

    def _lay(self, player: Player, card: str) -> Act:
        yield from self._bring(player, card)
        self.note("play", player, card=card)
        self.push(Move(player.name, Verb.PLAYS, card))

    def _react(self, player: Player, card: str) -> Act:
        """Starts the moment that the card is down, while its player's hand is still there."""
        before = len(self.moves)
        while len(self.moves) == before:
            yield
        if not player.cards:
            return
        others = self._others(player)
        if kind(card) == ANT:
            yield from together([self._after(0.3, 0.8 * len(others), it, self.draw(it)) for it in others])
        elif kind(card) == SPIDER:
            taker = paint.pick(self.rng, others)
            yield from self._after(0.3, 1.5, player, self._give(player, taker))
            self.note("give", player, owner=taker.name, within=3)
            self.push(Move(player.name, MogelVerb.GIVES, owner=taker.name))
        elif kind(card) == MOSQUITO:
            yield from self._slap(others)
        elif kind(card) == COCKROACH:
            racers = [it for it in self.players.values() if number(card) in map(number, self._honest(it))]
            acts = [self._after(0.3, 2, it, self._race(it, card, before + 1), 1.5) for it in racers]
            yield from together(acts)

    def _honest(self, player: Player) -> list[str]:
        return [card for card in player.cards if kind(card) != MOTH]

    def _give(self, giver: Player, taker: Player) -> Act:
        card = paint.pick(self.rng, giver.cards)
        yield from self.pull(giver, card)
        giver.holding = [BACK]
        yield from self.reach(giver, taker.fan + level(taker.seat.facing) * 4, 1.1)
        yield from self.wait(0.3)
        giver.holding = []
        taker.cards.append(card)
        self.note("hands over", giver, host=taker.name)

    def _slap(self, others: list[Player]) -> Act:
        order: list[Player] = []

        def slap(player: Player) -> Act:
            yield from self.reach(player, self.pile_at + level(player.seat.facing) * 5 + (0, 0, 1), 0.4)
            order.append(player)
            self.moment.discard[-1].centre += np.append(self.rng.normal(0, 0.3, 2), 0)
            self.note("slaps", player)
            while len(order) < len(others):
                yield
            yield from self.wait(0.4)

        yield from together([self._after(0.3, 1.2, it, slap(it)) for it in others])
        loser = order[-1]
        yield from together([self._after(0, 2, it, self._give(it, loser)) for it in self._others(loser)])
        self.note("slap", loser, within=4)
        self.push(Move(loser.name, MogelVerb.LOSES))

    def _race(self, player: Player, cockroach: str, moves_before: int) -> Act:
        if len(self.moves) > moves_before:
            return
        card = next(it for it in self._honest(player) if number(it) == number(cockroach))
        yield from self._bring(player, card)
        if len(self.moves) == moves_before:
            self.note("race", player, card=card)
            self.push(Move(player.name, MogelVerb.RACES, card))
            return
        too_late = self.moment.discard[-1]
        self.note("too late", player, card=card)
        yield from self.wait(self.rng.uniform(0.3, 1.2))
        self.moment.discard.remove(too_late)
        player.holding = [card]
        self.note("takes back", player, card=self.moment.discard[-1].card)
        yield from self.stow(player, [card])
