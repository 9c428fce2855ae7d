"""Films drawn players as a webcam would: with streaks, grain, a colour cast and knocks."""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np
from numpy.random import Generator

from models.lab.simulator import cheats
from models.lab.simulator.actors import Act, Actors
from models.lab.simulator.camera_and_table import Stage
from models.lab.simulator.renderer import Room
from models.lab.simulator.table_state import Moment, Player
from models.lab.sprites import paint
from vision.images.geometry import Picture
from vision.sources.open_source import Frame

SHUTTER = 1 / 60


class Filming:
    def __init__(self, rng: Generator, stage: Stage, room: Room) -> None:
        self._lens, self._room = stage.lens, room
        self._balance = np.diag(rng.uniform(0.8, 1.1) * (1 + rng.normal(0, 0.05, 3)))
        self._grain = [rng.integers(0, 7, (*stage.lens.size[::-1], 3), np.uint8) for _ in range(3)]

    def frames(self, troupe: Actors, acts: Sequence[Act]) -> Iterator[Frame]:
        """The acts run side by side."""
        index, players = 0, troupe.players.values()
        while acts:
            troupe.t, before = index / troupe.rate, [player.hand for player in players]
            acts = [act for act in acts if next(act, False) is None]
            cheats.fall(troupe)
            picture = self._room.draw(troupe.moment)
            for player, hand in zip(players, before, strict=True):
                self._streak(picture, player, hand, troupe.rate)
            yield Frame(troupe.t, self._film(picture, troupe.moment, index))
            index += 1

    def _streak(self, picture: Picture, player: Player, before: Picture, rate: int) -> None:
        lens = self._lens
        smear = (lens.project(player.hand) - lens.project(before)) * rate * SHUTTER
        if (reach := int(np.abs(smear).max() / 2)) >= 1:
            kernel = np.zeros((2 * reach + 1, 2 * reach + 1), np.float32)
            cv2.line(kernel, paint.pixel(reach - smear / 2), paint.pixel(reach + smear / 2), (1,))
            middle, half = lens.project((player.hand + player.grip) / 2), 11 * lens.scale(player.hand)
            (x0, y0), (x1, y1) = np.array([middle - half, middle + half]).clip(0).astype(int)
            if (part := picture[y0:y1, x0:x1]).size:
                part[:] = cv2.filter2D(part, -1, kernel / kernel.sum())

    def _film(self, picture: Picture, moment: Moment, index: int) -> Picture:
        across, down, turn = moment.bump
        if across:
            size = self._lens.size
            warp = cv2.getRotationMatrix2D((size[0] / 2, size[1] / 2), turn, 1) + [
                [0, 0, across],
                [0, 0, down],
            ]
            picture = cv2.warpAffine(picture, warp, size, borderMode=cv2.BORDER_REPLICATE)
        lamp = moment.light ** np.array([0.8, 1, 1.15])
        return cv2.add(cv2.transform(picture, self._balance * lamp), self._grain[index % 3])
