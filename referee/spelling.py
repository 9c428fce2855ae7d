"""Words and numbers as people type them."""

import unicodedata
from collections.abc import Iterable

from referee.errors import InputError

TYPED_AS = str.maketrans(
    dict.fromkeys("\u2018\u2019\u201a\u201b\u02bc\u2032\u00b4`", "'")
    | dict.fromkeys("\u201c\u201d\u201e\u2033", '"')
    | dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212", "-")
    | dict.fromkeys("\ufe0e\ufe0f", "")
    | {"\u2026": "..."}
)
"""What tablets and word processors make of the keys ' " - and ..., and the marks that style an emoji."""


def fold(word: str) -> str:
    """What two spellings of one word have in common."""
    return unicodedata.normalize("NFC", " ".join(word.split()).casefold())


def likeness(word: str) -> str:
    """What two words that look the same have in common, on whichever keyboard they were typed."""
    return fold("".join(it for it in word.translate(TYPED_AS) if unicodedata.category(it) != "Cf"))


def find(word: str, choices: Iterable[str]) -> str | None:
    """The choice that `word` spells, whatever its case; or else the one that it looks like."""
    choices = list(choices)
    for spelt in (fold, likeness):
        if (found := {spelt(choice): choice for choice in choices}.get(spelt(word))) is not None:
            return found
    return None


def choose(word: str, choices: Iterable[str], what: str) -> str:
    choices = list(dict.fromkeys(choices))
    if (found := find(word, choices)) is None:
        raise InputError(f"There is no {what} {word[:60]!r}. Choose from: {', '.join(choices)}.")
    return found


def whole_number(value: object, what: str, most: int) -> int:
    text = str(value).strip()
    if not (text.isdecimal() and len(text) < 10 and int(text) <= most):
        raise InputError(f"{what} must be a whole number from 0 to {most}, not {text[:60]!r}.")
    return int(text)
