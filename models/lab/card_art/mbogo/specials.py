"""The buffalo, the hunter and the trap, around the origin."""

from models.lab.card_art.mbogo.lettering import title
from models.lab.card_art.mbogo.parts import BLUSH, LINE, eyes, grin, leaf_shape, limb, line, rounded
from models.lab.card_art.pen import CREAM, GOLD, INK, RED, WHITE, Pen, arc, blob, spline, symmetric

HIDE = "#4a3632"
# The two halves meet in the middle of the forehead, which marks a Cape buffalo.
HORN = blob(
    *((2, -78), (2, -78), (4, -122), (42, -134), (88, -106), (128, -84), (156, -104), (152, -146)),
    *((128, -184), (128, -184), (178, -156), (198, -100), (174, -48), (124, -36), (76, -58), (36, -66)),
)

_SKIN = "#d9986a"
_KHAKI = "#e3c27e"
_WOOD = "#a8642c"
_STEEL = "#7d88a8"


def buffalo(pen: Pen) -> None:
    head = pen.at(0, -30)
    for side in head.both_sides():
        ear = side.at(70, -30, turn=112)
        ear.fill(leaf_shape(104, 29), HIDE, LINE)
        ear.at(0, -22).fill(leaf_shape(64, 14), "#d9918a")
    outline = symmetric((0, -110), (66, -92), (90, -24), (78, 50), (60, 120), (0, 158))
    with head.inside(outline, "#5f4640", LINE) as face:
        face.fill(symmetric((0, -60), (18, -40), (32, 60), (0, 80)), "#775a50")
    head.fill(symmetric((0, 52), (46, 60), (70, 100), (50, 146), (0, 160)), "#b9988a", LINE)
    for side in head.both_sides():
        with side.inside(HORN, "#cdbb9c", LINE) as horn:
            horn.at(2, -15).fill(HORN, CREAM)
            line(horn, (40, -132), (46, -100), (40, -68), colour="#cdbb9c")
            line(horn, (70, -120), (74, -90), (66, -62), colour="#cdbb9c")
        side.at(28, 90, turn=-32).oval(0, 0, 15, 10, INK)
    line(head, (-36, 120), (-18, 133), (0, 136), (18, 133), (36, 120))
    eyes(head, 45, -14, 20)
    banner = pen.at(0, 177)
    banner.fill(rounded(142, 35, 18), INK, 5, GOLD)
    title(banner.at(scale=0.41), GOLD)


def hunter(pen: Pen) -> None:
    head = pen.at(-38, -10, 0.97, -6)
    head.oval(0, -8, 86, 74, "#4a2a22", LINE)
    for side in head.both_sides():
        side.oval(76, 14, 15, 19, _SKIN, 5)
    with head.inside(symmetric((0, -70), (62, -50), (74, 14), (52, 70), (0, 92)), _SKIN, LINE) as face:
        for x in (-58, -22, 18, 56):
            face.oval(x, -46, 27, 22, "#4a2a22")
        for side in face.both_sides():
            side.oval(47, 40, 14, 10, BLUSH)
    eyes(head, 30, 6, 16)
    line(head, (-8, 32), (0, 37), (8, 32), width=4)
    grin(head.at(0, 51, 0.85))
    crown = symmetric((0, -134), (40, -142), (64, -120), (76, -56), (76, -56), (0, -50))
    with head.inside(crown, _KHAKI, LINE) as hat:
        line(hat, (-80, -76), (0, -82), (80, -76), colour=RED, width=22)
    head.fill(symmetric((0, -70), (76, -64), (126, -40), (110, -26), (60, -38), (0, -43)), _KHAKI, LINE)


def hunter_chest(pen: Pen) -> None:
    _net(pen)
    chest = pen.at(-34, 0)
    chest.fill(symmetric((0, 70), (66, 84), (104, 130), (116, 300), (0, 330)), "#6f9440", LINE)
    chest.fill(symmetric((0, 50), (46, 70), (34, 102), (0, 128), (0, 128)), RED, 5)
    for side in chest.both_sides():
        line(side, (50, 82), (46, 120), (36, 160), width=7)
    glasses = chest.at(0, 190)
    glasses.box(0, -8, 20, 11, 4, INK)
    for side in glasses.both_sides():
        side.at(29, -36).fill(rounded(14, 14, 5), "#8b8fa8", 5)
        side.fill([(11, -28), (47, -28), (62, 26), (6, 26)], "#3b3a4c", 5)
        side.oval(34, 28, 29, 27, "#3b3a4c", 5)
        side.oval(34, 28, 19, 17, "#9fe3ff")
        side.dot(28, 22, 5, WHITE)
    limb(pen, [(92, 250), (120, 160)], "#6f9440", 48, 40)
    pen.oval(122, 128, 26, 27, _SKIN, LINE)
    for y in (120, 135):
        line(pen, (99, y), (120, y + 1), width=4)


def _net(pen: Pen) -> None:
    limb(pen, [(112, -96), (126, 200)], _WOOD, 10)
    # The bag streams out sideways; a flat mesh would pass for a racket.
    bag = blob(
        (100, -216), (100, -216), (30, -232), (-50, -226), (-84, -200), (-30, -172), (40, -130), (110, -98)
    )
    with pen.inside(bag, "#eef7ff", 5) as mesh:
        for turn in (-45, 45):
            for x in range(-132, 133, 22):
                mesh.at(20, -170, turn=turn).stroke([(x, -150), (x, 150)], "#7d88a8", 3.5)
    hoop = pen.at(106, -157, turn=-5)
    hoop.oval(0, 0, 30, 60, "#b9c3dd")
    limb(hoop, arc(0, 0, 30, 60), GOLD, 8)


def trap(pen: Pen) -> None:
    limb(pen, arc(0, -178, 21, 21), _STEEL, 8)
    dome = [*arc(0, -40, 128, 112, -90, 90), (128, 176), (-128, 176)]
    pen.fill(dome, "#fff1dc")
    _bananas(pen.at(0, 92))
    for x in (-128, -77, -26, 26, 77, 128):
        # The middle bars stop short: the door is up, and the bait shows.
        foot = 170 if abs(x) > 50 else 14
        limb(pen, [*arc(0, -40, x, 112, 0, 90), (x, foot)], _STEEL, 8)
    limb(pen, [(-134, -40), (134, -40)], _WOOD, 15)
    for x in (-52, -26, 0, 26, 52):
        pen.fill([(x - 10, 16), (x + 10, 16), (x, 42)], _STEEL, 5)
    limb(pen, [(-76, 12), (76, 12)], _WOOD, 12)
    pen.at(0, -151).fill(rounded(32, 13, 10), _WOOD, LINE)
    pen.at(0, 182).fill(rounded(146, 20, 10), _WOOD, LINE)
    for x in (-128, -77, -26, 26, 77, 128):
        pen.dot(x, 182, 5, _KHAKI)


def rope(pen: Pen) -> None:
    limb(pen, [(0, -280), (0, -200)], _KHAKI, 11)
    for y in range(-263, -200, 13):
        line(pen, (-5, y + 4), (5, y - 2), width=3)


def _bananas(pen: Pen) -> None:
    fruit = blob((0, 0), (0, 0), (14, 38), (48, 62), (88, 64), (88, 64), (44, 84), (2, 60), (-9, 24))
    for turn in (22, 0, -22):
        pen.at(-30, -20, 0.95, turn).fill(fruit, GOLD, 5)
    pen.stroke(spline((-30, -18), (-34, -30)), "#4a2a22", 13)
