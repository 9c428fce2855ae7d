"""Short rendered scenes through the real eyes and the real referee."""

from dataclasses import replace
from itertools import chain

import pytest

from models.lab.simulator import cheats
from models.lab.simulator.camera_and_table import DISCARD
from models.lab.simulator.moths import mishaps
from models.lab.simulator.moths.short_game import ShortGame
from models.lab.simulator.table_state import Lying
from referee.review.accuracy import only
from tests.support.helpers import looks, table_of
from web.review.run import review


def game_of(seed):
    game = ShortGame(seed, guard="Parent")
    for player in game.players.values():
        player.keeps, player.fan = "hand", player.fan_place("hand")
    return game


def refereed(game, detector, *acts, floor=()):
    frames = looks(game.frames(chain(game.wait(1), *acts, game.wait(1.2))))
    return list(review(frames, table_of(game), detector, floor))


def told(events):
    return [
        (it["event"], it["player"], it.get("card"))
        for it in only(events, "play", "draw", "foul", "suspicion")
    ]


@pytest.mark.parametrize("mishap", mishaps.MISHAPS)
def test_a_mishap_is_no_move_and_the_next_play_is_seen(detector, mishap):
    game = game_of(1)
    game.moment.discard.insert(0, Lying("9", DISCARD + (1, -1, 0), 0.9))
    north = game.players["North"]
    said = refereed(
        game, detector, game.perform(north, mishap(game, north)), game.perform(north, game.take_turn(north))
    )
    assert told(said) == told(game.truth) != []


def test_two_plays_within_a_second(detector):
    game = game_of(3)
    said = refereed(game, detector, mishaps.two_quick_plays(game))
    first, second = only(game.truth, "play")
    assert (second["t"] - first["t"] < 1, told(said)) == (True, told(game.truth))


@pytest.mark.parametrize("how", [*cheats.CHEATS, "double"])
def test_each_way_of_cheating_after_a_look_alike(detector, how):
    game = game_of(9)
    north = game.players["North"]
    trick = cheats.CHEATS[how](game, north) if how != "double" else game.play(north, game.choice(north), "1")
    north.cards += ["1", "1"]
    said = refereed(
        game, detector, game.perform(north, cheats.dangle(game, north)), game.perform(north, trick)
    )
    assert [event["player"] for event in only(said, "suspicion")] == ["North"]


def test_the_floor_camera_catches_a_card_that_the_first_never_saw(detector):
    game, floor = game_of(0), []
    east = game.players["East"]

    def palmed():
        yield from game.reach(east, east.at(8, -7, 0.5), 0.6)
        yield from game.reach(east, east.at(8, 16, -9), 0.5)
        game.moment.floor.append(Lying("moth", east.grip, 0.4))
        yield from game.reach(east, east.at(9, -7, -0.1), 0.5)

    frames = []
    for frame in looks(game.frames(chain(game.wait(1), game.perform(east, palmed()), game.wait(3)))):
        frames.append(frame)
        floor.append(replace(frame, picture=game.room.draw_floor(game.moment)))
    assert told(list(review(frames, table_of(game), detector))) == []
    assert told(list(review(frames, table_of(game), detector, floor))) == [("suspicion", "East", None)]


def test_the_last_card_is_slid_under_the_table(detector):
    game = game_of(9)
    north = game.players["North"]
    north.cards, game.setup = north.cards[:1], replace(game.setup, house={"deal": 1})
    said = refereed(game, detector, game.perform(north, cheats.slide_under(game, north)), game.wait(0.5))
    assert told(said) == [("suspicion", "North", None)]
