"""Every game keeps the same invariants, through legal play and through nonsense."""

import random

import pytest

from referee.game import Setup
from referee.games import GAMES, new_game
from referee.text import make_move, read_game, write_game

NAMES = [
    "Zoë",
    "Aunt May",
    "undo",
    "guard",
    "caught",
    "plays",
    '"Q"',
    "#1",
    "O'Hara",
    "<b>",
    "🦋",
    "7",
    "'x'",
]


def any_setup(rng, name):
    rules = GAMES[name]
    players = rng.sample(NAMES, rng.choice(rules.seats))
    house = {
        rule: rng.random() < 0.5 if isinstance(option.default, bool) else rng.randint(1, 6)
        for rule, option in rules.options.items()
        if rng.random() < 0.6
    }
    return Setup(name, tuple(players), rng.choice(NAMES), house, starter=rng.choice(list(rules.own_deck)))


def any_move(rng, game):
    verb = next(word for word in rng.choice(game.phrases).split() if word.islower())
    return make_move(
        game, rng.choice(game.people(verb)), verb, rng.choice(list(game.counts)), rng.randint(0, 15)
    )


@pytest.mark.parametrize("name", GAMES)
@pytest.mark.parametrize("seed", range(10))
def test_random_games_keep_the_invariants(name, seed):
    rng = random.Random(seed)
    for _ in range(30):
        game, moves = new_game(any_setup(rng, name)), []
        states = [game.state()]
        for _ in range(rng.randint(1, 120)):
            legal = game.turn and rng.random() < 0.85
            moves.append(rng.choice(game.legal_moves()) if legal else any_move(rng, game))
            fouls = game.push(moves[-1])
            assert not (legal and fouls)
            assert game.card_total() == sum(game.counts.values())
            states.append(game.state())
            assert min(*states[-1]["hands"].values(), states[-1]["draw"]) >= 0

        text = write_game(game.setup, moves)
        record = read_game(text)
        assert (record.setup, record.moves) == (game.setup, moves)
        undone = rng.randint(0, len(moves))
        judged = read_game(text + "undo\n" * undone).judge()
        del judged["fouls"]
        assert judged == states[len(moves) - undone]
