"""Remembers where the end of a row was searched in vain: a finger or a fan can lie there for long."""

from collections import deque
from dataclasses import dataclass

import numpy as np

from vision.images.geometry import Picture
from vision.images.pixels import difference_past_a_sway

KEPT = 24
DIFFERS = 40
"""Levels, in white light."""


@dataclass(frozen=True, eq=False)
class Search:
    look: int
    """Of the card beside which it is."""
    view: Picture
    """Black where a known card lies."""
    ink: Picture
    unheld: Picture
    """Where no fan is."""

    def news(self, before: "Search") -> int:
        """The pixels of print that have come, gone or changed."""
        differs = difference_past_a_sway(self.view, before.view) > DIFFERS
        return int(np.count_nonzero(differs & (self.ink | before.ink) & self.unheld))


class VainSearches:
    def __init__(self) -> None:
        self._searches: deque[Search] = deque(maxlen=KEPT)

    def keep(self, search: Search) -> None:
        self._searches.append(search)

    def repeats(self, search: Search, least_news: float) -> bool:
        return any(it.look == search.look and search.news(it) < least_news for it in reversed(self._searches))
