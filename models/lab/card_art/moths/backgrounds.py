"""What lies behind the numeral or creature on each face, drawn around the centre of the card.

Each has its own large light and dark shapes: those are what a camera can still see of a small card.
"""

from models.lab.card_art.pen import GOLD, Pen, arc, blob, burst, polar, spline, symmetric


def night_sky(pen: Pen) -> None:
    for radius, colour in ((215, "#222f6b"), (165, "#2e4088")):
        pen.dot(10, -170, radius, colour)
    for x, y, radius in ((-190, 270, 90), (-70, 320, 85), (50, 345, 75), (190, 300, 90)):
        pen.dot(x, y, radius, "#2e4088")


def sunset(pen: Pen) -> None:
    for radius, colour in ((290, "#ffc98c"), (225, "#ffdfab"), (160, "#fff1cf")):
        pen.dot(0, 0, radius, colour)
    pen.stroke(spline((240, -138), (150, -143), (80, -148)), "#5b3320", 22, 8)
    pen.stroke(spline((-240, 302), (-150, 297), (-40, 290)), "#5b3320", 22, 8)


def hill(pen: Pen) -> None:
    pen.dot(0, -100, 195, "#ffe9df")
    pen.oval(-170, 220, 260, 190, "#a83a48")
    pen.oval(120, 290, 400, 240, "#5c1b33")


def garden_path(pen: Pen) -> None:
    for width, colour in ((300, "#17756f"), (250, "#c9f2df")):
        pen.stroke(spline((-200, -330), (-90, -130), (90, 130), (200, 330)), colour, width)


def rosette(pen: Pen) -> None:
    for turn in range(0, 360, 30):
        pen.fill([(0, 0), polar(480, turn - 7), polar(480, turn + 8)], "#ffdcec")
    pen.fill(blob(*burst(162, 150, 14)), "#8a1659")


def big_leaf(pen: Pen) -> None:
    shape = symmetric((0, -385), (0, -385), (165, -205), (215, 30), (150, 225), (0, 350), (0, 350))
    with pen.at(turn=24).inside(shape, "#d3ee8a") as blade:
        blade.stroke([(0, 340), (0, -370)], "#a8d467", 14, 4)
        for side in blade.both_sides():
            for y in range(-180, 300, 110):
                side.stroke(spline((0, y), (110, y - 60), (210, y - 160)), "#a8d467", 8, 3)


def milky_way(pen: Pen) -> None:
    for width, colour in ((280, "#3b2380"), (150, "#4b2f9a")):
        pen.stroke(spline((240, -340), (60, -160), (-60, 160), (-240, 340)), colour, width)


def tree(pen: Pen) -> None:
    bark = spline((104, -340), (92, -160), (98, 200), (130, 300), (200, 340))
    for side in pen.both_sides():
        for y in (-110, -10, 90, 190):
            side.stroke(spline((60, y + 40), (100, y + 14), (122, y - 5)), "#4a2a1c", 26, 6)
        side.fill([(0, -340), *bark, (0, 340)], "#4a2a1c")
        side.stroke(spline((52, -330), (44, -250), (50, -170)), "#6d4229", 7)
        side.stroke(spline((40, 170), (48, 250), (78, 320)), "#6d4229", 7)
    pen.stroke(arc(0, -240, 16, 30), "#6d4229", 7)


def meadow(pen: Pen) -> None:
    for shift, top, colour in ((0, 200, "#4fae8c"), (17, 228, "#bdf0c0")):
        for i in range(-7, 8):
            x, lean = i * 34 + shift, (i * 7 % 5 - 2) * 9
            blade = spline((x, 340), (x + lean / 3, top + 55), (x + lean, top + i * 3 % 4 * 9))
            pen.stroke(blade, colour, 46, 3)


def rain_cloud(pen: Pen) -> None:
    for drop, colour in ((16, "#8fbfe8"), (0, "#24478f")):
        for x, y, radius in ((-190, -270, 85), (-80, -262, 90), (45, -270, 105), (175, -255, 85)):
            pen.dot(x, y + drop, radius, colour)
    for side in pen.at(30, -250).both_sides():
        side.stroke(arc(36, 0, 17, 13, 100, 260), "#d9efff", 6)
    pen.stroke(arc(30, -222, 17, 14, 105, 255), "#d9efff", 6)


def lamplight(pen: Pen) -> None:
    for radius, colour in ((290, "#391a4c"), (225, "#4c2360"), (160, "#632e73")):
        pen.dot(0, 0, radius, colour)
    for x, y, size in ((160, -270, 18), (195, -215, 10), (-165, 265, 18), (-195, 205, 10), (0, 270, 12)):
        pen.at(x, y).fill(burst(size, size / 3, 4), GOLD)


def full_moon(pen: Pen) -> None:
    pen.dot(0, 0, 262, "#6551a8")
    pen.dot(0, 0, 238, "#efe8ff")


def sand(pen: Pen) -> None:
    pen.dot(0, 0, 215, "#ffe89a")
    for end in pen.both_ends():
        for x, y, radius in ((-190, -160, 9), (-165, -135, 5), (-60, -290, 7), (205, -95, 6), (-10, -305, 4)):
            end.dot(x, y, radius, "#e0a030")


def tiles(pen: Pen) -> None:
    for row in range(-4, 5):
        for column in range(-3, 4):
            if (row + column) % 2:
                pen.box(column * 76, row * 76, 36, 36, 8, "#d6f5e6")
