"""Whatever is typed into a file that we parse, the answer is a result or a plain error."""

import os
import random
import re
from contextlib import suppress
from pathlib import Path

import pytest

from referee.deck import read_deck
from referee.errors import InputError
from referee.files import read_text
from referee.rules.game_text import read_game
from web.storage.recordings import read_notes
from web.storage.settings import Settings
from web.storage.table_file import read_table

STORED = Path(__file__).parents[1] / "stored"
ROUNDS = int(os.environ.get("FUZZ_ROUNDS", 400))
SCRAPS = [
    *(
        b'"',
        b"'",
        b"#",
        b"[",
        b"]",
        b"{",
        b"}",
        b"=",
        b",",
        b"\n",
        b"\r",
        b"\0",
        b"\xff",
        b"-1",
        b"0",
        b"?",
        b".",
        b"\\",
    ),
    *(
        b"9" * 5000,
        b"1e999",
        b"nan",
        b"true",
        b"null",
        b"[]",
        b"{}",
        b'""',
        b"undo\n",
        "²٣Ⅷ\u202e\u2028".encode(),
        b"../",
    ),
]
TEXT = b"""game mbogo
players A "B c" D
house plays_per_turn any
card lion 20
card trap 9
card hunter 9
card mbogo 1
A draws
A herds lions 3
A mbogo steal
A discards trap
D adds lion 2 to A
D captures lion from A
undo
D shows 3
"""


def read_counts(path):
    for card in ("1", "moth"):
        (path.parent / card).mkdir(exist_ok=True)
        (path.parent / card / "a.png").touch()
    return read_deck(path.parent)


FORMATS = {
    "game.txt": (TEXT, lambda path: read_game(read_text(path), path.parent).judge()),
    "table.toml": ((STORED / "table-1.toml").read_bytes(), read_table),
    "deck.toml": (b'version = 1\n[counts]\n"1" = 4\nmoth = 8\n', read_counts),
    "notes.json": ((STORED / "notes-1.json").read_bytes(), read_notes),
    "settings.json": ((STORED / "settings-1.json").read_bytes(), lambda path: Settings(path.parent, [])),
}


def mutated(rng, data):
    for _ in range(rng.choice([1, 1, 2, 4])):
        start = rng.randrange(len(data) + 1)
        end = start + rng.choice([0, 1, 2, 6, 20])
        if rng.random() < 0.5:
            start, end = rng.choice([it.span() for it in re.finditer(rb'"[^"]*"|\w+|\[[^][]*\]|$', data)])
        elsewhere = rng.randrange(len(data) + 1)
        data = data[:start] + rng.choice([b"", data[elsewhere : elsewhere + 12], *SCRAPS]) + data[end:]
    return data


@pytest.mark.parametrize("name", FORMATS)
def test_a_mangled_file_is_read_or_refused(tmp_path, name):
    (clean, read), path, rng, read_well = FORMATS[name], tmp_path / name, random.Random(name), 0
    path.write_bytes(clean)
    read(path)
    for _ in range(ROUNDS):
        path.write_bytes(mutated(rng, clean))
        with suppress(InputError):
            read(path)
            read_well += 1
    assert read_well > 0
