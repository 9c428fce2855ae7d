"""Whole games with their truth, played by seated people."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile

import numpy as np

from models.lab.room import tricks
from models.lab.room.filming import SeatedFilming
from models.lab.simulator import cheats, family
from models.lab.simulator.actors import Act
from models.lab.simulator.camera_and_table import Lens, Stage, seats_around
from models.lab.simulator.habits import HONEST, Habits
from models.lab.simulator.mbogo.game import MbogoGame
from models.lab.simulator.mogel.round import MogelRound
from models.lab.simulator.moths.actors import MothsTroupe
from models.lab.simulator.moths.short_game import NAMES
from models.lab.simulator.moths.whole_game import WholeGame
from models.lab.simulator.table_state import Player, Thing
from models.lab.sprites import paint
from models.lab.sprites.invented_decks import Design
from referee.game import Setup
from referee.games import new_game
from referee.games.moths.names import MOTH
from vision.sources.frames import Frame
from vision.sources.open_source import LOOKS_A_SECOND

ELEVATIONS = {"overhead": 86, "shelf": 57, "low": 40}
"""Degrees above the table top."""


def view_of(seed: int) -> str:
    return list(ELEVATIONS)[seed % 3]


class SeatedGame(MothsTroupe):
    """False Moths at a table that the seed invents, dense with cheats and with what looks like them."""

    size, tilt_spread = (1280, 960), 3
    """The picture's pixels, and the degrees by which the camera may stand above or below its view's."""
    rate = LOOKS_A_SECOND
    pause = (0.0, 0.5)
    """The least and the most seconds between two turns."""

    def __init__(
        self,
        seed: int,
        seconds: float = 36,
        guard: str = "Parent",
        design: Design | None = None,
    ) -> None:
        rng, self.seed, self._seconds = np.random.default_rng([seed, 8]), seed, seconds
        count, is_round = (4, 3, 4, 5)[seed // 3 % 4], seed % 5 == 4
        width = rng.uniform(92, 112) + 14 * (count > 4)
        top = width, width if is_round else rng.uniform(74, 88)
        seats = dict(zip(NAMES, seats_around(top, is_round, count, camera_side_free=False), strict=False))
        players = [
            Player(name, seat, rng.uniform(0.9, 1.2), rng.random() < 0.3) for name, seat in seats.items()
        ]
        for player in players:
            player.shows_faces, player.things = True, {"mug": Thing("mug", player.at(27, 15))}
        self.setup = Setup("moths", tuple(seats), guard, {"deal": 10})
        super().__init__(rng, replace(self.setup, starter="2"), players, self.rate)
        self._prepare()
        self.stage = Stage(Lens(self.size, 0, 1, 1), top, is_round, seats)
        elevation = ELEVATIONS[view_of(seed)] + rng.uniform(-self.tilt_spread, self.tilt_spread)
        self.filming = SeatedFilming(rng, self, self.stage, elevation, self.size, design=design)
        self.layout = self.filming.layout

    def _prepare(self) -> None:
        """Before the room is furnished."""

    def frames(self, *script: Act) -> Iterator[Frame]:
        """The acts of `script` run side by side, in place of the game."""
        return self.filming.frames(script or self.acts())

    def acts(self) -> list[Act]:
        return [self._turns(), *map(self._fidget, self.players.values())]

    def _turns(self) -> Act:
        yield from self.wait(1)
        while self.t < self._seconds - 4 and self.game.turn:
            player = self.players[self.game.turn]
            while player.name in self.busy:
                yield
            if not self.stock and not self.choice(player):
                break  # nobody here can reshuffle
            yield from self.perform(player, self._turn(player), self.rng.uniform(0.85, 1.3))
            yield from self.wait(self.rng.uniform(*self.pause))
        yield from self.wait(2)

    def _turn(self, player: Player) -> Act:
        return self.draw(player) if self.rng.random() < 0.2 and self.stock else self.take_turn(player)

    def _fidget(self, player: Player) -> Act:
        rng = self.rng
        yield from self.wait(rng.uniform(1.2, 4))
        while self.t < self._seconds - 6:
            if player.name in self.busy or self.game.turn == player.name:
                yield
                continue
            cheating = len(player.cards) > 3 and rng.random() < 0.42
            trick = paint.pick(
                rng, [*tricks.CHEATS.values()] if cheating else [*tricks.LOOK_ALIKES, cheats.lower_cards]
            )
            act = self.perform(player, trick(self, player), paint.log_uniform(rng, 0.8, 1.5))
            yield from self.filming.noting_what_shows(player, act) if cheating else act
            pause = rng.uniform(1.5, 3)
            yield from self.wait(min(pause, self._seconds - self.t))
        yield from self.wait(2)


class FamilyMoths(SeatedGame):
    """A whole game with these habits."""

    size = (1600, 1200)

    def __init__(self, seed: int, habits: Habits = HONEST, seconds: float = 300, fouls: float = 0) -> None:
        self.habits = habits
        super().__init__(seed, guard="North")
        self._game = WholeGame(self, seconds, fouls=fouls)

    def _prepare(self) -> None:
        """The troupe plays without moths, and the rules have to know when its draw pile runs out."""
        self.setup = replace(self.setup, counts={**self.game.counts, MOTH: 0})
        self.game = new_game(replace(self.setup, starter=self.game.setup.starter))
        for player in self.players.values():
            player.things = {}
        family.take_up(self, self.habits)

    def acts(self) -> list[Act]:
        return [self._game.play()]


class SeatedRound:
    """A game of MBOGO, or a round of the boxed game, with seated people."""

    def __init__(self, game: MbogoGame | MogelRound, seconds: float = 300) -> None:
        self.seed, self.setup, self.truth, self._game, self._seconds = (
            game.seed,
            game.setup,
            game.truth,
            game,
            seconds,
        )
        for player in game.players.values():
            player.shows_faces = True
        rng, elevation = np.random.default_rng([game.seed, 11]), ELEVATIONS[view_of(game.seed)]
        self._filming = SeatedFilming(rng, game, game.stage, elevation, (1920, 1080))
        self.layout = self._filming.layout

    def frames(self) -> Iterator[Frame]:
        return takewhile(lambda it: it.t < self._seconds, self._filming.frames([self._game.whole_game()]))
