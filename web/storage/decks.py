"""The decks that set-up offers: ours, those taught in the page, and any named on the command line."""

import re
import shutil
import tempfile
import unicodedata
from contextlib import suppress
from dataclasses import replace
from itertools import count
from pathlib import Path

from models import DECKS
from referee.deck import Deck, card_name, pictures_in
from referee.errors import InputError
from referee.games import GAMES
from referee.messages import message
from referee.rules.registry import games_for, games_with_decks, known_deck
from referee.shop import IN_THE_BOX
from referee.spelling import choose, find, fold, likeness
from vision.decks.prepared_deck import forget_deleted_decks
from web.storage import data_folder
from web.storage.atomic import rename
from web.storage.deck_file import open_deck
from web.storage.deck_writer import end_interrupted_saves

LONGEST_TITLE = 40
DELETED = ".deleted-"


class DeckStore:
    def __init__(self, data: Path) -> None:
        self.folder = data / data_folder.DECKS
        self._learnt = data / data_folder.KNOWN_DECKS
        self._others: list[Path] = []

    def add(self, folder: Path) -> None:
        if folder.resolve() not in [*self.decks().values(), *self._others]:
            self._others.append(folder.resolve())

    def decks(self) -> dict[str, Path]:
        """By a name that holds no path."""
        found = {name: (DECKS / name).resolve() for name in games_with_decks()}
        for folder in [*sorted(self.folder.glob("[!.]*/")), *filter(Path.is_dir, self._others)]:
            name = folder.name
            while name in found:
                name += "+"
            found[name] = folder.resolve()
        return found

    def _readable(self) -> dict[str, Deck]:
        found = {}
        for name, folder in self.decks().items():
            with suppress(InputError):
                found[name] = open_deck(folder)
        return found

    def find(self, name: str) -> Path:
        """Also by the name that its folder had before somebody renamed it."""
        decks = self.decks()
        if found := name if name in decks else find(name, decks) or self._renamed(name):
            return decks[found]
        raise InputError(
            message("deck.gone", "There is no deck {x} any more. Pick another in the set-up.", x=name[:60])
        )

    def _known(self) -> list[str]:
        """A family's own deck keeps its name, if it is called just like a known one."""
        return [name for name in IN_THE_BOX if name not in self.decks()]

    def deck_name(self, name: str) -> str:
        """What a table file says for the deck that the page calls `name`."""
        return name if name in self._known() else str(self.find(name))

    def with_pictures(self, deck: Deck, game: str) -> Deck:
        """A known deck with those that it has gathered at this family's table. Any other is as it was."""
        if deck.folder or not deck.is_known:
            return deck
        folder, pictures = self._learnt / deck.kind / game, {}
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            pictures = pictures_in(folder)
        return replace(deck, folder=folder, pictures=pictures)

    def forget_pictures(self, known: str) -> None:
        shutil.rmtree(self._learnt / choose(known, IN_THE_BOX, "known deck"), ignore_errors=True)
        forget_deleted_decks()

    def _renamed(self, was: str) -> str | None:
        return next(
            (name for name, deck in self._readable().items() if was and fold(deck.saved_as) == fold(was)),
            None,
        )

    def name_of(self, deck_name: str) -> str:
        """For a table's `deck_name`."""
        return next(
            (name for name, folder in self.decks().items() if folder == Path(deck_name)), Path(deck_name).name
        )

    def find_editable(self, name: str) -> Path:
        if not self._is_editable(folder := self.find(name)):
            raise InputError(
                message("deck.read-only", "Only a deck in Mothguard's data folder can be changed here.")
            )
        return folder

    def _is_editable(self, folder: Path) -> bool:
        return folder.parent == self.folder.resolve()

    def checked_title(self, typed: str, folder: Path | None = None) -> str:
        """For the deck in `folder`, or for a new one."""
        title = unicodedata.normalize("NFC", " ".join(typed.split()))
        broken = any(unicodedata.category(it) in ("Cc", "Cs") for it in title)
        if broken or not likeness(title) or len(title) > LONGEST_TITLE:
            raise InputError(
                message("deck.bad-title", "A deck's name needs 1 to {n} characters.", n=LONGEST_TITLE)
            )
        if likeness(title) in self._titles(but=folder):
            raise InputError(
                message("teach.name-taken", "There is a deck called {x} already. Pick another name.", x=title)
            )
        return title

    def free_title(self, wanted: str) -> str:
        taken, wanted = self._titles(), wanted[: LONGEST_TITLE - 4]
        titles = (f"{wanted} {number}" if number > 1 else wanted for number in count(1))
        return self.checked_title(next(it for it in titles if likeness(it) not in taken))

    def _titles(self, but: Path | None = None) -> set[str]:
        decks = self._readable().items()
        return {
            likeness(deck.title)
            for name, deck in decks
            if deck.folder != but and name not in games_with_decks()
        }

    def new_folder(self, title: str) -> Path:
        """As near to the title as every system allows."""
        name = (
            " ".join(re.sub(r"[^\w' -]", " ", title.replace("\u2019", "'")).split()).strip("_ ")[:30].strip()
        )
        try:
            card_name(name)
        except InputError:
            name = "deck"
        taken = {
            likeness(it)
            for it in [*self.decks(), *GAMES, *IN_THE_BOX, *(path.name for path in self.folder.glob("*"))]
        }
        taken |= {likeness(deck.saved_as) for deck in self._readable().values()}
        names = (f"{name} {number}" if number > 1 else name for number in count(1))
        return self.folder.resolve() / next(it for it in names if likeness(it) not in taken)

    def delete(self, folder: Path) -> None:
        """It is moved out of sight first, so that half a deck is never left."""
        try:
            aside = Path(tempfile.mkdtemp(prefix=DELETED, dir=self.folder))
            rename(folder, aside / "deck")
        except OSError as error:
            raise InputError(
                message(
                    "deck.undeleted",
                    "Cannot delete the deck: {x}. Close what has its folder open, and try again.",
                    x=error.strerror,
                )
            ) from None
        self._clear_deleted()

    def _clear_deleted(self) -> None:
        for aside in self.folder.glob(f"{DELETED}*"):
            shutil.rmtree(aside, ignore_errors=True)
        forget_deleted_decks()

    def tidy(self) -> None:
        """At the start: ends what a kill has cut short, and forgets the decks that were deleted by hand."""
        end_interrupted_saves(self.folder)
        self._clear_deleted()

    def listing(self) -> list[dict[str, object]]:
        readable, listed = self._readable(), list[dict[str, object]]()
        for name, folder in self.decks().items():
            deck = readable.get(name, Deck({}, {}, title=name))
            listed.append(
                {
                    "name": name,
                    "title": deck.title,
                    "saved_as": deck.saved_as,
                    "ours": name in games_with_decks(),
                    "editable": self._is_editable(folder),
                    "damaged": name not in readable,
                    "learning": deck.learning,
                    "kind": deck.kind,
                    "cards": sum(deck.counts.values()),
                    "games": [
                        game for game, rules in GAMES.items() if deck.counts and rules.suits(deck.counts)
                    ],
                }
            )
        return listed + [self._listed_known(name) for name in self._known()]

    def _listed_known(self, name: str) -> dict[str, object]:
        cards = {game: sum(known_deck(name, game).counts.values()) for game in games_for(name)}
        return {
            "name": name,
            "title": name,
            "kind": name,
            "known": True,
            "damaged": False,
            "has_pictures": any(self._learnt.glob(f"{name}/*/*/*.png")),
            "cards": max(cards.values()),
            "cards_in": cards,
            "games": list(cards),
        }
