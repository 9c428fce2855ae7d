"""What open play proves about a hand that nobody else may see."""

from collections import Counter


class HiddenHand:
    def __init__(self, size: int) -> None:
        self.size = size
        self.known: Counter[str] = Counter()
        """It holds at least these."""
        self._bounded = False
        """It has ended a turn, at which it should have held two of each kind at most."""
        self._unseen = 0
        self._seen: Counter[str] = Counter()
        """What it has gained since then, less what it has laid down."""

    def gain(self, cards: int, kind: str | None = None) -> None:
        self.size += cards
        if kind is None:
            self._unseen += cards
        else:
            self.known[kind] += cards
            self._seen[kind] += cards

    def lose(self, cards: int, kind: str | None = None) -> None:
        """Without a `kind`, any card may have gone."""
        self.size -= cards
        if kind is None:
            self.known, self._bounded = Counter(), False
            return
        self.known -= Counter({kind: cards})
        self._seen[kind] -= cards
        if self.known.total() > self.size:
            self.known = Counter()

    def most(self, kind: str) -> int:
        """How many it can hold without having kept three from an earlier turn."""
        return max(0, 2 + self._seen[kind] + self._unseen) if self._bounded else self.size

    def end_turn(self) -> None:
        # Three that are known have been called already, and are not called again when they are laid.
        self._bounded, self._unseen = True, 0
        self._seen = Counter({kind: cards - 2 for kind, cards in self.known.items() if cards > 2})

    def __deepcopy__(self, _: object) -> "HiddenHand":
        """The decoder copies a game hundreds of times a move."""
        new = object.__new__(HiddenHand)
        vars(new).update(vars(self), known=self.known.copy(), _seen=self._seen.copy())
        return new

    def __repr__(self) -> str:
        return f"HiddenHand({self.size})"
