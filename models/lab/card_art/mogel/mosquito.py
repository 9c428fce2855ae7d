"""The one creature that False Moths lacks, head up around the origin."""

from models.lab.card_art.moths.creatures import face, leg
from models.lab.card_art.pen import INK, Pen, arc, blob, symmetric

_LEGS = (
    [(18, -40), (84, -104), (112, -190)],
    [(20, -10), (120, 70), (176, 170)],
    [(16, 14), (70, 130), (96, 244)],
)
_WING = blob((14, -34), (96, -78), (196, -66), (204, -22), (110, 4))


def mosquito(pen: Pen) -> None:
    for side in pen.both_sides():
        for joints in _LEGS:
            leg(side, joints, "#46566b", 8)
        side.fill(_WING, "#eef9ff", 5)
        side.stroke([(24, -32), (176, -46)], "#8fb4cc", 4)
    with pen.inside(symmetric((0, 10), (26, 50), (30, 130), (14, 206), (0, 228)), "#c9405a", 6) as belly:
        for y in range(50, 200, 34):
            belly.stroke(arc(0, y, 40, 14, 90, 270), "#46566b", 11)
    pen.oval(0, -18, 34, 48, "#6b7f99", 6)
    pen.stroke([(0, -130), (0, -268)], INK, 14, 3)
    pen.oval(0, -100, 52, 46, "#8ea2ba", 6)
    face(pen.at(0, -106, 1.05))
