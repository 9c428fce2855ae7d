"""What the eyes report. Zones and seats, never a game. `t` is seconds on the source's clock."""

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
    same_face: bool = False
    """The top card moved but reads as before: a twin, or the same card pushed."""


@dataclass(frozen=True)
class CardDrawn(Observation):
    """A hand came to the draw pile with nothing, and turned back there."""

    seat: str | None
    card_seen: bool
    """It was seen to leave with a card."""


@dataclass(frozen=True)
class EdgeCrossed(Observation):
    """A hand took a card past the table's edge, and came back empty."""

    seat: str
    from_pile: bool = False
    """The card had just been drawn."""
    whole_hand: bool = False
    """It was a fan and not one card."""
    went_to_cards: bool = False
    """The card was last seen at the player's other cards."""
    out_of_sight: bool = False
    card_on_floor: bool = False
