"""Where should a camera stand? Counts the cheats in which the card shows, from each of several places.

No detector runs: the renderer says which pixels are the card's. So a figure is the most that a detector
could make of that place.
"""

import argparse
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from models.lab.room import tricks
from models.lab.room.filming import SeatedFilming
from models.lab.room.games import SeatedGame
from models.lab.room.renderer import Camera
from models.lab.room.scene import Interior, Shot
from models.lab.room.space import UP, turn, unit
from models.lab.room.state import CARD_LENGTH, FLOOR, Person, PlacedCard, Tableau
from models.lab.sprites.labels import CARD
from vision.calibration.sight_lines import SightLines
from vision.images.geometry import Metres, Picture

SIZE, FOCAL = (480, 360), 270
BETWEEN, BEHIND = "between two seats", "behind a seat"
ELEVATIONS = {BETWEEN: (25, 35, 45, 60, 75, 88), BEHIND: (35, 45, 60)}
"""Degrees above the table top."""
DISTANCE = 1.6
"""Metres from the middle of the table."""
MARGINS, USUAL_MARGIN = (0.0, 0.1, 0.25, 0.5), 0.25
"""Metres that the picture takes in past the table's edge."""
FLOOR_CAMERAS = {"on the floor": 0.1, "on a stool": 0.45}
"""Each with its height in metres. It stands between two seats, and looks under the table."""
SHOWS, CARD_AREA = 0.25, 0.063 * CARD_LENGTH
"""A card shows with this share of the pixels that it would have if it faced the camera."""
MOMENTS = -6, -2, 2, 12
"""Frames, at ten a second, after the card is let go: twice in the hand, falling, and lying."""

Place = tuple[int, str]
"""An elevation and a side; or 0 and the name of a floor camera."""


@dataclass(frozen=True)
class Cheat:
    kind: str
    shows: dict[tuple[Place, float], set[int]]
    """For each place and margin, the `MOMENTS` at which the card shows."""
    back_to: set[Place]
    """Where the set-up would say that this player has their back to the camera."""

    def seen(self, place: Place, margin: float = USUAL_MARGIN, moments: Iterable[int] = MOMENTS) -> bool:
        return bool(self.shows[place, margin] & set(moments))


class Rehearsal(SeatedFilming):
    """Draws nothing, and keeps every pose."""

    poses: list[Tableau]

    def film(self, posed: Tableau | None = None) -> Picture:
        moment = posed or self.pose()
        people = [replace(it, cards=[*it.cards], holding=[*it.holding]) for it in moment.people]
        self.poses.append(replace(moment, people=people))
        return np.empty(0, np.uint8)


def cameras(room: Interior) -> dict[Place, Camera]:
    first, second = (it[:3, 3] for it in room.table.seats[:2])
    ways = {BETWEEN: turn(UP, np.pi / 2) @ unit(second - first), BEHIND: unit(first)}
    found = {}
    for side, way in ways.items():
        for elevation in ELEVATIONS[side]:
            eye = (way * np.cos(np.radians(elevation)) + UP * np.sin(np.radians(elevation))) * DISTANCE
            found[elevation, side] = Camera(SIZE, eye, Metres(np.zeros(3)), FOCAL, UP - way)
    for name, height in FLOOR_CAMERAS.items():
        found[0, name] = Camera(
            SIZE, ways[BETWEEN] * DISTANCE + UP * (FLOOR + height), Metres(UP * FLOOR), FOCAL, UP
        )
    return found


def _rehearse(
    game: SeatedGame, filming: Rehearsal, seat: int, kind: str
) -> list[tuple[Person, list[PlacedCard]]]:
    """That player at each of `MOMENTS`, with the card if it has left their hand."""
    player, filming.poses = list(game.players.values())[seat], []
    player.cards, game.moment.floor, game.moment.aside = ["1", "2", "3", "4", "5", "6"], [], []

    def act() -> Iterator[None]:
        yield from game.wait(0.3)
        yield from game.perform(player, tricks.CHEATS[kind](game, player))
        yield from game.wait(MOMENTS[-1] / game.rate)

    for _ in filming.frames([act()]):
        pass
    let_go = round(game.truth[-1]["t"] * game.rate)
    return [(filming.poses[let_go + it].people[seat], filming.poses[let_go + it].loose) for it in MOMENTS]


def _framed(room: Interior, camera: Camera, margin: float) -> tuple[slice, slice]:
    """The part of the picture that just holds the table with that margin. A floor camera keeps it all."""
    if camera.eye[2] < 0:
        return slice(None), slice(None)
    outline = room.table.outline * (1 + 2 * margin / np.ptp(room.table.outline, axis=0))
    seen = camera.project(np.c_[outline, np.zeros(len(outline))]).clip(0).astype(int)
    return slice(seen[:, 1].min(), seen[:, 1].max()), slice(seen[:, 0].min(), seen[:, 0].max())


