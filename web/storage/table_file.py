"""The table file: who plays what, and where they are in the picture. The format is in docs/formats.md."""

import math
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import tomli_w

from models import DECKS
from referee.deck import NO_DECK, Deck, is_picture
from referee.errors import InputError
from referee.files import read_toml, section
from referee.game import Setup, Zone
from referee.games import GAMES, new_game
from referee.match.help_levels import Help
from referee.messages import message
from referee.rules.registry import games_with_decks, known_deck
from referee.shop import IN_THE_BOX
from referee.spelling import choose, fold, likeness
from vision.images.geometry import Points, clockwise, quad_area
from vision.table.layout import Layout, distance
from web.storage.atomic import write_whole
from web.storage.deck_file import open_deck

VERSION = 1
LARGEST_PICTURE = 10_000
OFF_THE_TABLE = {
    "discard": message(
        "table.discard-outside", "The discard pile is not on the table. Put it inside the table's corners."
    ),
    "draw": message(
        "table.draw-outside", "The draw pile is not on the table. Put it inside the table's corners."
    ),
}


@dataclass(frozen=True)
class Table:
    setup: Setup
    deck_name: str
    """A shipped or a known deck, or the whole path of a folder. Empty for a game with no deck."""
    deck: Deck
    layout: Layout | None
    """None where the score is kept by taps alone."""
    help: Help = field(default_factory=Help)


def find_deck(name: str, folder: Path = Path()) -> Path:
    """A folder relative to `folder` if there is one, or else the shipped deck of that name."""
    own = folder / Path(name.strip().replace("\\", "/")).expanduser()
    return DECKS / fold(name) if fold(name) in games_with_decks() and not own.is_dir() else own


def deck_named(name: str, folder: Path = Path(), game: str | None = None) -> tuple[str, Deck]:
    """As `find_deck` finds it, or else the known deck of that name. Gives a table's `deck_name` too."""
    found = find_deck(name, folder)
    if fold(name) in IN_THE_BOX and not _holds_cards(found):
        return fold(name), known_deck(fold(name), game)
    return found.name if found.parent == DECKS else str(found.resolve()), open_deck(found)


def _holds_cards(folder: Path) -> bool:
    """A folder called `uno` may have only the photos that are to be looked at."""
    return any(
        it.name == "deck.toml" or is_picture(it) for it in [*folder.glob("*.toml"), *folder.glob("*/*")]
    )


def read_table(path: Path) -> Table:
    contents = read_toml(path, VERSION)
    try:
        return make_table(contents, path.parent)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def make_table(contents: object, folder: Path) -> Table:
    keys = "game", "deck", "players", "guard", "help", "sensitivity", "camera_fouls", "house", "camera"
    top = section(contents, "table", keys)
    game = choose(_text(top.get("game"), "game", f'"{games_with_decks()[0]}"'), GAMES, "game")
    if not isinstance(top.get("players"), list):
        raise InputError('players must list the names clockwise, like players = ["Ann", "Bo", "Cas"].')
    players = tuple(_text(name, "Each player", '"Ann"') for name in top["players"])
    guard = _text(top["guard"], "guard", '"Ann"') if "guard" in top and GAMES[game].guarded else None
    deck_name, deck = _deck(top.get("deck", game), folder, game) if GAMES[game].own_deck else ("", NO_DECK)
    setup = new_game(Setup(game, players, guard, section(top.get("house", {}), "house"), deck.counts)).setup
    if not isinstance(camera_fouls := top.get("camera_fouls", True), bool):
        raise InputError("camera_fouls is true or false, without quotes.")
    help_wanted = Help().changed(top.get("help"), top.get("sensitivity"), camera_fouls)
    has_piles = Zone.PILES in GAMES[game].zones
    layout = read_layout(top["camera"], setup.players, has_piles) if "camera" in top else None
    return Table(setup, deck_name, deck, layout, help_wanted)


def _deck(name: object, folder: Path, game: str) -> tuple[str, Deck]:
    # `deck = 52` means what it says, also without quotes.
    name = str(name) if type(name) is int and str(name) in IN_THE_BOX else name
    return deck_named(_text(name, "deck", f'"{games_with_decks()[0]}"'), folder, game)


