"""The cards in the box, named `3`, `spider-3` and `moth-5`."""

SPIDER, MOSQUITO, COCKROACH, ANT = ACTIONS = ("spider", "mosquito", "cockroach", "ant")
MOTH = "moth"
NUMBERS = range(1, 6)

# The totals, 43 and 8, are the booklet's. How they divide over the numbers is our guess.
DECK = {
    **{str(number): count for number, count in zip(NUMBERS, (9, 8, 9, 8, 9), strict=True)},
    **{f"{action}-{number}": 1 for action in ACTIONS for number in NUMBERS},
    **{f"{MOTH}-{number}": count for number, count in zip(NUMBERS, (1, 2, 2, 2, 1), strict=True)},
}
SHOP_DECKS = {"mogel": {card.replace("-", " "): card for card in DECK}}
