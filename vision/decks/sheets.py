"""Cuts the cards out of any page: a photo, a flatbed scan, or a sheet of cards that lie edge to edge."""

from collections.abc import Iterator
from itertools import chain, product

import cv2
import numpy as np

from vision.decks.group_faces import cut_out_spread
from vision.decks.reference_pictures import CARD_SHAPES, CutOut, cut_at, is_scan
from vision.images.geometry import Picture, box_corners, card_length, own_corners
from vision.images.pixels import difference, shrunk
from vision.networks.detector import Detector

MOST_ACROSS, FEWEST_ON_A_SHEET = 13, 3
SEAM_WIDTH = 0.11
"""Of a card's width, to each side of a seam: where its edge or its printed frame runs."""
LEAST_SEAM = 0.7
"""The share of a seam along which a line or a bare strip runs. Lowering it cuts up a lone card."""
MOST_FAINT = 0.2
"""The share of a grid's seams that may fall short of that."""
PRINT_BESIDE = 0.3
"""The share of a bare strip with print close by, on either side. Lowering it cuts between a card's pips."""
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
    best, found = (0, LEAST_SEAM), []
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
            if filled.sum() < max(FEWEST_ON_A_SHEET, filled.size / 3):
                continue
            seams = chain(
                _seams(part, upright, filled, reach), _seams(part.swapaxes(0, 1), level, filled.T, reach)
            )
            shown = _usually_shown(seams, len(_neighbours(filled)) + len(_neighbours(filled.T)))
            # Every second seam of a grid makes a grid too, so the finest one wins.
            if shown > LEAST_SEAM and (rank := (int(filled.sum()), shown)) > best:
                cell = box_corners((0, 0, width, height)) + (left, top)
                best, found = rank, [cell + (x * width, y * height) for y, x in np.argwhere(filled)]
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


def _usually_shown(seams: Iterator[float], count: int) -> float:
    """It stops at the seam that rules the grid out, as nearly every grid that is tried is a wrong one."""
    shown, faint = [], 0
    for seam in seams:
        shown.append(seam)
        if (faint := faint + (seam <= LEAST_SEAM)) > MOST_FAINT * count + 1:
            return 0
    return float(np.quantile(shown, MOST_FAINT)) if shown else 0


def _neighbours(filled: Picture) -> Picture:
    """The row and column of each filled cell that has another to its right."""
    return np.argwhere(filled[:, 1:] & filled[:, :-1])


def _seams(part: Picture, edges: Picture, filled: Picture, reach: float) -> Iterator[float]:
    """For each two neighbours in a row: the share of their seam that shows, as a line or as a bare strip.

    A woven cloth has edges everywhere, so a line counts only as far as it stands out.
    """
    width = edges.shape[1] / filled.shape[1]
    rows, edge_rows = np.array_split(part, len(filled)), np.array_split(edges, len(filled))
    for row, column in _neighbours(filled):
        near = slice(int((column + 1) * width - reach), int((column + 1) * width + reach) + 1)
        line = float(np.ptp(edge_rows[row][:, near].mean(axis=0)))
        yield max(line, _bare_strip(rows[row][:, near]))


def _bare_strip(seam: Picture) -> float:
    """Cards with no outline have rims of one colour, which together make a strip between their print."""
    quarter = seam.shape[1] // 4
    roughness = np.ptp(seam[:, quarter : seam.shape[1] - quarter], axis=0).max(axis=1)
    if roughness.min() > STEP:
        return 0
    middle = quarter + int(roughness.argmin())
    printed = np.abs(seam - np.median(seam[:, middle], axis=0)).max(axis=2) > STEP
    return float(min(side.any(axis=1).mean() for side in np.hsplit(printed, [middle])) > PRINT_BESIDE)


def _filled(sums: Picture, columns: int, rows: int) -> Picture:
    """Which cells have print in their middle. `sums` is the integral of the edges."""
    xs, ys = (
        ((np.arange(count)[:, None] + (0.15, 0.85)) * (size - 1) / count).astype(int).T
        for count, size in ((columns, sums.shape[1]), (rows, sums.shape[0]))
    )
    strips = sums[ys[1]] - sums[ys[0]]
    return np.asarray(strips[:, xs[1]] - strips[:, xs[0]] > 0.003 * sums.size / (columns * rows))
