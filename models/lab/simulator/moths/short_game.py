"""Half a minute of a game at a table that the seed invents, dense with cheats and their look-alikes."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import cv2
import numpy as np
from numpy.random import Generator

from models.lab.simulator import cheats
from models.lab.simulator.actors import Act
from models.lab.simulator.camera_and_table import Lens, Seat, Stage, seats_around
from models.lab.simulator.filming import Filming
from models.lab.simulator.moths.actors import MothsTroupe
from models.lab.simulator.moths.mishaps import MISHAPS, two_quick_plays
from models.lab.simulator.renderer import Room
from models.lab.simulator.table_state import Keeps, Player, Thing
from models.lab.sprites import furniture, paint
from referee.game import Setup
from vision.images.geometry import Picture
from vision.sources.open_source import Frame

NAMES = ("North", "East", "South", "West", "Fifth")
TILTS = {"overhead": 0, "tilted": 35, "low": 55}
"""Degrees from straight down: the low camera is 35 degrees above the table top."""
SECONDS, RATE = 30, 15


def view_of(seed: int) -> str:
    return list(TILTS)[seed % 3]


def framing(lens: Lens, top: tuple[float, float], seats: list[Seat]) -> Lens:
    """The lens, zoomed to take in the table and some floor past each seat."""
    players = [Player("", seat) for seat in seats]
    needed = [player.at(side, -18, up) for player in players for side in (-28, 28) for up in (0, 10)]
    seen = (
        lens.project(np.array([*needed, (0, top[1] / 2, 0), (0, -top[1] / 2, 0)])) - np.array(lens.size) / 2
    )
    zoom = min(lens.size[0] / 2 / np.abs(seen[:, 0]).max(), lens.size[1] / np.ptp(seen[:, 1]))
    return replace(lens, zoom=zoom, shift=zoom * (seen[:, 1].min() + seen[:, 1].max()) / 2)


def invent_stage(rng: Generator, seed: int) -> Stage:
    """The view, the seats and the shape turn with the seed, so that every 18 seeds hold each mix once."""
    tilt, count, is_round = np.radians(TILTS[view_of(seed)]), 3 + seed // 3 % 3, bool(seed // 9 % 2)
    width = (70 + 7 * count if is_round else 60 + 18 * count) * rng.uniform(0.95, 1.05)
    top = width, width if is_round else rng.uniform(68, 80)
    lens = Lens((1920, 1080) if seed % 5 == 4 else (1280, 720), tilt, rng.uniform(140, 180), 1)
    seats = seats_around(top, is_round, count, camera_side_free=tilt > 0)
    lens = framing(lens, top, seats)
    return Stage(lens, top, is_round, dict(zip(NAMES, seats, strict=False)))


def _invent_player(rng: Generator, name: str, stage: Stage, huddles: bool) -> Player:
    habits: list[Keeps] = ["hand", "hand", "hand", "hand", "hand", "hand", "table", "lap"]
    keeps = paint.pick(rng, habits)
    faces = keeps != "table" and rng.random() < 0.5
    player = Player(name, stage.seats[name], rng.uniform(0.8, 1.1), rng.random() < 0.3, keeps, faces, huddles)
    player.things = {"mug": Thing("mug", player.at(24, 13)), "napkin": Thing("napkin", player.at(14, 21))}
    return player


class ShortGame(MothsTroupe):
    def __init__(self, seed: int, photographed: Sequence[Picture] = (), guard: str | None = None) -> None:
        """Every other game has `photographed` hands, if there are any."""
        rng = np.random.default_rng([seed, 4])
        self.stage = stage = invent_stage(rng, seed)
        chosen = paint.pick(rng, [*stage.seats, "Parent", "Parent"])
        self.setup = Setup("moths", tuple(stage.seats), guard or chosen, {"deal": 9})
        top = furniture.any_surface(rng, (800, 800))
        floor = cv2.resize(furniture.any_surface(rng, (640, 360)), stage.lens.size)
        self.room = Room(
            rng, stage, top, cv2.convertScaleAbs(floor, alpha=0.75), photographed if seed % 2 else ()
        )
        players = [_invent_player(rng, name, stage, huddles=bool(seed // 18 % 2)) for name in stage.seats]
        super().__init__(rng, replace(self.setup, starter="2"), players, RATE)
        self.seed = seed
        self._mishap = MISHAPS[seed // 3 % len(MISHAPS)]
        self._cheats = list(rng.permutation([*cheats.CHEATS, "drop", "under"]))
        self._filming = Filming(rng, stage, self.room)

    def frames(self, *script: Act) -> Iterator[Frame]:
        """The acts of `script` run side by side, in place of the game."""
        acts = list(script) or [self._turns(), *(self._fidget(player) for player in self.players.values())]
        return self._filming.frames(self, acts)

    def _may_cheat(self, player: Player) -> bool:
        return player.name != self.game.guard and len(player.cards) > 3

    def _turns(self) -> Act:
        rng, doubled, mishap_at = self.rng, False, self.rng.uniform(6, 18)
        yield from self.wait(1.2)
        if self.seed % 2:
            yield from two_quick_plays(self)
        while self.t < SECONDS - 3 and self.game.turn:
            if self.t > mishap_at:
                player, mishap_at = paint.pick(rng, list(self.players.values())), SECONDS
                self.note("mishap", player, how=self._mishap.__name__)
                yield from self.perform(player, self._mishap(self, player))
                continue
            player = self.players[self.game.turn]
            while player.name in self.busy:
                yield
            card, act = self.choice(player), self.take_turn(player)
            if rng.random() < 0.25:
                act = self.draw(player)
            elif card and not doubled and self._may_cheat(player) and rng.random() < 0.4:
                spare = [
                    other for index, other in enumerate(player.cards) if index != player.cards.index(card)
                ]
                act, doubled = self.play(player, card, under_it=spare[-1]), True
            yield from self.perform(player, act, rng.uniform(0.85, 1.4))
            yield from self.wait(rng.uniform(0, 1.2))
        yield from self.wait(2)

    def _fidget(self, player: Player) -> Act:
        rng = self.rng
        yield from self.wait(rng.uniform(1.5, 4))
        while self.t < SECONDS - 3:
            while player.name in self.busy or (self.game.turn == player.name and self.t < SECONDS):
                yield
            # A card that goes from the lap to the floor never shows above the table.
            if self._cheats and self._may_cheat(player) and player.keeps != "lap" and rng.random() < 0.45:
                how = self._cheats.pop()
                trick = cheats.CHEATS["drop" if how == "sleeve" and player.keeps == "table" else how]
            else:
                trick = paint.pick(rng, cheats.LOOK_ALIKES + cheats.WITH_THE_FAN * (player.keeps == "hand"))
            yield from self.perform(player, trick(self, player), paint.log_uniform(rng, 0.75, 1.9))
            yield from self.wait(rng.uniform(0.6, 1.6))
        yield from self.wait(2)
