"""What counts as a change of the discard pile, from readings alone. A card is 80 pixels long."""

import itertools
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from referee.following.umpire import Umpire
from referee.observations import PileSeen, Reading
from tests.support.games import started_match
from tests.vision.test_hands import card_at
from vision.cards.face_reader import Face
from vision.networks.detector import Sight
from vision.zones.discard_pile import PileWatcher

HERE, BESIDE = (112, 112), (130, 100)
THREE, SURE, DOUBTFUL = Reading("3"), Reading("4"), Reading(None, ("4",))


def changes(*tops):
    """The pile is stirred before each of the `tops`, which then lies still for three seconds."""
    detector, reader, picture = SimpleNamespace(), SimpleNamespace(), np.zeros((224, 224, 3), np.uint8)
    pile, seen = PileWatcher(detector, reader, np.array(HERE, float), 80), []
    for number, (reading, place) in enumerate(tops):
        card = card_at(place)
        face = Face(reading, card.corners, 0.9, 0, reading.face and int(reading.face))
        detector.find, reader.read = lambda *_, it=card: Sight([it]), lambda *_, it=face, **__: it
        for look in range(30):
            motion = SimpleNamespace(share=lambda _, moves=look == 0: moves)
            seen.append(pile.update(3 * number + look / 10, picture, motion, [], lambda _: False))
    return [it for it in seen if it]


def tops_told(card, seen_in):
    """Of a still pile, on which only that look finds the card."""
    looks = itertools.count()
    detector = SimpleNamespace(find=lambda *_: Sight([card] * (next(looks) == seen_in)))
    reader = SimpleNamespace(read=lambda *_, **__: Face(Reading(None), card.corners))
    pile, still = PileWatcher(detector, reader, np.array(HERE, float), 80), SimpleNamespace(share=lambda _: 0)
    picture = np.zeros((224, 224, 3), np.uint8)
    seen = [pile.update(look / 10, picture, still, [], lambda _: False) for look in range(30)]
    return [it.top for it in seen if it]


@pytest.mark.parametrize("seen_in", range(4))
def test_a_card_that_only_one_look_makes_out_is_unread_and_not_gone(seen_in):
    assert tops_told(card_at(HERE), seen_in) == [Reading(None)]


def test_a_book_that_covers_the_pile_is_no_card():
    card = card_at(HERE)
    assert tops_told(replace(card, corners=HERE + 2 * (card.corners - HERE)), 3) == [None]


def test_a_card_that_is_read_less_surely_where_it_lay_is_no_change():
    assert [it.top for it in changes((SURE, HERE), (DOUBTFUL, HERE), (SURE, HERE))] == [SURE]


@pytest.mark.parametrize(("place", "players"), [(BESIDE, ["East", "South"]), (HERE, ["East"])])
def test_a_twin_on_a_doubtful_card_is_a_play_but_a_better_look_at_that_card_is_not(place, players):
    _, *later = changes((THREE, BESIDE), (DOUBTFUL, HERE), (SURE, place))
    umpire, events = Umpire(started_match()), []
    for seat, it in zip(("East", "South"), later, strict=True):
        events += umpire.observe(PileSeen(it.since, it.top, seat, brought=True, same_face=it.same_face))
    events += umpire.finish(9)
    assert [(it["event"], it["player"], it["card"]) for it in events] == [("play", it, "4") for it in players]
