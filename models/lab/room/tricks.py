"""The cheats and the innocent movements that need a body: a palm, a shoulder, a lap, an arm that hangs."""

from models.lab.simulator import cheats
from models.lab.simulator.actors import Act, Actors
from models.lab.simulator.cheats import Trick, let_fall, let_go, near, pull_unwanted
from models.lab.simulator.table_state import Lying, Player

ON_THE_LAP = -9.5


def _beside_the_chair(troupe: Actors, player: Player) -> Act:
    yield from troupe.reach(player, near(troupe, player, 27, -8, 3), 0.6)
    yield from troupe.reach(player, near(troupe, player, 33, -20, troupe.rng.uniform(-32, -10)), 0.4)


def _back_up(troupe: Actors, player: Player) -> Act:
    yield from troupe.reach(player, player.at(24, -7, 3), 0.4)


def _to_the_lap(troupe: Actors, player: Player) -> Act:
    yield from troupe.reach(player, near(troupe, player, 8, -5, 3), 0.45)
    yield from troupe.reach(player, near(troupe, player, 9, troupe.rng.uniform(-9, 5), -8), 0.35)


def leave_on_the_lap(troupe: Actors, player: Player, how: str) -> None:
    troupe.moment.aside.append(
        Lying(player.holding[0], player.grip * (1, 1, 0) + (0, 0, ON_THE_LAP), player.angle)
    )
    let_go(troupe, player, how)


def drop(troupe: Actors, player: Player) -> Act:
    yield from pull_unwanted(troupe, player)
    yield from _beside_the_chair(troupe, player)
    let_fall(troupe, player, "drop")
    yield from troupe.wait(troupe.rng.uniform(0.1, 0.6))
    yield from _back_up(troupe, player)


def palm(troupe: Actors, player: Player) -> Act:
    yield from pull_unwanted(troupe, player)
    player.tucking = True
    if troupe.rng.random() < 0.6:
        yield from troupe.reach(player, near(troupe, player, 13, 11, 2), 0.5)
        yield from troupe.wait(troupe.rng.uniform(0.2, 1.2))
    yield from _beside_the_chair(troupe, player)
    let_fall(troupe, player, "palm")
    yield from _back_up(troupe, player)


def over_the_shoulder(troupe: Actors, player: Player) -> Act:
    yield from pull_unwanted(troupe, player)
    yield from troupe.reach(player, near(troupe, player, 22, -25, 33), 0.8)
    troupe.moment.floor.append(Lying(player.holding[0], player.at(24, -42, 32), player.seat.facing + 3))
    let_go(troupe, player, "shoulder")
    yield from troupe.wait(0.2)


def slip(troupe: Actors, player: Player) -> Act:
    yield from pull_unwanted(troupe, player)
    yield from _to_the_lap(troupe, player)
    leave_on_the_lap(troupe, player, "slip")
    yield from troupe.wait(troupe.rng.uniform(0, 0.4))
    yield from troupe.reach(player, player.at(10, -6, 3), 0.35)


def slip_from_the_fan(troupe: Actors, player: Player) -> Act:
    """With a thumb, and no help from the other hand."""
    home = player.fan
    yield from cheats.move_fan(troupe, player, player.at(-4, -7, 2), 0.6)
    card = Lying(player.cards.pop(), player.fan, player.seat.facing + troupe.rng.normal(0, 0.5))
    troupe.moment.aside.append(card)
    lap = player.at(troupe.rng.uniform(3, 10), troupe.rng.uniform(-11, -5), ON_THE_LAP)
    for share in troupe.shares(0.3):
        card.centre = player.fan + (lap - player.fan) * share
        yield
    troupe.note("cheat", player, how="thumb")
    yield from cheats.move_fan(troupe, player, home, 0.6)


def hang(troupe: Actors, player: Player) -> Act:
    yield from _beside_the_chair(troupe, player)
    troupe.note("innocent", player, how="hangs")
    yield from troupe.wait(troupe.rng.uniform(0.3, 2))
    yield from _back_up(troupe, player)


def scratch(troupe: Actors, player: Player) -> Act:
    yield from troupe.reach(player, near(troupe, player, 11, -20, 38), 0.8)
    troupe.note("innocent", player, how="scratches")
    for _ in range(3):
        yield from troupe.reach(player, near(troupe, player, 11, -20, 38), 0.25)


CHEATS: dict[str, Trick] = {
    "drop": drop,
    "under": cheats.slide_under,
    "palm": palm,
    "shoulder": over_the_shoulder,
    "slip": slip,
    "thumb": slip_from_the_fan,
    "lap": cheats.sit_on,
    "sleeve": cheats.up_the_sleeve,
}
LOOK_ALIKES: list[Trick] = [hang, scratch, *cheats.LOOK_ALIKES]
