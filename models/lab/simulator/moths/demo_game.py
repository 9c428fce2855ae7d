"""Four drawn players act out a whole game of False Moths, cheats included."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from models.lab.simulator import cheats
from models.lab.simulator.actors import Act
from models.lab.simulator.camera_and_table import Lens, Seat, Stage
from models.lab.simulator.moths.actors import MothsTroupe
from models.lab.simulator.renderer import Room
from models.lab.simulator.table_state import Player
from models.lab.sprites import furniture
from referee.game import Setup
from referee.games.moths.names import MOTH
from vision.sources.open_source import LOOKS_A_SECOND, Frame

STAGE = Stage(
    Lens((1280, 720), tilt=0, distance=170, zoom=8.2),
    (96, 62),
    is_round=False,
    seats={
        "North": Seat((0, -31), np.pi),
        "East": Seat((48, 0), -np.pi / 2),
        "South": Seat((0, 31), 0),
        "West": Seat((-48, 0), np.pi / 2),
    },
)
SETUP = Setup("moths", tuple(STAGE.seats), "North", {"deal": 5})
CHEATS = ("East", "West")
"""They get three moths each and keep one, so the winner plays out in the open and needs no tap."""


class ActedGame(MothsTroupe):
    def __init__(self, seed: int) -> None:
        rng = np.random.default_rng(seed)
        top, floor = (
            furniture.wood(rng, (800, 500), (92, 142, 188)),
            furniture.cloth(rng, (1280, 720), (112, 104, 96)),
        )
        self._room = Room(rng, STAGE, top, floor)
        players = [
            Player(name, seat, 0.85, cards=[MOTH] * 3 * (name in CHEATS))
            for name, seat in STAGE.seats.items()
        ]
        super().__init__(rng, replace(SETUP, starter="2"), players, LOOKS_A_SECOND)
        self.setup, self.stage = SETUP, STAGE
        self._fouled = False

    def frames(self) -> Iterator[Frame]:
        """Ends once someone has won."""
        sneaking = self._sneak()
        for index, _ in enumerate(self._play()):
            next(sneaking, None)
            cheats.fall(self)
            self.t = index / self.rate
            yield Frame(self.t, self._room.draw(self.moment))

    def _play(self) -> Act:
        yield from self.wait(1)
        while self.game.turn and self.stock:
            player = self.players[self.game.turn]
            yield from self.perform(player, self._turn_or_foul(player))
            if self.truth[-1]["event"] == "foul":
                yield from self.wait(5)
            yield from self.wait(0.7)
        yield from self.wait(2)

    def _turn_or_foul(self, player: Player) -> Act:
        stuck = not self.choice(player) and not self.game.owes(player.name)
        if stuck and player.name in CHEATS and not self._fouled and self.honest_cards(player):
            self._fouled = True
            yield from self.play(player, self.honest_cards(player)[0])
        else:
            yield from self.take_turn(player)

    def _sneak(self) -> Act:
        drop, under, lap = cheats.drop, cheats.slide_under, cheats.hand_to_lap
        for index, way in enumerate([drop, lap, under, under, lap, drop]):
            yield from self.wait(self.rng.uniform(5, 8))
            player = self.players["South" if way is lap else CHEATS[index in (2, 5)]]
            while self.game.turn == player.name:
                yield
            if self.game.turn and self.game.guard != player.name:
                yield from self.perform(player, way(self, player))
