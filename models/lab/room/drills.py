"""Games to learn from, in which everybody is busy all the time, and no path gives a cheat away."""

from functools import partial

from models.lab.room import tricks
from models.lab.room.errands import Purpose, errand, fan_to_the_edge
from models.lab.room.games import SeatedGame
from models.lab.simulator import cheats
from models.lab.simulator.actors import Act
from models.lab.simulator.cheats import Trick
from models.lab.simulator.table_state import Keeps, Player
from models.lab.sprites import paint
from models.lab.sprites.invented_decks import Design

FIRST = 10_000
"""No game that is scored has a seed from here on."""
KEEPS: dict[Keeps, int] = {"hand": 9, "table": 2, "lap": 1}
HABITS = [where for where, times in KEEPS.items() for _ in range(times)]
PURPOSES: dict[Purpose, int] = {"empty": 5, "touches": 2, "sorts": 5, "brings back": 7, "cheats": 15}
TRICKS: list[Trick] = [
    *(partial(errand, purpose=purpose) for purpose, times in PURPOSES.items() for _ in range(times)),
    *[tricks.slip_from_the_fan, fan_to_the_edge, cheats.sort, cheats.lay_card_aside] * 2,
    *[cheats.drink, cheats.kick, tricks.slip_from_the_fan, *cheats.WITH_THE_FAN],
]


class Drill(SeatedGame):
    size, tilt_spread = (960, 720), 7

    def __init__(self, number: int, seconds: float = 30, design: Design | None = None) -> None:
        super().__init__(FIRST + number, seconds, honest=True, design=design)  # honest play's pace of turns
        for player in self.players.values():
            player.huddles = self.rng.random() < 0.15
            player.shows_faces = self.rng.random() < 0.85
            player.keeps = paint.pick(self.rng, HABITS)
            player.fan = player.fan_place(player.keeps) + self.rng.normal(0, (1.5, 1.5, 0))
            del player.cards[paint.pick(self.rng, [4, 5, 7, 10, 10]) :]
            self._settle(player)
            player.hand = player.rest

    def _settle(self, player: Player) -> None:
        player.rests_at = self.rng.uniform(9, 24), self.rng.uniform(1, 14)

    def _fidget(self, player: Player) -> Act:
        rng = self.rng
        yield from self.wait(rng.uniform(0.8, 3))
        while self.t < self._seconds - 5:
            if player.name in self.busy or len(player.cards) < 2:
                yield
                continue
            if rng.random() < 0.3:
                self._settle(player)
            trick = paint.pick(rng, TRICKS)(self, player)
            yield from self.perform(player, trick, paint.log_uniform(rng, 0.7, 1.6))
            yield from self.wait(paint.log_uniform(rng, 0.2, 2.5))
        yield from self.wait(1.5)
