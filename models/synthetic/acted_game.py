"""Four drawn players act out a game of False Moths, cheats included."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from models.synthetic.room import LAYOUT, Lying, Moment, Player, Room
from referee.deck import BACK
from referee.game import Move, Setup
from referee.moths import MOTH, Moths, number
from vision.geometry import Points
from vision.source import LOOKS_A_SECOND, Frame

SETUP = Setup("moths", tuple(LAYOUT.seats), "North", {"deal": 5})
CHEATS = ("East", "West")
"""They get three moths each and keep one, so the winner plays out in the open and needs no tap."""

Act = Iterator[None]
"""Yields once a frame."""


class ActedGame:
    def __init__(self, seed: int) -> None:
        self._rng = rng = np.random.default_rng(seed)
        self._room = Room(rng)
        self.truth: list[dict[str, Any]] = []
        """What happened, for scoring. The pipeline never sees it."""
        self.orders: list[tuple[str, str]] = []
        """What the page tells a player to do: `pick-up` or `take-back`, and who."""
        self.paused = False
        self._t = 0.0
        self._players = {
            name: Player(name, np.pi + index * np.pi / 2) for index, name in enumerate(LAYOUT.seats)
        }
        self._busy: set[str] = set()
        self._fouled = False

        self._stock = [card for card, count in Moths.own_deck.items() if card != MOTH for _ in range(count)]
        rng.shuffle(self._stock)
        self._stock.remove("2")
        for name, player in self._players.items():
            player.cards = [MOTH] * 3 if name in CHEATS else []
            player.cards += [self._stock.pop() for _ in range(5 - len(player.cards))]
        self._moves: list[Move] = []
        self._game = Moths(replace(SETUP, starter="2"))
        self._moment = Moment(
            list(self._players.values()), [Lying("2", LAYOUT.discard, 0.1)], len(self._stock)
        )

    def frames(self) -> Iterator[Frame]:
        """Ends once someone has won."""
        sneaking = self._sneak()
        for index, _ in enumerate(self._play()):
            next(sneaking, None)
            self._t = index / LOOKS_A_SECOND
            yield Frame(self._t, self._room.draw(self._moment))

    def _note(self, event: str, player: Player, **more: str) -> None:
        self.truth.append({"t": self._t, "event": event, "player": player.name, **more})

    def _push(self, move: Move) -> None:
        self._moves.append(move)
        for foul in self._game.push(move):
            self._note("foul", self._players[foul.player], rule=foul.rule)

    def _wait(self, seconds: float) -> Act:
        yield from [None] * round(seconds * LOOKS_A_SECOND)

    def _reach(self, player: Player, grip: Points | None, seconds: float) -> Act:
        """Moves the free hand until its card would be at `grip`, or back to rest."""
        start, end = player.hand, player.rest if grip is None else player.hand_for(grip)
        steps = round(seconds * self._rng.uniform(0.9, 1.15) * LOOKS_A_SECOND)
        for share in np.arange(1, steps + 1) / steps:
            player.hand = start + (end - start) * share**2 * (3 - 2 * share)
            yield

    def _with_hand(self, player: Player, act: Act) -> Act:
        while player.name in self._busy:
            yield
        self._busy.add(player.name)
        yield from act
        yield from self._reach(player, None, 0.6)
        self._busy.remove(player.name)

    def _play(self) -> Act:
        yield from self._wait(1)
        while self._game.turn and self._stock:
            if self.orders:
                order, name = self.orders.pop(0)
                yield from self._with_hand(self._players[name], self._obey(order, self._players[name]))
            elif not self.paused:
                player = self._players[self._game.turn]
                yield from self._with_hand(player, self._take_turn(player))
                if self.truth[-1]["event"] == "foul":
                    yield from self._wait(5)
            yield from self._wait(0.7)
        yield from self._wait(2)

    def _take_turn(self, player: Player) -> Act:
        game = self._game
        honest = sorted((card for card in player.cards if card != MOTH), key=lambda card: number(card) or 11)
        allowed = [card for card in honest if card in game.playable(player.name)]
        if (
            honest
            and not allowed
            and player.name in CHEATS
            and not self._fouled
            and not game.owes(player.name)
        ):
            allowed, self._fouled = honest, True
        if game.owes(player.name) or not allowed:
            yield from self._reach(player, LAYOUT.draw, 0.8)
            yield from self._wait(0.2)
            card, player.holding, self._moment.draw = self._stock.pop(), BACK, len(self._stock)
            self._note("draw", player)
            self._push(Move(player.name, "draws"))
            yield from self._stow(player, [card])
            return
        yield from self._pull(player, allowed[0])
        player.holding = allowed[0]
        yield from self._reach(player, LAYOUT.discard + self._rng.uniform(-13, 13, 2), 0.8)
        self._moment.discard.append(
            Lying(allowed[0], player.grip, player.angle + self._rng.uniform(-0.4, 0.4))
        )
        player.holding = None
        self._note("play", player, card=allowed[0])
        self._push(Move(player.name, "plays", allowed[0]))

    def _pull(self, player: Player, card: str) -> Act:
        yield from self._reach(player, player.fan, 0.5)
        player.cards.remove(card)
        player.holding = BACK
        yield from self._wait(0.2)

    def _stow(self, player: Player, cards: list[str]) -> Act:
        yield from self._reach(player, player.fan, 0.8)
        player.holding = None
        player.cards += cards

    def _obey(self, order: str, player: Player) -> Act:
        pile = self._moment.discard
        if order == "pick-up":
            self._push(Move(player.name, "caught"))
            taken = len(pile)
        elif self._moves and self._moves[-1].player == player.name and self._moves[-1].verb == "plays":
            self._moves.pop()
            self._game, taken = Moths(self._game.setup), 1
            for move in self._moves:
                self._game.push(move)
        else:
            return
        if taken:
            yield from self._reach(player, pile[-1].centre, 0.9)
            cards = [pile.pop().card for _ in range(taken)]
            player.holding = cards[0]
            yield from self._stow(player, cards)
            yield from self._wait(1.5)

    def _sneak(self) -> Act:
        ways = [self._drop, self._lap, self._slide_under, self._slide_under, self._lap, self._drop]
        for index, way in enumerate(ways):
            yield from self._wait(self._rng.uniform(5, 8))
            player = self._players["South" if way == self._lap else CHEATS[index in (2, 5)]]
            while self.paused or self._game.turn == player.name:
                yield
            if self._game.turn and self._game.guard != player.name:
                yield from self._with_hand(player, way(player))

    def _drop(self, player: Player) -> Act:
        yield from self._pull(player, MOTH)
        yield from self._reach(player, player.at(175, -5), 0.9)
        falling, player.holding = Lying(BACK, player.grip, player.angle), None
        self._moment.floor.append(falling)
        self._note("cheat", player, how="drop")
        drift = player.at(235, -62) - falling.centre
        for _ in range(5):
            falling.centre, falling.angle, falling.size = (
                falling.centre + drift / 5,
                falling.angle + 0.3,
                falling.size - 0.07,
            )
            yield

    def _slide_under(self, player: Player) -> Act:
        yield from self._pull(player, MOTH)
        yield from self._dip(player)
        player.holding = None
        self._note("cheat", player, how="under")
        yield from self._surface(player)

    def _lap(self, player: Player) -> Act:
        yield from self._dip(player)
        self._note("innocent", player, how="lap")
        yield from self._surface(player)

    def _dip(self, player: Player) -> Act:
        yield from self._reach(player, player.at(75, -25), 0.8)
        player.under_table = True
        yield from self._reach(player, player.at(70, 110), 0.5)
        yield from self._wait(0.4)

    def _surface(self, player: Player) -> Act:
        yield from self._reach(player, player.at(75, -25), 0.5)
        player.under_table = False
