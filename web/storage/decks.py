"""The decks that set-up offers: ours, those taught in the page, and any named on the command line."""

from contextlib import suppress
from pathlib import Path

from models import DECKS
from referee.deck import read_deck
from referee.errors import InputError
from referee.games import GAMES
from referee.rules.registry import games_with_decks
from referee.spelling import choose
from web.storage import data_folder


class DeckStore:
    def __init__(self, data: Path) -> None:
        self.folder = data / data_folder.DECKS
        self._others: list[Path] = []

    def add(self, folder: Path) -> None:
        if folder.resolve() not in self.decks().values():
            self._others.append(folder.resolve())

    def decks(self) -> dict[str, Path]:
        """By a name that holds no path."""
        found = {name: (DECKS / name).resolve() for name in games_with_decks()}
        for folder in [*sorted(self.folder.glob("[!.]*/")), *self._others]:
            name = folder.name
            while name in found:
                name += "+"
            found[name] = folder.resolve()
        return found

    def find(self, name: str) -> Path:
        return self.decks()[choose(name, self.decks(), "deck")]

    def name_of(self, deck_name: str) -> str:
        """For a table's `deck_name`."""
        return next(
            (name for name, folder in self.decks().items() if folder == Path(deck_name)), Path(deck_name).name
        )

    def listing(self) -> list[dict[str, object]]:
        listed: list[dict[str, object]] = []
        for name, folder in self.decks().items():
            with suppress(InputError):
                counts = read_deck(folder).counts
                games = [game for game, rules in GAMES.items() if rules.suits(counts)]
                listed.append(
                    {
                        "name": name,
                        "ours": name in games_with_decks(),
                        "cards": sum(counts.values()),
                        "games": games,
                    }
                )
        return listed
