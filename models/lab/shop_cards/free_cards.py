"""Freely licensed playing cards: drawn decks, and photos of real cards with their names."""

import ast
import re
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from models.lab.datasets.more_data import originals, yolo_rows
from vision.cards.snap_corners import snap
from vision.images.geometry import (
    Picture,
    Points,
    box_corners,
    box_overlap,
    project,
    short_side_first,
    straighten,
)
from vision.networks.detector import Detector
from vision.networks.rank_reader import A_BACK, STRANGER, Label

ORDER = ("ace", *map(str, range(2, 11)), "jack", "queen", "king")
SHEETS = (
    *("anglo", "anglo_modern", "anglo_poker", "atlasnye", "bellot", "berlin", "dondorf", "neoclassical"),
    *("ornamental", "paris", "rheinland", "tango", "tigullio"),
)
"""Of gnome-cards-data."""
INDEXED = (
    *("cardmage", "gdkcard-bonded", "gpl", "me-uk", "neo", "oxymoron", "rangoon-d", "rangoon-e", "standard"),
    *("tksol", "warwick", "xpat2-nox-large", "xskat-french-large"),
)
"""The sets of PySolFC that look like a deck from today's shops. The others give only their courts' art."""
ART_WIDTHS = range(64, 110)
"""Pixels. The larger sets have a large letter for a picture."""
OTHER_GAMES = ("hanafuda", "ganjifa", "mahjongg", "ishido")
AROUND = (128, 180)
"""A real card is kept with its surroundings, at this size."""
WITHIN = box_corners((24, 34, 104, 146))


@dataclass(frozen=True, eq=False)
class Free:
    label: Label
    picture: Picture
    whole: bool = True
    """It can be shown as it is, and not only its art."""


def drawn_cards(sources: Path) -> Iterator[Free]:
    for name in SHEETS:
        sheet = sources / f"gnome-cards-data/usr/share/aisleriot/cards/{name}.svgz"
        command = ["rsvg-convert", "-w", "1560", "-h", "840", "-b", "white", str(sheet)]
        png = subprocess.run(command, capture_output=True, check=True).stdout
        cells = np.asarray(cv2.imdecode(np.frombuffer(png, np.uint8), cv2.IMREAD_COLOR))
        cells = cells.reshape(5, 168, 13, 120, 3).swapaxes(1, 2)[:, :, 2:-2, 2:-2]
        yield from (Free(("52", rank), row[at]) for row in cells[:4] for at, rank in enumerate(ORDER))
        yield from (Free(("52", "joker"), it) for it in cells[4, :2])
        yield Free(A_BACK, cells[4, 2])
    for cardset in sorted((sources / "PySolFC-Cardsets").glob("cardset-*")):
        faces, name = sorted(cardset.glob("[01][0-9][cdhs].*")), cardset.name.removeprefix("cardset-")
        if any(game in name for game in OTHER_GAMES):
            yield from (Free(STRANGER, _opened(it)) for it in sorted(cardset.glob("[01][0-9]?.*"))[::12])
        elif len(faces) == 52 and (name in INDEXED or _opened(faces[0]).shape[1] in ART_WIDTHS):
            for face in faces if name in INDEXED else faces[40:]:
                yield Free(("52", ORDER[int(face.name[:2]) - 1]), _opened(face), name in INDEXED)
            yield from (Free(("52", "joker"), _opened(it), False) for it in cardset.glob("01z.*"))
            yield from (Free(A_BACK, _opened(it)) for it in sorted(cardset.glob("back*"))[:3])


def _opened(path: Path) -> Picture:
    with Image.open(path) as opened:
        card = opened.convert("RGBA")
    on_white = Image.alpha_composite(Image.new("RGBA", card.size, "white"), card)
    return np.ascontiguousarray(np.asarray(on_white)[1:-1, 1:-1, 2::-1])


def real_cards(sources: Path, detector: Detector) -> Iterator[Free]:
    """Each at `WITHIN` of its picture. The set has names and boxes, and the detector finds the corners."""
    folder = sources / "realtime-poker-card-detection-jetson/datasets/poker-cards-4"
    listed = re.findall(r"names: (\[.*\])", (folder / "data.yaml").read_text())[0]
    ranks = [name.split()[0] for name in ast.literal_eval(listed)]
    for photo in originals(folder):
        picture = np.asarray(cv2.imread(str(photo)))
        found, side = detector.find(picture, 0.4).cards, len(picture)
        named = []
        for kind, x, y, across, down in (it for it in yolo_rows(photo) if len(it) == 5):
            box = tuple(side * it for it in (x - across / 2, y - down / 2, x + across / 2, y + down / 2))
            fits = [(box_overlap(it.box, box), it.corners) for it in found if it.score > 0.4]  # type: ignore[arg-type]
            fit, corners = max(fits, key=lambda it: it[0], default=(0, WITHIN))
            if fit > 0.7:
                named.append((ranks[int(kind)], corners))
        # The photos were squeezed into squares, in which a card on its side can pass for an upright one.
        stretch = min((4 / 3, 3 / 4), key=lambda it: sum(_misshapen(quad * (it, 1)) for _, quad in named))
        picture = cv2.resize(picture, None, fx=stretch, fy=1)
        for rank, corners in named:
            back = cv2.getPerspectiveTransform(WITHIN, snap(picture, corners * (stretch, 1)))
            yield Free(("52", rank), straighten(picture, project(box_corners((0, 0, *AROUND)), back), AROUND))


def _misshapen(quad: Points) -> float:
    a, b, c, d = short_side_first(quad)
    across, down = b - a + c - d, d - a + c - b
    width, height = np.linalg.norm(across), np.linalg.norm(down)
    return float(abs(np.log(width / height / 0.7)) + abs(across @ down) / (width * height))
