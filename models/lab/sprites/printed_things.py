"""Cards, cloths and mats whose print is made from pictures, and game pieces that are no card."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product

import cv2
import numpy as np
from numpy.random import Generator

from models.lab.sprites import furniture, paint
from models.lab.sprites.invented_decks import BLACK, HEIGHT, WHITE, WIDTH, Design
from models.lab.sprites.paint import log_uniform, pick
from vision.images.geometry import Picture

Size = tuple[int, int]


def artwork(rng: Generator, size: Size, pictures: Sequence[Picture]) -> Picture:
    """A piece of one of `pictures` in other colours, as a stand-in for a painting."""
    source = pick(rng, pictures)[..., :3]
    height, width = (np.array(source.shape[:2]) * rng.uniform(0.45, 1)).astype(int)
    y, x = rng.integers(np.array(source.shape[:2]) - (height, width) + 1)
    art = cv2.resize(source[y : y + height, x : x + width], size, interpolation=cv2.INTER_CUBIC)
    mix = np.eye(3)[rng.permutation(3)] * rng.uniform(0.5, 1.4, 3) + rng.normal(0, 0.15, (3, 3))
    return cv2.transform(art, mix)


def trading_deck(rng: Generator, pictures: Sequence[Picture]) -> Design:
    """A painting, a title and a box of rules, inside a border that is dark, coloured or missing."""
    edge = pick(rng, [BLACK, BLACK, paint.any_colour(rng), paint.hsv(rng.random(), 0.3, 0.3)])
    border, inset = pick(rng, [0, 2, 3, 5, 6]), pick(rng, [0, 2, 5, 9])
    top, split = pick(rng, [0, 14, 22]), int(rng.integers(80, 122))
    faces = []
    for _ in range(4):
        face = artwork(rng, (WIDTH, HEIGHT), pictures)
        if rng.random() < 0.75:
            face = cv2.addWeighted(face, 0.25, paint.flat((WIDTH, HEIGHT), paint.any_colour(rng)), 0.75, 0)
        side = border + inset
        painting = face[border + top : split, side : WIDTH - side]
        painting[:] = artwork(rng, (painting.shape[1], painting.shape[0]), pictures)
        paper = paint.hsv(rng.random(), rng.uniform(0, 0.3), rng.uniform(0.55, 0.95))
        if rng.random() < 0.9:
            face[split + 6 : HEIGHT - border - 6, side + 2 : WIDTH - side - 2] = paper
            for y in range(split + 12, HEIGHT - border - 8, 6):
                paint.lettering(face, paint.gibberish(rng, 20), (WIDTH / 2, y), 4, (60, 60, 60))
        if rng.random() < 0.6:
            face[border + 3 : border + 14, side + 2 : WIDTH - side - 2] = paper
        paint.lettering(face, paint.gibberish(rng, 9), (WIDTH / 2, border + 9), 7, BLACK)
        face = np.rot90(cv2.resize(face, (HEIGHT, WIDTH))).copy() if rng.random() < 0.1 else face
        cv2.rectangle(face, (0, 0), (WIDTH - 1, HEIGHT - 1), edge, max(2 * border, 1))
        faces.append(paint.rounded(face, 5))
    back = artwork(rng, (WIDTH, HEIGHT), pictures)
    cv2.rectangle(back, (0, 0), (WIDTH - 1, HEIGHT - 1), edge, max(2 * border, 1))
    return Design(faces, paint.rounded(back, 5), rng.uniform(0.67, 0.73))


def with_pips_only(rng: Generator, design: Design) -> Design:
    """As in Italy and Spain: large pips of several inks, with no index and no frame."""
    paper, faces = paint.paper_colour(rng), []
    for _ in design.faces:
        face, kind = paint.flat((WIDTH, HEIGHT), paper), pick(rng, [0, 0, *range(7)])
        rows, columns = int(rng.integers(1, 5)), pick(rng, [(0.5,), (0.27, 0.73), (0.27, 0.73)])
        radius = min(21, 58 / rows) * rng.uniform(0.7, 1)
        inks = [BLACK, paint.bold_colour(rng), paint.any_colour(rng)][: rng.integers(2, 4)]
        for x, y in product(columns, (np.arange(rows) + 0.6) / (rows + 0.2)):
            for ring, ink in enumerate(inks):
                paint.emblem(face, (x * WIDTH, y * HEIGHT), radius * (1 - 0.25 * ring), kind, ink)
        faces.append(paint.rounded(face, 7))
    return replace(design, faces=faces, aspect=rng.uniform(0.52, 0.7))


def with_a_lace_back(rng: Generator, design: Design) -> Design:
    """As ordinary playing cards have. From afar it is frames in tints of one ink, much like a lit screen."""
    paper = paint.paper_colour(rng)
    ink = paint.hsv(
        rng.normal(paint.pick(rng, [0.64, 0.64, 0.98, 0.35]), 0.03), *rng.uniform((0.4, 0.3), (1, 0.8))
    )
    inked, inset = np.zeros((HEIGHT, WIDTH), np.float32), int(rng.integers(4, 11))
    while inset < rng.uniform(0.25, 0.45) * WIDTH:
        pitch = int(rng.integers(2, 7))
        lace = np.tile(rng.random((pitch, pitch)) < rng.uniform(0.2, 0.9), (HEIGHT, WIDTH))[:HEIGHT, :WIDTH]
        inked[inset:-inset, inset:-inset] = lace[inset:-inset, inset:-inset]
        cv2.rectangle(inked, (inset, inset), (WIDTH - 1 - inset, HEIGHT - 1 - inset), (int(rng.integers(2)),))
        inset += int(rng.integers(3, 18))
    share = np.asarray(cv2.GaussianBlur(inked, (0, 0), rng.uniform(0.4, 1.2)))[..., None] * rng.uniform(
        0.6, 1
    )
    back = (share * ink + (1 - share) * paper).astype(np.uint8)
    return replace(design, back=paint.rounded(back, 6))


def in_plain_sleeves(rng: Generator, design: Design) -> Design:
    """The back is one colour, with nothing on it but a sheen, and shows as a rim around each face."""
    colour = pick(rng, [paint.bold_colour(rng), paint.any_colour(rng)] * 2 + [BLACK, WHITE])
    back = paint.shade(
        paint.flat((WIDTH, HEIGHT), colour), 1 + 0.04 * paint.clouds(rng, (WIDTH, HEIGHT), 2, 3)
    )
    seam = paint.colour(np.array(colour) * rng.uniform(0.7, 1.2) + rng.uniform(0, 25))
    cv2.rectangle(back, (0, 0), (WIDTH - 1, HEIGHT - 1), seam, 2)
    faces = []
    for face in design.faces:
        sleeve = back.copy()
        milky = cv2.convertScaleAbs(face[..., :3], alpha=0.88, beta=rng.uniform(5, 40))
        sleeve[5:-2, 3:-3] = cv2.resize(milky, (WIDTH - 6, HEIGHT - 7), interpolation=cv2.INTER_AREA)
        faces.append(paint.rounded(sleeve, 1))
    return replace(design, faces=faces, back=paint.rounded(back, 1))


def checked_cloth(rng: Generator, size: Size) -> Picture:
    pitch, share = log_uniform(rng, 4, 50), rng.uniform(0.3, 0.6)
    down, across = ((np.arange(length) % pitch < pitch * share) / 2 for length in size[::-1])
    dye = (down[:, None] + across).astype(np.float32)
    light = pick(rng, [paint.paper_colour(rng), paint.paper_colour(rng), paint.any_colour(rng)])
    woven = cv2.blendLinear(paint.flat(size, paint.any_colour(rng)), paint.flat(size, light), dye, 1 - dye)
    return paint.shade(_askew(rng, woven, size), 1 + 0.06 * paint.clouds(rng, size, 5, 5))


def striped_cloth(rng: Generator, size: Size) -> Picture:
    """Dark stripes of about a finger's width, among which fingers are easily lost."""
    pitch, ink = log_uniform(rng, 7, 40), paint.hsv(rng.random(), rng.random(), rng.uniform(0.03, 0.45))
    cloth = furniture.cloth(rng, size, pick(rng, [paint.paper_colour(rng), paint.any_colour(rng)]))
    cloth[:, np.arange(size[0]) % pitch < pitch * rng.uniform(0.2, 0.6)] = ink
    return _askew(rng, cloth, size)


