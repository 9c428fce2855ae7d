"""Training scenes: cards, hands and clutter, laid on a drawn table or over a real photo."""

from dataclasses import dataclass, field, replace

import cv2
import numpy as np
from numpy.random import Generator

from models.lab.datasets import backdrops
from models.lab.datasets.real_photos import Photo
from models.lab.sprites import furniture, glare_and_blur, hands, paint, printed_things
from models.lab.sprites.camera_noise import film
from models.lab.sprites.canvas import Canvas, bar, rectangle
from models.lab.sprites.gloves import with_gloves
from models.lab.sprites.invented_decks import Design
from models.lab.sprites.labels import CARD, FAN, HAND, SIDE, Drawn, Label, Scene, labels_in_sight
from models.lab.sprites.lamps import in_evening_light
from models.lab.sprites.paint import heading, log_uniform, pick
from vision.images.geometry import Picture, Points, project, quad_area

BACKDROPS = {
    "drawn": 0.32,
    "hands-at-tables": 0.29,
    "hands-close": 0.07,
    "hands-open": 0.04,
    "cards": 0.12,
    "poker": 0.06,
    "no-cards": 0.04,
    "floors": 0.04,
    "phones": 0.02,
}
FURNISHED = {"drawn": 1, "hands-at-tables": 0.25, "cards": 0.75, "floors": 0.8, "phones": 0.2, "poker": 0.2}
"""The share of each kind of backdrop that gets cards, hands and clutter laid over it. Of others, half."""
BLEACHED = 0.14
"""The share of scenes whose cards are so overexposed that white on white has no edge."""
CUT_OFF = 0.4
"""The share of scenes that end at a hand's fingertips, if one is low enough."""


@dataclass
class Props:
    """All that scenes are made from."""

    photos: dict[str, list[Photo]]
    invented: list[Design]
    ours: Design
    real_faces: list[Picture]
    drawn_hands: list[Picture]
    real_hands: list[Picture]
    """At play, and often half hidden by their cards."""
    open_hands: list[Picture]
    heads: list[Picture]
    scraps: list[Picture]
    """Pieces of real photos with nothing labelled in them."""
    things: list[Picture] = field(default_factory=list)
    """Cut-outs of what lies about in a house."""
    surfaces: list[Picture] = field(default_factory=list)


def compose(
    rng: Generator, props: Props, backdrop: str | None = None, darkness: float | None = None
) -> Scene:
    """With a `darkness`, all laid hands have that skin, and the scene is otherwise the same for any."""
    source = backdrop or str(rng.choice(list(BACKDROPS), p=list(BACKDROPS.values())))
    return _Stage(rng, props, darkness).scene(source)


def laid_table(rng: Generator, props: Props, card_height: float) -> tuple[Canvas, list[Drawn]]:
    """A drawn table with its cards and clutter, before any camera has seen it."""
    stage = _Stage(rng, props, None)
    stage.card_height = card_height
    stage.draw_table()
    stage.lay_table(crowd=0.6, small=True)
    return stage.canvas, stage.laid


