"""Training scenes for one family's table: parts of their video, and their deck on drawn tables.

The video's labels are model-labelled, by a closer and slower look than a game has time for.
"""

from collections.abc import Iterable

import cv2
import numpy as np
from numpy.random import Generator

from models.lab.datasets.detector_scenes import Props, compose
from models.lab.sprites import hands, heads, invented_decks, paint
from models.lab.sprites.labels import CARD, FAN, HAND, SIDE, Label, Scene
from referee.deck import BACK
from referee.errors import InputError
from vision.images.geometry import Picture, box_area, box_corners, shared_area
from vision.images.pixels import scaled
from vision.networks.detector import Detector
from vision.networks.multi_scale import look_at
from vision.sources.open_source import Frame
from vision.table.card_size import measure_cards
from vision.table.layout import Layout
from vision.table.motion_scanner import CARD_PIXELS

PARTS = 120
SURE, DOUBTFUL = 0.5, 0.25


class OwnTable:
    def __init__(
        self, frames: Iterable[Frame], layout: Layout, looks: list[tuple[str, Picture]], detector: Detector
    ) -> None:
        """Each of `frames` gives one part, around a seat or the piles by turns."""
        rng, length = np.random.default_rng(0), None
        self.parts: list[Scene] = []
        for index, frame in enumerate(frames):
            layout = layout.fitted(frame.picture.shape[1::-1])
            if length := length or measure_cards(detector, layout, frame.picture):
                places = [layout.discard, *layout.seats.values()]
                middle = places[index % len(places)] + (
                    layout.discard - places[index % len(places)]
                ) * rng.uniform(0, 0.5)
                side = round(SIDE * length / CARD_PIXELS / rng.uniform(0.9, 1.4))
                self.parts.append(
                    _labelled(cv2.getRectSubPix(frame.picture, (side, side), middle.tolist()), detector)
                )
        if not self.parts:
            raise InputError(
                "I never saw a card on the piles. Check that the table file belongs to this video."
            )
        sprites = [(name, paint.rounded(scaled(card, 0.5), 7)) for name, card in looks]
        faces = [sprite for name, sprite in sprites if name != BACK]
        theirs = invented_decks.Design(
            faces, next((it for name, it in sprites if name == BACK), faces[0]), 63 / 88
        )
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
        return Scene(cv2.transform(part.picture, lamp), part.labels, part.unlabelled)


def _labelled(part: Picture, detector: Detector) -> Scene:
    """What the closer look is unsure of is painted out: it is taught neither as a thing nor as table."""
    sight = look_at(detector, part, DOUBTFUL, DOUBTFUL)
    scale, picture = SIDE / len(part), cv2.resize(scaled(part, SIDE / len(part)), (SIDE, SIDE))
    kinds = ((CARD, sight.cards), (HAND, sight.hands), (FAN, sight.fans))
    things = [(kind, it.box, it.score) for kind, found in kinds for it in found]
    sure = [box for _, box, score in things if score >= SURE]
    for _, box, score in things:
        if score < SURE and not any(shared_area(box, other) > 0.3 * box_area(box) for other in sure):
            cv2.fillConvexPoly(picture, np.rint(box_corners(box) * scale).astype(np.int32), (114, 114, 114))
    labels = [
        Label(kind, (box[0] * scale, box[1] * scale, box[2] * scale, box[3] * scale))
        for kind, box, score in things
        if score >= SURE
    ]
    return Scene(picture, labels, None)
