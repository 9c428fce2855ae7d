"""`mothguard referee`."""

import json
from argparse import Namespace

from referee.errors import InputError
from referee.files import read_text
from referee.rules.game_text import read_game


def run(options: Namespace) -> int:
    text = read_text(options.text)
    try:
        game, fouls = read_game(text, options.text.parent).play()
    except InputError as error:
        raise InputError(f"{options.text}: {error}") from None
    state = game.state() | {"fouls": fouls}
    if options.json:
        print(json.dumps(state))
        return 0
    for foul in fouls:
        print(f"line {foul['line']}: {foul['player']}, {foul['rule']}. {foul['says']}")
    if game.has_ended:
        print(f"{game.winner or 'Nobody'} has won.")
    else:
        print(f"{game.turn} is to play." if game.turn else "The game goes on.")
    if game.counts:
        top = f", {state['top']} on top" if state["top"] else ""
        print(f"Discard pile: {state['discard']}{top}. Draw pile: {state['draw']}.")
    for player in game.players:
        print(f"  {player}: {', '.join(game.notes_on(player))}")
    return 0
