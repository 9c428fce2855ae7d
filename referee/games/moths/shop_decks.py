"""What the cards of a deck from the shop stand for in False Moths."""

from referee.games.moths.rules import ANT, COCKROACH, MOTH, SPIDER
from referee.spelling import choose, fold

PRESETS = {
    "uno": {
        **{str(number): str(number) for number in range(10)},
        "draw two": COCKROACH,
        "reverse": SPIDER,
        "skip": ANT,
        "wild": MOTH,
        "wild draw four": MOTH,
    },
    "52": {
        **{str(number): str(number) for number in range(2, 11)},
        "jack": MOTH,
        "queen": SPIDER,
        "king": ANT,
        "ace": COCKROACH,
        "joker": MOTH,
    },
}


def stands_for(preset: str, printed: str) -> str:
    """Any other name stays as it is."""
    return PRESETS[choose(preset, PRESETS, "preset")].get(fold(printed.replace("-", " ")), printed)
