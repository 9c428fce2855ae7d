"""The heads of the six common animals, around the origin and about as wide as a card."""

from models.lab.card_art.mbogo.parts import BLUSH, LINE, eye, eyes, grin, leaf_shape, limb, line, tufts
from models.lab.card_art.pen import CREAM, INK, WHITE, Pen, blob, spline, symmetric

TAN = "#d98f45"
SLATE = "#a9b1c6"
CHARCOAL = "#3b3a4c"
TAWNY = "#f7b548"
STONE = "#8d8c9c"
UMBER = "#96684f"


def antelope(pen: Pen) -> None:
    horn = spline((24, -55), (42, -110), (62, -160), (58, -205), (38, -246))
    for side in pen.both_sides():
        limb(side, horn, "#5b3a2c", 25, 1)
        for i in range(9, 46, 6):
            (x, y), half = horn[i], 11.5 - i / 5.4
            side.stroke([(x - half, y - 1), (x + half, y + 1)], "#d9b48a", 4)
        ear = side.at(48, -28, turn=62)
        ear.fill(leaf_shape(138, 33), TAN, LINE)
        ear.at(0, -20).fill(leaf_shape(96, 18), "#ffd9cf")
    head = symmetric((0, -76), (50, -64), (74, -10), (64, 50), (44, 108), (32, 146), (0, 160))
    with pen.inside(head, TAN, LINE) as face:
        for side in face.both_sides():
            side.fill(blob((40, -30), (66, -10), (56, 50), (44, 130), (16, 130), (18, 40)), WHITE)
            side.stroke(spline((46, 20), (42, 58), (34, 96)), "#5b3a2c", 13, 5)
        face.fill(symmetric((0, -52), (13, -25), (11, 30), (19, 96), (0, 110)), "#b0622a")
        face.oval(0, 134, 46, 36, WHITE)
    eyes(pen, 42, 4, 18)
    pen.fill(symmetric((0, 100), (19, 103), (14, 117), (0, 124)), INK)
    for side in pen.both_sides():
        line(side, (0, 122), (1, 132), (11, 138), (22, 131), width=4)
        line(side, (57, -8), (68, -16), width=4)


def elephant(pen: Pen) -> None:
    ear = blob((55, -95), (115, -148), (178, -134), (200, -58), (180, 30), (138, 88), (98, 68), (55, 15))
    for side in pen.both_sides():
        side.fill(ear, "#939cb5", LINE)
        side.at(30, -8, 0.73).fill(ear, "#f5bcc8")
    pen.fill(symmetric((0, -135), (62, -120), (96, -55), (92, 20), (58, 76), (0, 92)), SLATE, LINE)
    for side in pen.both_sides():
        limb(side, spline((50, 56), (64, 100), (92, 126), (120, 128)), CREAM, 24, 3)
        side.oval(66, 12, 17, 12, BLUSH)
        line(side, (32, -76), (48, -83), (64, -76))
    trunk = spline((0, 25), (-2, 95), (0, 165), (28, 214), (72, 214), (92, 182))
    limb(pen, trunk, SLATE, 74, 30)
    # Hide the outline where the trunk grows out of the face.
    pen.oval(0, 0, 48, 36, SLATE)
    pen.at(93, 179, turn=25).oval(0, 0, 11, 6, "#5d6580")
    for y, half in ((30, 21), (60, 20), (90, 18), (120, 16), (150, 14)):
        line(pen, (-half - 1, y), (-1, y + 6), (half - 1, y), colour="#707995")
    eyes(pen, 46, -38, 20)
    for x in (-13, 0, 13):
        line(pen, (x / 2, -134), (x, -148), (x * 1.7, -158 + abs(x) / 3))


def gorilla(pen: Pen) -> None:
    skin = "#aaa3b3"
    for side in pen.both_sides():
        side.oval(112, -52, 19, 25, skin, LINE)
    head = symmetric((0, -196), (48, -180), (88, -132), (110, -55), (116, 20), (76, 84), (0, 102))
    pen.fill(head, CHARCOAL, LINE)
    for x, y in ((-24, -154), (0, -164), (24, -154)):
        line(pen, (x, y), (x * 1.2, y + 18), colour="#646279")
    pen.fill(symmetric((0, -104), (44, -118), (82, -96), (80, -48), (66, -10), (0, 20)), "#88819a")
    pen.fill(symmetric((0, -40), (48, -26), (80, 22), (60, 70), (0, 86)), skin, 5)
    eyes(pen, 38, -68, 17)
    brow = spline((-76, -88), (-44, -106), (0, -97), (44, -106), (76, -88))
    pen.stroke(brow, "#282636", 15)
    pen.fill(symmetric((0, -46), (24, -44), (43, -18), (30, 2), (0, 8)), "#5a556c", 5)
    for side in pen.both_sides():
        side.at(19, -16, turn=-30).oval(0, 0, 12, 8, INK)
    grin(pen.at(0, 33, 1.25))


def gorilla_chest(pen: Pen) -> None:
    pen.fill(symmetric((0, -30), (120, -10), (190, 70), (210, 300), (0, 330)), CHARCOAL, LINE)
    pen.oval(0, 255, 78, 70, "#88819a", 5)
    for side in pen.both_sides():
        side.fill(blob((2, 118), (60, 108), (100, 140), (76, 194), (6, 192)), "#88819a", 5)
    for side, lift in zip(pen.both_sides(), (0, 34), strict=True):
        limb(side, [(178, 262), (96, 200 - lift)], CHARCOAL, 76, 62)
        fist = side.at(74, 184 - lift, turn=38)
        fist.fill(blob((-30, -30), (20, -34), (34, 0), (20, 34), (-30, 30)), "#aaa3b3", LINE)
        for y in (-16, 0, 16):
            line(fist, (-33, y), (-6, y))


