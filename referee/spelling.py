"""Words and numbers as people type them."""

import unicodedata
from collections.abc import Iterable

from referee.errors import InputError


def fold(word: str) -> str:
    """What two spellings of one word have in common."""
    return unicodedata.normalize("NFC", " ".join(word.split()).casefold())


def choose(word: str, choices: Iterable[str], what: str) -> str:
    """The choice that `word` spells, whatever its case."""
    known = {fold(choice): choice for choice in choices}
    if fold(word) not in known:
        raise InputError(f"There is no {what} {word[:60]!r}. Choose from: {', '.join(known.values())}.")
    return known[fold(word)]


def whole_number(value: object, what: str, most: int) -> int:
    text = str(value).strip()
    if not (text.isdecimal() and len(text) < 10 and int(text) <= most):
        raise InputError(f"{what} must be a whole number from 0 to {most}, not {text[:60]!r}.")
    return int(text)
