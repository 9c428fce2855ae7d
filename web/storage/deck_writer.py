"""Names the cards cut from photos, and writes them as a deck's folder."""

import re
import tempfile
from collections import Counter
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from referee.deck import BACK, MOST_COPIES, card_name, is_picture, write_counts
from referee.errors import InputError
from vision.decks.reference_pictures import CutOut, save_cut_out
from vision.images.pixels import jpeg
from vision.output.overlay import contact_sheet

OVERVIEW = "overview.jpg"
_CAMERAS_NAME = re.compile(
    r"(img|dsc|pxl|photo|image|picture|scan|screenshot|whatsapp|win)(?![a-z])|.*\d{4}", re.I
)


@dataclass(frozen=True, eq=False)
class Taught:
    cut: CutOut
    name: str | None
    """What its file or folder calls it."""


def list_photos(given: list[Path]) -> list[tuple[Path, str | None]]:
    """Each photo, with the name of the sub-folder that it was sorted into."""

    def by_number(path: Path) -> list[str]:
        return [
            part.zfill(12) if part.isdecimal() else part for part in re.split(r"(\d+)", str(path).casefold())
        ]

    photos: dict[Path, tuple[Path, str | None]] = {}
    for path in given:
        inside = sorted([*path.glob("*"), *path.glob("[!._]*/*")], key=by_number) if path.is_dir() else []
        # A deck that was written into the folder of its own photos is not learnt from again.
        inside = [
            photo
            for photo in inside
            if not (photo.name == OVERVIEW and photo.with_name("deck.toml").exists())
        ]
        for photo in filter(_is_photo_or_scan, inside) if path.is_dir() else [path]:
            sorted_into = photo.parent.name if path.is_dir() and photo.parent != path else None
            photos.setdefault(photo.resolve(), (photo, sorted_into))
    return list(photos.values())


def _is_photo_or_scan(path: Path) -> bool:
    return is_picture(path) or (path.suffix.lower() == ".pdf" and not path.name.startswith("."))


def name_from(photo: Path, folder: str | None, cards: int) -> str | None:
    """A folder names all cards in its photos, and a file its only card, unless a camera named it."""
    stem = re.sub(r" ?\(\d+\)$", "", photo.stem)
    try:
        return card_name(folder or stem) if folder or (cards == 1 and not _CAMERAS_NAME.match(stem)) else None
    except InputError:
        return None


def name_cards(cards: list[Taught], groups: list[list[int]], typed: list[str] | None) -> list[str]:
    if typed and len(typed) == len(cards):
        return typed
    if typed and len(typed) != len(groups):
        raise InputError(
            f"--names has {len(typed)} names, but I found {len(cards)} cards with {len(groups)} different "
            f"faces. Run this without --names, and see {OVERVIEW} in the new folder for what I found."
        )
    names = [""] * len(cards)
    for number, group in enumerate(groups):
        known = next(filter(None, (cards[index].name for index in group)), f"card-{number + 1:02}")
        for index in group:
            names[index] = typed[number] if typed else cards[index].name or known
    return names


def check_place(out: Path, replace: bool) -> None:
    if out.exists() and not out.is_dir():
        raise InputError(f"{out} is a file. Name a folder with --out.")
    if out.is_dir() and any(out.iterdir()):
        if not (out / OVERVIEW).exists():
            raise InputError(f"{out} is not empty. Name a new folder with --out.")
        if not replace:
            raise InputError(f"{out} holds a deck already. Name a new folder, or add --replace.")


def write_deck(out: Path, cards: list[Taught], groups: list[list[int]], names: list[str]) -> dict[str, int]:
    """One picture for each look of each name. An older deck moves aside only once this one is written."""
    counts = {name: copies for name, copies in Counter(names).items() if name != BACK}
    if not counts or max(counts.values()) > MOST_COPIES:
        raise InputError(f"A deck needs faces, with 1 to {MOST_COPIES} copies of each. Check the photos.")
    out = out.resolve()
    out.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".deck-", dir=out.parent) as scratch:
        folder, shown = Path(scratch, "deck"), []
        for number, group in enumerate(groups, 1):
            for name in dict.fromkeys(names[index] for index in group):
                copies = [cards[index].cut for index in group if names[index] == name]
                best = max(copies, key=lambda cut: cut.length)
                (folder / name).mkdir(parents=True, exist_ok=True)
                save_cut_out(best, folder / name / f"{number:02}.png")
                shown.append((best.card, f"{name} x{len(copies)}"))
        write_counts(folder, counts)
        (folder / OVERVIEW).write_bytes(jpeg(contact_sheet(shown), 88))
        if out.is_dir() and any(out.iterdir()):
            aside = (out.with_name(f"{out.name}-old{number if number > 1 else ''}") for number in count(1))
            out.rename(next(path for path in aside if not path.exists()))
        out.mkdir(exist_ok=True)
        for path in folder.iterdir():
            path.rename(out / path.name)
    return counts
