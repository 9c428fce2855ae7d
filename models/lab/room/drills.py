"""Games to learn from, in which everybody is busy all the time, and no path gives a cheat away."""

from collections.abc import Iterator
from functools import partial
from typing import Literal

from numpy.random import Generator

from models.lab.room import tricks
from models.lab.room.errands import Purpose, errand, fan_to_the_edge, fetch
from models.lab.room.filming import SeatedFilming
from models.lab.room.games import ELEVATIONS, SeatedGame, view_of
from models.lab.simulator import cheats, family
from models.lab.simulator.actors import Act
from models.lab.simulator.cheats import Trick
from models.lab.simulator.habits import HONEST, Habit
from models.lab.simulator.mogel.round import MogelRound
from models.lab.simulator.table_state import Keeps, Player, Thing
from models.lab.sprites import paint
from models.lab.sprites.invented_decks import Design
from vision.sources.frames import LOOKS_A_SECOND, Frame
from vision.table.layout import Layout

FIRST = 10_000
"""No game that is scored has a seed from here on."""
KEEPS: list[Keeps] = ["hand"] * 9
KEEPS += ["table", "lap"]
THINGS: tuple[Literal["napkin", "bowl", "phone"], ...] = "napkin", "bowl", "phone"
PURPOSES: dict[Purpose, int] = {"empty": 5, "touches": 2, "sorts": 5, "brings back": 7, "cheats": 15}
TRICKS: list[Trick] = [
    *(partial(errand, purpose=purpose) for purpose, times in PURPOSES.items() for _ in range(times)),
    *[tricks.slip_from_the_fan, fan_to_the_edge, cheats.sort, cheats.lay_card_aside] * 2,
    *(partial(fetch, kind=kind) for kind in ("phone",) * 5 + ("napkin", "bowl") * 2),
    *[cheats.drink, cheats.kick, tricks.slip_from_the_fan, *cheats.WITH_THE_FAN],
]


def _lay_things(rng: Generator, player: Player) -> None:
    for side, kind in zip(rng.permutation([-24, 17, 31]), THINGS, strict=True):
        ahead = rng.uniform(17, 30) if side == 17 else rng.uniform(6, 20)
        player.things[kind] = Thing(kind, player.at(side + rng.normal(0, 3), ahead))


class Drill(SeatedGame):
    size, tilt_spread = (800, 600), 7
    habits = HONEST - {Habit.ONLOOKER, Habit.PET}
    tricks, pause = TRICKS, (1.0, 5.0)

    def __init__(self, number: int, seconds: float = 30, design: Design | None = None) -> None:
        super().__init__(FIRST + number, seconds, design=design)

    def _prepare(self) -> None:
        for player in self.players.values():
            player.huddles = self.rng.random() < 0.15
            player.shows_faces = self.rng.random() < 0.85
            player.keeps = paint.pick(self.rng, KEEPS)
            player.fan = player.fan_place(player.keeps) + self.rng.normal(0, (1.5, 1.5, 0))
            del player.cards[paint.pick(self.rng, [5, 7, 10, 10]) :]
            _lay_things(self.rng, player)
        family.sit_down(self)
        for player in self.players.values():
            if self.rng.random() < 0.4:
                self._settle(player)

    def _settle(self, player: Player) -> None:
        anywhere = self.rng.uniform(9, 24), self.rng.uniform(1, 14), 2
        outward, ahead, player.rests_up = paint.pick(self.rng, [anywhere] * 3 + [*family.RESTS.values()])
        player.rests_at = outward, ahead

    def _turn(self, player: Player) -> Act:
        """After a play the hand may go straight on, with a second card or with none."""
        yield from family.hesitate(self, player)
        yield from super()._turn(player)
        if self.moves[-1].card and len(player.cards) > 1 and self.rng.random() < 0.6:
            onward = errand(self, player, "keeps back" if self.rng.random() < 0.6 else "empty")
            yield from self.filming.noting_what_shows(player, onward)

    def _fidget(self, player: Player) -> Act:
        rng = self.rng
        yield from self.wait(rng.uniform(0.8, 3))
        while self.t < self._seconds - 5:
            if player.name in self.busy or len(player.cards) < 2:
                yield
                continue
            if rng.random() < 0.3:
                self._settle(player)
            trick = paint.pick(rng, self.tricks)(self, player)
            act = self.perform(player, trick, paint.log_uniform(rng, 0.7, 1.6))
            yield from self.filming.noting_what_shows(player, act)
            yield from self.wait(paint.log_uniform(rng, 0.2, 2.5))
        yield from self.wait(1.5)


class BoxedDrill(MogelRound):
    """The same tricks in the boxed game, between its gifts, slaps and races."""

    def __init__(self, seed: int, seconds: float = 40) -> None:
        super().__init__(seed, Drill.habits)
        self.rate, self._seconds = LOOKS_A_SECOND, seconds
        for player in self.players.values():
            player.shows_faces = True
            _lay_things(self.rng, player)
        self.filming = SeatedFilming(self.rng, self, self.stage, ELEVATIONS[view_of(seed)], (1024, 768))

    @property
    def layout(self) -> Layout:
        return self.filming.layout

    def frames(self) -> Iterator[Frame]:
        return self.filming.frames([self.whole_game()])

    @property
    def _goes_on(self) -> bool:
        return super()._goes_on and self.t < self._seconds

    def _cheat(self, in_turn: Player) -> list[Act]:
        return [
            self._after(0, 1, it, self._trick(it))
            for it in self._others(in_turn)
            if it.name != self.game.guard and len(it.cards) > 2
        ]

    def _trick(self, player: Player) -> Act:
        tricks: list[Trick] = [partial(errand, purpose="cheats")] if self.rng.random() < 0.5 else TRICKS
        return self.filming.noting_what_shows(player, paint.pick(self.rng, tricks)(self, player))
