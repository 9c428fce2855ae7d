"""What a reading of the game pays for each thing that it has to assume: minus the log of a rough chance."""

import math

LIKELY = 2.5
"""Readings that cost less than this above the best are likely. Lower, more fouls are called, also falsely."""
THINKABLE = 4.0
"""Likewise for the readings that widen a count."""
HOPELESS = 11.0
"""And for those that are kept at all."""

FOUL = 4.5
NO_SUCH_THING = 11.0
"""A foul that no hand can commit, such as playing a card that the deck lacks."""
EXCUSED_FOUL = 1.0
"""One that comes of a pile which the camera lost sight of."""

EITHER_ARM, NO_ARM, IDLE_ARM, WRONG_ARM = 0.7, 0.5, 2.2, 4.2
"""The move is not the seen hand's: that fitted two seats, none was seen, it had no card, or it had one."""
NEXT_GUESS, UNNAMED, ACTING_CARD = 0.5, 5.0, 2.5
"""An unread card: each further guess of the reader's, none of its guesses, one that changes the turn."""
TOLD_LATE = 0.5
"""A move was made before one that was seen sooner."""

IN_THE_DARK, OWED = 1.5, 1.5
"""A move that was not seen: nothing could be, or it was due in a crowd."""
STIRRED, UNWATCHED, UNSTIRRED = 3.0, 4.0, 8.5
"""Otherwise: something moved at its pile, that is not known, or nothing did."""
PASS = 0.7
"""It never shows."""
JOINED, EMPTY_SEAT = 3.5, 3.2
"""The turn is another's: at the first move that is seen of a game, or as the player in turn is not there."""
OTHER_WAY = 7.5
"""Play goes the other way round than the log has it."""
MISCOUNTED = 7.0
"""The winner still held a card."""
AFTER_THE_END = 2.5
"""The most that anything costs once the game is over, and cards are pushed about."""


def against(odds: float) -> float:
    """The cost of a thing not being so, from the log odds that it is."""
    return math.log1p(math.exp(odds))
