"""The recap and the list of earlier games, as the page reads them."""

from collections.abc import Mapping, Sequence
from typing import NotRequired, TypedDict

from referee.match.alerts import Alert
from referee.match.awards import Award, awards
from referee.match.cheats import caught, was_a_cheat
from referee.match.match import Match
from referee.match.recap import recap
from referee.messages import Part, parts_of
from web.http.state_json import ListedMove, listed_move
from web.live.records import Record
from web.live.rematch import fits, opened
from web.live.station import Station
from web.replays.clips import Replays
from web.storage.evenings import exportable_games


class Cheat(TypedDict):
    id: int
    player: str
    replay: str | None
    cheated: bool | None
    says: str
    says_ids: list[Part]


class Story(TypedDict):
    game: int | str
    name: str
    over: bool
    secret: bool
    state: Mapping[str, object]
    winner: str | None
    players: Sequence[str]
    sizes: dict[str, list[int]]
    highlights: list[ListedMove]
    vanished: dict[str, int]
    catches: int
    wrong_accusations: int
    uncaught: list[Cheat]
    caught: list[Cheat]
    awards: list[Award]
    records: dict[str, Record] | None
    recorded: bool


class Listed(TypedDict):
    """A game that cannot be opened has only the first four."""

    game: int
    began: str
    damaged: bool
    recorded: bool
    name: NotRequired[str]
    players: NotRequired[Sequence[str]]
    moves: NotRequired[int]
    over: NotRequired[bool]
    winner: NotRequired[str | None]
    fits: NotRequired[bool]


def story(match: Match, replays: Replays, secret: bool) -> Story:
    """While it is `secret`, it has only what every player has seen."""
    now, told = match.now, recap(match.now)
    over = now.phase == "over"
    shown = over and not secret

    def cheat(it: Alert, cheated: bool | None) -> Cheat:
        replay = replays.status(it.id)
        return Cheat(
            id=it.id,
            player=it.player,
            replay=replay,
            cheated=cheated,
            says=it.says,
            says_ids=parts_of(it.says),
        )

    return {
        "game": match.number,
        "name": now.setup.game,
        "over": over,
        "secret": not shown,
        "state": now.game.state(),
        "winner": now.game.winner if over else None,
        "players": now.game.players,
        "sizes": told.sizes,
        "highlights": [{**listed_move(step), "number": number} for number, step in told.highlights],
        "vanished": told.vanished if over else now.game.state()["vanished"],
        "catches": told.catches,
        "wrong_accusations": told.wrong_accusations,
        "uncaught": [cheat(it, was_a_cheat(now, it)) for it in told.uncaught if shown],
        "caught": [cheat(it, True) for it in caught(now) if shown and replays.status(it.id)],
        "awards": awards(now, told) if over else [],
        "records": None,
        "recorded": False,
    }


def earlier_games(station: Station, most: int) -> list[Listed]:
    """The newest first. It plays each one through, so call it without the game's lock."""
    being_played = None if station.phase in ("setup", "over") else station.umpire.match.number
    recorded, found = exportable_games(station.data), []
    for number, began in [it for it in station.log.games() if it[0] != being_played][:most]:
        listed = Listed(game=number, began=began, damaged=True, recorded=number in recorded)
        if match := opened(station.log, number):
            now = match.now
            listed |= {
                "name": now.setup.game,
                "players": now.game.players,
                "moves": len(now.steps),
                "over": now.phase == "over",
                "winner": now.game.winner,
                "fits": fits(match, station.table),
                "damaged": match.damaged > 0,
            }
        found.append(listed)
    return found
