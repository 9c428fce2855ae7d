"""No picture that is served during a game shows a held card, and the rest of it is sharp."""

import io
from contextlib import closing

import av
import cv2
import numpy as np
import pytest

from models import DECKS
from models.lab.room import tricks
from models.lab.room.games import SeatedGame
from models.lab.simulator.moths.short_game import ShortGame
from models.lab.simulator.renderer import CARD
from models.lab.simulator.table_state import Lying
from models.lab.sprites.labels import HAND
from referee.deck import read_deck
from referee.observations import CheatChance
from tests.support.flat_games import demo_game
from tests.support.helpers import table_of
from vision.eyes import Eyes
from vision.images.pixels import difference, jpeg, scaled, shrunk
from vision.networks.detector import Sight
from vision.sources.frames import Frame
from web.live.station import Station
from web.pipeline import Pipeline
from web.replays.frame_buffer import LIVE_WIDTH, FrameBuffer
from web.replays.scene import Scene, Shows
from web.replays.stills import pictured, still


def decoded(data):
    return cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_COLOR)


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
        self.weights = detector.quick.weights

    def find(self, picture, scale, region=None):
        sight = self._detector.find(picture, scale, region)
        return Sight([it for it in sight.cards if not region or np.hypot(*(it.centre - self._pile)) < 150])

    def find_each(self, crops):
        return [self.find(it.picture, it.scale, it.region) for it in crops]


@pytest.mark.parametrize("blind", [False, True])
@pytest.mark.parametrize("seed", [0, 4, 9])
def test_the_live_picture_shows_the_pile_and_no_other_card(tmp_path, detector, reader, seed, blind):
    game, cards = showing_cards(seed)
    scale, eyes = (
        LIVE_WIDTH / game.stage.lens.size[0],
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
        live = decoded(station.buffer.live())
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
            decoded(still(station.buffer, "East", 0, frame.t)),
            decoded(station.buffer.close_up((640, 120, 1280, 600))),
            decoded(pictured(CheatChance(frame.t, "East", 0.9, in_hand=True), station.buffer, None).picture),
        ]
    public = {None, "back", "2"}
    assert len(faces(frame.picture) - public) >= 3
    assert [faces(picture) - public for picture in pictures] == [set()] * 6


@pytest.mark.parametrize("seed", [3000, 3001, 3002], ids=["overhead", "shelf", "low"])
def test_by_the_simulators_labels_held_cards_are_hidden_and_hands_are_not(detector, seed):
    """East takes a card from an upright fan to beside the chair. Only three frames are rendered."""
    game, buffer = SeatedGame(seed), FrameBuffer()
    eyes, east = Eyes(detector, None, game.layout), game.players["East"]
    act = game.perform(east, tricks.drop(game, east))
    while not east.holding:
        next(act)
        game.filming.pose()
    for tenth in range(3):
        for _ in range(2):
            next(act)
            game.filming.pose()
        eyes.update(Frame(tenth / 10, game.filming.film()))
        buffer.add(eyes)
    shot, shots, clear = game.filming.shot, buffer.between(0, 1), eyes.frame.picture
    hands = [tag for tag, it in enumerate(shot.drawn, 1) if it.label.kind == HAND]
    held = [tag for tag, whose in enumerate(shot.whose, 1) if whose and tag not in hands]
    scene = Scene.of(shots, "East", 0, 1, Shows.PLAYER)
    for box, served in (
        ((0, 0, *game.layout.size), decoded(buffer.live())),
        (scene.box, scene.draw(shots[-1], shots)[0]),
    ):
        (x0, y0, x1, y1), size = map(round, box), served.shape[1::-1]
        true = cv2.resize(clear[y0:y1, x0:x1], size, interpolation=cv2.INTER_AREA)
        owner = cv2.resize(shot.owner[y0:y1, x0:x1], size, interpolation=cv2.INTER_NEAREST)
        card = 0.64 * (eyes.stages.ruler.length * size[0] / (x1 - x0)) ** 2
        inside = [cv2.erode(np.uint8(owner == tag), np.ones((5, 5), np.uint8)) > 0 for tag in held]
        faces = [it for it in inside if it.sum() > 0.15 * card]
        assert faces
        assert max(print_left(served, true, it) for it in faces) < 0.2
        assert np.mean(difference(served, true)[np.isin(owner, hands)] < 20) > 0.7


def print_left(served, true, part):
    """The share of the true picture's fine detail that the served one still has."""
    kept, fine = ((it - cv2.GaussianBlur(it, (0, 0), 1.2))[part] for it in map(np.float32, (served, true)))
    return np.sum(kept * fine) / np.sum(fine * fine)


def test_two_open_cards_of_mbogo_are_sharp(detector):
    game, buffer = demo_game("mbogo"), FrameBuffer()
    east = game.players["East"]
    laid = [Lying("lion", east.at(4 * it, 20), east.seat.facing) for it in range(2)]
    game.moment.open += laid
    eyes = Pipeline(detector, read_deck(DECKS / "mbogo")).eyes("mbogo", game.stage.layout)
    for frame in game.frames(game.wait(0.4)):
        eyes.update(frame)
        buffer.add(eyes)
    served = decoded(buffer.live(fresh=True))
    true, herd = decoded(jpeg(shrunk(frame.picture, LIVE_WIDTH))), np.zeros(served.shape[:2], np.uint8)
    for it in laid:
        quad = game.stage.lens.quad(it.centre, *CARD, it.angle) * LIVE_WIDTH / frame.picture.shape[1]
        cv2.fillConvexPoly(herd, quad.astype(np.int32), (1,))
    assert [row.faces for row in eyes.stages.rows.rows] == [("lion", "lion")]
    assert print_left(served, true, herd > 0) > 0.95
