"""Hides the cards in a picture of which nothing is known, not even where the table is."""

import math
from statistics import median

import cv2
import numpy as np

from vision.images.geometry import Picture, box_area, box_corners, card_length
from vision.networks.detector import Detector
from vision.networks.multi_scale import hidden_fans, look_at
from vision.output.mask_cards import Whereabouts, masked
from vision.table.card_size import HAND, guess_length
from vision.table.layout import Layout, Ruler

LOOKED_AT = 640
"""The picture's longest side for the detector, in pixels."""


def masked_anywhere(picture: Picture, detector: Detector) -> Picture:
    """All of it counts as the table, and no card is known to be open."""
    height, width = picture.shape[:2]
    whole, middle = (0, 0, width, height), np.array([width, height]) / 2
    layout = Layout((width, height), box_corners(whole), middle, middle, {}, has_piles=False)
    sight = detector.quick.find(picture, LOOKED_AT / max(width, height))
    lengths = [card_length(it.corners) for it in sight.cards if it.score > 0.5]
    lengths += [math.sqrt(box_area(it.box)) / HAND for it in sight.hands if it.score > 0.5]
    ruler = Ruler(layout, median(lengths) if lengths else guess_length(layout) / 2)
    grips = [it.grip for it in sight.hands]
    return masked(picture, whole, Whereabouts(ruler, sight, grips, grips, []))


def without_held_cards(picture: Picture, detector: Detector) -> Picture:
    """For teaching, which needs the faces of those that lie on the table."""
    sight, shown = look_at(detector, picture), picture.copy()
    held = [it.corners for it in sight.cards if it.held >= 0.5]
    held += [box_corners(it.box) for it in (*sight.fans, *hidden_fans(sight))]
    for outline in held:
        cv2.fillPoly(shown, [np.rint(outline).astype(np.int32)], cv2.mean(picture)[:3])
    return shown
