"""What perfect eyes would report of a game of MBOGO, and the same with some of it dropped or misread."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from numpy.random import Generator

from models.lab.simulator.mbogo.dealer import Dealer, Deed
from models.lab.sprites import paint
from referee.game import UNREAD
from referee.games.mbogo.rules import HUNTER, MBOGO, RESET, STEAL, TRAP, Mbogo
from referee.observations import CardDrawn, Observation, PileSeen, Reading, Row, RowsSeen, Visit

BEAT = 1.4
"""Seconds for a hand to fetch a card and lay it."""


@dataclass(eq=False)
class _Row:
    owner: str
    animal: str | None
    faces: list[str] = field(default_factory=list)
    touched: dict[str, float] = field(default_factory=dict)


class Sights:
    def __init__(self, dealer: Dealer) -> None:
        self.t = self._stock_stirred = self._pile_changed = 0.0
        self.pile: list[str] = []
        self._dealer = dealer
        self._rows: list[_Row] = []

    def of(self, deed: Deed) -> Iterator[Observation]:
        """As the eyes do, it gives the rows along with everything else."""
        for seen in self._act(deed):
            yield from [seen] if isinstance(seen, RowsSeen) else [self._table(), seen]

    def _act(self, deed: Deed) -> Iterator[Observation]:
        move, player, card = deed.move, deed.move.player, str(deed.move.card)
        self.t += BEAT
        if move.verb == "draws":
            self.pile = self.pile[-1:] if deed.reshuffled else self.pile
            yield self._draw(player)
        elif move.verb == "takes":
            self.pile.pop()
            yield self._pile(player, came_empty=True, uncovered=bool(self.pile))
        elif move.verb == "discards":
            self._rows = [row for row in self._rows if card != MBOGO or row.faces != [MBOGO]]
            yield from self._discard(player, [card])
        elif move.verb in (STEAL, RESET):
            yield from self._lay(player, _Row(player, None), [MBOGO])
            yield from self._reset(deed) if move.verb == RESET else self._steal(player)
        elif move.verb == "captures":
            yield from self._capture(player, card, move.owner)
        else:
            owner = move.owner or player
            yield from self._lay(
                player, self._herd(owner, card) or _Row(owner, card), [card] * (move.count or 1)
            )

    def _herd(self, owner: str | None, animal: str) -> _Row | None:
        return next((row for row in self._rows if (row.owner, row.animal) == (owner, animal)), None)

    def _table(self) -> RowsSeen:
        rows = tuple(
            Row(tuple(it.faces), (it.owner,), True, dict(it.touched)) for it in self._rows if it.faces
        )
        return RowsSeen(self.t, rows, self._stock_stirred)

    def _draw(self, player: str) -> CardDrawn:
        self._stock_stirred = self.t
        return CardDrawn(self.t, player, True, pile_stirred=self._pile_changed)

    def _pile(self, player: str, **how: bool) -> PileSeen:
        top = Reading(self.pile[-1]) if self.pile else None
        seen = PileSeen(
            self.t, top, player, stock_stirred=self._stock_stirred, pile_stirred=self._pile_changed
        )
        self._pile_changed = self.t
        return replace(seen, **how)  # type: ignore[arg-type]

    def _discard(self, player: str, cards: list[str]) -> Iterator[Observation]:
        twin, self.pile = self.pile[-1:] == cards[-1:], self.pile + cards
        yield self._pile(player, brought=True, same_face=twin)

    def _lay(self, player: str, row: _Row, cards: list[str]) -> Iterator[Observation]:
        self._rows += [row] * (row not in self._rows)
        for card in cards:
            row.faces.append(card)
            row.touched[player] = self.t
            yield self._table()
            self.t += BEAT

    def _capture(self, player: str, animal: str, owner: str | None) -> Iterator[Observation]:
        row, herd = _Row(player, None), self._herd(owner, animal)
        yield from self._lay(player, row, [HUNTER, TRAP])
        if herd:
            herd.faces.pop()
            yield self._table()
        yield from self._lay(player, row, [animal])
        if herd:
            self._rows.remove(herd)
            yield self._table()

    def _steal(self, player: str) -> Iterator[Observation]:
        for victim in self._dealer.hands:
            if victim != player:
                self.t += BEAT
                yield Visit(self.t, player, victim)

    def _reset(self, deed: Deed) -> Iterator[Observation]:
        for player, cards in deed.given_up.items():
            self.t += BEAT
            yield from self._discard(player, cards)
        self.pile = self.pile[-1:] if deed.reshuffled else self.pile
        for player in deed.given_up:
            self.t += BEAT
            yield self._draw(player)
        self._rows = [row for row in self._rows if row.faces != [MBOGO]]
        self.t += 3 * BEAT


def spoil(rng: Generator, seen: Observation, game: Mbogo) -> Observation | None:
    """Dropped, or with one card or seat wrong."""

    def other(name: str | None, names: list[str]) -> str:
        return paint.pick(rng, [it for it in names if it not in (name, UNREAD)])

    if rng.random() < 0.5:
        return None
    if isinstance(seen, RowsSeen) and seen.rows:
        rows, at = list(seen.rows), rng.integers(len(seen.rows))
        faces = list(rows[at].faces)
        place = rng.integers(len(faces))
        faces[place] = other(faces[place], list(game.counts))
        rows[at] = replace(rows[at], faces=tuple(faces))
        return replace(seen, rows=tuple(rows))
    if isinstance(seen, PileSeen) and seen.top and rng.random() < 0.7:
        return replace(
            seen, top=Reading(other(seen.top.face, list(game.counts))), same_face=False, uncovered=False
        )
    if isinstance(seen, PileSeen | CardDrawn | Visit):
        return replace(seen, seat=other(seen.seat, list(game.players)))
    return None
