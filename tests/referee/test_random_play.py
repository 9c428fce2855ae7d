"""Every game keeps the same invariants, through legal play and through nonsense."""

import os
import random

import pytest

from referee.errors import InputError
from referee.game import UNREAD, Setup
from referee.games import GAMES, new_game
from referee.rules.game_text import FIELDS, make_move, read_game, write_game

NAMES = [
    "Zoë",
    "Aunt May",
    "undo",
    "guard",
    "caught",
    "plays",
    "to",
    "mbogo",
    '"Q"',
    "#1",
    "O'Hara",
    "<b>",
    "🦋",
    "7",
    "'x'",
]
GAMES_A_SEED = int(os.environ.get("RANDOM_GAMES", 200)) // 10


def any_setup(rng, name):
    rules = GAMES[name]
    players = rng.sample(NAMES, rng.choice(rules.seats))
    house = {
        rule: rng.random() < 0.5
        if isinstance(option.default, bool)
        else rng.choice(option.words or range(1, 7))
        for rule, option in rules.options.items()
        if rng.random() < 0.6
    }
    starter = rng.choice(list(rules.own_deck)) if rules.has_starter else UNREAD
    own = {rule: rng.randint(0, 6) for rule, option in rules.options.items() if option.personal}
    personal = {player: own for player in players if rng.random() < 0.3}
    return Setup(name, tuple(players), rng.choice(NAMES), house, starter=starter, personal=personal)


def any_move(rng, game):
    phrase = rng.choice(game.all_phrases())
    verb = " ".join(word for word in phrase.split() if word.islower() and word not in ("to", "from"))
    count = rng.randint(0, rng.choice([4, 15])) if "COUNT" in phrase else None
    owner = rng.choice(game.players) if "OWNER" in phrase else None
    counts = [rng.randint(0, 3) for word in phrase.split() if word.isupper() and word not in FIELDS]
    player, card = rng.choice(game.people(verb)), rng.choice([*game.counts, UNREAD])
    try:
        return make_move(game, player, verb, card, count, owner, counts)
    except InputError:
        return any_move(rng, game)


@pytest.mark.parametrize("name", GAMES)
@pytest.mark.parametrize("seed", range(10))
def test_random_games_keep_the_invariants(name, seed):
    rng = random.Random(seed)
    for _ in range(GAMES_A_SEED):
        game, moves = new_game(any_setup(rng, name)), []
        states = [game.state()]
        for _ in range(rng.randint(1, 120)):
            legal = rng.random() < 0.85 and game.legal_moves()
            moves.append(rng.choice(legal) if legal else any_move(rng, game))
            fouls = game.push(moves[-1])
            assert not (legal and fouls)
            assert game.card_total() == sum(game.counts.values())
            states.append(game.state())
            assert min(*states[-1]["hands"].values(), states[-1]["draw"]) >= 0
            if {"no-such-card", "game-over", "no-action"} & {foul.rule for foul in fouls}:
                assert states[-1] == states[-2]

        text = write_game(game.setup, moves)
        record = read_game(text)
        assert (record.setup, record.moves) == (game.setup, moves)
        undone = rng.randint(0, len(moves))
        judged = read_game(text + "undo\n" * undone).judge()
        del judged["fouls"]
        assert judged == states[len(moves) - undone]
