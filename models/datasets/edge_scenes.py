"""Training scenes at a picture's lower edge, where only the top of a fan and a fingertip or two show.

In lamplight a blurred red pip has the colour of skin, so the detector has to meet both side by side.
"""

from dataclasses import replace

import cv2
import numpy as np
from numpy.random import Generator

from models.datasets import backdrops
from models.datasets.detector_scenes import Props, Stage
from models.sprites import glare_and_blur, hands, paint
from models.sprites.camera_noise import film
from models.sprites.canvas import rectangle
from models.sprites.invented_decks import Design
from models.sprites.labels import CARD, FAN, HAND, SIDE, Drawn, Label, Scene, labels_in_sight
from models.sprites.paint import heading, log_uniform, pick
from vision.images.geometry import Picture, Points, box_corners, project

EDGE = SIDE // 2
"""The row of a stage at which its picture ends."""
PHOTOGRAPHED = 0.4


def edges(rng: Generator, props: Props) -> Scene:
    """Two or three strips, each followed by the grey with which the detector pads a picture."""
    photographed, count = rng.random() < PHOTOGRAPHED, int(rng.integers(2, 4))
    picture, labels = paint.flat((SIDE, SIDE), (114, 114, 114)), []
    for index in range(count):
        top, end = SIDE * index // count, SIDE * (index + 1) // count
        end -= int(rng.integers(12, 28)) if index < count - 1 else pick(rng, [0, int(rng.integers(28))])
        stage = _Edge(rng, props, None)
        (stage.photograph if photographed else stage.draw)()
        rows = slice(EDGE - (end - top), EDGE)
        picture[top:end] = film(rng, _in_lamplight(rng, stage.canvas.picture[rows]), true_colours=True)
        shift = np.array([[1, 0, 0], [0, 1, end - EDGE], [0, 0, 1]])
        owner = np.pad(stage.canvas.owner[rows], ((top, 0), (0, 0)))
        labels += labels_in_sight(owner, [it.warped(shift) for it in stage.laid])
    return Scene(picture, labels, CARD if photographed else None)


def _in_lamplight(rng: Generator, picture: Picture) -> Picture:
    warmth = rng.uniform(0, 0.3) * (rng.random() < 0.6)
    picture = cv2.transform(picture, np.diag([1 - warmth, 1 - 0.4 * warmth, 1]))
    return glare_and_blur.streaked(rng, picture, rng.uniform(1, 4)) if rng.random() < 0.15 else picture


class _Edge(Stage):
    def photograph(self) -> None:
        """A real card game, cut off across the nearest player's fan or just past the top of a hand."""
        rng = self.rng
        photo = pick(rng, [it for it in self.props.photos["hands-at-tables"] if it.outlines])
        height, width = photo.picture.shape[:2]
        scale = log_uniform(rng, 420, 900) / width
        near = [it for it in photo.outlines if it[:, 1].max() > 0.9 * height]
        if near and rng.random() < 0.75:
            outline = pick(rng, near)
            x, y = outline[outline[:, 1].argmin()] + (0, log_uniform(rng, 7, 50) / scale)
        else:
            x, y = rng.uniform((0.25, 0.8), (0.65, 1.1)) * (width, height)
        sway = rng.normal(0, 10) * (y < 0.9 * height)
        turn = cv2.getRotationMatrix2D((0, 0), sway, 1)[:, :2] * (pick(rng, [-1, 1]), 1)
        place = (SIDE * rng.uniform(0.2, 0.8), EDGE) - turn @ (x, min(y, height - 2)) * scale
        warp = np.vstack([np.c_[turn, place], (0, 0, 1)])
        self._place(photo, backdrops.framed(rng, photo, SIDE, scale, warp, recolour=rng.random() < 0.4))

    def draw(self) -> None:
        rng = self.rng
        self.card_height = log_uniform(rng, 45, 110)
        if self.props.real_faces and rng.random() < 0.55:
            self.design = Design(self.props.real_faces, self.design.back, 0.715)
        self._draw_table()
        for _ in range(rng.poisson(1.0)):
            pick(rng, [self._pile, self._stack])(rng.uniform((0, EDGE - 70), (SIDE, EDGE + 10)))
        # The fan is nearer to the camera than the table is.
        self.card_height *= rng.uniform(1.3, 2.2)
        middle, half = SIDE * rng.uniform(0.25, 0.75), self.card_height * rng.uniform(0.2, 0.7)
        skin, thumbs = self._skin(), []
        for side in (-1, 1):
            label = Drawn(Label(HAND), self.card_height**2 / 2)
            tag, where = self._tag(label), rng.random()
            if where < 0.35:
                self._tip(middle + side * (half + self.card_height * rng.uniform(0.2, 0.6)), skin, tag)
            if 0.25 < where < 0.55:
                thumbs.append((middle + side * half * rng.uniform(0, 1.2), skin, tag))
        if rng.random() < 0.88:
            self._fan(middle, half)
        for thumb in thumbs:
            self._tip(*thumb)

    def _fan(self, middle: float, half: float) -> None:
        rng, height = self.rng, self.card_height
        light = np.diag([*[rng.uniform(0.6, 1)] * 3, 1])
        faces = [cv2.transform(pick(rng, self.design.faces), light) for _ in range(8)]
        self.design = replace(self.design, faces=faces)
        tag = self._tag(Drawn(Label(FAN), 0.5 * self.design.aspect * height**2))
        pivot = np.array([middle, EDGE + height * rng.uniform(0.3, 0.85)])
        lean, spread, face_up = rng.normal(0.1, 0.2), rng.uniform(0.15, 0.7), rng.random() < 0.9
        for place in np.linspace(-1, 1, 3 + int(half / height * rng.uniform(5, 16))):
            turn = lean + spread * place + rng.normal(0, 0.04)
            centre = pivot + (0.6 * half * place, 0) + heading(turn) * height * rng.normal(0.45, 0.02)
            self._card(centre, turn, face_up, tag=tag)

    def _tip(self, x: float, skin: paint.Colour, tag: int) -> None:
        """A hand of which only the highest part is in the picture."""
        rng, props = self.rng, self.props
        stocks = [props.real_hands] * 2 + [props.open_hands, props.drawn_hands]
        hand = hands.with_skin(pick(rng, pick(rng, [stock for stock in stocks if stock])), skin)
        height, width = hand.shape[:2]
        scale = self.card_height * rng.uniform(0.8, 1.5) / max(height, width)
        quad = rectangle(np.zeros(2), width * scale, height * scale, rng.normal(0, 0.7))
        warp = cv2.getPerspectiveTransform(box_corners((0, 0, width, height)), quad.astype(np.float32))
        solid: Points = project(np.argwhere(hand[::3, ::3, 3] > 128)[:, ::-1] * 3.0, warp)
        shift = (x, EDGE - log_uniform(rng, 7, 42)) - solid[solid[:, 1].argmin()]
        self.canvas.lay(hand, quad + shift, tag, rng.uniform(0, 0.4), rng.uniform(1, 3))
