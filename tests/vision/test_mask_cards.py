"""No held card can be read in a picture that is served, by a reader that is told where each card is."""

import io
from contextlib import closing

import av
import cv2
import numpy as np
import pytest

from models.simulator.moths.short_game import ShortGame
from models.simulator.renderer import CARD
from tests.support.helpers import table_of
from vision.images.pixels import scaled
from vision.networks.detector import Sight
from web.live.station import Station
from web.replays.clips import still
from web.replays.frame_buffer import WIDTH


def decoded(jpeg):
    return cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)


def showing_cards(seed):
    """Everyone holds one card up, and has another face up on the table."""
    game = ShortGame(seed)
    for player in game.players.values():
        player.keeps, player.shows_faces, player.things = "table", True, {}
        player.fan, player.cards, player.holding = (
            player.fan_place("table"),
            player.cards[:1],
            player.cards[1:2],
        )
        player.hand = player.at(12, 8, 12)
    lens = game.stage.lens
    cards = [(it.cards[0], lens.quad(it.fan, *CARD, it.fan_angle)) for it in game.players.values()]
    cards += [(it.holding[0], lens.quad(it.grip, *CARD, it.angle, 0.4)) for it in game.players.values()]
    return game, cards


class MissesCards:
    """A detector that sees the piles and nothing else."""

    def __init__(self, detector, layout):
        self._detector, self._pile, self.quick = detector, layout.discard, self

    def find(self, picture, scale, region=None):
        sight = self._detector.find(picture, scale, region)
        return Sight([it for it in sight.cards if not region or np.hypot(*(it.centre - self._pile)) < 150])


@pytest.mark.parametrize("blind", [False, True])
@pytest.mark.parametrize("seed", [0, 4, 9])
def test_the_live_picture_shows_the_pile_and_no_other_card(tmp_path, detector, reader, seed, blind):
    game, cards = showing_cards(seed)
    scale, eyes = (
        WIDTH / game.stage.lens.size[0],
        MissesCards(detector, game.stage.layout) if blind else detector,
    )

    def readable(picture, cards):
        readings = [
            (name, reader.read(picture, (quad * scale).astype(np.float32)).reading) for name, quad in cards
        ]
        return sum(name in (reading.face, *reading.maybe) for name, reading in readings)

    with closing(Station(tmp_path, eyes)) as station:
        station.lay_table(table_of(game), dealt=True)
        for frame in game.frames(game.wait(0.3)):
            station.see(frame)
        live = decoded(station.preview())
    assert readable(scaled(frame.picture, scale), cards) >= len(cards) - 2
    assert readable(live, cards) == 0
    top = game.moment.discard[0]
    assert readable(live, [(top.card, game.stage.lens.quad(top.centre, *CARD, top.angle))]) == 1


def test_stills_and_replays_are_veiled_too(tmp_path, detector, reader):
    game, _ = showing_cards(0)

    def faces(picture):
        return {reader.read(picture, card.corners).reading.face for card in detector.find(picture, 1).cards}

    with closing(Station(tmp_path, detector)) as station:
        station.lay_table(table_of(game), dealt=True)
        for frame in game.frames(game.wait(0.5)):
            station.see(frame)
        station.replays.order(1, "East", 0, frame.t)
        station.replays.close()
        with av.open(io.BytesIO(station.replays.read(1))) as replay:
            pictures = [shot.to_ndarray(format="bgr24") for shot in replay.decode(video=0)][::3]
        pictures += [
            decoded(still(station.buffer, "East", frame.t)),
            decoded(station.buffer.close_up((640, 120, 1280, 600))),
        ]
    public = {None, "back", "2"}
    assert len(faces(frame.picture) - public) >= 3
    assert [faces(picture) - public for picture in pictures] == [set()] * 5
