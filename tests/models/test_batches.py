import cv2
import numpy as np
import torch

from models.lab.sprites.labels import CARD, HAND, SIDE, Drawn, Label, Scene, labels_in_sight
from models.lab.training.batches import batches, mirrored, refilmed, zoomed
from models.lab.training.loss import collate, corner_losses

CPU = torch.device("cpu")
QUAD = np.array([[40.5, 30.5], [100.5, 44.5], [84.5, 130.5], [24.5, 116.5]])


def scene(rng, mirror=False):
    owner, picture = np.zeros((SIDE, SIDE), np.uint8), rng.integers(0, 255, (SIDE, SIDE, 3), np.uint8)
    cv2.fillPoly(owner, [QUAD.astype(np.int32)], 1)
    owner[100:170, 60:120] = 2
    hand = Label(HAND, grip=np.array([70.0, 110]), forearm=np.array([3.0, 4]), with_card=True)
    drawn = [Drawn(Label(CARD), 5000, QUAD), Drawn(hand, 4000)]
    if mirror:
        flip = np.array([[-1.0, 0, SIDE], [0, 1, 0], [0, 0, 1]])
        owner, picture, drawn = cv2.flip(owner, 1), cv2.flip(picture, 1), [it.warped(flip) for it in drawn]
    return Scene(picture, labels_in_sight(owner, drawn), None)


def test_a_mirrored_batch_is_the_batch_of_the_mirrored_scene():
    made = mirrored(collate([scene(np.random.default_rng(0))]))
    wanted = collate([scene(np.random.default_rng(0), mirror=True)])
    for name in ("img", "bboxes", "arms"):
        torch.testing.assert_close(made[name], wanted[name], equal_nan=True)
    torch.testing.assert_close(made["corners"][0], wanted["corners"][0])
    assert corner_losses(made["corners"][:1], wanted["corners"][:1])[0] == 0
    assert not made["corners"][1, :, 2].any(), "a hand still has no corners"


def test_a_zoomed_batch_keeps_its_labels_on_their_things():
    picture, unsure = np.zeros((SIDE, SIDE, 3), np.uint8), np.zeros((SIDE, SIDE), bool)
    picture[64:128, 128:192], unsure[192:, :64] = 255, True
    batch = zoomed(collate([Scene(picture, [Label(HAND, (128, 64, 192, 128))], None, unsure)]), 0.75)
    assert cv2.boundingRect((batch["img"][0, ..., 0] > 200).byte().numpy()) == (96, 48, 48, 48)
    assert (batch["bboxes"][0] * SIDE).tolist() == [120, 72, 48, 48]
    assert batch["labelled"][0, HAND, [20, 20, 16], [2, 8, 2]].tolist() == [False, True, True]


def test_another_camera_changes_the_pictures_and_no_label():
    batch = collate([scene(np.random.default_rng(0))])
    again = refilmed(batch)
    assert (again["img"].shape, again["img"].dtype) == (batch["img"].shape, torch.uint8)
    assert not torch.equal(again["img"], batch["img"])
    assert all(again[name] is batch[name] for name in batch.keys() - {"img"})


def test_a_resumed_run_gets_the_scenes_of_an_unbroken_one():
    whole, resumed = (list(batches(scene, seeds, 2, CPU)) for seeds in ([0, 1, 2], [2]))
    assert torch.equal(whole[2]["img"], resumed[0]["img"])
    assert not torch.equal(whole[1]["img"], resumed[0]["img"])


def test_a_finished_run_gets_no_more():
    assert list(batches(scene, [], 2, CPU)) == []


def test_scenes_that_are_used_twice_are_made_half_as_often():
    made = []
    given = list(batches(lambda rng: made.append(rng) or scene(rng), [0, 1, 2, 3], 3, CPU, uses=2))
    assert (len(given), len(made)) == (4, 6)
