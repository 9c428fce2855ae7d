"""A bad page or a bad row costs what was in it, and is said. Deleting a game costs what is in that game."""

import random
import shutil
import sqlite3
from contextlib import closing

import psutil
import pytest

from referee.game import Move
from referee.match.entries import SecretlySuspected
from referee.match.log import Log
from referee.match.match import Match
from tests.support.games import started_match
from tests.support.laptop import started
from web.storage.data_folder import LOG, open_log
from web.storage.log_repair import PAGE

GAMES, MOVES = 40, 14


@pytest.fixture(scope="module")
def sound(tmp_path_factory):
    """Large enough for each of its trees to have branches. One game has been deleted."""
    path, rng = tmp_path_factory.mktemp("sound") / LOG, random.Random(0)
    with closing(Log(path)) as log:
        log._db.execute("PRAGMA synchronous = OFF")
        for _ in range(GAMES + 1):
            match = started_match(log)
            match.write(SecretlySuspected("East", 1, "Why"))
            for _ in range(MOVES):
                match.see(Move(match.now.game.turn, "draws"), 0, False, rng.randbytes(rng.randint(1, 9000)))
        log.delete(7)
    return path


def rows(path):
    with closing(sqlite3.connect(path)) as log:
        return [{*log.execute(f"SELECT * FROM {it}")} for it in ("games", "entries")]


def some_pages_of_each_kind(path):
    """By the byte that tells the kind, and by which table's text is on it."""
    whole, kinds = path.read_bytes(), {}
    for at in range(0, len(whole), PAGE):
        page = whole[at : at + PAGE]
        kinds.setdefault((page[0], b"players" in page, b'"move"' in page), []).append(at)
    assert len(kinds) >= 8
    return [at for pages in kinds.values() for at in random.Random(0).sample(pages, min(len(pages), 3))]


def zero(path, at):
    with path.open("r+b") as file:
        file.seek(at)
        file.write(bytes(PAGE))


def test_a_zeroed_page_of_any_kind_costs_only_what_was_on_it(sound, tmp_path):
    (games, entries), marked = rows(sound), 0
    for at in some_pages_of_each_kind(sound):
        (data := tmp_path / str(at)).mkdir()
        zero(shutil.copyfile(sound, data / LOG), at)
        with closing(open_log(data, lambda: None, warnings := [])) as log:
            damaged = {number for number, _ in log.games() if Match(log, number).damaged}
            assert len(log.games()) == GAMES
        kept_games, kept = rows(data / LOG)
        assert kept_games == games and {it[0] for it in kept} == {it[0] for it in entries}
        assert damaged == {it[1] for it in {it[:4] for it in entries} - {it[:4] for it in kept}}
        # Hidden suspicions are numbered apart, so a page of those holds a few of several games.
        assert len({it[1] for it in entries - kept if it[0] > 0}) <= 1
        # The last page of a picture has nothing by which to tell, and holds nothing of the game.
        assert len(warnings) == len(list(data.glob("damaged-*"))) == 1 or (
            not damaged and len(entries - kept) == 1
        )
        marked += len(damaged)
        shutil.rmtree(data)
    assert marked


@pytest.mark.parametrize("while_running", [False, True])
def test_after_a_zeroed_page_the_list_the_recap_and_deleting_work(sound, tmp_path, while_running):
    at = shutil.copyfile(sound, tmp_path / LOG).read_bytes().index(b'"move"', 10**6) // PAGE * PAGE
    if not while_running:
        zero(tmp_path / LOG, at)
    with started(tmp_path) as run:
        run.seat()
        if while_running:
            zero(tmp_path / LOG, at)
            run.station.log._db.execute("PRAGMA shrink_memory")
        (damaged,) = [it["game"] for it in run.get("games?most=99") if it["damaged"]]
        state = run.win("Cas")
        assert "was damaged. I saved" in state["warnings"][0]
        assert run.get(f"games/{state['game']}/recap")["records"]["Cas"]["wins"] == 1
        run.post(f"games/{damaged}/delete")
        assert [it["damaged"] for it in run.get("games?most=99")] == [False] * GAMES


BAD_SETUP = "UPDATE games SET setup = replace(setup, 'players', 'pl@yers')"


@pytest.mark.parametrize(
    ("damage", "moves", "says"),
    [
        ("UPDATE entries SET body = '{' WHERE id = (SELECT max(id) FROM entries)", 2, "log is damaged"),
        (BAD_SETUP, 3, "log is damaged"),
        ("UPDATE games SET setup = replace(setup, 'Cas', 'Cat')", 3, "log is damaged"),
        (f"{BAD_SETUP}; UPDATE details SET packed = x'00'", 0, "so this is a new deal"),
    ],
)
def test_damage_to_the_running_game_is_said(tmp_path, damage, moves, says):
    with started(tmp_path) as run:
        run.seat()
        run.draw(3)
    with closing(sqlite3.connect(tmp_path / LOG)) as log:
        log.executescript(damage)
    with started(tmp_path) as run:
        (warning,) = run.get()["warnings"]
        assert (len(run.get()["moves"]), says in warning) == (moves, True)


@pytest.mark.skipif(not psutil.LINUX, reason="counts bytes as Linux does")
def test_deleting_a_game_writes_in_proportion_to_that_game(sound, tmp_path):
    size = shutil.copyfile(sound, tmp_path / LOG).stat().st_size
    with closing(Log(tmp_path / LOG)) as log:
        before = psutil.Process().io_counters().write_chars
        log.delete(2)
        written = psutil.Process().io_counters().write_chars - before
    freed = size - (tmp_path / LOG).stat().st_size
    assert freed > size / GAMES / 2 and written < 6 * freed < size / 4
