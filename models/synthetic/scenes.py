"""Training scenes: cards, hands and clutter, laid on a drawn table or over a real photo."""

from dataclasses import dataclass, field

import cv2
import numpy as np
from numpy.random import Generator

from models.photos import CARD, HAND, Photo
from models.synthetic import furniture, hands, paint
from models.synthetic.canvas import Canvas, bar, rectangle
from models.synthetic.designs import Design
from models.synthetic.paint import heading, log_uniform, pick
from models.synthetic.webcam import film
from vision.geometry import Box, Picture, Points, box_area, box_around, project, quad_area
from vision.pictures import scaled

SIDE = 256
LEAST_IN_SIGHT = 0.2
"""A card or hand that shows less of itself gets no label."""
BACKDROPS = {"drawn": 0.33, "hands-at-tables": 0.23, "hands-close": 0.14, "cards": 0.25, "no-cards": 0.05}


@dataclass
class Props:
    """All that scenes are made from."""

    photos: dict[str, list[Photo]]
    invented: list[Design]
    ours: Design
    real_faces: list[Picture]
    drawn_hands: list[Picture]
    real_hands: list[Picture]
    scraps: list[Picture]
    """Pieces of real photos with nothing labelled in them."""


@dataclass
class Label:
    kind: int
    box: Box
    """Around the visible part."""
    corners: Points = field(default_factory=lambda: np.zeros((4, 3)))
    """x, y and 0 for unlabelled, 1 for covered or 2 for in sight."""


@dataclass
class Scene:
    picture: Picture
    labels: list[Label]
    unlabelled: int | None


@dataclass
class _Laid:
    kind: int
    area: float
    corners: Points | None


def compose(rng: Generator, props: Props) -> Scene:
    return _Stage(rng, props).scene()


