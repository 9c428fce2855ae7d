"""The four creatures, head up around the origin and about the size of a card."""

from models.lab.card_art.pen import (
    CREAM,
    GOLD,
    INK,
    WHITE,
    Pen,
    Points,
    arc,
    blob,
    polar,
    spline,
    symmetric,
)

_BLUSH = "#ff8f94"
_FOREWING = blob((20, -56), (84, -112), (170, -146), (212, -130), (204, -56), (166, 22), (90, 28), (20, 4))
_HINDWING = blob(
    (20, -6), (110, 6), (172, 52), (168, 122), (128, 166), (116, 222), (92, 226), (74, 168), (30, 100)
)
_ABDOMEN = symmetric((0, -20), (33, 10), (35, 70), (20, 128), (0, 150))


def moth(pen: Pen) -> None:
    for side in pen.both_sides():
        _hindwing(side)
        _forewing(side)
        _plume(side.at(14, -138, turn=5), GOLD)
    with pen.inside(_ABDOMEN, CREAM, 5) as belly:
        for y in (48, 82, 114):
            fringe = [(x, y - x * x / 110 + (5 if x % 12 else 0)) for x in range(-42, 43, 6)]
            belly.stroke(fringe, "#b9744a", 12)
    _fur(pen.at(0, -4), 48, "#f3d5a4")
    _fur(pen.at(0, -34), 56, WHITE)
    _fur(pen.at(0, -96), 68, CREAM)
    face(pen.at(0, -98, 1.2), glance=5)
    # One raised eyebrow: this is the cheat of the deck.
    pen.stroke(spline((-36, -130), (-24, -137), (-11, -133)), INK, 4)
    pen.stroke([(10, -123), (34, -129)], INK, 4)


def moth_emblem(pen: Pen, colour: str, ground: str) -> None:
    """The moth in one colour, for the back, which must not pass for the moth card."""
    for side in pen.both_sides():
        for wing, (x, y) in ((_HINDWING, (108, 92)), (_FOREWING, (141, -64))):
            side.fill(wing, ground, 10, colour)
            for radius, ring in ((34, colour), (24, ground), (13, colour)):
                side.dot(x, y, radius, ring)
        _plume(side.at(10, -100, turn=10), colour)
    pen.fill(_ABDOMEN, colour)
    pen.oval(0, -30, 38, 48, colour)
    pen.dot(0, -86, 28, colour)


def spider(pen: Pen) -> None:
    legs = (
        [(40, 5), (118, -62), (140, -140), (116, -192)],
        [(45, 25), (135, -8), (186, -54), (200, -112)],
        [(45, 45), (132, 44), (184, 84), (196, 146)],
        [(40, 65), (104, 98), (128, 158), (104, 218)],
    )
    for side in pen.both_sides():
        for joints in legs:
            leg(side, joints, "#4c3382", 17)
    with pen.inside(arc(0, -68, 92, 100), "#35235f", 6) as belly:
        belly.oval(-8, -80, 78, 84, "#4c3382")
        belly.stroke(arc(0, -68, 74, 82, -66, -32), "#a48bdb", 9)
        belly.fill(symmetric((0, -112), (0, -112), (20, -128), (36, -106), (0, -62), (0, -62)), GOLD)
        for x, y, radius in ((54, -72, 9), (34, -44, 7), (70, -42, 5)):
            for side in belly.both_sides():
                side.dot(x, y, radius, GOLD)
    pen.oval(0, 50, 76, 66, "#6b4bb0", 6)
    face(pen.at(0, 44, 1.4))
    for side in pen.both_sides():
        side.fill([(7, 85), (12, 98), (17, 81)], WHITE, 2)
        for x, y in ((12, 2), (34, 6)):
            side.dot(x, y, 6.5, WHITE)
            side.dot(x, y + 1, 3.5, INK)


def web(pen: Pen, colour: str) -> None:
    for angle in range(0, 360, 30):
        pen.stroke([(0, 0), polar(480, angle)], colour, 4)
        for radius in range(70, 480, 54):
            sag = spline(polar(radius, angle), polar(radius * 0.92, angle + 15), polar(radius, angle + 30))
            pen.stroke(sag, colour, 3.5)


def ant(pen: Pen) -> None:
    shell, shine = "#b82f25", "#f0805c"
    legs = (
        [(15, -36), (88, -50), (122, -108), (144, -116)],
        [(15, -12), (96, 0), (138, 50), (160, 50)],
        [(15, 12), (88, 66), (118, 164), (140, 174)],
    )
    for side in pen.both_sides():
        for joints in legs:
            leg(side, joints, "#7a1f1f", 14)
        side.stroke([(22, -180), (36, -244), (84, -266)], INK, 8)
        side.oval(86, -267, 11, 11, shell, 5)
    pen.oval(0, 44, 15, 20, shell, 6)
    with pen.inside(symmetric((0, 56), (54, 80), (72, 144), (46, 214), (0, 250)), shell, 6) as belly:
        for y in (72, 116, 160):
            belly.stroke(arc(0, y, 90, 46, 90, 270), "#7a1f1f", 17)
        belly.stroke(spline((-22, 78), (-42, 96), (-52, 126)), shine, 9)
    pen.oval(0, -16, 36, 53, shell, 6)
    pen.stroke(arc(0, -16, 21, 36, -105, -55), shine, 8)
    pen.fill(symmetric((0, -196), (52, -182), (72, -134), (48, -82), (0, -64)), "#d9452f", 6)
    face(pen.at(0, -138, 1.3), glance=-2)


