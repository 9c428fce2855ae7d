"""Gathers what training scenes are made from."""

from pathlib import Path

import cv2
import numpy as np

from models.datasets.detector_scenes import Props
from models.datasets.real_photos import SETS, Photo, busyness, cut_cards, cut_hands, cut_scraps, find_corners
from models.simulator.renderer import card_sprites
from models.sprites import hands, heads, invented_decks
from vision.images.geometry import Picture

DESIGNS = 900


def gather_props(photos: list[Photo], seed: int, cut_outs: Path | None = None) -> Props:
    """`cut_outs` is the folder that models/datasets/cut_out_hands.py wrote."""
    rng = np.random.default_rng(seed)
    for photo in photos:
        if photo.source == "cards":
            photo.corners = find_corners(photo)
    ours = card_sprites()
    back = ours.pop("back")
    sets = {source: [photo for photo in photos if photo.source == source] for source in SETS}
    # A card among books and letters teaches more than one on a bare carpet.
    sets["cards"] += (
        3 * sorted(sets["cards"], key=lambda photo: busyness(photo.picture))[len(sets["cards"]) // 2 :]
    )
    # Only the puzzle's players have bare arms, on which a hand's end is hard to tell.
    sets["hands-at-tables"] += [
        photo for photo in sets["hands-at-tables"] if photo.name.startswith("PUZZLE")
    ][::2]
    return Props(
        photos=sets,
        invented=[invented_decks.invent(rng) for _ in range(DESIGNS)],
        ours=invented_decks.Design(list(ours.values()), back, 63 / 88),
        real_faces=cut_cards(photos),
        drawn_hands=[
            hands.draw_hand(rng, hands.skin_tone(rng, rng.random()), rng.random()) for _ in range(150)
        ],
        real_hands=cut_hands(photos),
        open_hands=read_sprites(cut_outs, "hand"),
        heads=read_sprites(cut_outs, "head")
        + [heads.draw_head(rng, hands.skin_tone(rng, rng.random())) for _ in range(250)],
        scraps=cut_scraps(photos, rng),
    )


def read_sprites(folder: Path | None, kind: str) -> list[Picture]:
    paths = sorted(folder.glob(f"{kind}-*.png")) if folder else []
    return [np.asarray(cv2.imdecode(np.fromfile(path, np.uint8), cv2.IMREAD_UNCHANGED)) for path in paths]
