"""What a move, an Undo, the recap and start-up cost at the usual size, and at ten times that."""

import random
import statistics
import tempfile
import time
from contextlib import closing
from pathlib import Path
from urllib.parse import urlsplit

from models import DECKS
from referee.deck import read_deck
from referee.game import Game, Move, Setup
from referee.games import new_game
from referee.match.entries import Entry, Moved, Started
from referee.match.log import Log
from referee.rules.game_text import write_game
from web.commands.bench.meters import Figures, apart
from web.commands.bench.offline import Clip
from web.http.server import Server
from web.live.station import Station
from web.storage.data_folder import LOG
from web.storage.table_file import Table

MOVES, GAMES, TIMES = 200, 50, 10
"""The usual game and the usual log, and how much larger the large ones are."""
STORED_MOVES, PICTURE = 60, bytes(8000)
"""Of each earlier game."""
TAPS, UNDOS = 40, 5
SETUP = Setup("moths", ("North", "East", "South", "West"), "North", {"deal": 8}, starter="3")


def growth(_: Clip) -> Figures:
    """Each figure is a pair: usual, and large. Times are CPU time."""
    runs = []
    for times in (1, TIMES):
        with tempfile.TemporaryDirectory() as folder:
            _fill(Path(folder), GAMES * times, MOVES * times)
            runs.append(apart(_play_on, Path(folder), GAMES * times + 1))
    return {key: [run[key] for run in runs] for key in runs[0]}


def ratios(figures: Figures) -> Figures:
    names = {
        "move_ms": "a move",
        "undo_ms": "an Undo",
        "recap_ms": "the recap",
        "state_kb": "the state",
        "start_up_s": "start-up",
    }
    return {
        f"at ten times the size, {name} takes times": figures[key][1] / figures[key][0]
        for key, name in names.items()
        if key in figures
    }


def report(figures: Figures) -> list[str]:
    says = {
        "move_ms": f"ms for a move, after {MOVES} and {MOVES * TIMES}",
        "undo_ms": "ms for an Undo",
        "recap_ms": "ms for the recap",
        "state_kb": "kB of state",
        "start_up_s": f"s to start, with {GAMES} and {GAMES * TIMES} stored games",
    }
    return [f"{'growth':12}{usual:8.1f}{large:8.1f}  {says[key]}" for key, (usual, large) in figures.items()]


def _next_move(game: Game, rng: random.Random) -> Move:
    """A legal one, and never the last."""
    legal = game.legal_moves()
    return rng.choice(legal) if game.holds(str(game.turn)) > 4 else legal[-1]


def _fill(folder: Path, games: int, moves: int) -> None:
    """With that many earlier games, and then one of that many moves."""
    with closing(Log(folder / LOG)) as log:
        log._db.executescript("PRAGMA synchronous = OFF; PRAGMA journal_mode = OFF")
        for length in [STORED_MOVES] * games + [moves]:
            game, rng = new_game(SETUP), random.Random(0)
            number = log.add_game(write_game(game.setup), "2020-01-01T19:00:00+00:00")
            log.append(number, Entry(0, Started(SETUP.starter)))
            for _ in range(length):
                game.push(move := _next_move(game, rng))
                log.append(number, Entry(0, Moved(move, "camera")), PICTURE)


def _play_on(folder: Path, game: int) -> Figures:
    """In a new process, whose imports count as start-up."""
    with closing(Server("127.0.0.1", 0)) as server, closing(Station(folder)) as station:
        station.lay_table(Table(SETUP, "moths", read_deck(DECKS / "moths"), None))
        station.resume(game)
        server.start(station)
        assert server.app
        tablet, rng = server.app.test_client(), random.Random(1)
        tablet.get(urlsplit(server.url).path)
        state, start_up = tablet.get("/api/state"), time.process_time()

        def timed(path: str, sent: object = None, method: str = "POST") -> float:
            began = time.thread_time()
            answer = tablet.open(f"/api/{path}", method=method, json=sent or {})
            assert answer.status_code == 200, answer.text
            return (time.thread_time() - began) * 1e3

        moves = [
            timed("moves", _next_move(station.umpire.match.now.game, rng).as_json()) for _ in range(TAPS)
        ]
        undos = [timed("undo") for _ in range(UNDOS)]
        timed("guard")
        timed("end")
        recap = timed(f"games/{game}/recap", method="GET")
    return {
        "move_ms": statistics.median(moves),
        "undo_ms": statistics.median(undos),
        "recap_ms": recap,
        "state_kb": len(state.data) / 1e3,
        "start_up_s": start_up,
    }