def cockroach(pen: Pen) -> None:
    legs = (
        [(50, -66), (112, -84), (140, -140), (162, -150)],
        [(60, 0), (130, -6), (172, 56), (196, 62)],
        [(60, 64), (126, 108), (134, 204), (152, 226)],
    )
    for side in pen.both_sides():
        for joints in legs:
            _spines(side, joints[1:3])
            leg(side, joints, "#8a4a22", 15)
        side.stroke(spline((16, -170), (24, -232), (46, -288), (80, -310), (104, -284)), INK, 9, 4)
        side.stroke([(18, 196), (36, 246)], INK, 13, 4)
    with pen.inside(arc(0, 90, 62, 130), "#d99a52", 6) as belly:
        for y in range(110, 200, 20):
            belly.stroke(arc(0, y, 60, 16, 90, 270), INK, 4)
    case = blob((0, -56), (0, -56), (66, -52), (92, 26), (82, 130), (38, 206), (10, 150), (0, 50))
    for side in pen.both_sides():
        with side.inside(case, "#542813", 6) as wing:
            wing.oval(30, 50, 46, 140, "#743a1a")
            for x in (22, 42):
                wing.stroke(spline((x, -20), (x + 4, 70), (x * 0.6 + 20, 165)), "#542813", 4, 2)
            wing.stroke(spline((62, -10), (71, 34), (68, 84)), "#c9884a", 9, 4)
    with pen.inside(symmetric((0, -130), (58, -112), (82, -58), (54, -30), (0, -22)), "#d99a52", 6) as shield:
        shield.oval(0, -80, 62, 42, "#542813")
    pen.oval(0, -134, 60, 54, "#a85c28", 6)
    face(pen.at(0, -142, 1.15), glance=2)


def face(pen: Pen, glance: float = 0) -> None:
    for side in pen.both_sides():
        side.oval(35, 21, 8, 5.5, _BLUSH)
    for x in (-19, 19):
        pen.oval(x, 0, 16, 18, WHITE, 3)
        pen.dot(x + glance, 2, 10, INK)
        pen.dot(x + glance - 3, -2, 3.5, WHITE)
    pen.stroke(arc(0, 19, 16, 12, 105, 255), INK, 4)


def leg(pen: Pen, joints: Points, colour: str, width: float) -> None:
    pen.stroke(joints, INK, width + 7, width * 0.4 + 6)
    pen.stroke(joints, colour, width - 1, width * 0.4 - 2)
    for x, y in joints[1:-1]:
        pen.oval(x, y, width * 0.55, width * 0.55, colour, 4)


def _spines(pen: Pen, shin: Points) -> None:
    knee, ankle = (complex(*joint) for joint in shin)
    along = (ankle - knee) / abs(ankle - knee)
    for share in (0.2, 0.42, 0.64):
        root = knee + (ankle - knee) * share
        for tip in (root + along * (12 + 21j), root + along * (12 - 21j)):
            pen.stroke([(root.real, root.imag), (tip.real, tip.imag)], INK, 8, 2)


def _fur(pen: Pen, radius: float, colour: str) -> None:
    tufts = [polar(radius - 12, turn) for turn in range(0, 360, 24)]
    for x, y in tufts:
        pen.dot(x, y, 16, INK)
    for x, y in tufts:
        pen.dot(x, y, 12, colour)
    pen.dot(0, 0, radius - 10, colour)


def _plume(pen: Pen, colour: str) -> None:
    shaft = spline((0, 0), (4, -46), (22, -92), (56, -126))
    for i in range(8, len(shaft), 3):
        along = i / len(shaft)
        length = 6 + 27 * (1 - (2.1 * along - 1.08) ** 2)
        for sweep in (-58, 58):
            pen.at(*shaft[i], turn=along * 52 + sweep).stroke([(0, 0), (0, -length)], colour, 6, 3)
    pen.stroke(shaft, colour, 7, 4)


def _forewing(pen: Pen) -> None:
    with pen.inside(_FOREWING, "#ffe6b5", 5) as wing:
        wing.dot(0, -20, 92, "#eaa964")
        wing.stroke([polar(102 + i % 2 * 9, 20 + i * 8) for i in range(14)], "#b9744a", 5)
        hem = spline((212, -140), (208, -66), (170, 24))
        wing.stroke(hem, "#e9806e", 42)
        for x, y in ((199, -116), (198, -90), (193, -64), (185, -39), (174, -15), (160, 7)):
            wing.dot(x, y, 5.5, CREAM)
        _eye_spot(wing.at(141, -72))


def _hindwing(pen: Pen) -> None:
    with pen.inside(_HINDWING, "#ffc0a6", 5) as wing:
        wing.stroke(_HINDWING, CREAM, 28)
        wing.dot(20, 10, 66, "#e9806e")
        wing.stroke(spline((100, 146), (102, 176), (104, 204)), "#e9806e", 9, 4)
        _eye_spot(wing.at(108, 92, 1.05))


def _eye_spot(pen: Pen) -> None:
    for radius, colour in ((32, INK), (27, GOLD), (19, "#2b9c9c"), (12, INK)):
        pen.dot(0, 0, radius, colour)
    pen.dot(-5, -6, 4.5, WHITE)
