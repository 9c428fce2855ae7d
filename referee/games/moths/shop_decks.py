"""What the cards of a deck from the shop stand for in False Moths."""

from referee.games.moths.names import ANT, COCKROACH, MOTH, SPIDER

SHOP_DECKS = {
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
