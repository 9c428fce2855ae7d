import subprocess
import sys

import numpy as np
import onnx
import onnxruntime
import pytest
import torch

from models import WEIGHTS
from models.sprites.labels import CARD, HAND, SIDE, Label, Scene
from models.training import network
from models.training.loss import Loss, collate, corner_losses
from models.training.streamline import streamline

CORNERS = np.array([[40, 40, 2], [100, 40, 2], [100, 130, 1], [40, 130, 2]], np.float32)


def test_the_corner_loss_does_not_care_which_corner_is_first():
    truth = torch.from_numpy(CORNERS)[None]
    for turn in range(4):
        assert corner_losses(truth.roll(turn, 1), truth)[0] == 0
    assert corner_losses(truth + 5, truth)[0] > 0.05


@pytest.mark.parametrize("unlabelled", [None, HAND])
def test_what_a_photo_leaves_unlabelled_is_not_taught(unlabelled):
    model = network.ultralytics.nn.tasks.PoseModel(network.PLAN, verbose=False).train()
    model.args = network.ultralytics.cfg.get_cfg()
    label = Label(CARD, (40, 40, 100, 130)) if unlabelled else Label(CARD, (40, 40, 100, 130), CORNERS)
    batch = collate([Scene(np.zeros((SIDE, SIDE, 3), np.uint8), [label], unlabelled)])
    guess = model(torch.rand(1, 3, SIDE, SIDE))
    scores, corners = torch.autograd.grad(Loss(model)(guess, batch).sum(), [guess["scores"], guess["kpts"]])
    assert scores[0, CARD].any()
    assert bool(scores[0, HAND].any()) == bool(corners.any()) == (unlabelled is None)


def test_importing_ultralytics_keeps_it_offline_and_leaves_other_libraries_alone():
    code = """
import cv2, PIL.Image
from vision.networks.ultralytics_loader import import_ultralytics
cv2.setNumThreads(3)
before, utils = PIL.Image.open, import_ultralytics().utils
print(utils.ONLINE, utils.AUTOINSTALL, cv2.getNumThreads(), PIL.Image.open is before)"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False False 3 True\n"


def test_streamlining_changes_no_answer():
    model, picture = onnx.load(WEIGHTS), np.random.default_rng(0).random((1, 3, 64, 96), np.float32)

    def answer():
        return onnxruntime.InferenceSession(model.SerializeToString()).run(None, {"images": picture})[0]

    before = answer()
    streamline(model.graph)
    assert "Softmax" not in {node.op_type for node in model.graph.node}
    assert np.allclose(answer(), before, atol=1e-2)
