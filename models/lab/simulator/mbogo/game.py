"""Drawn players act out a whole game of MBOGO, at a table that the seed invents."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain

import cv2
import numpy as np
from numpy.random import Generator

from models.lab.simulator import cheats
from models.lab.simulator.actors import Act, Actors
from models.lab.simulator.camera_and_table import DISCARD, DRAW, Lens, Seat, Stage, seats_around
from models.lab.simulator.family import between_turns, hesitate, meanwhile, take_up
from models.lab.simulator.filming import Filming
from models.lab.simulator.habits import NO_HABITS, Habits
from models.lab.simulator.mbogo.dealer import FOULS, Dealer, Deed
from models.lab.simulator.moths import mishaps
from models.lab.simulator.moths.short_game import framing
from models.lab.simulator.renderer import Room
from models.lab.simulator.table_state import Lying, Player, level
from models.lab.sprites import furniture, paint
from referee.deck import BACK
from referee.game import Setup
from referee.games.mbogo.rules import HUNTER, MBOGO, RESET, STEAL, TRAP, Mbogo
from referee.match.events import move_event
from vision.images.geometry import Picture, Points
from vision.sources.open_source import LOOKS_A_SECOND, Frame
from vision.table.layout import Layout

NAMES = ("North", "East", "South", "West", "Fifth", "Sixth")


@dataclass(eq=False)
class _Row:
    owner: Player
    start: Points
    angle: float
    step: Points
    animal: str | None
    """None for a capture, or the MBOGO card."""
    cards: list[Lying] = field(default_factory=list)

    @property
    def room(self) -> list[Points]:
        """Where its cards lie, or may come to."""
        return [self.start + self.step * place for place in range(6 if self.animal else 3)]


def invent_stage(rng: Generator, players: int, tilt: float, size: tuple[int, int]) -> Stage:
    top = 70.0 + 14 * players, 74.0 + 4 * players
    seats = seats_around(top, False, players, camera_side_free=False)
    if players == 2:
        seats = [Seat((0, -top[1] / 2), np.pi), Seat((0, top[1] / 2), 0)]
    lens = framing(
        Lens(size, np.radians(tilt), rng.uniform(150, 190) if tilt or size[0] > 1280 else 170, 1), top, seats
    )
    return Stage(lens, top, False, dict(zip(NAMES, seats, strict=False)))


class MbogoGame(Actors):
    game: Mbogo

    def __init__(
        self, seed: int, photographed: Sequence[Picture] = (), plain: bool = False, habits: Habits = NO_HABITS
    ) -> None:
        """Seeds in a row have 2 to 6 players, and a steal and a reset by turns. The demo is `plain`."""
        rng, self.seed = np.random.default_rng([seed, 5]), seed
        count = 2 + seed % 5
        tilt, size = (0, (1280, 720)) if plain else (paint.pick(rng, [0, 12, 25]), (1920, 1080))
        self.stage = invent_stage(rng, count, tilt, size)
        self.setup = Setup("mbogo", tuple(self.stage.seats))
        fouls = ("short-herd",) if plain else tuple(rng.permutation(FOULS)[:2])
        self.dealer = Dealer(
            np.random.default_rng([seed, 7]), self.setup, RESET if seed % 2 else STEAL, fouls
        )
        players = [
            Player(
                name,
                seat,
                rng.uniform(0.8, 1.05),
                rng.random() < 0.3,
                shows_faces=not plain and rng.random() < 0.3,
            )
            for name, seat in self.stage.seats.items()
        ]
        for player in players:
            player.cards = list(self.dealer.hands[player.name])
        super().__init__(rng, self.setup, players, LOOKS_A_SECOND, [])
        self.moment.draw = self.game.draw
        top = (
            furniture.wood(rng, (800, 500), (92, 142, 188))
            if plain
            else furniture.any_surface(rng, (800, 800))
        )
        floor = (
            furniture.cloth(rng, size, (112, 104, 96))
            if plain
            else cv2.resize(furniture.any_surface(rng, (640, 360)), size)
        )
        room = Room(rng, self.stage, top, cv2.convertScaleAbs(floor, alpha=0.8), photographed, "mbogo")
        self._filming, self._plain = Filming(rng, self.stage, room), plain
        self._rows: list[_Row] = []
        take_up(self, habits)

    @property
    def layout(self) -> Layout:
        return self.stage.layout

    def frames(self, script: Act | None = None) -> Iterator[Frame]:
        """Ends once someone has won, or with the `script` that is acted in place of the game."""
        return self._filming.frames(self, [script or self.whole_game()])

    def whole_game(self) -> Act:
        yield from self.wait(1.5)
        for deed in self.dealer.deeds():
            player = self.players[deed.move.player]
            self.pace[player.name] = self.rng.uniform(1.0, 1.4)
            yield from self._act(player, deed)
            for name, cards in deed.hands.items():
                self.players[name].cards = list(cards)
            if deed.move.verb != "discards" and self.rng.random() < 0.5:
                yield from self.wait(self.rng.uniform(0, 0.8))
            elif deed.move.verb == "discards":
                yield from self.reach(player, None, 0.6)
                yield from self.wait(self.rng.uniform(0, 0.6))
                yield from () if self._plain or self.game.now.stole else self._fidget()
                yield from () if self.game.now.stole else chain(meanwhile(self, player), between_turns(self))
        yield from self.reach(player, None, 0.6)
        yield from self.wait(4)

    def _done(self, deed: Deed) -> None:
        self.game.push(deed.move)
        self.truth.append(dict(move_event(deed.move, round(self.t, 2))))
        for name, rule in deed.fouls:
            self.note("foul", self.players[name], rule=rule)

    def _act(self, player: Player, deed: Deed) -> Act:
        move, card = deed.move, str(deed.move.card)
        for other in self.players.values():
            if other is not player and np.abs(other.hand - other.rest).max() > 1:
                yield from self.reach(other, None, 0.5)
        if move.verb in (STEAL, RESET):
            yield from self._lay(player, self._new_row(player, None), [MBOGO])
            self._done(deed)
            yield from self._steal(player) if move.verb == STEAL else self._reset(player, deed)
        elif move.verb in ("draws", "takes"):
            if deed.reshuffled:
                yield from self._reshuffle(player)
            yield from self.reach(
                player, DRAW if move.verb == "draws" else self.moment.discard[-1].centre, 0.8
            )
            yield from self.wait(0.2)
            player.holding = [BACK if move.verb == "draws" else self.moment.discard.pop().card]
            self._done(deed)
            self.moment.draw = self.game.draw
            yield from self.slide_to_the_edge(player) if move.verb == "draws" else ()
            yield from self.stow(player, [])
        elif move.verb == "discards":
            if card == MBOGO and self.game.now.stole:
                yield from self._pick_up(player, self._row_of(MBOGO), 1)
            else:
                yield from hesitate(self, player)
                yield from self._fetch(player, [card])
            yield from self._discard(player)
            self._done(deed)
        elif move.verb == "captures":
            yield from self._capture(player, deed)
        else:
            owner = self.players[move.owner or move.player]
            row = next((it for it in self._rows if (it.owner, it.animal) == (owner, card)), None)
            yield from self._lay(player, row or self._new_row(owner, card), [card] * (move.count or 1))
            self._done(deed)

    def _fetch(self, player: Player, cards: list[str]) -> Act:
        yield from self.visit_cards(player, 0.5)
        for card in cards:
            player.cards.remove(card)
        player.holding = list(cards)
        yield from self.wait(0.2)

    def _discard(self, player: Player) -> Act:
        if self.habits:
            yield from self.lay_on_pile(player)
            return
        yield from self.reach(player, DISCARD + np.append(self.rng.uniform(-1.4, 1.4, 2), 0.3), 0.8)
        angle = player.angle + self.rng.uniform(-0.4, 0.4)
        self.moment.discard += [
            Lying(card, player.grip, angle + self.rng.normal(0, 0.1)) for card in player.holding
        ]
        player.holding = []

    def _new_row(self, owner: Player, animal: str | None) -> _Row:
        """Anywhere before its owner that is free, or else the least crowded place."""
        rng, half = self.rng, np.array(self.stage.top) / 2 - 5.5
        taken = [(place, 10.0) for row in self._rows for place in row.room] + [(DISCARD, 14), (DRAW, 14)]
        taken += [(place, 11) for it in self.players.values() for place in (it.fan, it.fan_hand, it.rest)]
        best: tuple[float, _Row] | None = None
        for _ in range(250):
            angle, way = owner.seat.facing + rng.normal(0, 0.12), rng.choice([-1, 1])
            step = level(angle + np.pi / 2) * way * rng.uniform(2.0, 3.8)
            row = _Row(owner, owner.at(rng.uniform(-34, 34), rng.uniform(7, 38)), angle, step, animal)
            room = np.array(row.room)
            crowding = max(
                float(gap - np.linalg.norm(room[:, :2] - place[:2], axis=1).min()) for place, gap in taken
            )
            gaps = {it: np.hypot(*(room[1, :2] - it.seat.place)) for it in self.players.values()}
            cost = (
                max(crowding, 0)
                + 9 * (np.abs(room[:, :2]) > half).any()
                + (gaps[owner] - min(gaps.values())) / 2
            )
            if best is None or cost < best[0]:
                best = cost, row
            if not cost:
                break
        assert best
        self._rows.append(best[1])
        return best[1]

    def _row_of(self, card: str, owner: str | None = None) -> _Row:
        rows = [it for it in self._rows if (it.owner.name, it.animal) == (owner, card)]
        return next(iter(rows or [it for it in self._rows if it.cards and it.cards[0].card == MBOGO]))

    def _lay(self, player: Player, row: _Row, cards: list[str]) -> Act:
        """Card by card, or all at once."""
        for packet in [cards] if self.rng.random() < 0.5 else [[card] for card in cards]:
            yield from self._fetch(player, packet)
            yield from self._put_down(player, row)

    def _put_down(self, player: Player, row: _Row) -> Act:
        seconds = 0.8
        while player.holding:
            place = row.start + row.step * len(row.cards) + np.append(self.rng.normal(0, 0.2, 2), 0)
            yield from self.reach(player, place, seconds)
            turn = self.rng.normal(0, 0.05) + np.pi * self.rng.integers(2)
            row.cards.append(Lying(player.holding.pop(0), place, row.angle + turn))
            self.moment.open.append(row.cards[-1])
            seconds = 0.2

    def _pick_up(self, player: Player, row: _Row, cards: int) -> Act:
        yield from self.reach(player, row.cards[-1].centre, 0.9)
        yield from self.wait(0.2)
        for _ in range(cards):
            self.moment.open.remove(row.cards[-1])
            player.holding.append(row.cards.pop().card)
        if not row.cards:
            self._rows.remove(row)

    def _capture(self, player: Player, deed: Deed) -> Act:
        animal, row = str(deed.move.card), self._new_row(player, None)
        tools = [str(card) for card in self.rng.permutation([HUNTER, TRAP])]
        if deed.move.owner is None:
            yield from self._lay(
                player, row, [animal, *tools] if self.rng.random() < 0.5 else [*tools, animal]
            )
            self._done(deed)
            return
        herd = self._row_of(animal, deed.move.owner)
        yield from self._lay(player, row, tools)
        yield from self._pick_up(player, herd, 1)
        yield from self._put_down(player, row)
        self._done(deed)
        yield from self.reach(player, None, 0.5)
        if herd.cards:
            yield from self._pick_up(herd.owner, herd, len(herd.cards))
            yield from self.stow(herd.owner, [])
            yield from self.reach(herd.owner, None, 0.4)

    def _steal(self, player: Player) -> Act:
        yield from self.reach(player, None, 0.6)
        yield from self.wait(0.6)
        for victim in self.players.values():
            if victim is not player:
                yield from self.reach(player, victim.fan, 1.1)
                yield from self.wait(0.3)
                player.holding = [BACK]
                yield from self.stow(player, [], 1.1)

    def _reset(self, player: Player, deed: Deed) -> Act:
        yield from self.reach(player, None, 0.6)
        yield from self.wait(0.6)
        for name, cards in deed.given_up.items():
            yield from self._fetch(self.players[name], cards)
            yield from self._discard(self.players[name])
            yield from self.reach(self.players[name], None, 0.6)
        if deed.reshuffled:
            yield from self._reshuffle(player)
        for name in deed.given_up:
            yield from self.reach(self.players[name], DRAW, 0.8)
            yield from self.wait(0.6)
            self.players[name].holding = [BACK] * 2
            yield from self.stow(self.players[name], deed.hands[name])
            yield from self.reach(self.players[name], None, 0.4)
        self.moment.draw = self.game.draw
        yield from self._pick_up(player, self._row_of(MBOGO), 1)
        yield from self.reach(player, player.at(26, -10, 2), 0.9)
        player.holding = []
        yield from self.reach(player, None, 0.6)

    def _reshuffle(self, player: Player) -> Act:
        yield from mishaps.reshuffle(self, player)
        self.moment.draw = 3
        yield from self.reach(player, None, 0.6)

    def _fidget(self) -> Act:
        """What is no move: a row is shifted or tidied, the lamp is switched, a hand goes to the lap."""
        rng, chance = self.rng, self.rng.random()
        if chance < 0.22 and self._rows:
            old = paint.pick(rng, self._rows)
            yield from self.perform(old.owner, self._shift(old))
        elif chance < 0.27:
            yield from mishaps.switch_lamp(self, self.players["North"])
        elif chance < 0.37:
            player = paint.pick(rng, list(self.players.values()))
            yield from self.perform(player, cheats.hand_to_lap(self, player))

    def _shift(self, old: _Row) -> Act:
        self._rows.remove(old)
        new = self._new_row(old.owner, old.animal)
        new.cards, new.angle = old.cards, old.angle
        new.step = old.step if np.abs(new.step - old.step).max() < 3 else -old.step
        if new.step is not old.step:
            new.start, new.step = new.start + new.step * (len(old.cards) - 1), old.step
        yield from self.reach(old.owner, old.cards[-1].centre, 0.7)
        starts = [card.centre for card in old.cards]
        for share in self.shares(0.9):
            for index, (card, start) in enumerate(zip(old.cards, starts, strict=True)):
                card.centre = start + (new.start + new.step * index - start) * share
            old.owner.hand = old.owner.hand_for(old.cards[-1].centre)
            yield
