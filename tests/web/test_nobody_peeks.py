"""No route shows a dealt card, in any phase. The simulator says where the cards are."""

from contextlib import closing
from dataclasses import replace

import cv2
import numpy as np
import pytest

from models.lab.room.games import SeatedGame
from models.lab.sprites.labels import HAND
from tests.support.flat_games import demo_table
from tests.support.helpers import table_of
from tests.support.laptop import Run
from tests.vision.test_mask_cards import decoded, print_left, showing_cards
from vision.output.mask_anywhere import without_held_cards
from vision.sources.frames import Frame
from web.live.station import Station

LIVE = ["live.jpg", "live.jpg?clear", "practice.jpg", "cameras/preview.jpg?id=none"]
STORED = {
    "/api/card.jpg",
    "/api/pictures",
    "/api/lesson",
    "/api/new-cards",
    "/api/video",
    "/api/video/second",
}
"""Of a deck, of a move or an alert, and of a file that the user has opened."""


def test_every_route_for_a_live_picture_is_tried_here(server):
    routes = {
        it.rule.split("/<")[0].removesuffix("/still.jpg")
        for it in server.app.url_map.iter_rules()
        if ".jpg" in it.rule
    }
    assert routes - STORED == {f"/api/{it.split('?')[0]}" for it in LIVE}


def phases(run, table):
    yield "setup"
    run.station.lay_table(table)
    yield "dealing"
    for path, phase in (("start", "playing"), ("pause", "playing"), ("end", "over"), ("games", "dealing")):
        run.post(path)
        yield phase


@pytest.mark.parametrize(("seed", "piles"), [(0, True), (4, True), (9, False)])
def test_no_live_picture_shows_a_players_card_in_any_phase(tmp_path, detector, reader, seed, piles):
    game, cards = showing_cards(seed)
    frame = Frame(0, game.room.draw(game.moment if piles else replace(game.moment, discard=[], draw=0)))

    def readable(picture):
        scale = picture.shape[1] / frame.picture.shape[1]
        readings = [
            (name, reader.read(picture, (quad * scale).astype(np.float32)).reading) for name, quad in cards
        ]
        return sum(name in (reading.face, *reading.maybe) for name, reading in readings)

    assert readable(frame.picture) >= len(cards) - 2
    with closing(Station(tmp_path, detector)) as station:
        run, station.camera_thread.frame = Run(station), frame
        for phase in phases(run, table_of(game)):
            station.see(frame)
            answers = [run.client.get(f"/api/{it}") for it in LIVE]
            assert [it.status_code for it in answers] == [200, 200, 200, 404 if phase == "playing" else 200]
            assert not any(readable(decoded(it.data)) for it in answers if it.status_code == 200), phase


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_the_fans_of_seated_people_are_hidden_before_the_game(tmp_path, detector, seed):
    game = SeatedGame(seed)
    game.filming.pose()
    frame, shot = Frame(0, game.filming.film()), game.filming.shot
    held = [
        tag for tag, whose in enumerate(shot.whose, 1) if whose and shot.drawn[tag - 1].label.kind != HAND
    ]
    with closing(Station(tmp_path, detector)) as station:
        run, station.camera_thread.frame = Run(station), frame
        served = [decoded(run.client.get(f"/api/{it}").data) for it in LIVE]
        station.lay_table(replace(demo_table(), setup=game.setup, layout=game.layout))
        station.see(frame)
        served += [decoded(run.client.get(f"/api/{it}").data) for it in LIVE[:2]]
    served.append(without_held_cards(frame.picture, detector))
    for picture in served:
        size = picture.shape[1::-1]
        true = cv2.resize(frame.picture, size, interpolation=cv2.INTER_AREA)
        owner = cv2.resize(shot.owner, size, interpolation=cv2.INTER_NEAREST)
        fans = cv2.erode(np.uint8(np.isin(owner, held)), np.ones((3, 3), np.uint8)) > 0
        assert fans.any() and print_left(picture, true, fans) < 0.2
