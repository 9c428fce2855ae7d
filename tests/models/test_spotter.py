"""From a drill to a cheat spotter that the product can run."""

import sys
from itertools import islice

import numpy as np
import pytest
import torch

from models import SPOTTER
from models.lab.datasets.sketched_drills import sketch_drill
from models.lab.datasets.watched_drills import watched
from models.lab.room.drills import BoxedDrill, Drill
from models.lab.room.errands import errand
from models.lab.room.guessed_detector import GuessedDetector
from models.lab.room.sketch import sketch
from models.lab.room.state import Tableau, lying
from models.lab.training import spotter
from vision.hands.seat_signs import SIGNS
from vision.images.geometry import box_gap
from vision.networks.cheat_spotter import CheatSpotter


@pytest.mark.parametrize("purpose", ["empty", "touches", "sorts", "brings back", "cheats", "keeps back"])
def test_only_an_errand_that_cheats_loses_a_card(purpose):
    drill = Drill(1)
    player = drill.players["East"]
    cards = list(player.cards)
    for _ in range(25):
        player.cards = list(cards)
        list(drill.perform(player, errand(drill, player, purpose)))
        cheated = drill.truth[-1]["event"] == "cheat"
        assert (cheated, len(cards) - len(player.cards), player.holding) == (
            purpose in ("cheats", "keeps back"),
            cheated,
            [],
        )


def test_the_command_trains_on_drills_and_exports_what_it_has_learnt(detector, tmp_path, monkeypatch):
    drill = Drill(2)
    sightings = watched(drill, drill.layout, islice(drill.frames(), 12), detector)
    for name in "ab":
        sightings.write(tmp_path / f"{name}.json.xz")
    monkeypatch.setattr(sys, "argv", ["spotter", str(tmp_path), "--run", str(tmp_path), "--steps", "2"])
    spotter.main()

    signs = np.random.default_rng(0).normal(size=(5, 20, len(SIGNS))).astype(np.float32)
    exported = CheatSpotter(tmp_path / "spotter.onnx")
    memory = exported.blank_memory(5)
    for look in range(20):
        chances, memory = exported.step(signs[:, look].copy(), memory)
    members = [spotter.train([], seed, 2, tmp_path) for seed in range(spotter.MEMBERS)]
    views = torch.from_numpy(signs), torch.from_numpy(signs) * spotter.MIRROR
    odds = [it.says(it.remember(it.look(view))[0])[:, -1, 0] for it in members for view in views]
    assert np.allclose(chances, torch.stack(odds).mean(0).sigmoid().detach(), atol=1e-5)

    loaded = spotter.Member()
    spotter.load(loaded, tmp_path / "spotter.onnx", 4)
    for name, weights in members[4].state_dict().items():
        assert torch.equal(weights, loaded.state_dict()[name]) != name.startswith("at_a_glance")


def test_a_drill_ends_in_peace_when_a_player_cannot_play_and_the_stock_is_gone():
    drill = Drill(1)
    drill.stock.clear()
    drill.players["North"].cards = ["1"]
    list(drill._turns())
    assert drill.moves == []


def test_a_guessed_detector_sees_a_card_in_the_hands_that_hold_one():
    """And misses some, as a real one does."""
    seats = spotter.seats_of(next(sketch_drill(3)))
    signs, hand = (np.concatenate([getattr(it, name) for it in seats]) for name in ("signs", "hand"))
    in_sight, carries = (signs[:, SIGNS.index(it)] for it in ("free_in_sight", "free_carries"))
    holds, empty = (carries[(in_sight > 0) & (hand[:, 0] == it)] > 0.5 for it in (1, 0))
    assert empty.mean() < 0.25 < 0.5 < holds.mean() < 0.97


def test_a_guessed_detector_does_not_see_through_the_table():
    drill, rng = Drill(1), np.random.default_rng(0)
    room = drill.filming.room
    camera = room.camera(rng, drill.size, 86)

    def looks_with_a_card(height):
        card = lying("7", np.array([0.1, 0, height]), 0)
        frame = sketch(Tableau(room.people, loose=[card]), [])
        detector, place = GuessedDetector(rng, camera, room.table.outline), camera.project(card.centre)
        return sum(any(box_gap(it.box, place) == 0 for it in detector.look(frame).cards) for _ in range(30))

    assert (looks_with_a_card(0) > 20, looks_with_a_card(-0.7)) == (True, 0)


def test_going_on_from_other_weights_keeps_half_of_them(tmp_path):
    blank = {name: 0 * it for name, it in spotter.Member().state_dict().items()}
    torch.save(blank, tmp_path / "member-0.pt")
    shipped = spotter.Member()
    spotter.load(shipped, SPOTTER, 0)
    member = spotter.train([], 0, 1, tmp_path, SPOTTER)
    assert torch.allclose(2 * member.remember.weight_hh_l0, shipped.remember.weight_hh_l0)


def test_a_trick_that_is_left_out_takes_the_seats_with_it_at_which_it_was_done():
    drill = next(sketch_drill(3))
    cheats = [it for it in drill.truth if it["event"] == "cheat"]
    seats = {it["player"] for it in cheats if it["how"] == cheats[0]["how"]}
    kept = spotter.seats_of(drill, without=[cheats[0]["how"]])
    assert len(kept) == len(drill.ruler.layout.seats) - len(seats) > 0
    assert not any(cheats[0]["t"] in it.cheats for it in kept)


def test_in_a_drill_of_the_boxed_game_all_but_the_guard_cheat_in_many_ways():
    drill = BoxedDrill(4101)
    drill.play_unfilmed()
    cheats = [it for it in drill.truth if it["event"] == "cheat"]
    assert {it["player"] for it in cheats} == set(drill.players) - {drill.setup.guard}
    assert len({it["how"] for it in cheats}) > 3
