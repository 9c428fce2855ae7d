"""Silhouettes for the corners, each within a radius of 50, in `ink` on `paper`."""

from models.lab.card_art.mbogo.parts import leaf_shape, tufts
from models.lab.card_art.mbogo.specials import HORN
from models.lab.card_art.pen import Pen, arc, blob, spline, symmetric


def antelope(pen: Pen, ink: str, paper: str) -> None:
    pen.fill(symmetric((0, -10), (13, -5), (14, 12), (7, 39), (0, 44)), ink)
    for side in pen.both_sides():
        side.stroke(spline((6, -6), (12, -19), (18, -31), (13, -44)), ink, 8, 3)
        side.at(8, 4, turn=68).fill(leaf_shape(35, 8), ink)
        side.dot(7, 11, 3, paper)


def elephant(pen: Pen, ink: str, paper: str) -> None:
    pen.oval(12, -2, 29, 23, ink)
    pen.dot(-19, -12, 17, ink)
    pen.stroke(spline((-29, -10), (-36, 4), (-35, 18), (-39, 26)), ink, 13, 7)
    for x in (-4, 27):
        pen.box(x, 19, 8, 15, 3, ink)
    pen.stroke(spline((-10, -25), (2, -19), (2, -3), (-10, 4)), paper, 3)
    pen.dot(-25, -14, 2.8, paper)


def gorilla(pen: Pen, ink: str, paper: str) -> None:
    pen.fill(symmetric((0, -44), (12, -37), (18, -18), (0, -4)), ink)
    pen.fill(symmetric((0, -20), (26, -16), (17, 12), (14, 26), (0, 26)), ink)
    for side in pen.both_sides():
        side.stroke(spline((22, -11), (34, 6), (31, 26)), ink, 19, 13)
        side.stroke([(9, 20), (11, 36)], ink, 13)
        side.dot(5, -25, 6.5, paper)
    pen.oval(0, -15, 11, 8, paper)
    for side in pen.both_sides():
        side.dot(5, -25, 2.4, ink)
    pen.stroke(arc(0, -17, 6, 5, 110, 250), ink, 2)


def lion(pen: Pen, ink: str, paper: str) -> None:
    pen.fill(tufts(46, 35, 12), ink)
    pen.fill(symmetric((0, -20), (18, -15), (21, 5), (11, 22), (0, 26)), paper)
    pen.fill([(-7, 4), (7, 4), (0, 12)], ink)
    for side in pen.both_sides():
        side.dot(17, -18, 7, paper)
        side.dot(9, -5, 3.3, ink)
        side.stroke(spline((0, 11), (3, 17), (9, 16)), ink, 2.5)


def rhinoceros(pen: Pen, ink: str, paper: str) -> None:
    pen.oval(15, 2, 28, 21, ink)
    pen.fill(blob((-43, 12), (-28, 0), (-8, -14), (2, 4), (-16, 19), (-37, 22)), ink)
    for x in (1, 29):
        pen.box(x, 21, 7, 13, 3, ink)
    pen.stroke(spline((-35, 10), (-39, -8), (-36, -28)), ink, 13, 2)
    pen.stroke([(-23, 0), (-25, -17)], ink, 9, 2)
    pen.at(-9, -9, turn=10).fill(leaf_shape(21, 5), ink)
    pen.dot(-18, 4, 2.8, paper)


def warthog(pen: Pen, ink: str, paper: str) -> None:
    pen.fill(symmetric((0, -26), (18, -20), (21, 4), (18, 30), (0, 39)), ink)
    pen.fill([(-9, -22), (-11, -38), (-4, -32), (0, -46), (4, -32), (11, -38), (9, -22)], ink)
    pen.oval(0, 20, 14, 10, paper)
    for side in pen.both_sides():
        side.at(12, -15, turn=48).fill(leaf_shape(29, 8), ink)
        side.stroke(spline((20, 25), (32, 21), (39, 10), (38, -3)), ink, 10, 3)
        side.dot(9, -6, 3.3, paper)
        side.dot(5.5, 20, 3.3, ink)


def trap(pen: Pen, ink: str, paper: str) -> None:
    for x in (-29, -10, 10, 29):
        pen.stroke([*arc(0, -4, x, 27, 0, 90), (x, 27)], ink, 5.5)
    pen.stroke([(-29, -4), (29, -4)], ink, 5.5)
    pen.box(0, 28, 34, 5, 3, ink)
    pen.dot(0, -37, 8, ink)
    pen.dot(0, -38, 3, paper)


def hunter(pen: Pen, ink: str, paper: str) -> None:
    pen.box(0, -6, 10, 7, 2, ink)
    for side in pen.both_sides():
        side.box(16, -28, 8, 7, 3, ink)
        side.fill([(6, -21), (27, -21), (39, 10), (4, 10)], ink)
        side.dot(21, 14, 19, ink)
        side.dot(21, 14, 11.5, paper)


def buffalo(pen: Pen, ink: str, paper: str) -> None:
    pen.fill(symmetric((0, -14), (17, -10), (19, 8), (14, 33), (0, 40)), ink)
    for side in pen.both_sides():
        side.at(0, 7, 0.22).fill(HORN, ink)
        side.at(14, 3, turn=112).fill(leaf_shape(22, 6), ink)
        side.dot(9, 5, 3.3, paper)
        side.dot(6, 28, 2.8, paper)
