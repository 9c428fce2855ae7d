"""What the log keeps about a game beside its entries, packed with a checksum."""

import json
import zlib
from dataclasses import dataclass
from typing import NamedTuple


class Command(NamedTuple):
    """Digests of a request that has to count once: of its key, and of what it asks."""

    key: str
    asks: str


class Person(NamedTuple):
    """Wins and records go by the `id`, which outlasts a corrected name."""

    id: str
    name: str


@dataclass(frozen=True)
class Details:
    began: str
    setup: str
    """As game text. These two are also in the game's own row, so that either can stand in for the other."""
    people: tuple[Person, ...] = ()
    """In the order of the players, and then a guard who does not play."""
    command: Command | None = None

    def packed(self) -> bytes:
        return zlib.compress(json.dumps(vars(self) | {"version": 1}).encode())

    @classmethod
    def unpacked(cls, packed: bytes) -> "Details | None":
        """None if it is damaged."""
        try:
            stored = json.loads(zlib.decompress(packed))
        except (zlib.error, TypeError):
            return None
        people = tuple(Person(*it) for it in stored["people"])
        return cls(
            stored["began"], stored["setup"], people, stored["command"] and Command(*stored["command"])
        )
