"""The cards in the box, named `3`, `spider-3` and `moth-5`."""

from referee.rules.cheating import creature

SPIDER, MOSQUITO, COCKROACH, ANT = ACTIONS = ("spider", "mosquito", "cockroach", "ant")
MOTH = "moth"
NUMBERS = range(1, 6)
POINTS = (1, 5, 10)
"""For a plain card, an action card and a moth that is left in a hand."""

# The totals, 43 and 8, are the booklet's. How they divide over the numbers is our guess.
DECK = {
    **{str(number): count for number, count in zip(NUMBERS, (9, 8, 9, 8, 9), strict=True)},
    **{f"{action}-{number}": 1 for action in ACTIONS for number in NUMBERS},
    **{f"{MOTH}-{number}": count for number, count in zip(NUMBERS, (1, 2, 2, 2, 1), strict=True)},
}
SHOP_DECKS = {"mogel": {card.replace("-", " "): card for card in DECK}}


def kind(card: str | None) -> str | None:
    """None for a plain card."""
    return creature(card or "", (*ACTIONS, MOTH))


def neighbours(number: int) -> list[int]:
    """1 and 5 are neighbours."""
    return sorted((number - 1 + step) % len(NUMBERS) + 1 for step in (-1, 1))
