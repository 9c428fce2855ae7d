"""What the page takes from each game's folder: its description, its script, its style and its texts."""

import json
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Any

from flask import Blueprint, Response, abort, send_file

from referee.game import Game
from referee.games import GAMES

blueprint = Blueprint("parts", __name__)

MESSAGES = Path(__file__).parents[2] / "static" / "messages"


def _own_file(game: str, name: str) -> Path | None:
    """A game that is a lone file has none."""
    folder = Path(str(sys.modules[GAMES[game].__module__].__file__)).parent
    return folder / name if folder.name == game and (folder / name).is_file() else None


def _script(code: str) -> Response:
    """A module and not JSON, as Safari 14 cannot wait for a fetch before a module runs."""
    return Response(code, mimetype="text/javascript")


def _description(rules: type[Game]) -> dict[str, Any]:
    return {
        "title": rules.title,
        "seats": list(rules.seats),
        "phrases": rules.phrases,
        "tablePhrases": rules.all_phrases()[len(rules.phrases) :],
        "guarded": rules.guarded,
        "zones": rules.zones,
        "hasStarter": rules.has_starter,
        "printable": rules.printable,
        "options": {rule: asdict(option) for rule, option in rules.options.items()},
        "cards": list(rules.own_deck),
    }


def texts(language: str) -> dict[str, Any]:
    """Those of the whole page, with those in the `texts` folder of each of its parts and of every game."""
    found: dict[str, Any] = json.loads((MESSAGES / f"{language}.json").read_text("utf-8")) | {"rules": {}}
    parts = [json.loads(it.read_text("utf-8")) for it in MESSAGES.parent.glob(f"*/texts/{language}.json")]
    for game in GAMES:
        if path := _own_file(game, f"texts/{language}.json"):
            parts.append(json.loads(path.read_text("utf-8")))
            found["rules"][game] = parts[-1].pop("rules", [])
    for part in parts:
        for group, entries in part.items():
            found[group] |= entries
    return found


@blueprint.get("/texts.js")
def every_text() -> Response:
    languages = {path.stem: texts(path.stem) for path in MESSAGES.glob("*.json")}
    return _script(f"export default {json.dumps(languages)};\n")


@blueprint.get("/games.js")
def descriptions() -> Response:
    described = {game: _description(rules) for game, rules in GAMES.items()}
    return _script(f"export default {json.dumps(described)};\n")


@blueprint.get("/games/parts.js")
def scripts() -> Response:
    games = [game for game in GAMES if _own_file(game, "page.js")]
    return _script("".join(f'export {{ default as {game} }} from "./{game}/page.js";\n' for game in games))


@blueprint.get("/games/<game>/page.js")
def script(game: str) -> Response:
    path = _own_file(game, "page.js") if game in GAMES else None
    return send_file(path, "text/javascript") if path else abort(404)


@blueprint.get("/games.css")
def styles() -> Response:
    paths = filter(None, (_own_file(game, "page.css") for game in GAMES))
    return Response("\n".join(path.read_text("utf-8") for path in paths), mimetype="text/css")
