"""The simulator in three dimensions, and the labels that it gives."""

from dataclasses import replace

import numpy as np
import pytest

from models.lab.room import tricks
from models.lab.room.filming import SHOWS
from models.lab.room.games import SeatedGame
from models.lab.room.posing import Gesture
from models.lab.room.scene import Interior
from models.lab.room.state import Tableau, lying
from models.lab.simulator.renderer import card_sprites
from models.lab.sprites.labels import CARD, FAN, HAND, labels_in_sight
from vision.images.geometry import box_around, box_gap, box_overlap


def room_of(seed, seats):
    rng = np.random.default_rng(seed)
    room = Interior(rng, list("ABCDEF"[:seats]), card_sprites())
    return room, room.camera(rng, (640, 480), 88)


@pytest.mark.parametrize("seats", range(2, 7))
def test_children_and_adults_reach_both_piles(seats):
    room, _ = room_of(seats, seats)
    for person in room.people:
        for pile in (room.discard, room.draw):
            person.free = Gesture(*person.own(pile + (0, 0, 0.02)), pinch=1)
            grip = person.seat @ (*person.pose().arms[person.side].grip, 1)
            assert np.linalg.norm(grip[:2] - pile[:2]) < 0.03


def test_labels_are_where_the_things_show():
    room, camera = room_of(1, 4)
    for person in room.people:
        person.cards, person.fan_tilt = ["1", "2", "3", "4"], 0.5
    shot = room.shoot(Tableau(room.people, [lying("7", room.discard + (0, 0, 0.001), 0.4)]), camera)
    labels = labels_in_sight(shot.owner, shot.drawn)
    (card,), fans, hands = ([it for it in labels if it.kind == kind] for kind in (CARD, FAN, HAND))
    assert box_overlap(card.box, box_around(card.corners[:, :2])) > 0.8
    assert (len(fans), sum(not it.with_fan for it in hands)) == (4, 4)
    assert all(box_gap(it.box, it.grip) < 12 for it in hands)


def test_a_cheats_card_shows_in_the_hand_until_it_is_let_go():
    game = SeatedGame(0)
    east, filming = game.players["East"], game.filming
    shown = []
    for _ in game.perform(east, tricks.CHEATS["drop"](game, east)):
        if len(east.holding) == 1 and not any(shown):
            filming.film()
            shown.append(filming.pixels_shown(east, []) >= SHOWS)
    assert any(shown)
    filming.film()
    assert filming.pixels_shown(east, []) == 0


def test_a_hand_under_the_table_has_no_label():
    room, camera = room_of(1, 2)
    for person in room.people:
        person.free = person.holder = replace(person.free, x=0.1, y=0.2, z=-0.13)
    shot = room.shoot(Tableau(room.people), camera)
    assert labels_in_sight(shot.owner, shot.drawn) == []


@pytest.mark.parametrize("how", tricks.CHEATS)
def test_each_cheat_costs_its_player_one_card_and_is_in_the_truth(how):
    game = SeatedGame(0)
    east = game.players["East"]
    held = len(east.cards)
    list(game.perform(east, tricks.CHEATS[how](game, east)))
    assert [(it["event"], it["player"], it["how"]) for it in game.truth] == [("cheat", "East", how)]
    assert (len(east.cards), east.holding) == (held - 1, [])
