"""What the cards of a deck from the shop stand for in MBOGO."""

SHOP_DECKS = {
    # No 6, as half of one in a row could be a 9.
    "uno": {
        "1": "antelope",
        "2": "elephant",
        "3": "gorilla",
        "4": "lion",
        "5": "rhinoceros",
        "7": "warthog",
        "reverse": "hunter",
        "skip": "trap",
        "draw two": "trap",
        "wild": "mbogo",
    },
    # With only four of an animal, a herd would hardly ever come together.
    "52": {
        **dict.fromkeys(("ace", "2"), "antelope"),
        **dict.fromkeys(("3", "4"), "elephant"),
        **dict.fromkeys(("5", "6"), "gorilla"),
        **dict.fromkeys(("7", "8"), "lion"),
        **dict.fromkeys(("9", "10"), "rhinoceros"),
        "king": "hunter",
        **dict.fromkeys(("jack", "queen"), "trap"),
        "joker": "mbogo",
    },
}
SHOP_COPIES = {
    "uno": {**dict.fromkeys("123457", 7), "reverse": 7, "draw two": 3, "wild": 1},
    "52": {"joker": 1},
}
