"""The table that the set-up sends, for the camera or for a video."""

from referee.game import refuse_twins
from referee.games import GAMES
from referee.rules.registry import games_with_decks
from referee.spelling import choose, likeness
from web.http.routes.request import body, station
from web.storage.table_file import Table, make_table


def posted_table() -> Table:
    values = {"game": games_with_decks()[0], "camera_fouls": station.usual_help.camera_fouls} | body()
    for key in ("game_revision", "corrected"):
        values.pop(key, None)
    if GAMES[choose(str(values["game"]), GAMES, "game")].own_deck:
        # A tablet may not name folders on the laptop: it picks a deck by its name.
        values["deck"] = station.decks.deck_name(str(values.get("deck", values["game"])))
    table = make_table(values, station.data)
    # A stored game or table may have two names that only look alike. A new one may not.
    refuse_twins(table.setup.players, likeness)
    return table
