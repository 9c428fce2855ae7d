import subprocess
import sys

import numpy as np
import onnx
import onnxruntime
import pytest
import torch

from models import WEIGHTS
from models.lab.sprites.labels import CARD, HAND, SIDE, Label, Scene
from models.lab.training import network
from models.lab.training.learner import Learner
from models.lab.training.loss import Loss, collate, corner_losses
from models.lab.training.streamline import streamline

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


def test_no_hand_is_denied_where_the_teachers_are_unsure():
    model = network.load(WEIGHTS.with_suffix(".pt")).train()
    unsure = np.zeros((SIDE, SIDE), bool)
    unsure[:64, 128:] = True
    guess = model.requires_grad_(True)(torch.rand(1, 3, SIDE, SIDE))
    batch = collate([Scene(np.zeros((SIDE, SIDE, 3), np.uint8), [], None, unsure)])
    (scores,) = torch.autograd.grad(Loss(model)(guess, batch).sum(), [guess["scores"]])
    spared = np.concatenate([unsure[::cell, ::cell].ravel() for cell in (8, 16, 32)])
    assert np.array_equal(scores[0, HAND] == 0, spared)
    assert scores[0, CARD].all()


def one_card():
    picture = np.random.default_rng(0).integers(0, 256, (SIDE, SIDE, 3), np.uint8)
    return collate([Scene(picture, [Label(CARD, (40, 40, 100, 130), CORNERS)], None)])


@pytest.mark.parametrize("thaw", [False, True])
def test_the_first_stage_learns_only_when_it_is_thawed(thaw):
    model = network.load(WEIGHTS.with_suffix(".pt"))
    colour, filters = model.model[0][0].running_mean.clone(), model.model[0][1].conv.weight.detach().clone()
    Learner(model, torch.device("cpu"), thaw).learn(one_card(), 1)
    assert torch.equal(model.model[0][1].conv.weight, filters) != thaw
    assert torch.equal(model.model[0][0].running_mean, colour)


def test_the_detector_comes_to_describe_a_scene_as_its_teacher_does():
    wanted = torch.randn(1, 1, 384, generator=torch.Generator().manual_seed(0)).expand(1, 256, 384)
    learner = Learner(network.load(WEIGHTS.with_suffix(".pt")), torch.device("cpu"), teacher=lambda _: wanted)
    first, *_, last = (learner.learn(one_card(), 0.3)[-1] for _ in range(4))
    assert last < first / 2


def test_a_run_can_start_from_the_mean_of_two(tmp_path):
    model = network.load(WEIGHTS.with_suffix(".pt"))
    filters = model.model[3].conv.weight.data
    shipped = filters.clone()
    filters *= 3
    torch.save({"model": model, "train_args": {"task": "pose"}}, tmp_path / "other.pt")
    mean = network.load(WEIGHTS.with_suffix(".pt"), tmp_path / "other.pt")
    assert torch.allclose(mean.model[3].conv.weight, 2 * shipped)
    assert torch.equal(mean.model[2][0].cv1.conv.weight, model.model[2][0].cv1.conv.weight)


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
