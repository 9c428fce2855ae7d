"""A deck that is being taught in the page: photos come in, and go out as named groups."""

import threading
from collections.abc import Callable
from pathlib import Path

from models import MATCHER
from referee.deck import BACK, MOST_COPIES, card_name, write_counts
from referee.errors import InputError
from referee.games import GAMES
from referee.messages import message
from referee.spelling import whole_number
from vision.decks.group_faces import cut_out_spread, group_faces
from vision.decks.reference_pictures import CutOut
from vision.images.geometry import Picture
from vision.networks.detector import Detector
from vision.networks.matcher import Matcher
from web.storage.deck_writer import Taught, write_deck

MOST_CARDS = 240


class DeckTeaching:
    def __init__(self, detector: Callable[[], Detector]) -> None:
        self.cuts: list[CutOut] = []
        self.groups: list[list[int]] = []
        self._detector = detector
        self.lock = threading.Lock()
        """One photo at a time: each takes seconds, and much memory."""

    def add(self, picture: Picture) -> tuple[int, int]:
        """How many cards it has, and how many others were covered or cut off."""
        cuts, left_out = cut_out_spread(picture, self._detector())
        if not cuts:
            raise InputError(
                message(
                    "teach.no-card",
                    "I find no whole card. Lay the cards apart on a plain table, all in the picture.",
                )
            )
        if len(self.cuts) + len(cuts) > MOST_CARDS:
            raise InputError(
                message(
                    "teach.too-many", "That makes over {n} cards. Photograph each card once.", n=MOST_CARDS
                )
            )
        self.cuts += cuts
        self.groups = group_faces([cut.card for cut in self.cuts], Matcher(MATCHER))
        return len(cuts), left_out

    def clear(self) -> None:
        self.cuts, self.groups = [], []

    def save(self, folder: Path, title: str, named: dict[int, tuple[str, object]]) -> str:
        """`named` has a name and a count for each group that is kept, by its first card."""
        name = card_name(title)
        if name in GAMES or (folder / name).exists():
            raise InputError(
                message("teach.name-taken", "There is a deck called {x} already. Pick another name.", x=name)
            )
        groups = [group for group in self.groups if group[0] in named]
        names = {index: card_name(named[group[0]][0]) for group in groups for index in group}
        counts = dict.fromkeys(sorted({*names.values()} - {BACK}), 0)
        for group in (group for group in groups if names[group[0]] != BACK):
            counts[names[group[0]]] += whole_number(named[group[0]][1], "A card's count", MOST_COPIES)
        if max(counts.values(), default=0) > MOST_COPIES or not any(
            rules.suits(counts) for rules in GAMES.values()
        ):
            raise InputError(
                message(
                    "teach.no-game",
                    "No game can be played with these cards. Name more of them, or check the counts.",
                )
            )
        order = list(names)
        try:
            cards = [Taught(self.cuts[index], None) for index in order]
            write_deck(
                folder / name,
                cards,
                [[order.index(it) for it in group] for group in groups],
                list(names.values()),
            )
            write_counts(folder / name, counts)
        except OSError as error:
            raise InputError(
                f"Cannot save the deck: {error.strerror}. Free some disk space, and save again."
            ) from None
        self.clear()
        return name
