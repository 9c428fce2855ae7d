"""A follower tells the decoder what the camera's observations cost in one game."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import ClassVar, TypeVar

from referee.following import costs
from referee.following.readings import Booking, Explanation, Hypothesis
from referee.game import Foul, Game, Move
from referee.match.match import Match
from referee.observations import Observation
from referee.verbs import Rule


@dataclass(frozen=True)
class Question:
    """The camera saw a move begin, and a person can say which it is."""

    about: str
    """The page words it with the texts `question.ABOUT` and `question.ABOUT.asks`."""
    player: str
    card: str | None
    answers: tuple[Move, ...]


class Follower:
    """This one sees no moves. A game's own overrides what it needs."""

    impossible: ClassVar[tuple[str, ...]] = (Rule.NO_SUCH_CARD, Rule.GAME_OVER)
    """The fouls that are far likelier the camera's than a player's."""
    unprovable: ClassVar[tuple[str, ...]] = (*impossible, Rule.EXTRA_CARD)
    """Those that it never calls. A reshuffle that the log did not expect gives an extra card."""

    def __init__(self, match: Match) -> None:
        self.match = match

    def sift(self, seen: Observation) -> list[Observation]:
        """What there is to decode now: `seen`, nothing, or all that had to wait for it."""
        return []

    def due(self, t: float) -> list[Observation]:
        """What has waited long enough."""
        return []

    def finish(self, t: float) -> list[Observation]:
        """What was still waiting when the video ended."""
        return []

    def decoded(self, seen: Observation) -> None:
        """Every reading has had its say on this."""

    def overlook(self, seen: Observation) -> None:
        """Keeps up with the table while nothing is judged."""

    def restart(self) -> None:
        """A person has changed the game."""

    def joins(self) -> None:
        """The camera did not see the game begin, so it may be under way."""

    def explanations(self, reading: Hypothesis, seen: Observation) -> Iterable[Explanation]:
        """One of them has no bookings."""
        return [Explanation(0)]

    def unseen_moves(self, reading: Hypothesis, seen: Observation) -> Iterable[Booking]:
        """Each move that may have come next, unseen, before `seen`, with its cost."""
        return []

    def may_precede(self, seen: Observation, booking: Booking) -> bool:
        """Whether the move of `seen` may have been made before that one."""
        return False

    def misfit(self, reading: Hypothesis, seen: Observation) -> float:
        """For what shows a state, not an event: the cost of all that a reading still leaves unexplained."""
        return 0

    def foul_cost(self, foul: Foul) -> float:
        if foul.rule == Rule.EXTRA_CARD:
            return costs.EXCUSED_FOUL
        return costs.NO_SUCH_THING if foul.rule in self.impossible else costs.FOUL

    @property
    def is_patient(self) -> bool:
        """Whether a look that is due may still clear this turn's fouls."""
        return False

    def question_about(self, unseen: Move) -> str | None:
        return None

    @property
    def question(self) -> Question | None:
        return None

    def cards_may_leave(self, t: float) -> bool:
        """Whether the rules have a card leave the table now, so that it is neither lost nor a cheat."""
        return False

    def hands_over(self, player: str, t: float) -> bool:
        """Whether the rules have this player pass a card to another now."""
        return False


FOLLOWERS: dict[type[Game], type[Follower]] = {}
Own = TypeVar("Own", bound=type[Follower])


def follows(rules: type[Game]) -> Callable[[Own], Own]:
    """Registers a game's own follower."""

    def register(follower: Own) -> Own:
        FOLLOWERS[rules] = follower
        return follower

    return register
