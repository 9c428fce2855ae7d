"""Puts a whole deck on sheets: a page of faces, then the page of their backs."""

from fpdf import FPDF, ViewerPreferences
from fpdf.enums import Duplex

from models import DECKS, picture_path
from referee.deck import BACK, read_deck
from referee.games import GAMES
from referee.spelling import choose
from web.printing import sheet
from web.printing.rules_card import draw_cover, draw_rules
from web.printing.wording import LANGUAGES, RulesCard, read_wording


def deck_pdf(game: str, paper: str = "a4", low_ink: bool = False, language: str = "en") -> bytes:
    """Every card of the game's deck and its rules, for printing on both sides, flipped on the long edge."""
    game = choose(game, [name for name, rules in GAMES.items() if rules.printable], "game")
    paper = choose(paper, sheet.PAPERS, "paper")
    language = choose(language, LANGUAGES, "language")
    deck, wording = read_deck(DECKS / game), read_wording(game, language)
    pictures = {name: picture_path(DECKS / game, name, low_ink) for name in deck.pictures}
    cards: list[str | RulesCard] = [name for name, count in deck.counts.items() for _ in range(count)]
    cards += wording.cards
    sheets = [cards[start : start + sheet.PER_SHEET] for start in range(0, len(cards), sheet.PER_SHEET)]

    pdf = _blank(paper, wording.title, language)
    for number, on_sheet in enumerate(sheets, 1):
        for back, side in ((False, wording.faces), (True, wording.backs)):
            with sheet.page(pdf, back) as (left, top):
                for index, card in enumerate(on_sheet):
                    across, down = sheet.place(index, back)
                    x, y = left + across, top + down
                    if isinstance(card, str):
                        pdf.image(pictures[BACK if back else card], x, y, sheet.WIDTH, sheet.HEIGHT)
                    elif back:
                        draw_cover(pdf, x, y, card, wording)
                    else:
                        draw_rules(pdf, x, y, card, pictures)
                # No printer lines both sides up, so a line on the back would end up on the cards.
                if not back:
                    sheet.draw_cuts(pdf, left, top, len(on_sheet))
                label = f"{wording.title}, {side.format(number=number, total=len(sheets))}"
                sheet.draw_notes(pdf, left, top, label, wording.how_to_print, wording.scale)
    return bytes(pdf.output())


def _blank(paper: str, title: str, language: str) -> FPDF:
    pdf = FPDF(unit="mm", format=sheet.PAPERS[paper])
    pdf.set_auto_page_break(False)
    pdf.c_margin = 0
    pdf.set_title(title)
    pdf.set_lang(language)
    pdf.viewer_preferences = ViewerPreferences(duplex=Duplex.DUPLEX_FLIP_LONG_EDGE, print_scaling="None")
    return pdf
