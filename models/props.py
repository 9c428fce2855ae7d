"""Gathers what training scenes are made from."""

from pathlib import Path

import numpy as np

from models.photos import SETS, Photo, cut_cards, cut_hands, find_corners
from models.synthetic import designs, hands
from models.synthetic.room import card_sprites
from models.synthetic.scenes import Props

DESIGNS = 700


def gather_props(photos: list[Photo], train: Path, seed: int) -> Props:
    rng = np.random.default_rng(seed)
    for photo in photos:
        if photo.source == "cards":
            photo.corners = find_corners(photo)
    ours = card_sprites()
    back = ours.pop("back")
    return Props(
        photos={source: [photo for photo in photos if photo.source == source] for source in SETS},
        invented=[designs.invent(rng) for _ in range(DESIGNS)],
        ours=designs.Design(list(ours.values()), back, 63 / 88),
        real_faces=cut_cards(photos),
        drawn_hands=[
            hands.draw_hand(rng, hands.skin_tone(rng, rng.random()), rng.random()) for _ in range(150)
        ],
        real_hands=cut_hands(photos, train),
    )
