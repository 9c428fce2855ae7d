"""Names the cards cut from photos, and writes them as a deck's folder."""

import re
import secrets
import shutil
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from referee.deck import BACK, MOST_COPIES, Deck, card_name, is_picture, read_deck, write_counts
from referee.errors import InputError
from referee.messages import message
from referee.spelling import fold
from vision.decks.reference_pictures import CutOut, save_cut_out
from vision.images.pixels import jpeg
from vision.output.overlay import contact_sheet
from web.storage.atomic import rename

OVERVIEW, UNNAMED, SAVING = "overview.jpg", "card-", ".deck-"
_CAMERAS_NAME = re.compile(
    r"(img|dsc|pxl|photo|image|picture|scan|screenshot|whatsapp|win)(?![a-z])|.*\d{4}", re.I
)


@dataclass(frozen=True, eq=False)
class Taught:
    cut: CutOut
    name: str | None
    """What its file or folder calls it."""


@dataclass(frozen=True, eq=False)
class DeckPicture:
    """One picture of a deck."""

    name: str
    cut: CutOut
    source: Path | None = None
    """The file that it is in already. That is kept as it is."""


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
        known = next(filter(None, (cards[index].name for index in group)), f"{UNNAMED}{number + 1:02}")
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
    with tempfile.TemporaryDirectory(prefix=".learning-", dir=out.parent) as scratch:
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
            rename(out, next(path for path in aside if not path.exists()))
        if out.exists():  # an empty one, in which the user's shell may stand
            for path in folder.iterdir():
                rename(path, out / path.name)
        else:
            rename(folder, out)
    return counts


def save_deck(deck: Deck, looks: list[DeckPicture]) -> None:
    """Gives `deck.folder` these looks in place of `deck.pictures`, whole or not at all. Other files stay."""
    out = deck.folder
    assert out
    with _saving():
        out.parent.mkdir(parents=True, exist_ok=True)
        scratch = Path(tempfile.mkdtemp(prefix=SAVING, dir=out.parent))
        new, old = scratch / "new", scratch / "old"
        try:
            _copy_without_pictures(deck, out, new)
            for look in looks:
                _write_look(new, look)
            write_counts(
                new, deck.counts, title=deck.title, folder=out.name, kind=deck.kind, learning=deck.learning
            )
            if looks:
                (new / OVERVIEW).write_bytes(
                    jpeg(contact_sheet([(it.cut.card, it.name) for it in looks]), 88)
                )
            if out.exists():
                rename(out, old)
            rename(new, out)
        finally:
            _end_save(scratch, out)


def _end_save(scratch: Path, out: Path) -> None:
    """Between the two renames the deck is in `scratch` alone, so that goes only once the deck is back."""
    if (scratch / "old").exists() and not out.exists():
        rename(scratch / "old", out)
    shutil.rmtree(scratch, ignore_errors=True)


def end_interrupted_saves(decks: Path) -> None:
    for scratch in decks.glob(f"{SAVING}*"):
        with suppress(OSError, InputError):
            if (scratch / "old").exists() and (scratch / "new").exists():
                _end_save(scratch, decks / read_deck(scratch / "new").saved_as)
            else:
                shutil.rmtree(scratch)


def add_picture(folder: Path, look: DeckPicture) -> None:
    with _saving(), tempfile.TemporaryDirectory(prefix=".look-", dir=folder) as scratch:
        written = _write_look(Path(scratch), look)
        (folder / look.name).mkdir(exist_ok=True)
        rename(written, folder / look.name / written.name)


def _copy_without_pictures(deck: Deck, folder: Path, to: Path) -> None:
    ours = {path for paths in deck.pictures.values() for path in paths}

    def replaced(inside: str, names: list[str]) -> list[str]:
        return [it for it in names if Path(inside, it) in ours or fold(it) in ("deck.toml", OVERVIEW)]

    if folder.exists():
        shutil.copytree(folder, to, ignore=replaced)
    to.mkdir(exist_ok=True)
    for emptied in {path.parent.name for path in ours}:
        with suppress(OSError):
            (to / emptied).rmdir()


def _write_look(folder: Path, look: DeckPicture) -> Path:
    """Other pixels never get a path that was in use, since a deck is told from its earlier self by paths."""
    (folder / look.name).mkdir(exist_ok=True)
    path = folder / look.name / f"{secrets.token_hex(4)}{look.source.suffix if look.source else '.png'}"
    if look.source is None:
        save_cut_out(look.cut, path)
        return path
    stays = fold(look.source.parent.name) == look.name and not path.with_name(look.source.name).exists()
    return Path(shutil.copyfile(look.source, path.with_name(look.source.name) if stays else path))


@contextmanager
def _saving() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(
            message(
                "deck.unsaved",
                "Cannot save the deck: {x}. Free some disk space, and try again.",
                x=error.strerror or "a file cannot be copied",
            )
        ) from None
