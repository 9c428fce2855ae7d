"""Draws both sides of a rules card."""

from collections.abc import Mapping
from pathlib import Path

from fpdf import FPDF

from models import INK
from web.printing.sheet import HEIGHT, WIDTH
from web.printing.wording import RulesCard, Wording

_RIM, _MARGIN = 3, 5.2
_POINTS, _LINE, _GAP = 9.5, 3.9, 1.7
_PICTURE_HEIGHT = 11.7
_PICTURE_WIDTH = _PICTURE_HEIGHT * WIDTH / HEIGHT
_ACCENT = "#3a43a0"


def draw_rules(pdf: FPDF, x: float, y: float, card: RulesCard, pictures: Mapping[str, Path]) -> None:
    _draw_frame(pdf, x, y)
    _write_centred(pdf, x, y + 10.2, card.heading, 12, "B")
    y += 13
    with pdf.local_context(font_family="helvetica", font_size_pt=_POINTS, text_color=INK):
        for rule in card.rules:
            indent, least = (_PICTURE_WIDTH + 1.2, _PICTURE_HEIGHT) if rule.card else (0, 0)
            if rule.card:
                pdf.image(pictures[rule.card], x + _MARGIN - 0.4, y, _PICTURE_WIDTH, _PICTURE_HEIGHT)
            # On the turned page x can be negative, which `set_xy` would count from the right.
            pdf.x, pdf.y = x + _MARGIN + indent, y
            width = WIDTH - 2 * _MARGIN - indent
            pdf.multi_cell(width, _LINE, rule.text, align="L", markdown=True, new_y="NEXT")
            y = max(pdf.y, y + least) + _GAP


def draw_cover(pdf: FPDF, x: float, y: float, card: RulesCard, wording: Wording) -> None:
    """Unlike the deck's back, so that the card is not shuffled in. It has the stand-ins of a shop's deck."""
    draw_rules(pdf, x, y, wording.stand_ins[wording.cards.index(card)], {})
    _write_centred(pdf, x, y + 78.5, wording.title, 12, "B")
    _write_centred(pdf, x, y + 82.6, wording.players, 8, "")


def _draw_frame(pdf: FPDF, x: float, y: float) -> None:
    with pdf.local_context(draw_color=_ACCENT, line_width=0.4):
        pdf.rect(x + _RIM, y + _RIM, WIDTH - 2 * _RIM, HEIGHT - 2 * _RIM, round_corners=True, corner_radius=2)


def _write_centred(pdf: FPDF, x: float, baseline: float, text: str, points: float, style: str) -> None:
    with pdf.local_context(
        font_family="helvetica", font_style=style, font_size_pt=points, text_color=_ACCENT
    ):
        pdf.text(x + (WIDTH - pdf.get_string_width(text)) / 2, baseline, text)
