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
class PileSeen(Observation):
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
    """The top card moved but reads as before: a twin, or the same card pushed."""
    uncovered: bool = False
    """The top card lies exactly where it lay before another came on it."""
    stock_stirred: float = math.inf
    """When something last moved over the draw pile, if that is known."""


@dataclass(frozen=True)
class CardDrawn(Observation):
    """A hand came to the draw pile with nothing, and turned back there."""

    seat: str | None
    card_seen: bool
    """It was seen to leave with a card."""
    pile_changed: float = math.inf
    """When the discard pile last changed or could not be seen, if that is known."""


@dataclass(frozen=True)
class CardTaken(Observation):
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
class CardGone(Observation):
    """A hand carried a card, not to a pile, and is empty now. Distances are in card lengths."""

    seat: str
    began: float = 0
    last_seen: float = 0
    """When the hand set out, and when the card was last seen in it."""
    looks: float = 5
    """The looks at the moving card, each counted by the detector's confidence."""
    best: float = 0.8
    cards: int = 1
    from_pile: bool = False
    from_own: float | None = 0.5
    """How far from the player's own cards it set out. None if they show no others."""
    own_depth: float = 1
    """How far in from the edge those are."""
    from_below: bool = False
    last_gap: float = 2
    to_own: float = 2
    """How far it was from those when last seen, and how near its hand then took it."""
    turned_back: float = 0
    """How far it had come back toward them."""
    went_on: float = 0
    """How much further out the hand went without it."""
    seen_empty: float = 4
    """Looks at the empty hand over the table, counted likewise, before it reached those cards."""
    past_edge: float = 1
    """Negative on the table."""
    unseen: float = 0
    """Seconds that the hand was out of sight."""
    left_lying: bool = False
    """A card lies in the open where this one was last seen."""
    covers: float = 0
    """How much of the table there has something new on it, card or not."""
    falling: bool = False
    fewer: int | None = None
    """How many cards fewer the player shows than before."""


@dataclass(frozen=True)
class HandDown(Observation):
    """A hand is past the table's edge or under it, with a card or without. Said again while it lasts."""

    seat: str


@dataclass(frozen=True)
class CardLanded(Observation):
    """A new card lies on the floor."""

    since: float
    seats: tuple[str, ...] = ()
    """Those near it, the nearest first. The floor camera cannot tell."""


@dataclass(frozen=True)
class TwoCardsLaid(Observation):
    """After one play, a second new card shows from under the top one."""

    seat: str
    began: float = 0
