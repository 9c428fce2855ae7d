"""How well the camera sees each seat, as the page reads it."""

from typing import Any

from web.live.station import Station

ABOUT_CHEATS = "no-room", "no-fan", "few-cards"


def blind_spots(station: Station) -> list[dict[str, Any]]:
    game = station.umpire.match.now.game
    spots = [
        {"kind": it.kind, "seats": [name for name in map(game.sits_at, it.seats) if game.is_at_table(name)]}
        for it in (station.view.blind_seats.findings if station.view else [])
        if game.guarded or it.kind not in ABOUT_CHEATS
    ]
    return [it for it in spots if it["seats"]]


def cards_seen(station: Station) -> dict[str, tuple[int, int]]:
    game = station.umpire.match.now.game
    seen = station.view.blind_seats.cards_seen if station.view and game.guarded else {}
    return {game.sits_at(seat): it for seat, it in seen.items()}


def practice(station: Station) -> dict[str, Any] | None:
    if (tried := station.game.practice) is None:
        return None
    game, blind = station.umpire.match.now.game, {seat for it in blind_spots(station) for seat in it["seats"]}
    return tried.results() | {"grades": {it: tried.grade(it, game.guarded, blind) for it in game.players}}