def _askew(rng: Generator, cloth: Picture, size: Size) -> Picture:
    turn = cv2.getRotationMatrix2D((size[0] / 2, size[1] / 2), pick(rng, [3, 45]) * rng.normal(), 1)
    return cv2.warpAffine(cloth, turn, size, borderMode=cv2.BORDER_REFLECT)


def play_mat(rng: Generator, size: Size, pictures: Sequence[Picture], card: float) -> Picture:
    """Painted or plain, with words, and with empty frames printed where cards of length `card` go."""
    ground = pick(rng, [paint.any_colour(rng), paint.hsv(rng.random(), rng.random(), rng.uniform(0.05, 0.3))])
    mat = artwork(rng, size, pictures) if rng.random() < 0.45 else furniture.cloth(rng, size, ground)
    printed, ink = mat.copy(), pick(rng, [paint.paper_colour(rng), paint.any_colour(rng)])
    for _ in range(rng.poisson(3)):
        x, y = rng.random(2) * size
        paint.lettering(printed, paint.gibberish(rng, 12), (x, y), card * log_uniform(rng, 0.08, 0.5), ink)
    if rng.random() < 0.6:
        frame = card * np.array([rng.uniform(0.72, 1.1), 1.1])
        start, filled = rng.random(2) * size, rng.random() < 0.3
        shade = paint.colour(np.array(ground) * rng.uniform(0.8, 1.5) + rng.uniform(0, 12))
        for place in np.indices((7, 3)).reshape(2, -1).T - (3, 1):
            corner = start + place * frame * 1.25
            ends = paint.pixel(corner), paint.pixel(corner + frame)
            cv2.rectangle(printed, *ends, shade if filled else ink, -1 if filled else 1)
    strength = rng.uniform(0.3, 1)
    return cv2.addWeighted(printed, strength, mat, 1 - strength, 0)