def lion(pen: Pen) -> None:
    pen.fill(tufts(184, 152, 14), "#9a3f16", LINE)
    pen.fill(tufts(152, 122, 14, 180 / 14), "#cf6620")
    for side in pen.both_sides():
        side.oval(80, -88, 33, 33, TAWNY, LINE)
        side.dot(81, -89, 17, "#9a3f16")
    head = symmetric((0, -104), (66, -92), (100, -32), (98, 38), (60, 98), (0, 122))
    with pen.inside(head, TAWNY, LINE) as face:
        face.fill(symmetric((0, -40), (14, -30), (26, 24), (0, 40)), "#e89a30")
        face.oval(0, 100, 40, 36, CREAM)
    grin(pen.at(0, 70, 1.0))
    for side in pen.both_sides():
        side.oval(29, 50, 34, 27, CREAM, 5)
        side.oval(74, 14, 14, 10, "#ff8f6b")
        line(side, (28, -64), (44, -70), (60, -63))
        for x, y in ((30, 48), (44, 46), (38, 59)):
            side.dot(x, y, 2.8, INK)
    pen.fill(symmetric((0, 10), (27, 14), (19, 34), (0, 46)), "#5b2420", 4)
    eyes(pen, 43, -27, 19)


def rhinoceros(pen: Pen) -> None:
    """In profile, which alone shows both horns."""
    for x, y, turn, colour in ((78, -62, -4, "#737284"), (116, -48, 26, STONE)):
        ear = pen.at(x, y, turn=turn)
        ear.fill(leaf_shape(98, 27), colour, LINE)
        ear.at(0, -20).fill(leaf_shape(60, 13), "#f5bcc8")
    brow = (-150, 30), (-100, 2), (-30, -22), (30, -66), (100, -74), (150, -20)
    jaw = (152, 60), (104, 124), (20, 142), (-70, 156), (-138, 142), (-168, 92)
    with pen.inside(blob(*brow, *jaw), "#7c7b8d", LINE) as face:
        face.at(-6, -20).fill(blob(*brow, *jaw), "#a3a2b2")
    long = (-146, 30), (-146, 30), (-160, -50), (-148, -125), (-116, -186), (-116, -186), (-108, -110)
    pen.fill(blob(*long, (-90, -45), (-62, 4), (-62, 4), (-100, 30)), CREAM, LINE)
    short = (-52, -4), (-52, -4), (-50, -52), (-34, -98), (-34, -98), (-18, -62), (8, -34), (8, -34)
    pen.fill(blob(*short, (-16, -10)), CREAM, LINE)
    pen.at(-124, 72, turn=-25).oval(0, 0, 9, 14, INK)
    line(pen, (-156, 116), (-100, 120), (-50, 110), (-20, 88))
    line(pen, (-30, 80), (-18, 86), (-11, 97))
    pen.oval(50, 66, 22, 15, BLUSH)
    eye(pen, 46, 10, 22, -4)
    line(pen, (30, -28), (48, -34), (68, -26))
    line(pen, (108, 0), (118, 40), (104, 80), colour="#666577")


def rhinoceros_chest(pen: Pen) -> None:
    pen.fill(blob((110, -50), (210, -50), (260, 300), (-50, 320), (-44, 200), (-10, 100)), STONE, LINE)
    line(pen, (0, 172), (70, 180), (140, 146), (180, 90), colour="#666577", width=6)
    line(pen, (20, 214), (84, 218), (150, 190), colour="#666577", width=6)


def warthog(pen: Pen) -> None:
    crest = [(-52, -90), (-66, -160), (-36, -140), (-34, -202), (-10, -164), (6, -222), (18, -162)]
    pen.fill([*crest, (46, -196), (42, -138), (70, -156), (52, -90)], "#4a2a22", LINE)
    for side in pen.both_sides():
        ear = side.at(62, -76, turn=48)
        ear.fill(leaf_shape(120, 36), UMBER, LINE)
        ear.at(0, -24).fill(leaf_shape(76, 19), "#f5a9a9")
    head = symmetric((0, -122), (60, -110), (92, -56), (108, 4), (86, 66), (66, 134), (0, 170))
    with pen.inside(head, UMBER, LINE) as face:
        face.fill(symmetric((0, -40), (24, -20), (50, 60), (0, 100)), "#b58568")
        face.fill(
            [(-40, -130), (-22, -92), (-12, -104), (0, -76), (12, -104), (22, -92), (40, -130)], "#4a2a22"
        )
    grin(pen.at(0, 120, 1.05))
    for side in pen.both_sides():
        tusk = (52, 80), (52, 80), (104, 82), (138, 54), (150, 0), (150, 0), (170, 56), (142, 110), (90, 124)
        side.fill(blob(*tusk, (50, 114), (50, 114)), CREAM, LINE)
        side.oval(72, 6, 16, 11, "#d98c80")
        line(side, (32, -78), (48, -84), (64, -75))
    pen.fill(symmetric((0, 38), (42, 46), (64, 82), (46, 112), (0, 116)), "#e59a94", LINE)
    for side in pen.both_sides():
        side.at(23, 80, turn=-14).oval(0, 0, 11, 17, "#4a2a22")
    for y, half in ((2, 18), (19, 27)):
        line(pen, (-half, y + 5), (0, y), (half, y + 5), colour="#6e4636")
    eyes(pen, 46, -42, 19)
