"""From a drill to a grip reader that the product can run."""

import sys

import cv2
import numpy as np
import pytest
import torch

from models import GRIPS
from models.lab.datasets import close_ups
from models.lab.datasets.close_ups import KEPT_SIDE, KEPT_SPAN, OTHER_SCENES, REAL_PEOPLE, CloseUp, SmallDrill
from models.lab.training import grips
from vision.networks.detector import Hand
from vision.networks.grip_reader import GripReader


@pytest.fixture(scope="module")
def hands(detector):
    """Of drills that the shipped reader has not seen, one from each height."""
    drills = (SmallDrill(number, 20) for number in (5000, 5001, 5002))
    return [
        it for drill in drills for it in close_ups.of_drill(np.random.default_rng(0), drill, detector.quick)
    ]


def chances(weights, hands):
    reader, whole = GripReader(weights), Hand((0, 0, KEPT_SIDE - 1, KEPT_SIDE - 1), 1)
    pictures = (cv2.imdecode(np.frombuffer(it.jpeg, np.uint8), cv2.IMREAD_COLOR) for it in hands)
    return np.array([reader.read(it, whole, KEPT_SIDE / KEPT_SPAN).close_up for it in pictures])


def test_the_reader_tells_which_hands_hold_a_card(hands):
    said, true = chances(GRIPS, hands), np.array([it.truth[0] for it in hands])
    assert np.mean(said[true, None] > said[~true]) > 0.9


def test_training_can_go_on_from_the_shipped_export(hands, tmp_path):
    network = grips.build()
    grips.load(network, GRIPS, torch.randn(8, 3, 64, 64))
    grips.export(network, tmp_path / "again.onnx")
    assert np.allclose(chances(tmp_path / "again.onnx", hands), chances(GRIPS, hands), atol=0.01)


def test_the_command_wants_every_kind_of_hand_and_exports_a_reader(hands, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["grips", str(tmp_path), "--run", str(tmp_path), "--steps", "2"])
    close_ups.write(tmp_path / "seated.hands", hands)
    with pytest.raises(SystemExit):
        grips.main()
    assert "too few hands" in capsys.readouterr().err

    others = [CloseUp(hands[0].jpeg, (False, None, None), it) for it in (OTHER_SCENES, REAL_PEOPLE)]
    close_ups.write(tmp_path / "other.hands", others)
    grips.main()
    assert np.isfinite(chances(tmp_path / "grips.onnx", hands[:2])).all()
