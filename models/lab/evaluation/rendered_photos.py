"""Measures the eyes on rendered scenes, of designs and seeds that no training has used."""

import time
from collections import Counter
from collections.abc import Callable, Iterator

import numpy as np
from numpy.random import Generator, default_rng

from models.lab.datasets.detector_scenes import Props
from models.lab.datasets.room_stills import any_shot, invent_room
from models.lab.evaluation.cards_on_table import lay_out
from models.lab.simulator.renderer import card_sprites
from models.lab.sprites import furniture, invented_decks, paint, similar_decks
from models.lab.sprites.camera_noise import film
from models.lab.sprites.canvas import Canvas, rectangle
from models.lab.sprites.gloves import with_gloves
from models.lab.sprites.labels import HAND, labels_in_sight
from vision.cards.face_reader import FaceReader
from vision.cards.photo_reader import study_photo
from vision.images.geometry import Picture, Points, box_overlap, quad_overlap, turned_like
from vision.networks.detector import Detector
from vision.networks.matcher import Matcher
from vision.table.motion_scanner import CARD_PIXELS, LEAST_SCORE

SEED = 77
TRAITS = ("colour", "count", "sign", "corner", "pattern")
"""What the cards of a look-alike deck differ in."""


def _seeds(trial: int, scenes: int) -> Iterator[Generator]:
    return (default_rng([SEED, trial, scene]) for scene in range(scenes))


def hand_recall(
    detector: Detector, props: Props, darkness: float, rooms: int, gloves: bool = False
) -> tuple[int, int]:
    """The seated people's hands that are found, and all that show. Only the skin differs with `darkness`."""
    found = []
    for rng in _seeds(0, rooms):
        shot = any_shot(rng, invent_room(rng, props, darkness))
        scale = CARD_PIXELS / np.median([np.sqrt(it.area) for it in shot.drawn if it.label.kind == HAND])
        picture = with_gloves(rng, shot.picture, shot.owner, shot.drawn, 1) if gloves else shot.picture
        hands = detector.quick.find(film(rng, picture, true_colours=True), scale).hands
        boxes = [hand.box for hand in hands if hand.score >= LEAST_SCORE]
        truth = (
            it.box for it in labels_in_sight(shot.owner, shot.drawn, fingertips=False) if it.kind == HAND
        )
        found += [any(box_overlap(box, hand) >= 0.5 for hand in boxes) for box in truth]
    return sum(found), len(found)


def corner_error(found: Points, true: Points) -> float:
    """The mean distance to the true corners, in card widths. `true` starts with a short side."""
    width = (np.linalg.norm(true[0] - true[1]) + np.linalg.norm(true[2] - true[3])) / 2
    return float(np.linalg.norm(turned_like(found, true) - true, axis=1).mean() / width)


def corner_errors(detector: Detector, scenes: int) -> list[float]:
    """For cards of 80 to 220 pixels, at up to 50 degrees. A card that is missed is one width off."""
    errors = []
    for rng in _seeds(1, scenes):
        sprites = [
            paint.pick(rng, [*deck.faces, deck.back]) for deck in map(invented_decks.invent, [rng] * 6)
        ]
        canvas, quads = lay_out(rng, sprites, rng.uniform(80, 220), 3, rng.uniform(15, 50))
        cards = study_photo(detector, None, film(rng, canvas.picture))[0].cards
        errors += [min([1, *(corner_error(card.corners, quad) for card in cards)]) for quad in quads]
    return errors


def top_cards_told(detector: Detector, scenes: int) -> float:
    """The share of untidy piles in which the last card laid, and no other, is called on top."""
    told = []
    for rng in _seeds(2, scenes):
        canvas, deck = Canvas(furniture.any_surface(rng, (480, 480))), invented_decks.invent(rng)
        for _ in range(int(rng.integers(2, 7))):
            top = rectangle(rng.normal(240, 20, 2), 130 * deck.aspect, 130, rng.uniform(0, 7))
            canvas.lay(paint.pick(rng, deck.faces), top)
        studies = study_photo(detector, None, film(rng, canvas.picture))[1]
        told.append([quad_overlap(it.card.corners, top) > 0.8 for it in studies if it.on_top] == [True])
    return float(np.mean(told))


def look_alikes(matcher: Matcher, only: str, decks: int) -> Counter[str]:
    """Reads cards against scans of decks of six that differ in one trait. A seventh is the stranger."""
    answers: Counter[str] = Counter()
    for rng in _seeds(3, decks):
        *faces, stranger = similar_decks.invent_deck(rng, 7, only)
        reader = FaceReader([(str(index), face) for index, face in enumerate(faces)], matcher)
        answers.update(
            _judged(read_on_a_table(rng, reader, face), str(index)) for index, face in enumerate(faces)
        )
        answers["stranger named" if read_on_a_table(rng, reader, stranger) else "stranger unknown"] += 1
    return answers


def covered_cards(matcher: Matcher, rounds: int) -> Counter[str]:
    """Reads each card of our deck with a third of it under another, from any side."""
    faces = {name: sprite[..., :3] for name, sprite in card_sprites().items()}
    reader = FaceReader(list(faces.items()), matcher)
    return Counter(
        _judged(read_on_a_table(rng, reader, face, paint.pick(rng, list(faces.values()))), name)
        for rng in _seeds(4, rounds)
        for name, face in faces.items()
    )


def read_on_a_table(
    rng: Generator, reader: FaceReader, face: Picture, cover: Picture | None = None
) -> str | None:
    """The card is 110 pixels long, at up to 35 degrees, and its corners are known roughly."""
    canvas, (quad,) = lay_out(rng, [paint.rounded(face, 7)], 110, 1, rng.uniform(0, 35))
    if cover is not None:
        step = paint.pick(rng, [1, -1]) * (quad[paint.pick(rng, [1, 3])] - quad[0]) * 2 / 3
        canvas.lay(paint.rounded(cover, 7), quad + step)
    picture = film(rng, canvas.picture, true_colours=True)
    return reader.read(picture, quad + rng.normal(0, 2.5, (4, 2))).reading.face


def _judged(read: str | None, name: str) -> str:
    return "unknown" if read is None else "right" if read == name else "wrong"


def face_over_detector(detector: Detector, matcher: Matcher) -> tuple[float, float]:
    """The time to read a face against a deck of 60, over that of one pass on a 1080p frame.

    For a card of the deck, and for a stranger, for which every pose is tried.
    """
    rng = default_rng(SEED)
    faces = [face for _ in range(12) for face in similar_decks.invent_deck(rng, 10)][:61]
    reader = FaceReader([(str(index), face) for index, face in enumerate(faces[1:])], matcher)
    canvas, quads = lay_out(rng, [paint.rounded(face, 7) for face in faces[:2]], 110, 2)
    frame = furniture.any_surface(rng, (1920, 1080))

    def seconds(work: Callable[[], object]) -> float:
        times = []
        for _ in range(9):
            began = time.perf_counter()
            work()
            times.append(time.perf_counter() - began)
        return float(np.median(times))

    one_pass = seconds(lambda: detector.find(frame, 1 / 3))
    known = seconds(lambda: reader.read(canvas.picture, quads[1]))
    return known / one_pass, seconds(lambda: reader.read(canvas.picture, quads[0])) / one_pass