class _Stage:
    def __init__(self, rng: Generator, props: Props, darkness: float | None) -> None:
        self.rng, self.props, self.darkness = rng, props, darkness
        self.laid: list[Drawn] = []
        self.canvas = Canvas(paint.flat((SIDE, SIDE), (114, 114, 114)))
        self.view: Points = np.eye(3)
        self.unlabelled: int | None = None
        self.boxed_hands = False
        self.card_height = 0.0
        self.design = pick(rng, props.invented)
        clear = rng.random() < 0.5
        lining = (paint.paper_colour(rng), 70) if clear else (paint.any_colour(rng), 255)
        self.sleeves = lining if rng.random() < 0.07 else None
        self.bleached = rng.random() < BLEACHED

    def scene(self, source: str) -> Scene:
        rng = self.rng
        drawn = not self.props.photos.get(source)
        small = rng.random() < (0.55 if drawn else 0.2)
        small = small or (source == "hands-close" and rng.random() < 0.5)
        self.card_height = log_uniform(rng, 22, 60) if small else log_uniform(rng, 55, 160)
        if drawn:
            self.draw_table()
        else:
            self._place_photo(pick(rng, self.props.photos[source]))
        photographed = self.canvas.owner.copy()
        if rng.random() < 0.12:
            self._person()
        if rng.random() < FURNISHED.get(source, 0.5):
            self.lay_table(crowd=1.0 if drawn or source == "no-cards" else 0.55, small=small)
        picture, owner, end = self.canvas.picture, self.canvas.owner, SIDE
        if self.boxed_hands:
            self._spare(photographed)
        else:
            end = self._past_fingertips() if rng.random() < CUT_OFF else SIDE
            owner[end:] = 0
            picture = with_gloves(rng, picture, owner, self.laid)
        picture = film(rng, in_evening_light(rng, picture))
        picture[end:] = 114
        return Scene(picture, labels_in_sight(owner[:end], self.laid, not self.boxed_hands), self.unlabelled)

    def _past_fingertips(self) -> int:
        """A row where the picture could end, so that the lowest hand only just reaches into it."""
        tops = [
            cv2.boundingRect((self.canvas.owner == tag).view(np.uint8))[1]
            for tag, it in enumerate(self.laid, 1)
            if it.label.kind == HAND and (it.label.forearm is None or it.label.forearm[1] > 0)
        ]
        if (top := max(tops, default=0)) > SIDE / 3:
            return top + round(log_uniform(self.rng, 7, 36))
        # Or the end alone would say that a hand is there.
        return round(SIDE * self.rng.uniform(0.7, 1.2))

    def draw_table(self) -> None:
        rng = self.rng
        top = printed_things.any_table(rng, (SIDE, SIDE), self.props.scraps, self.card_height)
        if self.props.surfaces and rng.random() < 0.12:
            top = cv2.resize(pick(rng, self.props.surfaces), (SIDE, SIDE))
        elif rng.random() < 0.1:
            top = printed_things.striped_cloth(rng, (SIDE, SIDE))
        self.canvas.picture = np.rot90(top, int(rng.integers(4))).copy()
        if rng.random() < 0.3:
            angle = rng.uniform(0, 2 * np.pi)
            edge = rectangle(SIDE / 2 + heading(angle) * rng.uniform(110, 220), 460, 380, angle)
            self.canvas.lay(paint.rounded(furniture.any_surface(rng, (SIDE, SIDE)), 1), edge, lift=3)

    def _place_photo(self, photo: Photo) -> None:
        backdrop = backdrops.place(self.rng, photo, SIDE)
        self.canvas.picture, self.unlabelled = backdrop.picture, photo.unlabelled
        self.boxed_hands = photo.kind == HAND and not photo.outlines
        for index, outline in enumerate(backdrop.outlines):
            (low, high), label = np.quantile(outline, [0, 1], axis=0), Label(photo.kind)
            for wrist, knuckle in backdrop.wrists:
                if np.all(np.abs((wrist + 3 * knuckle) / 4 - (low + high) / 2) < 0.3 * (high - low)):
                    label = Label(HAND, forearm=wrist - knuckle)
            holds = photo.holds.get(index) if photo.unlabelled == CARD else "nothing"
            if photo.kind == HAND and holds:
                label = replace(label, with_card=holds == "card", with_fan=holds == "fan")
            tag = self._tag(Drawn(label, quad_area(outline), backdrop.corners))
            cv2.fillPoly(self.canvas.owner, [(outline - 0.5).round().astype(np.int32)], tag)

    def _spare(self, photographed: Picture) -> None:
        """A box does not say what is left of a hand once much of it is covered, so it is not taught."""
        for tag in range(1, int(photographed.max()) + 1):
            if (self.canvas.owner == tag).sum() < 0.55 * (photographed == tag).sum():
                self.canvas.owner[self.canvas.owner == tag] = 0
                self.unlabelled = HAND

    def lay_table(self, crowd: float, small: bool) -> None:
        rng = self.rng
        choice = rng.random()
        if choice < (0.5 if self.bleached else 0.08 if small else 0.3) and self.props.real_faces:
            self.design = Design(self.props.real_faces, self.design.back, 0.715)
        elif choice > 0.95:
            self.design = self.props.ours
        elif choice > 0.88:
            self.design = replace(self.design, aspect=rng.uniform(0.5, 0.62))  # as in Italy and in tarot
        if rng.random() < 0.5:
            self._tilt()
        room = crowd * min(4.0, 150 / self.card_height)
        for _ in range(rng.poisson(0.45 * crowd)):
            self._ornament()
        for _ in range(rng.poisson(0.4 * crowd)):
            self._printed_spot()
        for _ in range(rng.poisson(1.7 * crowd)):
            self._clutter()
        # Cards teach nothing where the loss ignores cards.
        for _ in range(0 if self.unlabelled == CARD else max(1, rng.poisson(room))):
            pick(rng, [self._single, self._pile, self._pile, self._row, self._stack, self._tidy_row])(
                rng.uniform(25, SIDE - 25, 2)
            )
        for _ in range(rng.poisson(0.7 * crowd)):
            self._small_thing(printed_things.game_piece(rng))
        if rng.random() < 0.12:
            self._clutter()
        if rng.random() < 0.15:
            self._pawns()
        for _ in range(rng.poisson(room * (0.7 if small else 0.55))):
            self._hands(rng.uniform(5, SIDE - 5, 2))

    def _tilt(self) -> None:
        rng = self.rng
        lean = rng.uniform(0, 1) ** 1.5
        axis = np.vstack([cv2.getRotationMatrix2D((0, 0), rng.uniform(0, 360), 1), (0, 0, 1)])
        slant = np.array([[1, 0, 0], [0, 1 - 0.45 * lean, 0], [0, -0.0011 * lean, 1]])
        middle = np.array([[1, 0, SIDE / 2], [0, 1, SIDE / 2], [0, 0, 1]])
        self.view = middle @ axis @ slant @ axis.T @ np.linalg.inv(middle)

    def _tag(self, laid: Drawn) -> int:
        self.laid.append(laid)
        return len(self.laid)

    def _clutter(self) -> None:
        rng = self.rng
        printed = self.props.scraps and rng.random() < 0.2
        thing = furniture.leaflet(rng, pick(rng, self.props.scraps)) if printed else furniture.clutter(rng)
        self._small_thing(pick(rng, self.props.things) if self.props.things and rng.random() < 0.3 else thing)

    def _small_thing(self, thing: Picture) -> None:
        rng = self.rng
        height, width = np.array(thing.shape[:2]) * self.card_height / 88 * rng.uniform(0.8, 1.6)
        quad = rectangle(rng.uniform(0, SIDE, 2), width, height, rng.uniform(0, 7))
        self.canvas.lay(thing, quad, lift=rng.uniform(1, 4))

    def _ornament(self) -> None:
        """Printed on the cloth or laid in the floor: framed like a card's back, but square and flat."""
        rng = self.rng
        side = self.card_height * rng.uniform(0.7, 2)
        quad = rectangle(rng.uniform(0, SIDE, 2), side, side * rng.uniform(0.9, 1.1), rng.uniform(0, 7))
        self.canvas.lay(furniture.ornament(rng), project(quad, self.view), shadow=0)

    def _printed_spot(self) -> None:
        rng, spot = self.rng, printed_things.printed_spot(self.rng)
        height, width = np.array(spot.shape[:2]) / len(spot) * self.card_height * rng.uniform(0.55, 1.2)
        quad = rectangle(rng.uniform(0, SIDE, 2), width, height, self._any_angle())
        self.canvas.lay(spot, project(quad, self.view), shadow=0)

    def _pawns(self) -> None:
        rng = self.rng
        wood = paint.hsv(rng.uniform(0.05, 0.14), rng.uniform(0.15, 0.6), rng.uniform(0.35, 1))
        ivory = paint.hsv(rng.uniform(0.08, 0.16), rng.uniform(0.1, 0.35), rng.uniform(0.85, 1))
        colour, height = pick(rng, [wood, wood, ivory, paint.bold_colour(rng)]), log_uniform(rng, 25, 80)
        start, step = rng.uniform((0, 60), (160, SIDE)), np.array([rng.uniform(0.4, 0.8), rng.normal(0, 0.1)])
        if rng.random() < 0.35:
            start[1] = SIDE - height * rng.uniform(0, 0.5)  # cut off, as fingertips are
        for place in range(int(rng.integers(3, 9))):
            centre, tall = (
                start + (step * place + rng.normal(0, (0.08, 0.25))) * height,
                rng.uniform(0.8, 1.4),
            )
            quad = rectangle(centre, height / 2, height * tall, rng.normal(0, 0.06))
            self.canvas.lay(printed_things.pawn(rng, colour), quad, lift=2)

    def _card(
        self,
        centre: Points,
        angle: float,
        face_up: bool,
        tipped: Points | None = None,
        tag: int | None = None,
    ) -> None:
        """`tipped` moves the corners, in card heights. With a `tag` it is part of that thing, or of none."""
        rng = self.rng
        sprite = pick(rng, self.design.faces) if face_up else self.design.back
        sprite = cv2.transform(
            sprite, np.diag([*[rng.normal(1.17 if self.bleached else 0.99, 0.025)] * 3, 1])
        )
        if self.sleeves:
            sprite = glare_and_blur.sleeved(sprite, *self.sleeves)
        if rng.random() < (0.4 if self.sleeves else 0.12):
            sprite = glare_and_blur.in_glare(rng, sprite)
        flat = rectangle(centre, self.card_height * self.design.aspect, self.card_height, angle)
        quad = project(flat if tipped is None else flat + tipped * self.card_height, self.view)
        tag = self._tag(Drawn(Label(CARD), quad_area(quad), quad)) if tag is None else tag
        shadow = rng.uniform(0, 0.1) if self.bleached else rng.uniform(0.08, 0.5)
        self.canvas.lay(sprite, quad, tag, shadow, rng.uniform(0, 1.0))

    def _tipped(self, angle: float, most: float = 0.42) -> Points:
        """For `_card`: foreshortened along one axis, with the nearer side a little larger."""
        corners = rectangle(np.zeros(2), self.design.aspect, 1, angle)
        axis, lean = heading(self.rng.uniform(0, 7)), self.rng.uniform(0, 1) ** 1.5
        away = corners @ axis
        return np.asarray(
            (corners - most * lean * away[:, None] * axis) / (1 + 0.3 * lean * away[:, None]) - corners
        )

    def _any_angle(self) -> float:
        rng = self.rng
        return rng.uniform(0, 7) if rng.random() < 0.7 else rng.normal(int(rng.integers(4)) * np.pi / 2, 0.12)

    def _single(self, centre: Points) -> None:
        angle, propped = self._any_angle(), self.rng.random() < 0.25
        self._card(centre, angle, self.rng.random() < 0.75, self._tipped(angle) if propped else None)

    def _pile(self, centre: Points) -> None:
        rng = self.rng
        mess, face_up = pick(rng, [(0.015, False), (0.08, True), (0.16, True), (0.35, True), (0.45, True)])
        angle = self._any_angle()
        twist = mess if not face_up else rng.uniform(0.2, 1.2)
        for _ in range(int(rng.integers(2, 10 if mess < 0.2 else 5))):
            self._card(
                centre + rng.normal(0, mess * self.card_height, 2), angle + rng.normal(0, twist), face_up
            )

    def _stack(self, centre: Points) -> None:
        """A deck that is thick enough to show its side."""
        rng = self.rng
        angle, step = self._any_angle(), rng.normal(0, 0.014 * self.card_height, 2)
        for layer in range(int(rng.integers(2, 7)), 0, -1):
            self._card(centre + step * layer, angle + rng.normal(0, 0.02), False, tag=0)
        self._card(centre, angle, rng.random() < 0.2)

    def _tidy_row(self, centre: Points) -> None:
        rng = self.rng
        angle, count = self._any_angle(), int(rng.integers(2, 5))
        step = heading(angle + np.pi / 2) * self.card_height * self.design.aspect * rng.uniform(1, 1.3)
        for place in np.arange(count) - count / 2:
            self._card(centre + step * place, angle + rng.normal(0, 0.03), rng.random() < 0.7)

    def _row(self, centre: Points) -> None:
        rng = self.rng
        angle, count = self._any_angle(), int(rng.integers(2, 6))
        step = heading(angle + rng.normal(np.pi / 2, 0.4)) * self.card_height * rng.uniform(0.2, 0.85)
        curve = rng.normal(0, 0.15)
        for place in np.arange(count) - count / 2:
            self._card(centre + step * place, angle + curve * place + rng.normal(0, 0.06), True)

    def _skin(self) -> paint.Colour:
        darkness = self.rng.random() ** 0.8
        tone = hands.skin_tone(self.rng, darkness if self.darkness is None else self.darkness)
        # Over a table that is lit from elsewhere, a hand is little more than its outline.
        return (
            paint.colour(np.array(tone) * self.rng.uniform(0.25, 0.7)) if self.rng.random() < 0.12 else tone
        )

    def _person(self) -> None:
        """A head on its shoulders, mostly upright at the top of the picture, and often cut off by it."""
        rng = self.rng
        head, height = pick(rng, self.props.heads), log_uniform(rng, 45, 170)
        upright = rng.random() < 0.75
        angle = rng.normal(0, 0.22) if upright else rng.uniform(0, 7)
        centre = rng.uniform((20, -0.15 * height), (SIDE - 20, 70 if upright else SIDE))
        if rng.random() < 0.7:
            shirt = paint.rounded(furniture.any_surface(rng, (150, 70)), 30)
            self.canvas.lay(
                shirt, rectangle(centre - heading(angle) * height * 0.65, height * 1.5, height * 0.65, angle)
            )
        if rng.random() < 0.6:
            head = cv2.transform(head, np.diag([*rng.normal(1, 0.06, 3) * log_uniform(rng, 0.55, 1.35), 1]))
        width = height * head.shape[1] / head.shape[0] * rng.uniform(0.9, 1.2)
        self.canvas.lay(
            cv2.flip(head, 1) if rng.random() < 0.5 else head, rectangle(centre, width, height, angle)
        )

    def _hands(self, centre: Points) -> None:
        """One player's hand, or both at the same cards. A child's hand is no longer than a card."""
        rng = self.rng
        angle, length = rng.uniform(0, 7), min(self.card_height * rng.uniform(0.85, 1.7), 190)
        skin, shirt = self._skin(), None if rng.random() < 0.6 else paint.any_colour(rng)
        if rng.random() < 0.06:
            # From across a table in lamplight, a finely printed red back is as pink as the hand around it.
            self.design = replace(self.design, back=hands.with_skin(self.design.back, skin))
        if rng.random() < 0.25:
            turn = pick(rng, [-1, 1]) * rng.uniform(0.7, 2.4)
            apart = (heading(angle) - heading(angle + turn)) * length * rng.uniform(0.4, 0.65)
            self._hand(centre + apart, angle + turn, length, skin, shirt)
        elif rng.random() < 0.12:
            side = pick(rng, [-1, 1])
            beside = heading(angle + side * rng.normal(np.pi / 2, 0.25)) * length * rng.uniform(0.4, 0.75)
            self._hand(centre + beside, angle - side * rng.uniform(-0.1, 0.6), length, skin, shirt)
        self._hand(centre, angle, length, skin, shirt)

    def _hand(
        self, centre: Points, angle: float, length: float, skin: paint.Colour, shirt: paint.Colour | None
    ) -> None:
        rng, props = self.rng, self.props
        stocks = [props.real_hands] * 3 + [props.open_hands] * 2 + [props.drawn_hands]
        hand = pick(rng, pick(rng, [stock for stock in stocks if stock]))
        if rng.random() < 0.7 or self.darkness is not None:
            hand = hands.with_skin(hand, skin)
        if rng.random() < 0.5:
            hand = cv2.flip(hand, 1)
        height, width = np.array(hand.shape[:2]) * length / max(hand.shape[:2]) * rng.uniform(0.85, 1.1, 2)
        forward = heading(angle)
        grip, cards_in_front = centre + forward * height * rng.uniform(0.25, 0.65), rng.random() < 0.25
        count = pick(rng, [0, 0, 0, 0, 1, 1, 1, *rng.integers(2, 10, 3).tolist()])
        count *= self.unlabelled != CARD
        if count == 1 and rng.random() < 0.3:
            self._stack(grip + rng.normal(0, self.card_height * 0.3, 2))
        if not cards_in_front:
            self._held_cards(grip, angle, count)

        wrist = centre - forward * height * 0.42
        elbow = wrist - heading(angle + rng.normal(0, 0.35)) * length * rng.uniform(1.2, 2.2)
        shoulder = elbow - heading(angle + rng.normal(0, 0.8)) * length * 2
        thick = length * rng.uniform(0.33, 0.55)
        sleeve = hands.draw_arm(rng, shirt or paint.any_colour(rng))
        upper = (
            sleeve
            if shirt or rng.random() < 0.5
            else hands.draw_arm(rng, paint.colour(hands.average_skin(hand)))
        )
        self.canvas.lay(upper, project(bar(elbow + forward * 6, shoulder, thick * 1.2), self.view), lift=3)
        quad = project(rectangle(centre, width, height, angle), self.view)
        middle, tips, joint = project(np.array([centre, centre + forward * height * 0.4, elbow]), self.view)
        label = Label(HAND, grip=tips, forearm=joint - middle, with_card=count == 1, with_fan=count > 1)
        tag = self._tag(Drawn(label, quad_area(quad) * float(hand[..., 3].mean()) / 255))
        if rng.random() < 0.15:
            hand = glare_and_blur.streaked(rng, hand, len(hand) * log_uniform(rng, 0.015, 0.1))
        self.canvas.lay(hand, quad, tag, rng.uniform(0, 0.45), rng.uniform(1, 4))
        if shirt:
            self.canvas.lay(sleeve, project(bar(wrist, elbow, thick), self.view), shadow=0.15, lift=2)
        else:
            forearm = bar(wrist + forward * length * 0.17, elbow, thick * 1.15)
            self.canvas.lay(hands.bare_forearm(rng, hand), project(forearm, self.view), shadow=0)
        if cards_in_front:
            self._held_cards(grip, angle, count)

    def _held_cards(self, grip: Points, angle: float, count: int) -> None:
        rng = self.rng
        face_up, lean = rng.random() < 0.45, angle + rng.normal(0, 0.5)
        if count == 1:
            tipped = self._tipped(lean, pick(rng, [0.42, 0.85]))
            self._card(grip + rng.normal(0, self.card_height * 0.1, 2), lean, face_up, tipped)
            self.laid[-1] = replace(self.laid[-1], label=Label(CARD, with_card=True))
        elif count:
            tag = self._tag(Drawn(Label(FAN), 1.5 * self.design.aspect * self.card_height**2))
            # From above, an upright fan is squeezed toward a line.
            axis, squeeze = heading(lean + rng.normal(0, 0.6)), rng.uniform(0.4, 0.88) * (rng.random() < 0.35)
            for turn in lean + (np.arange(count) - count / 2) * rng.uniform(0.1 + 0.3 / count, 0.36):
                out = (heading(turn) - heading(angle) * 0.8) * 0.4
                away = rectangle(out, self.design.aspect, 1, turn) @ axis
                self._card(grip + out * self.card_height, turn, face_up, -squeeze * away[:, None] * axis, tag)
