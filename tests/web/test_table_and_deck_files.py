import random
import shutil

import pytest

from models import DECKS
from referee.deck import read_deck
from referee.errors import InputError
from referee.games.moths.rules import Moths
from web.storage.deck_file import open_deck
from web.storage.table_file import describe, make_table, read_table, write_table

TABLE = """version = 1
game = "moths"
deck = "moths"
players = ["Zoë", "East", "South"]
guard = "East"

[house]
deal = 8

[camera]
size = [1280, 720]
table = [[200, 100], [1000, 100], [1000, 600], [200, 600]]
discard = [700, 360]
draw = [570, 360]

[camera.seats]
"Zoë" = [640, 100]
East = [1000, 360]
South = [640, 600]
"""


def read(tmp_path, text, encoding="utf-8"):
    (tmp_path / "table.toml").write_bytes(text.encode(encoding))
    return describe(read_table(tmp_path / "table.toml"))


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (TABLE, "utf-8-sig"),
        (TABLE.replace("\n", "\r\n"), "utf-16"),
        (TABLE, "cp1252"),
        (
            TABLE.replace('"moths"', "“Moths ”").replace("[camera", "[Camera").replace("East =", "EAST ="),
            "utf-8",
        ),
        (TABLE.replace("[200, 100], [1000, 100]", "[1000, 100], [200, 100]"), "utf-8"),
    ],
)
def test_a_table_as_people_save_it_reads_like_a_clean_one(tmp_path, text, encoding):
    assert read(tmp_path, text, encoding) == read(tmp_path, TABLE)


@pytest.mark.parametrize(
    ("old", "new", "error"),
    [
        ("version = 1", "version = 2", "newer Mothguard"),
        ("deal = 8", "deal = ", "line 8"),
        ("deal = 8", "deal = 40", "Deal 1 to 19"),
        ('deck = "moths"', 'deck = "lost"', "Cannot open the deck"),
        ("South = [640, 600]", "", "seat of South"),
        ("draw = [570, 360]", "draw = [5, 5]", "draw pile is not on the table"),
        ("draw = [570, 360]", "draw = [nan, 5]", "draw needs two numbers"),
        ("draw = [570, 360]", "draw = [700, 360]", "same place"),
        ("discard =", "discrad =", "'discrad'.*discard"),
        (", [200, 600]]", "]", "four corners"),
        ("table = [", "rim = [", "5 to 64 points"),
        ("table = [[200, 100], [1000, 100], [1000, 600], [200, 600]]", f"rim = {[[5, 5]] * 6}", "enclose"),
        ("players =", 'help = "lots"\nplayers =', "no help level"),
    ],
)
def test_a_broken_table_names_the_file_and_the_cause(tmp_path, old, new, error):
    with pytest.raises(InputError, match=f"table.toml.*{error}"):
        read(tmp_path, TABLE.replace(old, new))


def test_any_value_anywhere_is_read_or_refused(tmp_path):
    rng, lines, refused = random.Random(0), TABLE.splitlines(), 0
    values = ["[]", "{}", "true", "-1", "1e999", '""', "[[]]", "[1, 2]", '["a", 1]', "2026-01-01", "9" * 400]
    for _ in range(300):
        at = rng.choice([index for index, line in enumerate(lines) if "=" in line])
        try:
            read(tmp_path, TABLE.replace(lines[at], lines[at].split("=")[0] + "= " + rng.choice(values)))
        except InputError:
            refused += 1
    assert refused > 250


def test_a_saved_table_keeps_any_name(tmp_path):
    table = read(tmp_path, TABLE)
    table["players"] = ['"Q" \\ #', "🦋", "a.b = [c]"]
    table["camera"]["seats"] = dict(zip(table["players"], table["camera"]["seats"].values(), strict=True))
    write_table(make_table(table, tmp_path), tmp_path / "saved.toml")
    assert describe(read_table(tmp_path / "saved.toml")) == table


def test_the_shipped_deck_is_the_games_own():
    assert read_deck(DECKS / "moths").counts == Moths.own_deck


def test_a_deck_names_what_it_lacks(tmp_path):
    deck = shutil.copytree(DECKS / "moths", tmp_path / "deck")
    (deck / "ant").rename(deck / "Ant")
    (deck / "Ant" / "._ant.png").touch()
    assert len(read_deck(deck).pictures["ant"]) == 2
    shutil.rmtree(deck / "Ant")
    with pytest.raises(InputError, match="'ant' has no picture"):
        read_deck(deck)
    (deck / "deck.toml").unlink()
    assert set(read_deck(deck).counts.values()) == {1}
    with pytest.raises(InputError, match="holds no cards"):
        read_deck(deck / "1")


@pytest.mark.parametrize(
    ("line", "error"),
    [
        ('titel = "Ours"', "no setting 'titel'.*title"),
        ("verison = 2", "no setting 'verison'.*version"),
        ('kind = "unoo"', "no kind of deck 'unoo'.*uno, 52"),
        ('learning = "yes"', "learning must be true or false"),
        ('title = ["Ours"]', "title must be a text"),
        ("[count]", "no setting 'count'.*counts"),
    ],
)
def test_a_slip_in_a_decks_file_is_refused_by_name(tmp_path, line, error):
    (tmp_path / "5").mkdir()
    (tmp_path / "5/5.png").touch()
    (tmp_path / "deck.toml").write_text("Kind = 52\n[counts]\n5 = 4")
    assert (open_deck(tmp_path).kind, open_deck(tmp_path).counts) == ("52", {"5": 4})
    (tmp_path / "deck.toml").write_text(f"{line}\n[counts]\n5 = 4")
    with pytest.raises(InputError, match=f"deck.toml.*{error}"):
        open_deck(tmp_path)
