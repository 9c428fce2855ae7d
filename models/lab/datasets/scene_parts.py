"""Gathers what training scenes are made from."""

import json
from pathlib import Path

import cv2
import numpy as np

from models.lab.datasets.detector_scenes import Props
from models.lab.datasets.real_photos import (
    MORE_SETS,
    SETS,
    Photo,
    busyness,
    cut_cards,
    cut_hands,
    cut_scraps,
    find_corners,
    read_set,
)
from models.lab.simulator.renderer import card_sprites
from models.lab.sprites import hands, heads, invented_decks, paint, printed_things
from vision.images.geometry import Picture

DESIGNS = 700


def gather_props(
    photos: list[Photo], seed: int, cut_outs: Path | None = None, more: Path | None = None
) -> Props:
    """`cut_outs` is the folder that cut_out_hands.py wrote. models/README.md says what `more` holds."""
    rng = np.random.default_rng(seed)
    photos = photos + [photo for name in MORE_SETS if more for photo in read_set(more / name)]
    wrists = json.loads((cut_outs / "wrists.json").read_text()) if cut_outs else {}
    for photo in photos:
        photo.wrists = [np.array(it, np.float32) for it in wrists.get(photo.name, [])]
        if photo.source == "cards":
            photo.corners = find_corners(photo)
    ours = card_sprites()
    back = ours.pop("back")
    sets = {source: [photo for photo in photos if photo.source == source] for source in SETS + MORE_SETS}
    # A card among books and letters teaches more than one on a bare carpet.
    sets["cards"] += (
        3 * sorted(sets["cards"], key=lambda photo: busyness(photo.picture))[len(sets["cards"]) // 2 :]
    )
    # Only the puzzle's players have bare arms, on which a hand's end is hard to tell.
    sets["hands-at-tables"] += [
        photo for photo in sets["hands-at-tables"] if photo.name.startswith("PUZZLE")
    ][::2]
    scraps, things = cut_scraps(photos, rng), read_sprites(more, "things/*")
    designs = [invented_decks.invent(rng) for _ in range(DESIGNS)]
    designs += 3 * [read_design(folder) for folder in (sorted(more.glob("decks/*")) if more else [])]
    designs += [printed_things.with_pips_only(rng, it) for it in designs[: DESIGNS // 8]]
    if scraps:
        designs += [printed_things.trading_deck(rng, scraps + things) for _ in range(DESIGNS // 2)]
    designs += [printed_things.in_plain_sleeves(rng, it) for it in designs[-DESIGNS // 3 :] + designs[::6]]
    designs += [printed_things.with_a_lace_back(rng, it) for it in designs[::4]]
    return Props(
        photos=sets,
        invented=designs,
        ours=invented_decks.Design(list(ours.values()), back, 63 / 88),
        real_faces=cut_cards(photos),
        drawn_hands=[
            hands.draw_hand(rng, hands.skin_tone(rng, rng.random()), rng.random()) for _ in range(150)
        ],
        real_hands=cut_hands(photos),
        open_hands=read_sprites(cut_outs, "hand-*"),
        heads=read_sprites(cut_outs, "head-*")
        + [heads.draw_head(rng, hands.skin_tone(rng, rng.random())) for _ in range(250)]
        + [heads.draw_crown(rng) for _ in range(150)],
        scraps=scraps,
        things=things,
        surfaces=read_sprites(more, "surfaces/*"),
    )


def read_design(folder: Path) -> invented_decks.Design:
    """Card art, less the outline that a program's cards have and printed ones do not."""
    faces, backs = (
        [paint.rounded(cv2.resize(it[2:-2, 2:-2, :3], (112, 160)), 7) for it in read_sprites(folder, pattern)]
        for pattern in ("[0-9]*", "back*")
    )
    height, width = read_sprites(folder, "back*")[0].shape[:2]
    return invented_decks.Design(faces, backs[0], min(width / height, 0.74))


def read_sprites(folder: Path | None, pattern: str) -> list[Picture]:
    paths = sorted(folder.glob(pattern)) if folder else []
    return [np.asarray(cv2.imdecode(np.fromfile(path, np.uint8), cv2.IMREAD_UNCHANGED)) for path in paths]
