"""What the guard is asked to look at."""

from dataclasses import dataclass, replace
from enum import StrEnum


class AlertKind(StrEnum):
    SUSPICION = "suspicion"
    HINT = "hint"
    """A suspicion of which the guard is told only the side of the table."""
    SECRET = "secret"
    """One of which the guard is told nothing."""
    ACCUSATION = "accusation"
    FOUL = "foul"
    QUESTION = "question"
    """Which card an unread one is."""
    CHOICE = "choice"
    """A question of the follower's, with its answers."""
    LOST = "lost"


@dataclass(frozen=True)
class Alert:
    id: int
    kind: AlertKind
    player: str
    says: str
    picture: int | None
    rules: tuple[str, ...] = ()
    pair: tuple[str, ...] = ()
    """For a hint: the two neighbours toward whom it points."""
    t: float = 0
    after: int | None = None
    """The newest entry before it, where the log tells."""
    binding: bool = False
    """As in `Accused`."""

    @property
    def is_suspicion(self) -> bool:
        return self.kind in (AlertKind.SUSPICION, AlertKind.HINT, AlertKind.SECRET)

    def told_at(self, level: str) -> "Alert":
        """With no more than this help level allows. What was once withheld stays so."""
        if level == "full" or self.kind not in (AlertKind.SUSPICION, AlertKind.HINT):
            return self
        return replace(self, kind=AlertKind.HINT if level == "hint" and self.pair else AlertKind.SECRET)
