"""A follower turns what the camera saw into one game's moves."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from referee.following.duplicates import Duplicates
from referee.game import Game, Move
from referee.match.events import Event
from referee.match.match import Match
from referee.messages import message
from referee.observations import Observation
from referee.verbs import Verb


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

    def __init__(self, match: Match, duplicates: Duplicates) -> None:
        self.match, self._duplicates = match, duplicates

    def observe(self, seen: Observation) -> list[Event]:
        """Logs the moves that `seen` shows, and returns those that are ready to be printed."""
        return []

    def overlook(self, seen: Observation) -> None:
        """Keeps up with the table while nothing is judged."""

    def tick(self, t: float) -> list[Event]:
        """For what waits until the table has settled."""
        return []

    def finish(self, t: float) -> list[Event]:
        """What was still waiting when the video ended."""
        return []

    @property
    def question(self) -> Question | None:
        return None

    def hidden_moves(self, game: Game) -> list[tuple[Move, str]]:
        """What the player in turn may have done unseen, the likeliest first, each with its question."""
        player = str(game.turn)
        return [(Move(player, Verb.DRAWS), message("ask.draw", "Did {player} draw?", player=player))]

    def cards_may_leave(self, t: float) -> bool:
        """Whether the rules have a card leave the table now, so that it is neither lost nor a cheat."""
        return False


FOLLOWERS: dict[type[Game], type[Follower]] = {}
Own = TypeVar("Own", bound=type[Follower])


def follows(rules: type[Game]) -> Callable[[Own], Own]:
    """Registers a game's own follower."""

    def register(follower: Own) -> Own:
        FOLLOWERS[rules] = follower
        return follower

    return register
