"""The words on the sheets and on the rules cards.

They are set in the PDF's own Helvetica, so `texts/` may use the letters of Latin-1 only.
"""

import tomllib
from dataclasses import dataclass
from pathlib import Path

LANGUAGES = ("en", "nl")


@dataclass(frozen=True)
class Rule:
    text: str
    """With `**bold**` words."""
    card: str | None = None
    """The card that is pictured beside it."""


@dataclass(frozen=True)
class RulesCard:
    heading: str
    rules: list[Rule]


@dataclass(frozen=True)
class Wording:
    title: str
    players: str
    cards: list[RulesCard]
    how_to_print: str
    scale: str
    faces: str
    backs: str


def read_wording(game: str, language: str) -> Wording:
    texts = tomllib.loads((Path(__file__).parent / "texts" / f"{language}.toml").read_text(encoding="utf-8"))
    own = texts[game]
    cards = [RulesCard(card["heading"], [Rule(**rule) for rule in card["rules"]]) for card in own["cards"]]
    return Wording(own["title"], own["players"], cards, **texts["sheet"])
