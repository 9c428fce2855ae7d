"""Cuts the cards out of any page: a photo, a flatbed scan, or a sheet of cards that lie edge to edge."""

from itertools import product

import cv2
import numpy as np

from vision.decks.group_faces import cut_out_spread
from vision.decks.reference_pictures import CutOut, cut_at, is_scan
from vision.images.geometry import Picture, box_corners, card_length, own_corners
from vision.images.pixels import difference, shrunk
from vision.networks.detector import Detector

CARD_SHAPES = 0.6, 0.78
"""A card's width over its length."""
MOST_ACROSS, FEWEST_ON_A_SHEET = 13, 3
SEAM_WIDTH = 0.11
"""Of a card's width, to each side of a seam: where its edge or its printed frame runs."""
LEAST_SEAM = 0.7
"""The share of a seam along which such a line has to run. Lowering it cuts up a lone card."""
STEP = 24
"""In levels: the least that counts as an edge, or as print on paper."""
LEAST_FILLED = 0.3
"""The share of a page that its cards cover. Less, and they are drawings on one large card."""


def cut_out_page(picture: Picture, detector: Detector) -> tuple[list[CutOut], int]:
    """The whole cards in reading order, and how many others are covered or cut off."""
    cuts, left_out = _lying_apart(picture, detector)
    on_sheet = _edge_to_edge(picture)
    if len(on_sheet) <= len(cuts):
        return cuts, left_out
    # A checked cloth is a grid too, but the cards that lie on it are of another size.
    sizes = [cut.length for cut in cuts if cut.length < 0.98 * card_length(own_corners(picture))]
    on_cloth = sizes and not left_out and not 0.7 < np.median(sizes) / on_sheet[0].length < 1.5
    return (cuts, left_out) if on_cloth else (on_sheet, 0)


def _lying_apart(picture: Picture, detector: Detector) -> tuple[list[CutOut], int]:
    if is_scan(picture):
        # A4 has the shape of a card, and a white rim too. On a square of paper it is just a page.
        height, width = picture.shape[:2]
        square = cv2.copyMakeBorder(
            picture, 0, max(width - height, 0), 0, max(height - width, 0), cv2.BORDER_REPLICATE
        )
        cuts, left_out = cut_out_spread(square, detector)
        covered = sum(cut.length**2 * 63 / 88 for cut in cuts) / (height * width)
        if len(cuts) > 1 and covered > LEAST_FILLED:
            return cuts, left_out
    return cut_out_spread(picture, detector)


def _edge_to_edge(picture: Picture) -> list[CutOut]:
    """The cells of the grid whose seams all show, less the empty ones. Of a photo, none."""
    small = cv2.GaussianBlur(shrunk(picture, 1000), (0, 0), 0.7)
    best, found = LEAST_SEAM, []
    for left, top, right, bottom in {(0, 0, *small.shape[1::-1]), _printed_part(small)}:
        part = small[top:bottom, left:right]
        if min(part.shape[:2]) < 100:
            continue
        upright, level = _edges(part), _edges(part.swapaxes(0, 1))
        sums = cv2.integral(upright)
        for columns, rows in product(range(1, MOST_ACROSS + 1), repeat=2):
            width, height = part.shape[1] / columns, part.shape[0] / rows
            shape = min(width, height) / max(width, height)
            if columns * rows < FEWEST_ON_A_SHEET or not CARD_SHAPES[0] < shape < CARD_SHAPES[1]:
                continue
            filled = _filled(sums, columns, rows)
            reach = SEAM_WIDTH * min(width, height)
            seams = _seams(upright, filled, reach) + _seams(level, filled.T, reach)
            if filled.sum() < max(FEWEST_ON_A_SHEET, filled.size / 3) or not seams:
                continue
            # Every second seam of a grid makes a grid too, so the finer one wins a tie.
            if (shown := float(np.quantile(seams, 0.2)) + 0.01 * np.log2(filled.size)) > best:
                cell = box_corners((0, 0, width, height)) + (left, top)
                best, found = shown, [cell + (x * width, y * height) for y, x in np.argwhere(filled)]
    scale = picture.shape[1] / small.shape[1]
    return [cut_at(picture, corners * scale) for corners in found]


def _printed_part(page: Picture) -> tuple[int, int, int, int]:
    """Without its margins, and the cut marks in them."""
    printed = (page.min(axis=2) < np.median(page[0].min(axis=1)) - STEP).astype(np.uint8)
    x, y, width, height = cv2.boundingRect(
        cv2.morphologyEx(printed, cv2.MORPH_OPEN, np.ones((9, 9), np.uint8))
    )
    return x, y, x + width, y + height


def _edges(part: Picture) -> Picture:
    """Where the picture changes from left to right, with room for a card that lies a little askew."""
    steps = difference(np.ascontiguousarray(part[:, 2:]), np.ascontiguousarray(part[:, :-2])) > STEP
    return cv2.dilate(steps.astype(np.uint8), np.ones((1, 3), np.uint8))


def _seams(edges: Picture, filled: Picture, reach: float) -> list[float]:
    """For each two neighbours in a row: the share of their seam along which one straight line runs.

    A woven cloth has edges everywhere, so a line counts only as far as it stands out.
    """
    width = edges.shape[1] / filled.shape[1]
    lines = [
        cv2.reduce(row, 0, cv2.REDUCE_SUM, dtype=cv2.CV_32S)[0] / len(row)
        for row in np.array_split(edges, len(filled))
    ]
    return [
        float(np.ptp(lines[row][int((column + 1) * width - reach) : int((column + 1) * width + reach) + 1]))
        for row, column in np.argwhere(filled[:, 1:] & filled[:, :-1])
    ]


def _filled(sums: Picture, columns: int, rows: int) -> Picture:
    """Which cells have print in their middle. `sums` is the integral of the edges."""
    xs, ys = (
        ((np.arange(count)[:, None] + (0.15, 0.85)) * (size - 1) / count).astype(int).T
        for count, size in ((columns, sums.shape[1]), (rows, sums.shape[0]))
    )
    strips = sums[ys[1]] - sums[ys[0]]
    return np.asarray(strips[:, xs[1]] - strips[:, xs[0]] > 0.003 * sums.size / (columns * rows))
