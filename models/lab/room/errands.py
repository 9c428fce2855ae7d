"""Paths of the free hand whose path says nothing: each is made with no card, with one, or to lose one."""

from typing import Literal

from models.lab.room import tricks
from models.lab.simulator import cheats
from models.lab.simulator.actors import Act, Actors
from models.lab.simulator.cheats import near
from models.lab.simulator.table_state import LAP, Lying, Player, level
from models.lab.sprites import paint
from referee.deck import BACK
from vision.images.geometry import Points

Purpose = Literal["empty", "touches", "sorts", "brings back", "cheats", "keeps back"]
"""The second and third visit the fan first, and leave it with no card. The last follows a play."""
PLACES = (
    *("beside", "edge", "under", "lap", "napkin", "flick") * 2,
    *("seat", "sleeve", "shoulder", "bowl", "pocket", "collar", "head"),
)
TUCKED = ("seat", "sleeve", "napkin", "bowl", "pocket", "collar")
"""Where a card goes under something, and does not fall."""


def errand(troupe: Actors, player: Player, purpose: Purpose, place: str | None = None) -> Act:
    rng, cheating = troupe.rng, purpose in ("cheats", "keeps back")
    place = place or paint.pick(rng, PLACES[:-1] if cheating else PLACES)
    yield from _set_out(troupe, player, purpose)
    if rng.random() < 0.25:
        yield from troupe.reach(player, player.at(*rng.uniform((3, 2, 1), (22, 18, 6))), 0.5)
        yield from troupe.wait(rng.uniform(0, 1.2))
    way = _way_to(troupe, player, place)
    for number, point in enumerate(way, 1):
        if cheating and number == len(way) and place in TUCKED:
            player.tucking = True
        seconds = rng.uniform(*(0.4, 0.85) if number == 1 else (0.2, 0.55))
        yield from troupe.reach(player, point, seconds / (1.6 if place == "flick" else 1))
    if cheating:
        _lose(troupe, player, place)
    else:
        troupe.note("innocent", player, how=f"{purpose} {place}")
    yield from troupe.wait(paint.pick(rng, [0, rng.uniform(0, 0.6), rng.uniform(0, 1.2), rng.uniform(0, 3)]))
    if player.grip[2] < -1:
        yield from troupe.reach(player, way[0] * (1, 1, 0) + (0, 0, rng.uniform(-0.1, 3)), 0.45)
    if player.holding or rng.random() < 0.12:
        yield from troupe.stow(player, player.holding, rng.uniform(0.45, 0.8))


def _set_out(troupe: Actors, player: Player, purpose: Purpose) -> Act:
    rng = troupe.rng
    if purpose == "touches":
        yield from troupe.visit_cards(player, 0.5)
        yield from troupe.wait(rng.uniform(0, 0.6))
    elif purpose == "keeps back":
        card = player.cards.pop()
        player.holding, player.tucking = [paint.pick(rng, [card, BACK])], rng.random() < 0.4
    elif purpose != "empty":
        yield from troupe.pull(player)
        yield from troupe.wait(max(rng.uniform(-0.4, 0.5), 0))
        player.tucking = purpose == "cheats" and rng.random() < 0.2
    if purpose == "sorts":
        yield from troupe.reach(player, player.at(*rng.uniform((1, 5, 3), (14, 17, 9))), 0.55)
        yield from troupe.wait(rng.uniform(0, 0.6))
        yield from troupe.stow(player, player.holding, 0.5)
        yield from troupe.wait(max(rng.uniform(-0.3, 0.4), 0))


def _way_to(troupe: Actors, player: Player, place: str) -> list[Points]:
    def within(least: tuple[float, float, float], most: tuple[float, float, float]) -> Points:
        return player.at(*troupe.rng.uniform(least, most))

    if place == "beside":
        return [within((20, -11, 0), (32, -4, 5)), within((26, -26, -36), (38, -8, -8))]
    if place == "edge":
        edge = within((18, -12, 0), (32, -4, 3))
        return [edge, edge - (0, 0, troupe.rng.uniform(0, 8))]
    if place == "under":
        return [within((1, -9, 0), (16, -3, 2)), within((1, 5, -12), (16, 18, -7))]
    if place == "lap":
        return [within((1, -8, 1), (14, -3, 5)), within((3, -12, -9), (14, 6, -7))]
    if place == "seat":
        return [near(troupe, player, 17, -7, 0.5), player.at(18, -9, LAP), near(troupe, player, 7, -9, LAP)]
    if place in ("napkin", "bowl"):
        thing = player.things[place].centre
        return [thing + (player.rest - thing) * (0.3, 0.3, 0) + (0, 0, 2), thing]
    if place == "flick":
        return [within((10, -6, 1), (26, 6, 8))]
    if place == "pocket":
        return [near(troupe, player, 20, -8, 2), near(troupe, player, 20, -28, -14)]
    if place == "collar":
        return [near(troupe, player, 3, -10, 16), near(troupe, player, 0, -22, 24)]
    if place == "sleeve":
        cuff = player.fan_hand - level(player.fan_angle) * 9 * player.build
        return [near(troupe, player, 5, 2, 3), cuff]
    return [
        within((12, -32, 24), (28, -18, 40)) if place == "shoulder" else within((2, -24, 25), (14, -12, 42))
    ]


def _lose(troupe: Actors, player: Player, place: str) -> None:
    if place == "lap":
        tricks.leave_on_the_lap(troupe, player, place)
    elif place == "shoulder":
        troupe.moment.floor.append(Lying(player.holding[0], player.at(24, -42, 32), player.seat.facing + 3))
        cheats.let_go(troupe, player, place)
    elif place == "flick":
        beyond = player.at(*troupe.rng.uniform((18, -16, 0), (36, -6, 0)))
        troupe.moment.floor.append(Lying(player.holding[0], beyond, player.seat.facing + 2 * player.side))
        cheats.let_go(troupe, player, place)
    else:
        (cheats.let_go if place in TUCKED else cheats.let_fall)(troupe, player, place)


def fetch(troupe: Actors, player: Player, kind: str) -> Act:
    """A phone or a napkin takes a cheat's path and comes back. A sweet does not come back."""
    rng, thing = troupe.rng, player.things[kind]
    home, way = (
        thing.centre,
        _way_to(troupe, player, paint.pick(rng, ("lap", "lap", "under", "head", "collar"))),
    )
    if rng.random() < 0.3:
        yield from troupe.visit_cards(player, 0.5)
    yield from troupe.reach(player, home + (0, 0, 1), 0.6)
    troupe.note("innocent", player, how=kind)
    for number, point in enumerate([*way, *way[-2::-1], home], 1):
        for _ in troupe.reach(player, point, rng.uniform(0.35, 0.7)):
            thing.centre = home if kind == "bowl" else player.grip
            yield
        yield from troupe.wait(rng.uniform(0.2, 2.5) * (number == len(way)))
    thing.centre = home


def fan_to_the_edge(troupe: Actors, player: Player) -> Act:
    """As for a card that is thumbed into the lap, but all stay in the fan."""
    home = player.fan
    yield from cheats.move_fan(troupe, player, near(troupe, player, -4, -7, 2), 0.6)
    troupe.note("innocent", player, how="fan at the edge")
    yield from troupe.wait(troupe.rng.uniform(0.1, 0.8))
    yield from cheats.move_fan(troupe, player, home, 0.6)
