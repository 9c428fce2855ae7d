"""A table file for a video that came without one."""

import re
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import tomli_w

from referee.games import GAMES
from vision.calibration.propose_layout import IsBack, Proposal, propose
from vision.images.bars import inside_bars
from vision.images.geometry import Picture
from vision.networks.detector import Detector
from vision.table.layout import Layout
from web.storage.table_file import VERSION, describe_layout

WATCHER = "Guard"
SIDES = "East", "South-east", "South", "South-west", "West", "North-west", "North", "North-east"


@dataclass(frozen=True)
class ProposedTable:
    contents: dict[str, Any]
    found: bool
    """False when the outline is only a default."""

    @property
    def text(self) -> str:
        """With each list on one line, so that it fits a terminal."""
        spread = tomli_w.dumps({"version": VERSION} | self.contents)
        return re.sub(r",\n *\]", "]", spread).replace("[\n", "[").replace(",\n", ", ").replace("    ", "")


def propose_inside_bars(picture: Picture, detector: Detector, is_back: IsBack | None = None) -> Proposal:
    """The edge of black bars is clearer than any table's. All places are in the whole picture."""
    rows, columns = inside_bars(picture)
    corner = np.array([columns.start, rows.start], np.float32)
    inside = np.ascontiguousarray(picture[rows, columns])
    found = propose(inside, detector, is_back and (lambda corners: is_back(corners + corner)))
    return replace(
        found,
        table=found.table + corner,
        discard=found.discard + corner,
        draw=found.draw + corner,
        seats=[seat + corner for seat in found.seats],
    )


def propose_table(picture: Picture, detector: Detector) -> ProposedTable:
    """For the game that needs no deck. The piles are in it too, so that one line makes it another game."""
    game = next(name for name, rules in GAMES.items() if not rules.own_deck)
    found = propose_inside_bars(picture, detector.quick)
    bare = Layout((picture.shape[1], picture.shape[0]), found.table, found.discard, found.draw, {})
    places = found.seats[: max(GAMES[game].seats)]
    if len(places) < min(GAMES[game].seats):
        rim = bare.outline
        places = list(rim[:: len(rim) // 4] if bare.is_round else (rim + np.roll(rim, -1, axis=0)) / 2)
    seats: dict[str, list[int]] = {}
    for place in places:
        x, y = (place - bare.outline.mean(axis=0)) / np.ptp(bare.outline, axis=0)
        name = SIDES[round(np.arctan2(y, x) * 4 / np.pi) % 8]
        seats[f"{name} {len(seats) + 1}" if name in seats else name] = np.rint(place).astype(int).tolist()
    table = {"game": game, "players": list(seats), "guard": WATCHER}
    return ProposedTable(table | {"camera": describe_layout(bare) | {"seats": seats}}, found.found)
