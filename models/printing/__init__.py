"""Our decks as PDFs for a home printer."""

from models.printing.document import deck_pdf
from models.printing.sheet import PAPERS
from models.printing.wording import LANGUAGES

__all__ = ["LANGUAGES", "PAPERS", "deck_pdf"]
