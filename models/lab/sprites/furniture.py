"""Table tops, floors, and things on them that are no card."""

import cv2
import numpy as np
from numpy.random import Generator

from models.lab.sprites import paint
from models.lab.sprites.paint import Colour, pick
from vision.images.geometry import Picture

Size = tuple[int, int]


def wood(rng: Generator, size: Size, colour: Colour) -> Picture:
    grain = paint.clouds(rng, size, 4, size[1] // 9) + paint.clouds(rng, size, 12, size[1] // 2)
    return paint.shade(paint.flat(size, colour), 1 + rng.uniform(0.03, 0.09) * grain)


def cloth(rng: Generator, size: Size, colour: Colour) -> Picture:
    weave = paint.clouds(rng, size, size[0] // 2, size[1] // 2) * rng.uniform(0, 0.14)
    folds = paint.clouds(rng, size, *rng.integers(3, 20, 2)) * rng.uniform(0, 0.12)
    return paint.shade(paint.flat(size, colour), 1 + weave + folds)


def any_surface(rng: Generator, size: Size) -> Picture:
    kind = rng.random()
    if kind < 0.4:
        tan = paint.hsv(rng.uniform(0.03, 0.12), rng.uniform(0.2, 0.8), rng.uniform(0.2, 0.9))
        surface = wood(rng, size, tan)
    else:
        surface = cloth(rng, size, paint.paper_colour(rng) if kind < 0.52 else paint.any_colour(rng))
    pattern = rng.random()
    if pattern < 0.2:
        ruled, ink = surface.copy(), paint.any_colour(rng)
        pitch, weight = int(rng.integers(14, 90)), int(rng.integers(1, 12))
        for y in range(0, size[1], pitch):
            ruled[y : y + weight] = ink
        for x in range(0, size[0], pick(rng, [pitch, pitch * 3 // 2, 10_000])):
            ruled[:, x : x + weight] = ink
        surface = cv2.addWeighted(surface, 0.4, ruled, 0.6, 0)
    elif pattern < 0.3:
        paint.doodle(rng, surface, [paint.any_colour(rng) for _ in range(3)], 25)
    return surface


def ornament(rng: Generator) -> Picture:
    """A sprite of a tile or a cloth's motif: patterned frames inside one another, partly transparent."""
    hue = rng.random()
    inks = [paint.hsv(hue + rng.normal(0, 0.1), rng.uniform(0, 0.5), rng.uniform(0.1, 1)) for _ in range(4)]
    quarter = paint.flat((64, 64), inks[0])
    for inset in np.sort(rng.integers(0, 40, rng.integers(1, 5))):
        quarter[inset:, inset:] = pick(rng, inks)
        paint.doodle(rng, quarter[inset:, inset:], inks, pick(rng, [0, 6, 25]))
    half = np.hstack([quarter, quarter[:, ::-1]])
    return np.dstack([np.vstack([half, half[::-1]]), np.full((128, 128), rng.integers(140, 256), np.uint8)])


def leaflet(rng: Generator, scrap: Picture) -> Picture:
    """A sprite of a postcard, a flyer or a business card: square corners, a photo, and lines of text."""
    width = int(rng.integers(90, 150))
    height = int(width * pick(rng, [0.55, 0.68, 0.75, 0.85, 1.0]))
    sheet = paint.flat((width, height), pick(rng, [paint.paper_colour(rng), paint.any_colour(rng)]))
    rim = pick(rng, [0, 0, 0, 4, 8])
    photo = sheet[rim : height - rim, rim : pick(rng, [width - rim, width - rim, width // 2, width // 3])]
    photo[:] = cv2.resize(scrap, photo.shape[1::-1])
    ink, high = pick(rng, [(20, 20, 20), (240, 240, 240), paint.bold_colour(rng)]), rng.uniform(5, 13)
    for line in range(1, int(rng.integers(1, 6))):
        paint.lettering(
            sheet, paint.gibberish(rng, int(80 / high)), (width * 0.62, line * high * 1.5), high, ink
        )
    return paint.rounded(sheet, 1)


def clutter(rng: Generator) -> Picture:
    """A mug, coaster, phone, remote, letter, napkin, pen, book, board, mat, box, keyboard or toy."""
    kind = int(rng.integers(13))
    colour = pick(rng, [paint.paper_colour(rng), paint.any_colour(rng)])
    if kind == 0:
        mug = paint.flat((96, 96), colour)
        cv2.circle(mug, (48, 48), int(rng.integers(25, 44)), paint.any_colour(rng), -1, cv2.LINE_AA)
        return paint.rounded(mug, 48)
    if kind == 1:
        return paint.rounded(cloth(rng, (96, 96), colour), rng.uniform(1, 48))
    if kind == 2:
        phone = paint.flat((62, 128), paint.hsv(rng.random(), 0.2, rng.random()))
        phone[6:-6, 3:-3] = cloth(rng, (56, 116), paint.hsv(0.6, 0.3, rng.uniform(0.03, 0.25)))
        return paint.rounded(phone, 9)
    if kind == 3:
        remote = paint.flat((42, 150), paint.hsv(0, 0, rng.uniform(0.05, 0.7)))
        for y in range(14, 130, 14):
            for x in (10, 21, 32):
                cv2.circle(remote, (x, y), 4, paint.any_colour(rng), -1, cv2.LINE_AA)
        return paint.rounded(remote, 8)
    if kind == 4:
        width, height = pick(rng, [(190, 90), (150, 110), (110, 150)])
        letter = paint.flat((width, height), paint.paper_colour(rng))
        top = int(rng.integers(10, 50))
        for y in range(top, int(rng.integers(top, height)), 10):
            paint.lettering(letter, paint.gibberish(rng, 18), (width / 2, y), 6, (70, 60, 60))
        return paint.rounded(letter, 1)
    if kind == 5:
        # Square, as nothing tells a plain thing of a card's shape from a card in a plain sleeve.
        return paint.rounded(cloth(rng, (110, int(rng.integers(98, 120))), colour), 1)
    if kind == 6:
        return paint.rounded(cloth(rng, (10, 150), colour), 4)
    if kind == 7:
        width, height = int(rng.integers(130, 220)), int(rng.integers(130, 220))
        book = cloth(rng, (width, height), colour)
        paint.doodle(
            rng, book[height // 2 :], [paint.any_colour(rng) for _ in range(4)], int(rng.integers(25))
        )
        ink, high = paint.any_colour(rng), rng.uniform(9, 26)
        for line in range(1, int(rng.integers(2, 5))):
            paint.lettering(
                book, paint.gibberish(rng, int(150 / high)), (width / 2, line * high * 1.4), high, ink
            )
        return paint.rounded(book, 1)
    if kind == 8:
        squares = np.indices(rng.integers(4, 11, 2).tolist()).sum(axis=0) % 2
        board = np.array([colour, paint.any_colour(rng)], np.uint8)[squares].repeat(20, 0).repeat(20, 1)
        paint.doodle(rng, board, [paint.paper_colour(rng), paint.any_colour(rng)], int(rng.integers(8)))
        return paint.rounded(board, 1)
    if kind in (9, 10, 11):
        return (_mat, _box, _keyboard)[kind - 9](rng, colour)
    toy = cloth(rng, (96, 96), colour)
    paint.doodle(rng, toy, [paint.any_colour(rng) for _ in range(3)], 8)
    outline = np.zeros((96, 96), np.uint8)
    cv2.fillPoly(outline, [cv2.convexHull(rng.integers(0, 96, (9, 2)).astype(np.int32))], 255)
    return np.dstack([toy, outline])


def _mat(rng: Generator, colour: Colour) -> Picture:
    """A plain sheet or place mat, with a few things that lie on it and throw shadows."""
    width, height = int(rng.integers(70, 150)), int(rng.integers(90, 190))
    mat = paint.flat((width, height), pick(rng, [colour, paint.bold_colour(rng)]))
    tint, sun = pick(rng, [(170, 200, 225), paint.any_colour(rng)]), rng.normal(0, 2.5, 2)
    shadow, size = paint.colour(mat[0, 0] * rng.uniform(0.3, 0.8)), rng.uniform((3, 8), (8, 24))
    for _ in range(int(rng.integers(1, 14))):
        middle = rng.uniform(0.15, 0.85, 2) * (width, height)
        block = cv2.boxPoints((middle.tolist(), size.tolist(), rng.uniform(0, 180)))
        for shift, ink in ((sun, shadow), (0, tint)):
            cv2.fillPoly(mat, [(block + shift).astype(np.int32)], ink, cv2.LINE_AA)
    return paint.rounded(mat, 1)


def _box(rng: Generator, colour: Colour) -> Picture:
    """A printed box, of which the top and two sides show."""
    width, height, deep = int(rng.integers(60, 130)), int(rng.integers(70, 150)), int(rng.integers(14, 40))
    top = paint.flat((width, height), colour)
    paint.doodle(rng, top, [paint.any_colour(rng)], int(rng.integers(5)))
    paint.lettering(top, paint.gibberish(rng, 6), (width / 2, height / 3), 14, paint.any_colour(rng))
    box = np.zeros((height + deep, width + deep, 4), np.uint8)
    far = np.array([width, height])
    for near in ((width, 0), (0, height)):
        side = np.array([near, far, far + deep, np.add(near, deep)], np.int32)
        cv2.fillPoly(box, [side], (*paint.colour(np.array(colour) * rng.uniform(0.4, 0.85)), 255))
    box[:height, :width] = paint.rounded(top, 1)
    return box


def _keyboard(rng: Generator, colour: Colour) -> Picture:
    board, pitch = paint.flat((200, 100), colour), int(rng.integers(13, 34))
    key = paint.hsv(0, 0, pick(rng, [0.1, 0.2, 0.9]))
    for y in range(4, 100 - pitch, pitch):
        for x in range(4 + y % 7, 200 - pitch, pitch):
            board[y : y + pitch - 3, x : x + pitch - 3] = key
            paint.lettering(board, paint.gibberish(rng, 1), (x + 5, y + 5), 5, (128, 128, 128))
    return paint.rounded(board, 4)