class _Stage:
    def __init__(self, rng: Generator, props: Props) -> None:
        self.rng, self.props = rng, props
        self.laid: list[_Laid] = []
        self.canvas = Canvas(paint.flat((SIDE, SIDE), (114, 114, 114)))
        self.view: Points = np.eye(3)
        self.unlabelled: int | None = None
        self.card_height = 0.0
        self.design = pick(rng, props.invented)

    def scene(self) -> Scene:
        rng = self.rng
        source = str(rng.choice(list(BACKDROPS), p=list(BACKDROPS.values())))
        drawn = not self.props.photos.get(source)
        if drawn:
            self._draw_table()
        else:
            self._place_photo(pick(rng, self.props.photos[source]))
        small = rng.random() < (0.55 if drawn else 0.12)
        self.card_height = log_uniform(rng, 24, 60) if small else log_uniform(rng, 55, 150)
        share = {"hands-at-tables": 0.3, "hands-close": 0.5, "cards": 0.75}.get(source, 1)
        if self.unlabelled != CARD and rng.random() < share:
            self._lay_table(crowd=1.0 if drawn or source == "no-cards" else 0.55, small=small)
        return Scene(film(rng, self.canvas.picture), self._labels(), self.unlabelled)

    def _draw_table(self) -> None:
        rng = self.rng
        self.canvas.picture = np.rot90(furniture.any_surface(rng, (SIDE, SIDE)), int(rng.integers(4))).copy()
        if rng.random() < 0.55:
            angle = rng.uniform(0, 2 * np.pi)
            top = rectangle(SIDE / 2 + heading(angle) * rng.uniform(110, 220), 460, 380, angle)
            self.canvas.lay(paint.rounded(furniture.any_surface(rng, (SIDE, SIDE)), 1), top, lift=3)

    def _place_photo(self, photo: Photo) -> None:
        rng = self.rng
        self.unlabelled = photo.unlabelled
        height, width = photo.picture.shape[:2]
        focus = np.array([width, height]) * rng.uniform(0.3, 0.7, 2)
        if photo.source == "hands-at-tables":
            scale = log_uniform(rng, 280, 660) / width
        else:
            scale = SIDE / min(height, width) * log_uniform(rng, 0.6 if photo.kind == HAND else 0.8, 1.3)
        if photo.boxes:
            x0, y0, x1, y1 = pick(rng, photo.boxes)
            scale = min(scale, 215 / max(x1 - x0, y1 - y0))
            focus = np.array([x0 + x1, y0 + y1]) / 2 + rng.uniform(-70, 70, 2) / scale
        half = np.minimum(SIDE / 2 / scale, (width / 2, height / 2))
        focus = np.clip(focus, half, (width, height) - half)
        # Quarter turns keep a box tight; a free turn would loosen it.
        upright = photo.source == "hands-at-tables" and rng.random() < 0.7
        degrees = (0 if upright else 90 * int(rng.integers(4))) + rng.uniform(-4, 4)
        turn = cv2.getRotationMatrix2D((0, 0), degrees, 1)[:, :2] * (pick(rng, [-1, 1]), 1)
        warp = np.vstack([np.c_[turn, SIDE / 2 - turn @ focus * scale], (0, 0, 1)])
        small = scaled(photo.picture, scale)
        fill = paint.any_colour(rng) if rng.random() < 0.5 else (114, 114, 114)
        self.canvas.picture = cv2.warpAffine(small, warp[:2], (SIDE, SIDE), borderValue=fill)
        for x0, y0, x1, y1 in sorted(photo.boxes, key=box_area, reverse=True):
            sides = [[x0, (y0 + y1) / 2], [(x0 + x1) / 2, y0], [x1, (y0 + y1) / 2], [(x0 + x1) / 2, y1]]
            box = box_around(project(np.array(sides) * scale, warp))
            corners = None if photo.corners is None else project(photo.corners * scale, warp)
            tag = self._tag(
                _Laid(photo.kind, box_area(box) if corners is None else quad_area(corners), corners)
            )
            if corners is None:
                left, top, right, bottom = (max(0, round(edge)) for edge in box)
                self.canvas.owner[top:bottom, left:right] = tag
            else:
                cv2.fillPoly(self.canvas.owner, [corners.round().astype(np.int32)], tag)

    def _lay_table(self, crowd: float, small: bool) -> None:
        rng = self.rng
        choice = rng.random()
        if choice < (0.15 if small else 0.6) and self.props.real_faces:
            self.design = Design(self.props.real_faces, self.design.back, 0.715)
        elif choice > 0.92:
            self.design = self.props.ours
        if rng.random() < 0.5:
            self._tilt()
        room = crowd * min(4.0, 150 / self.card_height)
        for _ in range(rng.poisson(1.7 * crowd)):
            self._clutter()
        for _ in range(max(1, rng.poisson(room))):
            pick(rng, [self._single, self._pile, self._pile, self._row])(rng.uniform(25, SIDE - 25, 2))
        if rng.random() < 0.12:
            self._clutter()
        if self.unlabelled != HAND:
            for _ in range(rng.poisson(room * (0.9 if small else 0.5))):
                self._hand(rng.uniform(20, SIDE - 20, 2))

    def _tilt(self) -> None:
        rng = self.rng
        lean = rng.uniform(0, 1) ** 1.5
        axis = np.vstack([cv2.getRotationMatrix2D((0, 0), rng.uniform(0, 360), 1), (0, 0, 1)])
        slant = np.array([[1, 0, 0], [0, 1 - 0.45 * lean, 0], [0, -0.0011 * lean, 1]])
        middle = np.array([[1, 0, SIDE / 2], [0, 1, SIDE / 2], [0, 0, 1]])
        self.view = middle @ axis @ slant @ axis.T @ np.linalg.inv(middle)

    def _tag(self, laid: _Laid) -> int:
        self.laid.append(laid)
        return len(self.laid)

    def _clutter(self) -> None:
        rng = self.rng
        printed = self.props.scraps and rng.random() < 0.35
        thing = furniture.leaflet(rng, pick(rng, self.props.scraps)) if printed else furniture.clutter(rng)
        height, width = np.array(thing.shape[:2]) * self.card_height / 88 * rng.uniform(0.8, 1.6)
        quad = rectangle(rng.uniform(0, SIDE, 2), width, height, rng.uniform(0, 7))
        self.canvas.lay(thing, quad, lift=rng.uniform(1, 4))

    def _card(self, centre: Points, angle: float, face_up: bool, squash: float = 1) -> None:
        rng = self.rng
        sprite = pick(rng, self.design.faces) if face_up else self.design.back
        sprite = cv2.transform(sprite, np.diag([*[rng.normal(0.99, 0.025)] * 3, 1]))
        if rng.random() < 0.08:
            glare = paint.clouds(rng, (sprite.shape[1], sprite.shape[0]), 2, 3).clip(0, 1) * 150
            sprite[..., :3] = np.minimum(sprite[..., :3] + glare[..., None], 255)
        flat = rectangle(centre, self.card_height * self.design.aspect, self.card_height * squash, angle)
        quad = project(flat, self.view)
        tag = self._tag(_Laid(CARD, quad_area(quad), quad))
        self.canvas.lay(sprite, quad, tag, rng.uniform(0.08, 0.5), rng.uniform(0, 1.0))

    def _any_angle(self) -> float:
        rng = self.rng
        return rng.uniform(0, 7) if rng.random() < 0.7 else rng.normal(int(rng.integers(4)) * np.pi / 2, 0.12)

    def _single(self, centre: Points) -> None:
        self._card(centre, self._any_angle(), self.rng.random() < 0.75)

    def _pile(self, centre: Points) -> None:
        rng = self.rng
        mess, face_up = pick(rng, [(0.015, False), (0.08, True), (0.16, True), (0.35, True), (0.45, True)])
        angle = self._any_angle()
        twist = mess if not face_up else rng.uniform(0.2, 1.2)
        for _ in range(int(rng.integers(2, 10 if mess < 0.2 else 5))):
            self._card(
                centre + rng.normal(0, mess * self.card_height, 2), angle + rng.normal(0, twist), face_up
            )

    def _row(self, centre: Points) -> None:
        rng = self.rng
        angle, count = self._any_angle(), int(rng.integers(2, 6))
        step = heading(angle + rng.normal(np.pi / 2, 0.4)) * self.card_height * rng.uniform(0.2, 0.85)
        curve = rng.normal(0, 0.15)
        for place in np.arange(count) - count / 2:
            self._card(centre + step * place, angle + curve * place + rng.normal(0, 0.06), True)

    def _hand(self, centre: Points) -> None:
        rng = self.rng
        real = rng.random() < 0.72 and bool(self.props.real_hands)
        hand = pick(rng, self.props.real_hands if real else self.props.drawn_hands)
        if rng.random() < 0.6:
            hand = hands.with_skin(hand, hands.skin_tone(rng, rng.random()))
        if rng.random() < 0.5:
            hand = cv2.flip(hand, 1)
        angle, length = rng.uniform(0, 7), min(self.card_height * rng.uniform(0.95, 1.7), 190)
        height, width = np.array(hand.shape[:2]) * length / max(hand.shape[:2])
        forward = heading(angle)

        grip, holds = centre + forward * height * rng.uniform(0.25, 0.65), rng.random()
        face_up, squash = rng.random() < 0.35, rng.uniform(0.75, 1)
        if holds < 0.42:
            self._card(grip + rng.normal(0, length * 0.08, 2), angle + rng.normal(0, 0.5), face_up, squash)
        elif holds < 0.62:
            count, lean = int(rng.integers(2, 10)), angle + rng.normal(0, 0.4)
            for turn in lean + (np.arange(count) - count / 2) * rng.uniform(0.13, 0.3):
                self._card(grip + (heading(turn) - forward * 0.8) * self.card_height * 0.4, turn, face_up)

        wrist = centre - forward * height * 0.42
        elbow = wrist - heading(angle + rng.normal(0, 0.35)) * length * rng.uniform(1.2, 2.2)
        shoulder = elbow - heading(angle + rng.normal(0, 0.8)) * length * 2
        blue, green, red = (int(channel) for channel in hands.average_skin(hand))
        bare, sleeve = rng.random() < 0.3, hands.draw_arm(rng, paint.any_colour(rng))
        thick = length * rng.uniform(0.33, 0.55)
        self.canvas.lay(sleeve, project(bar(elbow + forward * 4, shoulder, thick * 1.2), self.view), lift=3)
        forearm = project(bar(wrist + forward * thick * 0.3 * bare, elbow, thick), self.view)
        if bare:
            self.canvas.lay(hands.draw_arm(rng, (blue, green, red)), forearm, lift=3)
        quad = project(rectangle(centre, width, height, angle), self.view)
        tag = self._tag(_Laid(HAND, quad_area(quad) * float(hand[..., 3].mean()) / 255, None))
        self.canvas.lay(hand, quad, tag, rng.uniform(0, 0.45), rng.uniform(1, 4))
        if not bare:
            self.canvas.lay(sleeve, forearm, shadow=0.15, lift=2)

    def _labels(self) -> list[Label]:
        labels = []
        for tag, laid in enumerate(self.laid, 1):
            shown = (self.canvas.owner == tag).view(np.uint8)
            if laid.kind == CARD:
                # A sliver that peeps out on the far side of another card should not stretch the box.
                shown = cv2.morphologyEx(shown, cv2.MORPH_OPEN, np.ones((3, 3), np.uint8))
            x, y, width, height = cv2.boundingRect(shown)
            if cv2.countNonZero(shown) < LEAST_IN_SIGHT * laid.area or min(width, height) < 6:
                continue
            label = Label(laid.kind, (x, y, x + width, y + height))
            if laid.corners is not None:
                inset = (laid.corners * 0.8 + laid.corners.mean(axis=0) * 0.2).astype(int)
                seen = [0 <= x < SIDE and 0 <= y < SIDE and shown[y, x] > 0 for x, y in inset]
                label.corners = np.c_[laid.corners, 1 + np.array(seen)]
            labels.append(label)
        return labels
