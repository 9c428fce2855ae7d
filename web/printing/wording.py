"""The words on the sheets and on the rules cards.

They are set in the PDF's own Helvetica, so `texts/` may use the letters of Latin-1 only.
"""

import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from referee.games import GAMES
from referee.rules.registry import stand_ins
from referee.shop import IN_THE_BOX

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
    stand_ins: list[RulesCard]
    """For the backs of the rules cards: one for each deck from the shop."""


def read_wording(game: str, language: str) -> Wording:
    texts = tomllib.loads((Path(__file__).parent / "texts" / f"{language}.toml").read_text(encoding="utf-8"))
    own = texts[game]
    cards = [RulesCard(card["heading"], [Rule(**rule) for rule in card["rules"]]) for card in own["cards"]]
    shop = [_stand_ins(deck, game, texts["shop"]) for deck in GAMES[game].shop_decks]
    return Wording(own["title"], own["players"], cards, **texts["sheet"], stand_ins=shop)


def _stand_ins(deck: str, game: str, words: dict[str, Any]) -> RulesCard:
    others, printed = [it for it in stand_ins(deck, game) if it.printed != it.card], dict[str, list[str]]()
    some = {it for it in others if it.copies < IN_THE_BOX[deck][it.printed]}
    for it in others:
        name = words["printed"].get(it.printed, it.printed)
        printed.setdefault(it.card, []).append(f"{name} ({it.copies} \xd7)" if it in some else name)
    rules = [Rule(f"**{words['cards'][card]}:** {', '.join(names)}") for card, names in printed.items()]
    return RulesCard(words[deck], [*rules, Rule(words["rest" if some else "numbers"])])
