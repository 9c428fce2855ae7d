"""The labels of training scenes at a picture's edge. Hands are green here, and nothing else is."""

import cv2
import numpy as np
import pytest

from models.datasets import edge_scenes
from models.datasets.detector_scenes import Props
from models.datasets.real_photos import Photo
from models.sprites import hands, paint
from models.sprites.invented_decks import Design
from models.sprites.labels import CARD, HAND

GREEN, WHITE = (0, 200, 0), (230, 230, 230)


@pytest.fixture
def props(monkeypatch):
    monkeypatch.setattr(edge_scenes, "film", lambda rng, picture, true_colours: picture)
    monkeypatch.setattr(edge_scenes, "_in_lamplight", lambda rng, picture: picture)
    monkeypatch.setattr(edge_scenes.backdrops, "_recoloured", lambda rng, picture, *_, exact: picture)
    monkeypatch.setattr(paint, "any_colour", lambda rng: WHITE)
    monkeypatch.setattr(hands, "skin_tone", lambda rng, darkness: GREEN)
    monkeypatch.setattr(edge_scenes.Stage, "_draw_table", lambda stage: None)
    card, hand = paint.rounded(paint.flat((63, 88), WHITE), 4), paint.rounded(paint.flat((60, 90), GREEN), 25)
    outline = np.array([(500, 560), (560, 540), (700, 719), (480, 719)], np.float32)
    picture = cv2.fillPoly(paint.flat((1280, 720), WHITE), [outline.astype(np.int32)], GREEN)
    photo = Photo("CARDS", "hands-at-tables", picture, HAND, [(480, 540, 700, 719)], outlines=[outline])
    design = Design([card], card, 0.7)
    return Props({"hands-at-tables": [photo]}, [design], design, [], [hand], [], [], [], [])


def test_each_label_fits_the_skin_that_shows_and_hardly_any_skin_lacks_one(props):
    shown = labelled = 0
    unlabelled = set()
    for seed in range(40):
        scene = edge_scenes.edges(np.random.default_rng(seed), props)
        skin = scene.picture[..., 1].astype(int) - scene.picture[..., 2] > 50
        shown += skin.sum()
        boxes = [label.box for label in scene.labels if label.kind == HAND]
        for x0, y0, x1, y1 in boxes:
            found = cv2.boundingRect(skin[y0:y1, x0:x1].astype(np.uint8))
            assert found[2:] == pytest.approx((x1 - x0, y1 - y0), abs=3)
        for x0, y0, x1, y1 in boxes:
            labelled += skin[y0:y1, x0:x1].sum()
            skin[y0:y1, x0:x1] = False
        unlabelled.add(scene.unlabelled)
    assert labelled > 0.95 * shown > 0
    assert unlabelled == {None, CARD}
