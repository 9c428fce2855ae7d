"""Our decks as PDFs for a home printer."""

from web.printing.document import deck_pdf
from web.printing.sheet import PAPERS
from web.printing.wording import LANGUAGES

__all__ = ["LANGUAGES", "PAPERS", "deck_pdf"]