def read_layout(contents: object, players: tuple[str, ...], has_piles: bool = True) -> Layout:
    camera = section(contents, "camera", ("size", "table", "rim", "discard", "draw", "seats"))
    width, height = _point(camera.get("size"), "size").astype(int).tolist()
    if min(width, height) < 100:
        raise InputError("size must be the picture's width and height in pixels, like [1920, 1080].")
    table = _table_top(camera)
    if not cv2.isContourConvex(table) or quad_area(table) < 0.02 * width * height:
        raise InputError(
            message(
                "table.no-shape",
                "The table's corners do not enclose a table. Put each on the edge of the table top.",
            )
        )
    seats = section(camera.get("seats"), "camera.seats", players)
    piles = {name: _point(camera.get(name), name) for name in ("discard", "draw") if has_piles}
    middle = table.mean(axis=0)
    layout = Layout(
        (width, height),
        table,
        piles.get("discard", middle),
        piles.get("draw", middle),
        {name: _point(seats.get(name), f"The seat of {name}") for name in players},
        has_piles,
    )
    for name, pile in piles.items():
        if layout.depth(pile) <= 0 or not (0 <= pile[0] < width and 0 <= pile[1] < height):
            raise InputError(OFF_THE_TABLE[name])
    places = [*piles.values(), *layout.seats.values()]
    if any(distance(a, b) < 0.02 * width for index, a in enumerate(places) for b in places[:index]):
        raise InputError(
            message(
                "table.same-place", "Two piles or seats are in the same place. Give each a place of its own."
            )
        )
    return layout


def _table_top(camera: dict[str, Any]) -> Points:
    if "rim" in camera:
        if "table" in camera or not isinstance(camera["rim"], list) or not 5 <= len(camera["rim"]) <= 64:
            raise InputError("A round table has a rim of 5 to 64 points, each as [x, y], and no table line.")
    elif not isinstance(camera.get("table"), list) or len(camera["table"]) != 4:
        raise InputError(
            "table must list the table top's four corners, each as [x, y]. A round one has a rim."
        )
    return clockwise(
        np.array([_point(point, "A corner of the table") for point in camera.get("rim") or camera["table"]])
    )


def _text(value: object, what: str, example: str) -> str:
    if not isinstance(value, str) or not likeness(value) or "\0" in value:
        raise InputError(f"{what} needs a name, like {example}.")
    return value.replace("\ufeff", "")  # as reading the file would


def _point(value: Any, what: str) -> Points:
    numbers = isinstance(value, list) and len(value) == 2 and all(type(n) in (int, float) for n in value)
    if not numbers or not all(abs(n) <= LARGEST_PICTURE and math.isfinite(n) for n in value):
        raise InputError(f"{what} needs two numbers of pixels, up to {LARGEST_PICTURE}, like [960, 540].")
    return np.array(value, float)


def describe(table: Table) -> dict[str, Any]:
    """What `make_table` would make this table from."""
    setup = table.setup
    return {
        "game": setup.game,
        **({"deck": table.deck_name} if table.deck_name else {}),
        "players": list(setup.players),
        **({"guard": setup.guard} if setup.guard else {}),
        "help": table.help.level,
        "sensitivity": table.help.sensitivity,
        **({} if table.help.camera_fouls else {"camera_fouls": False}),
        "house": dict(setup.house),
        **({"camera": describe_layout(table.layout)} if table.layout else {}),
    }


def describe_layout(layout: Layout) -> dict[str, Any]:
    def pixels(points: Points) -> Any:
        return np.rint(points).astype(int).tolist()

    return {
        "size": list(layout.size),
        "rim" if layout.is_round else "table": pixels(layout.table),
        **({"discard": pixels(layout.discard), "draw": pixels(layout.draw)} if layout.has_piles else {}),
        "seats": {name: pixels(point) for name, point in layout.seats.items()},
    }


def write_table(table: Table, path: Path) -> None:
    contents = {"version": VERSION} | describe(table)
    # A deck inside the data folder moves with it.
    if Path(table.deck_name).is_relative_to(path.parent.resolve()):
        contents["deck"] = Path(table.deck_name).relative_to(path.parent.resolve()).as_posix()
    write_whole(path, tomli_w.dumps(contents))