def printed_spot(rng: Generator) -> Picture:
    """A sprite of a place for a stake or a deck: the table shows through, which it never does in a card."""
    width, height = 100, int(100 * pick(rng, [rng.uniform(0.85, 1.15), rng.uniform(1.15, 1.5)]))
    ink = paint.flat((width, height), BLACK)
    cv2.rectangle(ink, (0, 0), (width - 1, height - 1), WHITE, int(rng.integers(2, 18)))
    lines = int(rng.integers(4))
    for y in height / 2 + (np.arange(lines) - (lines - 1) / 2) * 24:
        paint.lettering(ink, paint.gibberish(rng, int(rng.integers(3, 8))), (width / 2, y), 15, WHITE)
    colour = pick(rng, [paint.paper_colour(rng), paint.paper_colour(rng), paint.any_colour(rng)])
    cover = np.maximum(ink[..., 0], pick(rng, [0, 0, int(rng.integers(30))]))
    return np.dstack([paint.flat((width, height), colour), cover])


def any_table(rng: Generator, size: Size, pictures: Sequence[Picture], card: float) -> Picture:
    kind = rng.random()
    if kind < 0.14:
        return checked_cloth(rng, size)
    return (
        play_mat(rng, size, pictures, card) if kind < 0.5 and pictures else furniture.any_surface(rng, size)
    )


def game_piece(rng: Generator) -> Picture:
    """A die, a chip or a letter block, as a sprite in which a card would be 88 pixels long."""
    kind, side = int(rng.integers(3)), int(rng.integers(22, 60))
    piece = paint.flat(
        (side, side), pick(rng, [paint.paper_colour(rng), paint.any_colour(rng), (150, 190, 220)])
    )
    ink, middle = pick(rng, [BLACK, paint.bold_colour(rng)]), (side / 2, side / 2)
    if kind == 0:
        for x, y in rng.permutation(np.indices((3, 3)).reshape(2, -1).T)[: rng.integers(1, 7)]:
            paint.emblem(piece, ((x + 1) * side / 4, (y + 1) * side / 4), side / 11, 0, ink)
    elif kind == 1:
        paint.emblem(piece, middle, side * 0.45, pick(rng, [0, 5, 6]), ink)
        paint.emblem(piece, middle, side * 0.25, 0, paint.paper_colour(rng))
    else:
        cv2.rectangle(piece, (2, 2), (side - 3, side - 3), ink, pick(rng, [1, 3]))
        paint.lettering(piece, chr(rng.integers(65, 91)), middle, side * 0.55, ink)
    return paint.rounded(piece, side / 2 if kind == 1 else 3)


def pawn(rng: Generator, colour: paint.Colour) -> Picture:
    """A sprite of a turned piece from the side. A row of pale ones looks much like fingers."""
    rows, radius = np.linspace(0, 1, 64)[:, None], np.zeros((64, 1))
    head, waist = rng.uniform(0.1, 0.2), rng.uniform(0.18, 0.35)
    bulges = [(head, head, rng.uniform(0.35, 0.6)), (0.55, 0.45, waist), (0.85, 0.15, 1)]
    bulges += [(rng.uniform(0.25, 0.75), rng.uniform(0.03, 0.1), rng.uniform(0.5, 0.8)) for _ in range(2)]
    for middle, half, widest in bulges:
        radius = np.maximum(radius, widest * np.sqrt(np.clip(1 - ((rows - middle) / half) ** 2, 0, 1)))
    across = np.linspace(-1, 1, 32) / (radius + 1e-3)
    slope = np.diff(radius, axis=0, prepend=0).clip(-0.12, 0.12)
    light = 1 - rng.uniform(0.1, 0.35) * (across.clip(-1, 1) - rng.normal(0, 0.3)) ** 2 + 1.5 * slope
    piece = paint.shade(paint.flat((32, 64), colour), light.astype(np.float32))
    return np.dstack([piece, (np.abs(across) < 1).astype(np.uint8) * 255])
