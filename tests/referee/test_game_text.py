import json
import random
import subprocess
import sys

import pytest

from referee.errors import InputError
from referee.files import read_text
from referee.rules.game_text import read_game, write_game
from tests.support.games import HEADER, mothguard

GAME = 'game moths\nplayers Zoë "Aunt May" Bo\nguard Bo\nstarter 3\nZoë plays 2 # low\n"Aunt May" plays ant\n'


@pytest.mark.parametrize(
    "saved",
    [
        GAME.encode("utf-8-sig"),
        GAME.encode("utf-16"),
        GAME.encode("utf-16-le"),
        GAME.encode("utf-16-be"),
        GAME.encode("cp1252"),
        GAME.replace("\n", "\r\n").encode(),
        GAME.replace("\n", "\r").encode(),
        GAME.replace(" ", " \t\xa0").encode(),
        GAME.replace('"Aunt May"', "“Aunt May”").encode(),
        GAME.replace("Zoë plays", "ZOE\u0308 PLAYS").replace("game moths", "Game Moths").encode(),
    ],
)
def test_text_as_people_save_it_reads_like_clean_text(tmp_path, saved):
    (tmp_path / "game.txt").write_bytes(saved)
    assert read_game(read_text(tmp_path / "game.txt")) == read_game(GAME)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
def test_names_in_any_script_come_through_unchanged(tmp_path, encoding):
    names = ["Zoë", "Ñoño", "Søren", "O\u2019Hara", "Åse", "É", "ÆØÅ", "Bo"]
    names += [] if encoding == "cp1252" else ["🦋", "👨\u200d👩\u200d👧", "料龄", "Нада", "محمد"]
    rng = random.Random(0)
    for _ in range(60):
        players = rng.sample(names, 3)
        text = f"game moths\nplayers {' '.join(players)}\n" + f"{players[0]} draws\n" * rng.choice([0, 1, 50])
        (tmp_path / "game.txt").write_bytes(text.encode(encoding))
        assert read_text(tmp_path / "game.txt") == text


@pytest.mark.parametrize(
    ("text", "error"),
    [
        (HEADER + "West plays 5", "line 6: .*'West'.*North, East, South"),
        (HEADER + "East plays 11", "line 6: .*'11'.*cockroach"),
        (HEADER + "East sings", "line 6: .*PLAYER draws"),
        (HEADER + "East plays", "line 6: .*PLAYER plays CARD"),
        (HEADER + "East shows -1", "line 6: .*whole number"),
        (HEADER + '"East draws', "line 6: .*quote"),
        (HEADER + "East draws\nguard South", "line 7: Set-up lines come before"),
        (HEADER + "house wild on", "line 6: .*guard_plays_moths"),
        (HEADER + "house guard_plays_moths maybe", "line 6: .*on, off"),
        (HEADER + "starter 4", "line 6: .*repeats"),
        (HEADER + "card king 4", "line 6: .*'king'"),
        (HEADER.replace("deal 8", "deal 20"), "line 4: .*1 to 19"),
        (HEADER.replace("deal 8", "deal 0"), "line 4: .*1 to 19"),
        ("game moths\nplayers A B", "line 2: .*3 to 5 players"),
        ("game moths\nplayers A B a", "line 2: Two players"),
        ("game chess\nplayers A B C", "line 1: .*moths"),
        ("version 2\n" + HEADER, "line 1: .*newer"),
        ("East plays 5", "line 1: .*game NAME"),
        ("", "game NAME"),
    ],
)
def test_an_error_names_the_line_and_the_cure(text, error):
    with pytest.raises(InputError, match=error):
        read_game(text)


def test_mangled_text_is_read_or_refused_but_never_crashes():
    rng, outcomes = random.Random(0), set()
    scraps = [*"\"'#\n \0“²?", "undo", "house", "deck", "card", "players", "9" * 5000, "caught", "shows"]
    for _ in range(1500):
        text = GAME + "Bo shows 3\n"
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(text))
            text = text[:at] + rng.choice(scraps) + text[at + rng.randint(0, 6) :]
        try:
            read_game(text).judge()
            outcomes.add("read")
        except InputError:
            outcomes.add("refused")
    assert outcomes == {"read", "refused"}


def test_a_deck_folder_is_written_out_so_that_the_text_stands_alone(tmp_path):
    for card in "123456789":
        (tmp_path / "My deck" / card).mkdir(parents=True)
        (tmp_path / "My deck" / card / "a.JPG").touch()
    record = read_game('game moths\ndeck "My deck"\nplayers A B C\nstarter 1\nA plays 2', tmp_path)
    assert record.judge()["hands"] == {"A": 1, "B": 2, "C": 2}
    assert read_game(write_game(record.setup, record.moves)).judge() == record.judge()


def test_the_command_exits_0_with_fouls_and_1_with_an_error(tmp_path):
    (tmp_path / "good.txt").write_text(HEADER + "East plays 1")
    (tmp_path / "bad.txt").write_text(HEADER + "East sings")
    (tmp_path / "huge.txt").write_text(HEADER + "#" * 10**6)
    good = mothguard("referee", tmp_path / "good.txt", "--json")
    assert (good.returncode, json.loads(good.stdout)["fouls"][0]["rule"]) == (0, "too-low")
    assert "1 is lower than 3" in mothguard("referee", tmp_path / "good.txt").stdout
    for name, cause in (("bad.txt", "line 6"), ("huge.txt", "over 1 MB"), ("none.txt", "No such file")):
        bad = mothguard("referee", tmp_path / name, "--json")
        assert (bad.returncode, bad.stdout, cause in bad.stderr) == (1, "", True)


def test_judging_text_loads_no_opencv():
    code = "import sys, web.commands.main, web.commands.referee; sys.exit('cv2' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