def _pixels_of(shot: Shot, camera: Camera, card: PlacedCard) -> Picture:
    """The label that was drawn at this card's place."""
    at = camera.project(card.centre)
    tags = {
        tag: float(np.linalg.norm(it.corners.mean(axis=0) - at))
        for tag, it in enumerate(shot.drawn, 1)
        if it.label.kind == CARD and it.corners is not None
    }
    return np.asarray(shot.owner == min(tags, key=lambda tag: tags[tag]))


def _shows(pixels: Picture, camera: Camera, card: PlacedCard) -> bool:
    depth = (card.centre - camera.eye) @ unit(camera.aim - camera.eye)
    return bool(pixels.sum() >= SHOWS * CARD_AREA * (camera.focal / depth) ** 2)


def _back_to(room: Interior, places: dict[Place, Camera], name: str) -> Iterator[Place]:
    for place, camera in places.items():
        length = CARD_LENGTH * FOCAL / DISTANCE * np.sqrt(np.sin(np.radians(place[0])))
        if place[0] and SightLines(room.layout(camera), length).has_back_to_camera(name):
            yield place


def cheats_at(seed: int, kinds: Iterable[str] = tricks.CHEATS) -> Iterator[Cheat]:
    """Everyone at that table does each kind, and one picture has them all at the same point of it."""
    game = SeatedGame(seed)
    filming = Rehearsal(np.random.default_rng(seed), game, game.stage, 60, SIZE)
    room, places = filming.room, cameras(filming.room)
    for kind in kinds:
        poses = [_rehearse(game, filming, seat, kind) for seat in range(len(room.people))]
        cheats = [
            Cheat(
                kind,
                {(it, margin): set() for it in places for margin in MARGINS},
                {*_back_to(room, places, name)},
            )
            for name in game.players
        ]
        for frames, everyone in zip(MOMENTS, zip(*poses, strict=True), strict=True):
            moment = Tableau([it for it, _ in everyone], loose=[it for _, loose in everyone for it in loose])
            cards = [loose or person.in_hand(person.pose()) for person, loose in everyone]
            for place, camera in places.items():
                shot = room.shoot(moment, camera)
                for cheat, card in ((cheat, it[0]) for cheat, it in zip(cheats, cards, strict=True) if it):
                    pixels = _pixels_of(shot, camera, card)
                    for margin in MARGINS:
                        if _shows(pixels[_framed(room, camera, margin)], camera, card):
                            cheat.shows[place, margin].add(frames)
        yield from cheats


def _head(*names: object) -> None:
    print(f"\n| {' | '.join(map(str, names))} |")


def _row(name: object, *columns: Iterable[bool]) -> None:
    shares = [f"{np.mean(it):.0%}" if it else "-" for it in map(list, columns)]
    print(f"| {name} | {' | '.join(shares)} |")


def report(cheats: list[Cheat]) -> None:
    above = [(elevation, side) for side, elevations in ELEVATIONS.items() for elevation in elevations]
    between, below = [it for it in above if it[1] == BETWEEN], [(0, name) for name in FLOOR_CAMERAS]
    print(f"{len(cheats)} cheats. The share in which the card shows:")
    _head("Camera", "at all", "in the hand", "once let go", *(f"with one {it}" for it in FLOOR_CAMERAS))
    for place in above:
        _row(
            "{} degrees, {}".format(*place),
            *(
                [it.seen(place, moments=when) for it in cheats]
                for when in (MOMENTS, MOMENTS[:2], MOMENTS[2:])
            ),
            *([it.seen(place) or it.seen(floor) for it in cheats] for floor in below),
        )
    _head("Metres past the edge", *(it[0] for it in between))
    for margin in MARGINS:
        _row(margin, *([it.seen(place, margin) for it in cheats] for place in between))
    _head("Kind", *(it[0] or it[1] for it in between + below))
    for kind in tricks.CHEATS:
        _row(kind, *([it.seen(place) for it in cheats if it.kind == kind] for place in between + below))
    _head("Degrees", "said to have their back to the camera", "the others")
    for elevation in ELEVATIONS[BEHIND]:
        views = [(it, (elevation, side)) for it in cheats for side in ELEVATIONS]
        _row(
            elevation,
            *([it.seen(at) for it, at in views if (at in it.back_to) == said] for said in (True, False)),
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        prog="python -m models.lab.evaluation.camera_places", description=__doc__
    )
    parser.add_argument("--tables", type=int, default=4, help="default: 4")
    report([cheat for seed in range(parser.parse_args().tables) for cheat in cheats_at(2000 + 2 * seed)])
