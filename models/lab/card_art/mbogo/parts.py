"""Shapes and features that the portraits share."""

from models.lab.card_art.pen import CREAM, INK, WHITE, Pen, Point, Points, arc, blob, polar, spline, symmetric

LINE = 6
BLUSH = "#ff9a9e"


def rounded(rx: float, ry: float, corner: float) -> list[Point]:
    """The outline of a rounded rectangle around the origin."""
    x, y = rx - corner, ry - corner
    right = [*arc(x, -y, corner, corner, 0, 90), *arc(x, y, corner, corner, 90, 180)]
    return [*right, *((-u, -v) for u, v in right)]


def tufts(outer: float, inner: float, count: int, start: float = 0) -> list[Point]:
    """A ring of pointed locks around the origin."""
    step = 360 / count
    flank = 0.55 * outer + 0.45 * inner
    lock = ((inner, -0.5), (inner, -0.5), (flank, -0.33), (outer, 0), (flank, 0.33))
    return blob(*(polar(radius, start + (i + part) * step) for i in range(count) for radius, part in lock))


def limb(pen: Pen, path: Points, colour: str, width: float, tip: float | None = None) -> None:
    """An outlined stroke."""
    pen.stroke(path, INK, width + 2 * LINE, None if tip is None else tip + 2 * LINE)
    pen.stroke(path, colour, width, tip)


def line(pen: Pen, *points: Point, colour: str = INK, width: float = 5) -> None:
    pen.stroke(spline(*points), colour, width)


def leaf_shape(length: float, width: float) -> list[Point]:
    """A leaf or an ear, pointing up from the origin."""
    flank = (width, -0.32 * length), (0.8 * width, -0.68 * length)
    return symmetric((0, -length), (0, -length), *flank[::-1], (0, 0))


def eye(pen: Pen, x: float, y: float, radius: float, glance: float = 0) -> None:
    pen.oval(x, y, radius, radius * 1.12, WHITE, 4)
    pen.dot(x + glance, y + 1, radius * 0.74, INK)
    pen.dot(x + glance + radius * 0.22, y - radius * 0.24, radius * 0.23, WHITE)


def eyes(pen: Pen, x: float, y: float, radius: float) -> None:
    # Not mirrored, so that both catch the light from one side.
    eye(pen, x, y, radius, -2)
    eye(pen, -x, y, radius, 2)


def grin(pen: Pen) -> None:
    """An open smile, 60 wide, hanging from the origin."""
    with pen.inside(symmetric((0, 3), (30, -3), (30, -3), (20, 21), (0, 29)), "#6b1430", 5) as mouth:
        mouth.oval(0, 29, 18, 14, "#ff7f8a")


def shoulders(pen: Pen, width: float, coat: str, bib: str = CREAM) -> None:
    """A chest that runs off the bottom of the picture."""
    pen.fill(symmetric((0, 30), (width * 0.55, 60), (width * 0.9, 170), (width, 300), (0, 330)), coat, LINE)
    pen.oval(0, 255, width * 0.5, 105, bib)
