from dataclasses import replace
from functools import cache

import cv2
import numpy as np
import pytest

from models.lab.simulator.moths.short_game import ShortGame
from vision.calibration.find_table import find_top
from vision.calibration.propose_layout import propose
from vision.images.geometry import project
from vision.table.layout import Layout, distance
from web.storage.table_file import make_table, read_table

OVERHEAD, TILTED_WITH_A_PATTERN, LOW_AND_ROUND = 3, 1, 32


@cache
def game_of(seed):
    return ShortGame(seed)


def drawn(seed, **changes):
    game = game_of(seed)
    return game.room.draw(replace(game.moment, **changes)), game.stage.layout


def accepted(proposal, picture, folder):
    """The layout that the table file makes of it, with any seats that are missing put aside."""
    names = ["Ann", "Bo", "Cas"]
    seats = [*proposal.seats, *(np.array([-500 * far, -500]) for far in (1, 2, 3))]
    places = {"table" if len(proposal.table) == 4 else "rim": proposal.table}
    places |= {"draw": proposal.draw, "discard": proposal.discard}
    camera = {name: np.rint(points).tolist() for name, points in places.items()}
    camera["seats"] = {name: np.rint(seat).tolist() for name, seat in zip(names, seats, strict=False)}
    camera["size"] = list(picture.shape[1::-1])
    return make_table({"game": "moths", "players": names, "camera": camera}, folder).layout


def miss(points, truth):
    """Of the worst corner or point of the rim, as a share of the picture's width."""
    assert len(points) == len(truth.table)
    if truth.is_round:
        oval = Layout(truth.size, points, truth.discard, truth.draw, {})
        return max(abs(oval.depth(point)) for point in truth.outline) / truth.size[0]
    return np.linalg.norm(points - truth.table, axis=1).max() / truth.size[0]


@pytest.mark.parametrize("seed", [OVERHEAD, TILTED_WITH_A_PATTERN, LOW_AND_ROUND])
def test_finds_the_table_the_piles_and_the_seats_in_order(detector, tmp_path, seed):
    picture, truth = drawn(seed)
    proposal = propose(picture, detector)
    assert proposal.found
    assert miss(proposal.table, truth) < 0.02
    assert distance(proposal.draw, truth.draw) < 15
    assert distance(proposal.discard, truth.discard) < 15
    names, seated = list(truth.seats), [truth.seat_at(seat)[0] for seat in proposal.seats]
    first = names.index(seated[0])
    assert seated == names[first:] + names[:first]
    assert proposal.seats[0][1] < truth.draw[1]
    assert all(abs(truth.depth(seat)) < 15 for seat in proposal.seats)
    accepted(proposal, picture, tmp_path)


def test_is_told_which_card_shows_its_back(detector):
    picture, truth = drawn(OVERHEAD, players=[])
    proposal = propose(picture, detector, lambda corners: distance(corners.mean(axis=0), truth.discard) < 20)
    assert distance(proposal.draw, truth.discard) < 15
    assert distance(proposal.discard, truth.draw) < 15
    assert proposal.seats == []


def test_an_empty_discard_pile_goes_beside_the_draw_pile_toward_the_middle(detector):
    picture, truth = drawn(OVERHEAD, players=[], discard=[])
    # In the mirror the piles change places, and the middle is to the left.
    proposal = propose(cv2.flip(picture, 1), detector)
    assert distance(proposal.draw, truth.discard) < 15
    assert distance(proposal.discard, truth.draw) < 25


def test_finds_a_turned_table_in_uneven_light_with_corners_out_of_the_picture():
    picture, truth = drawn(TILTED_WITH_A_PATTERN)
    warp = np.vstack([cv2.getRotationMatrix2D((640, 360), 12, 1.2), (0, 0, 1)])
    lit = (picture * np.linspace(0.45, 1.1, 1280)[:, None]).clip(0, 255).astype(np.uint8)
    turned = cv2.warpPerspective(lit, warp, truth.size, borderMode=cv2.BORDER_REPLICATE)
    truth = replace(truth, table=project(truth.table, warp))
    assert truth.table[:, 1].max() > 720
    assert miss(find_top(turned, truth.draw), truth) < 0.02


def test_the_edge_of_the_picture_stands_in_for_a_side_that_is_out_of_it():
    picture, truth = drawn(OVERHEAD)
    cut = replace(truth, table=truth.table.clip(0, (900, 720)))
    assert miss(find_top(picture[:, :900], truth.draw), cut) < 0.02


@pytest.mark.parametrize(
    "picture",
    [np.zeros((100, 400, 3), np.uint8), np.random.default_rng(0).integers(0, 256, (640, 360, 3), np.uint8)],
    ids=["black", "noise"],
)
def test_with_nothing_to_go_by_the_default_is_a_valid_table(detector, tmp_path, picture):
    proposal = propose(picture, detector)
    assert not proposal.found
    assert proposal.seats == []
    accepted(proposal, picture, tmp_path)


def test_finds_a_staged_table(shared, detector):
    path = shared / "data" / "staged" / "moths-1"
    truth = read_table(path.with_suffix(".toml")).layout
    proposal = propose(cv2.VideoCapture(str(path.with_suffix(".mp4"))).read()[1], detector)
    assert miss(proposal.table, truth) < 0.03
    assert distance(proposal.draw, truth.draw) < 30
    assert distance(proposal.discard, truth.discard) < 30
