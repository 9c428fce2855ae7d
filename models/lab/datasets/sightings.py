"""Keeps what the detector saw in a rendered game, so that the stages after it can be tested in a second."""

import json
import lzma
from dataclasses import dataclass, fields, is_dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from vision.networks.detector import Card, Fan, Hand, Sight
from vision.table.layout import Layout, Ruler

VERSION = 1


@dataclass(frozen=True)
class Sightings:
    ruler: Ruler
    looks: list[tuple[float, Sight]]
    truth: list[dict[str, Any]]

    def just_watched(self) -> "Sightings":
        """The same game as Just watch sees it, with no piles."""
        return replace(self, ruler=replace(self.ruler, layout=replace(self.ruler.layout, has_piles=False)))

    def write(self, path: Path) -> None:
        plain = json.dumps({"version": VERSION} | vars(self), default=_plain)
        rounded = json.loads(plain, parse_float=lambda number: round(float(number), 2))
        # Whole or not at all, as a command that is stopped goes on after the files that exist.
        path.with_suffix(".tmp").write_bytes(lzma.compress(json.dumps(rounded).encode()))
        path.with_suffix(".tmp").replace(path)

    @classmethod
    def read(cls, path: Path) -> "Sightings":
        stored = json.loads(lzma.decompress(path.read_bytes()))
        layout = stored["ruler"]["layout"]
        layout["seats"] = {name: np.array(place) for name, place in layout["seats"].items()}
        kinds = {"cards": Card, "hands": Hand, "fans": Fan}
        looks = [
            (t, Sight(*([_built(kind, it) for it in sight[name]] for name, kind in kinds.items())))
            for t, sight in stored["looks"]
        ]
        return cls(Ruler(_built(Layout, layout), stored["ruler"]["length"]), looks, stored["truth"])


def _plain(value: Any) -> Any:
    return (
        {it.name: getattr(value, it.name) for it in fields(value)} if is_dataclass(value) else value.tolist()
    )


def _built(kind: Any, values: dict[str, Any]) -> Any:
    """JSON has only lists, for both tuples and arrays."""
    lists = {name: value for name, value in values.items() if isinstance(value, list)}
    made = {
        name: tuple(it) if name in ("box", "size") else np.array(it, np.float32) for name, it in lists.items()
    }
    return kind(**values | made)
