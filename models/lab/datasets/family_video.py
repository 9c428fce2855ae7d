"""Training scenes for one family's table: parts of their video, and their deck on drawn tables.

The video's labels are model-labelled, by a closer and slower look than a game has time for, and by the
teachers of `label_people.py`.
"""

import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from models.lab import teachers
from models.lab.datasets.detector_scenes import Props, compose
from models.lab.datasets.hand_joints import hand_box
from models.lab.datasets.real_people import PeoplePhoto, read_people
from models.lab.sprites import hands, heads, invented_decks, paint
from models.lab.sprites.labels import CARD, FAN, HAND, SIDE, Label, Scene
from referee.deck import BACK
from referee.errors import InputError
from vision.images.geometry import Picture, box_area, box_around, box_corners, box_overlap, shared_area
from vision.images.pixels import jpeg, scaled
from vision.networks.detector import Detector
from vision.networks.multi_scale import look_at
from vision.sources.open_source import Frame
from vision.table.card_size import CardSize
from vision.table.layout import Layout
from vision.table.motion_scanner import CARD_PIXELS

PARTS = 120
SURE, DOUBTFUL = 0.5, 0.25


class OwnTable:
    def __init__(
        self,
        frames: Iterable[Frame],
        layout: Layout,
        references: list[tuple[str, Picture]],
        detector: Detector,
        taught: bool,
    ) -> None:
        """If `taught`, the teachers label the hands too. `references` is empty in a game with no deck."""
        rng, parts = np.random.default_rng(0), list(_parts(frames, layout, detector))
        if not parts:
            raise InputError("I never saw a card or a hand. Check that the table file belongs to this video.")
        photos = _taught(parts) if taught else [PeoplePhoto(it, it[..., 0], [], [], []) for it in parts]
        self.parts = [_labelled(it, detector) for it in photos]
        sprites = [(name, paint.rounded(scaled(card, 0.5), 7)) for name, card in references]
        theirs = invented_decks.invent(rng)
        if faces := [sprite for name, sprite in sprites if name != BACK]:
            theirs = invented_decks.Design(faces, dict(sprites).get(BACK, faces[0]), 63 / 88)
        self._props = Props(
            photos={},
            invented=[theirs, invented_decks.invent(rng)] * 20
            + [invented_decks.invent(rng) for _ in range(20)],
            ours=theirs,
            real_faces=[],
            drawn_hands=[
                hands.draw_hand(rng, hands.skin_tone(rng, rng.random()), rng.random()) for _ in range(40)
            ],
            real_hands=[],
            open_hands=[],
            heads=[heads.draw_head(rng, hands.skin_tone(rng, rng.random())) for _ in range(20)],
            scraps=[],
        )

    def scene(self, rng: Generator) -> Scene:
        if rng.random() < 0.4:
            return compose(rng, self._props, "drawn")
        part = paint.pick(rng, self.parts)
        lamp = np.diag(rng.uniform(0.55, 1.2) * rng.normal(1, 0.06, 3))
        return Scene(cv2.transform(part.picture, lamp), part.labels, None, part.unsure)


def _parts(frames: Iterable[Frame], layout: Layout, detector: Detector) -> Iterator[Picture]:
    """One of each frame, around a seat or the piles by turns."""
    rng, card_size = np.random.default_rng(0), None
    for index, frame in enumerate(frames):
        layout = layout.fitted(frame.picture.shape[1::-1])
        card_size = card_size or CardSize(detector, layout)
        card_size.update(frame.t, frame.picture)
        if card_size.length:
            place = [layout.discard, *layout.seats.values()][index % (1 + len(layout.seats))]
            middle = place + (layout.discard - place) * rng.uniform(0, 0.5)
            side = round(SIDE * card_size.length / CARD_PIXELS / rng.uniform(0.9, 1.4))
            yield cv2.getRectSubPix(frame.picture, (side, side), middle.tolist())


def _taught(parts: list[Picture]) -> list[PeoplePhoto]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "images").mkdir()
        (folder / "boxes.csv").touch()
        for number, part in enumerate(parts):
            (folder / "images" / f"{number}.jpg").write_bytes(jpeg(part, 95))
        teachers.run("label_people", folder)
        return read_people(folder)


def _labelled(photo: PeoplePhoto, detector: Detector) -> Scene:
    """What is unsure is taught neither as a thing nor as table: such a card is painted out."""
    sight, scale = look_at(detector, photo.picture, DOUBTFUL, DOUBTFUL), SIDE / len(photo.picture)
    picture, unsure = cv2.resize(scaled(photo.picture, scale), (SIDE, SIDE)), np.zeros((SIDE, SIDE), np.uint8)
    things = [(HAND, hand_box(it.outline), 1.0) for it in photo.hands if it.jointed]
    hands = [it for it in sight.hands if not any(box_overlap(it.box, box) > 0.2 for _, box, _ in things)]
    things += [
        (kind, it.box, it.score)
        for kind, its in ((CARD, sight.cards), (HAND, hands), (FAN, sight.fans))
        for it in its
    ]
    sure = [(kind, box) for kind, box, score in things if score >= SURE]
    for kind, box, score in [*things, *((HAND, it, 0.0) for it in photo.unsure)]:
        if score < SURE and not any(shared_area(box, other) > 0.3 * box_area(box) for _, other in sure):
            corners = np.rint(box_corners(box) * scale).astype(np.int32)
            cv2.fillConvexPoly(unsure if kind == HAND else picture, corners, (114, 114, 114))
    labels = [
        Label(kind, box_around(box_corners(box).clip(0, len(photo.picture)) * scale)) for kind, box in sure
    ]
    return Scene(picture, labels, None, unsure > 0)
