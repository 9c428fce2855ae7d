"""A deck is a folder: a sub-folder of pictures for each card name, and the counts in `deck.toml`."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import tomli_w

from referee.errors import InputError
from referee.files import read_toml, section
from referee.shop import IN_THE_BOX
from referee.spelling import fold, whole_number

VERSION = 1
BACK = "back"
TEXTS = "title", "kind", "folder"
MOST_COPIES, MOST_PICTURES = 200, 1000
PICTURES = {".jpg", ".jpeg", ".png", ".heic", ".heif", ".avif", ".webp", ".bmp", ".tif", ".tiff"}


@dataclass(frozen=True)
class Deck:
    counts: dict[str, int]
    pictures: dict[str, list[Path]]
    """Every look of each name, and of `BACK` if the deck shows it."""
    folder: Path | None = None
    title: str = ""
    """What its owner calls it: any text, unlike the name of a folder."""
    kind: str = ""
    """The deck from the shop that it is, or the game whose names it has. Empty if nobody said."""
    learning: bool = False
    """Its faces are learnt during play, so a name may have no picture yet."""
    saved_as: str = ""
    """The name that its folder had then, by which a table finds a folder that was renamed."""

    @property
    def is_known(self) -> bool:
        """It is a deck from the shop whose cards are read without a picture."""
        return self.learning and self.kind in IN_THE_BOX


NO_DECK = Deck({}, {})


def read_deck(folder: Path) -> Deck:
    try:
        pictures = pictures_in(folder)
        listing = next((path for path in folder.iterdir() if fold(path.name) == "deck.toml"), None)
    except OSError as error:
        raise InputError(f"Cannot open the deck {folder}: {error.strerror}. Name a deck's folder.") from None
    names = [name for name in pictures if name != BACK]
    contents = _read_listing(listing) if listing else {}
    learning = contents.get("learning") is True
    if not names and not learning:
        raise InputError(f"{folder} holds no cards. Give each card a sub-folder with a picture of it.")
    if sum(map(len, pictures.values())) > MOST_PICTURES:
        raise InputError(
            f"{folder} holds over {MOST_PICTURES} pictures. One for each look of a card is enough."
        )
    if listing is None:
        return Deck(dict.fromkeys(names, 1), pictures, folder, folder.name)
    try:
        counts = {
            name: whole_number(count, f"The count of {name}", MOST_COPIES)
            for name, count in section(contents.get("counts"), "counts").items()
            if name != BACK
        }
        if unlisted := [name for name in names if name not in counts]:
            raise InputError(f"{unlisted[0]!r} has pictures but no count. Add it under [counts].")
        unseen = [name for name, count in counts.items() if count and name not in names]
        if unseen and not learning:
            raise InputError(f"{unseen[0]!r} has no picture. Put one in {folder / unseen[0]}.")
    except InputError as error:
        raise InputError(f"{listing}: {error}") from None
    title, kind, saved_as = (" ".join(str(contents.get(key, "")).split()) for key in TEXTS)
    # Whoever renames the folder renames the deck.
    title = title if title and fold(saved_as) in ("", fold(folder.name)) else folder.name
    return Deck(counts, pictures, folder, title, fold(kind), learning, saved_as)


def _read_listing(path: Path) -> dict[str, Any]:
    read = read_toml(path, VERSION)
    try:
        contents = section(read, "the file", ("version", *TEXTS, "learning", "counts"))
        if not isinstance(contents.get("learning", False), bool):
            raise InputError("learning must be true or false, with no quotes.")
        for key in TEXTS:
            if type(contents.get(key, "")) not in (str, int):
                raise InputError(f"{key} must be a text in quotes.")
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    return contents


def write_counts(folder: Path, counts: Mapping[str, int], /, **more: str | bool) -> None:
    """`more` has the other keys of `deck.toml`. Those that are empty or false are left out."""
    contents = {"version": VERSION, **{key: it for key, it in more.items() if it}, "counts": dict(counts)}
    (folder / "deck.toml").write_text(tomli_w.dumps(contents), "utf-8")


def number_on(card: str) -> int | None:
    """The number in `7`, `red-7` or `spider-7`."""
    found = re.fullmatch(r"(?:.*[-_ ])?(\d{1,4})", card)
    return int(found[1]) if found else None


def card_name(typed: str) -> str:
    """A name that can be a folder's on every system."""
    name = fold(typed)
    reserved = re.fullmatch(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?|deck\.toml|overview\.jpg", name)
    if reserved or not re.fullmatch(r'(?!\.|__)[^<>:"/\\|?*]{1,40}(?<!\.)', name) or not name.isprintable():
        raise InputError(
            f"{typed[:60]!r} cannot name a card's folder. Use up to 40 letters and digits, like red-7."
        )
    return name


def is_picture(path: Path) -> bool:
    return path.suffix.lower() in PICTURES and not path.name.startswith(".")


def pictures_in(folder: Path) -> dict[str, list[Path]]:
    pictures: dict[str, list[Path]] = {}
    for card in sorted(folder.iterdir()):
        if card.is_dir() and not card.name.startswith((".", "__")):
            for path in sorted(card.iterdir()):
                if is_picture(path):
                    pictures.setdefault(fold(card.name), []).append(path)
    return pictures
