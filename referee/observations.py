"""What the eyes report. Zones and seats, never a game. `t` is seconds on the source's clock."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Reading:
    face: str | None
    """None is the honest "unknown"."""
    maybe: tuple[str, ...] = ()
    """For an unknown face: the names that it could be, the likeliest first."""


@dataclass(frozen=True)
class Observation:
    t: float
    picture: bytes | None = field(default=None, repr=False, kw_only=True)
    """A JPEG of what was seen."""


@dataclass(frozen=True)
class Unobserved(Observation):
    """Nothing could be seen from `since` until `t`, when the table shows again."""

    since: float


@dataclass(frozen=True)
class AtThePiles(Observation):
    or_seats: tuple[str, ...] = field(default=(), kw_only=True)
    """Those whose hand it could as well have been."""
    stock_stirred: float = field(default=math.inf, kw_only=True)
    """When something else last moved over the draw pile, if that is known."""
    pile_stirred: float = field(default=math.inf, kw_only=True)
    """When a card may last have come to the discard pile or left it with nothing told, likewise."""


@dataclass(frozen=True)
class PileSeen(AtThePiles):
    """The discard pile has come to rest, and it looks other than before."""

    top: Reading | None
    """None when there is no pile."""
    seat: str | None = None
    """Whose hand was there."""
    brought: bool = False
    """That hand came with a card."""
    came_empty: bool = False
    """Or it was seen well enough to say that it had none."""
    same_face: bool = False
    """The top card reads as before: one with the same name, or the same card pushed."""
    another: bool | None = None
    """Whether that is another piece of card than before, by its colours or as the old one still shows."""
    tossed: bool = False
    """It flew there, and `seat` is where it came from."""
    uncovered: bool = False
    """The top card lies exactly where it lay before another came on it."""
    bare: bool = False
    """With no `top`: the table shows there, so the pile is gone and not just covered."""
    glimpsed: bool = False
    """It showed only between two hands. What lies there now is told next."""

    @property
    def face(self) -> str | None:
        return self.top.face if self.top else None


@dataclass(frozen=True)
class CardDrawn(AtThePiles):
    """A hand came to the draw pile with nothing, and turned back there."""

    seat: str | None
    card_seen: bool
    """It was seen to leave with a card."""
    began: float = 0


@dataclass(frozen=True)
class CardTaken(AtThePiles):
    """A hand came to the discard pile with nothing, and left with a card."""

    seat: str | None


@dataclass(frozen=True)
class Row:
    """Cards that lie face up, overlapping or side by side."""

    faces: tuple[str, ...]
    seats: tuple[str, ...]
    """Those before whom it may lie, the nearest first."""
    sure: bool = True
    """False while a part of it is only remembered."""
    touched: Mapping[str, float] = field(default_factory=dict)
    """When each seat's hand last put a card there."""
    behind_a_fan: bool = False
    """A player's own cards stand before one end of it, and may hide more."""


@dataclass(frozen=True)
class RowsSeen(Observation):
    """All cards that lie open on the table, apart from the piles."""

    rows: tuple[Row, ...]
    stock_stirred: float = math.inf


@dataclass(frozen=True)
class Visit(Observation):
    """A hand has come to another player's place."""

    seat: str
    host: str


@dataclass(frozen=True)
class SeatsEmpty(Observation):
    """Neither a hand nor a fan has shown at these seats for some seconds. Said whenever that changes."""

    seats: tuple[str, ...]


@dataclass(frozen=True)
class CardGone(Observation):
    """A hand went away, not to a pile, and came back with no card. Distances are in card lengths."""

    seat: str
    began: float = 0
    last_seen: float = 0
    """When the hand set out, and when the card was last seen in it, or else when the hand left the table."""
    looks: float = 5
    """The looks at a card in the hand, each counted by how sure it was. 0 if none was seen."""
    from_pile: bool = False
    from_own: float | None = 0.2
    """How far from the player's own cards it set out. None if they show no others."""
    to_own: float = 2
    """How near the card was to those when it was last seen."""
    turned_back: float = 0
    """How far it had come back toward them."""
    left_the_picture: bool = False
    """Right at the table, where its player may keep or lay cards unseen."""
    seen_empty: float = 4
    """Looks at the empty hand above the table, counted likewise, before it reached its own cards."""
    past_edge: float = 1
    """Negative on the table."""
    below: float = 0
    """How likely the hand was lower than the table top."""
    unseen: float = 0
    """Seconds that the hand was out of sight."""
    left_lying: bool = False
    """A card lies in the open where this one was last seen."""
    empty_first: float = 0
    """Seconds that the hand was seen empty before it went out of sight or under the table."""


@dataclass(frozen=True)
class CheatChance(Observation):
    """How much a seat's last seconds look like a card being made to vanish. Said again when that rises."""

    seat: str
    chance: float
    """Among the movements of the drills that it was learnt from."""
    since: float = 0
    """When it began to rise."""
    in_hand: bool = False
    off_table: bool = False
    """Where a card showed: in the free hand, or past the table's edge."""


@dataclass(frozen=True)
class HandDown(Observation):
    """A hand is past the table's edge or under it, with a card or without. Said again while it lasts."""

    seat: str


@dataclass(frozen=True)
class CardLanded(Observation):
    """A new card lies on the floor, or on a lap."""

    since: float
    seats: tuple[str, ...] = ()
    """Those near it, the nearest first. The floor camera cannot tell."""
    on_lap: bool = False
    by_a_fan: bool = False
    """One was just there, so it may have slid out of that."""


@dataclass(frozen=True)
class TwoCardsLaid(Observation):
    """After one play, a second new card shows from under the top one."""

    seat: str
    began: float = 0
