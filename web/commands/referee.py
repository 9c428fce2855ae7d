"""`mothguard referee`."""

import json
from argparse import Namespace

from referee.errors import InputError
from referee.files import read_text
from referee.rules.game_text import read_game


def run(options: Namespace) -> int:
    text = read_text(options.text)
    try:
        state = read_game(text, options.text.parent).judge()
    except InputError as error:
        raise InputError(f"{options.text}: {error}") from None
    if options.json:
        print(json.dumps(state))
        return 0
    for foul in state["fouls"]:
        print(f"line {foul['line']}: {foul['player']}, {foul['rule']}. {foul['says']}")
    if state["turn"]:
        print(f"{state['turn']} is to play.")
    else:
        print(f"{state['winner'] or 'Nobody'} has won.")
    top = f", {state['top']} on top" if state["top"] else ""
    print(f"Discard pile: {state['discard']}{top}. Draw pile: {state['draw']}.")
    for player, cards in state["hands"].items():
        notes = [f"{cards} in hand"]
        if "herds" in state:
            notes += [
                f"{it['animal']} herd of {it['size']}" for it in state["herds"] if it["owner"] == player
            ]
            notes += [f"{animal} captured" for animal in state["captures"].get(player, [])]
        else:
            notes += [f"{state['vanished'][player]} vanished"] + ["guard"] * (player == state["guard"])
        print(f"  {player}: {', '.join(notes)}")
    return 0
