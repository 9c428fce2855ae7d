"""A whole game of each kind is kept as text, so that a change in the rules shows as a diff."""

import os
import random
from pathlib import Path

import pytest

from referee.games import GAMES, new_game
from referee.rules.game_text import read_game, write_game, write_move
from tests.referee.test_random_play import any_move

KEPT = Path(__file__).parents[1] / "playthroughs"


def annotated(setup, moves):
    """Game text, with each move's fouls and what it changed as comments."""
    game, lines = new_game(setup), [write_game(setup)]
    for move in moves:
        before, fouls = game.state(), game.push(move)
        lines.append(write_move(move, type(game)))
        lines += [f"    # {foul.rule} by {foul.player}: {foul.says}" for foul in fouls]
        changed = [f"{key} {value}" for key, value in game.state().items() if value != before[key]]
        lines += [f"    # {'; '.join(changed)}"] if changed else []
    return "\n".join(lines) + "\n"


def invented(name):
    """For a game that has no playthrough yet: of many, the one with the most kinds of moves and fouls."""
    setup, best = read_game(f"game {name}\nplayers Ann Bo Cas\nguard Ann").setup, []
    for seed in range(300):
        rng, game, moves, kinds = random.Random(seed), new_game(setup), [], set()
        while not game.has_ended and len(moves) < 80:
            moves.append(rng.choice(game.legal_moves()) if rng.random() < 0.7 else any_move(rng, game))
            kinds |= {moves[-1].verb, *(foul.rule for foul in game.push(moves[-1]))}
        best += [(len(kinds), moves)] if game.winner else []
    return setup, max(best, key=lambda it: it[0])[1]


@pytest.mark.parametrize("name", GAMES)
def test_the_rules_still_give_the_kept_game(name):
    path = KEPT / f"{name}.txt"
    if not path.exists():
        if not os.environ.get("REWRITE"):
            pytest.skip("this game has no playthrough yet: write one with REWRITE=1")
        path.write_text(annotated(*invented(name)), "utf-8")
    record = read_game(path.read_text("utf-8"))
    if os.environ.get("REWRITE"):
        path.write_text(annotated(record.setup, record.moves), "utf-8")
    assert annotated(record.setup, record.moves) == path.read_text("utf-8")
    assert record.judge()["winner"]
