"""Things to count in a garden at night, each about 100 across around the origin."""

from models.lab.card_art.pen import (
    CREAM,
    GOLD,
    INK,
    RED,
    WHITE,
    Pen,
    arc,
    blob,
    burst,
    polar,
    spline,
    symmetric,
)


def moon(pen: Pen) -> None:
    pen.dot(0, 0, 50, "#ffeeb0")
    for x, y, radius in (
        (-31, -22, 7),
        (-38, -7, 3.5),
        (24, -33, 5),
        (35, -21, 3),
        (27, 31, 5),
        (-20, 37, 3.5),
    ):
        pen.dot(x, y, radius, "#f3d581")
    for side in pen.both_sides():
        side.stroke(arc(17, -2, 9, 7, 100, 260), INK, 2.6)
        side.oval(28, 14, 7, 4.5, "#ffab9b")
    pen.stroke(arc(0, 16, 9, 8, 105, 255), INK, 2.6)


def owl(pen: Pen) -> None:
    for side in pen.both_sides():
        side.fill([(10, -40), (34, -54), (32, -22)], "#6a3b2c", 3)
    with pen.inside(symmetric((0, -44), (31, -33), (39, 6), (27, 39), (0, 47)), "#6a3b2c", 3) as body:
        body.oval(0, 26, 23, 28, "#e7b57c")
        for x, y in ((-10, 17), (0, 17), (10, 17), (-5, 28), (5, 28)):
            body.stroke(arc(x, y, 3.5, 4, 90, 270), "#6a3b2c", 2)
        for side in body.both_sides():
            side.oval(38, 18, 14, 25, "#46251f", 2)
    for side in pen.both_sides():
        side.oval(15, -17, 15, 15, CREAM, 2)
        side.dot(14, -16, 8, INK)
        side.stroke([(9, 47), (16, 47)], GOLD, 7)
    for x in (-17, 11):
        pen.dot(x, -19, 2.6, WHITE)
    pen.fill([(-6, -6), (6, -6), (0, 5)], GOLD, 2)


def toadstool(pen: Pen) -> None:
    pen.fill(symmetric((0, -6), (14, 0), (20, 38), (13, 48), (0, 49)), CREAM, 3.5)
    with pen.inside(symmetric((0, -48), (32, -35), (50, -2), (34, 8), (0, 9)), RED, 3.5) as cap:
        for x, y, radius in (
            (-4, -29, 9),
            (-30, -13, 7),
            (23, -13, 8),
            (29, -37, 7),
            (-5, -4, 5),
            (47, -3, 5),
        ):
            cap.dot(x, y, radius, WHITE)
    _smile(pen.at(0, 25, 0.85))


def snail(pen: Pen) -> None:
    for x, y in ((30, -38), (49, -35)):
        pen.stroke([(38, -10), (x, y)], INK, 3)
        pen.oval(x, y, 3.5, 3.5, CREAM, 2.5)
    body = blob((-52, 36), (-20, 20), (18, 14), (24, -12), (40, -20), (53, -6), (48, 24), (28, 38))
    pen.fill(body, CREAM, 3.5)
    pen.oval(-10, -4, 33, 33, "#f5913a", 3.5)
    pen.at(-10, -4).stroke([polar(2 + turn / 24, turn + 180) for turn in range(0, 730, 10)], INK, 3)
    _smile(pen.at(39, -3, 0.75))


def flower(pen: Pen) -> None:
    for turn in range(0, 360, 45):
        pen.at(turn=turn).oval(0, -30, 13, 19, WHITE, 3)
    pen.oval(0, 0, 21, 21, GOLD, 3)
    _smile(pen.at(0, -3))


def ladybird(pen: Pen) -> None:
    for side in pen.both_sides():
        for leg in ([(25, -10), (40, -16), (44, -24)], [(30, 10), (48, 10)], [(25, 28), (39, 35), (41, 44)]):
            side.stroke(leg, INK, 4)
        side.stroke([(7, -38), (15, -52)], INK, 3)
        side.dot(15, -52, 3.5, INK)
    pen.dot(0, -25, 20, INK)
    pen.oval(0, 11, 34, 35, RED, 3.5)
    pen.stroke([(0, -22), (0, 45)], INK, 3)
    for side in pen.both_sides():
        for x, y, radius in ((13, -7, 5.5), (21, 11, 6.5), (12, 29, 5.5)):
            side.dot(x, y, radius, INK)
        side.dot(8, -33, 5.5, WHITE)
        side.dot(7.5, -34, 2.5, INK)


def star(pen: Pen) -> None:
    pen.fill(burst(45, 23, 5), GOLD, 10, GOLD)
    _smile(pen.at(0, -2))


def leaf(pen: Pen) -> None:
    pen.fill(symmetric((0, -52), (0, -52), (23, -22), (28, 12), (0, 38), (0, 38)), "#3d9a4b", 3.5)
    for side in pen.both_sides():
        for y in (-12, 5, 22):
            side.stroke([(0, y), (16 + y / 8, y - 14)], "#c9ee9a", 3)
    pen.stroke([(0, 52), (0, -32)], INK, 4.5, 2)


def firefly(pen: Pen) -> None:
    for radius, colour in ((38, "#2c6a5c"), (29, "#7fae5c")):
        pen.dot(0, 18, radius, colour)
    pen.oval(0, 18, 17, 22, "#fff98a")
    for side in pen.both_sides():
        side.at(6, -12, turn=-68).oval(0, 20, 10, 21, "#dff6f4", 2.5)
        side.stroke(spline((5, -38), (9, -48), (17, -51)), CREAM, 2.5)
    pen.oval(0, -7, 11, 13, "#b8502c", 2.5)
    pen.oval(0, -27, 16, 14, "#ffb066", 2.5)
    _smile(pen.at(0, -30, 0.75))


def raindrop(pen: Pen) -> None:
    pen.fill([(0, -50), *arc(0, 14, 32, 32, 60, 300)], "#4ba5ee", 4)
    pen.stroke([(-5, -22), (-14, -6)], WHITE, 5)
    _smile(pen.at(0, 14, 1.15))


def _smile(pen: Pen) -> None:
    for side in pen.both_sides():
        side.dot(8, 0, 3.2, INK)
    pen.stroke(arc(0, 6, 6, 5, 105, 255), INK, 2.6)
