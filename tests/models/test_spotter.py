"""From a drill to a cheat spotter that the product can run."""

import sys
from itertools import islice

import numpy as np
import pytest
import torch

from models.lab.datasets.watched_drills import watched
from models.lab.room.drills import Drill
from models.lab.room.errands import errand
from models.lab.training import spotter
from vision.hands.seat_signs import SIGNS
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
