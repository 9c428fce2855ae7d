"""Where the cards lie on a sheet, and the marks and notes around them, in millimetres.

Eight cards lie sideways on an upright page: nine would leave Letter paper no printable margin for the marks.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from fpdf import FPDF

PAPERS = {"a4": (210.0, 297.0), "letter": (215.9, 279.4)}
WIDTH, HEIGHT = 63, 88
COLUMNS, ROWS = 4, 2
PER_SHEET = COLUMNS * ROWS

_ACROSS, _DOWN = COLUMNS * WIDTH, ROWS * HEIGHT
_MARK_FROM, _MARK_TO = 1, 5
_SCALE = 50


@contextmanager
def page(pdf: FPDF, back: bool) -> Iterator[tuple[float, float]]:
    """A new page, turned so that the cards are upright. Gives the top left corner of the cards."""
    pdf.add_page()
    x, y = pdf.w / 2, pdf.h / 2
    # Opposite turns make both sides of a card point the same way after a flip on the long edge.
    with pdf.rotation(-90 if back else 90, x, y):
        yield x - _ACROSS / 2, y - _DOWN / 2


def place(index: int, back: bool) -> tuple[float, float]:
    """A card's top left corner, from that of all the cards."""
    row, column = divmod(index, COLUMNS)
    return (COLUMNS - 1 - column if back else column) * WIDTH, row * HEIGHT


def draw_cuts(pdf: FPDF, left: float, top: float, count: int) -> None:
    """Marks for a ruler and a knife, and a faint line round each card for scissors."""
    with pdf.local_context(draw_color=205, line_width=0.1):
        for x, y in (place(index, back=False) for index in range(count)):
            pdf.rect(left + x, top + y, WIDTH, HEIGHT)
    with pdf.local_context(draw_color=0, line_width=0.2):
        for x in (left + column * WIDTH for column in range(COLUMNS + 1)):
            pdf.line(x, top - _MARK_FROM, x, top - _MARK_TO)
            pdf.line(x, top + _DOWN + _MARK_FROM, x, top + _DOWN + _MARK_TO)
        for y in (top + row * HEIGHT for row in range(ROWS + 1)):
            pdf.line(left - _MARK_FROM, y, left - _MARK_TO, y)
            pdf.line(left + _ACROSS + _MARK_FROM, y, left + _ACROSS + _MARK_TO, y)


def draw_notes(pdf: FPDF, left: float, top: float, label: str, how_to_print: str, scale: str) -> None:
    above, below = top - 6.8, top + _DOWN + 9
    with pdf.local_context(font_family="helvetica", font_size_pt=8, text_color=60, draw_color=60):
        pdf.text(left + 2, above, how_to_print)
        pdf.text(left + _ACROSS - 2 - pdf.get_string_width(label), above, label)
        # Clear of the cut marks, so that nobody cuts along a tick.
        start = left + (WIDTH - _SCALE) / 2
        pdf.line(start, below, start + _SCALE, below)
        for step in range(0, _SCALE + 1, 10):
            pdf.line(start + step, below, start + step, below - (1.2 if step % _SCALE else 2.4))
        pdf.text(start + _SCALE + 3, below, scale.format(mm=_SCALE))
